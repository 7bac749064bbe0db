"""Columns of text to dates, with the order of day and month settled by the whole file."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...lazy import cached_property
from ...tables import USUAL_YEAR, WrittenDate, is_missing_value, read_date
from ..grid import distinct

_DAY_AND_TIME = r"(?s)^(?P<day>.*?\S)(?P<time>(?:,? +|T| at )\d\d?:\d\d.*)?$"
_ANY_DAY = "2000-01-01"
_ORDERS = ("day", "month", "year")
_FLAGS = ("short", "dotted", "zoned", "missing")
_FACTS = np.dtype([(order, "M8[us]") for order in _ORDERS] + [(flag, "?") for flag in _FLAGS])


def facts_of(text: str) -> bytes:
    """Return one record of _FACTS, as bytes. A read caches these, since columns share days."""
    date = read_date(text, bare_digits=True) or WrittenDate(None, None)
    flags = date.short_year, date.dotted, date.zoned, is_missing_value(text)
    return np.array((*date[:2], date.year_first, *flags), _FACTS).tobytes()


@dataclass(frozen=True)
class Dates:
    """This holds a column's distinct days, each read every way, and each cell's time of day."""

    texts: list[str]
    facts: np.ndarray
    codes: np.ndarray
    times: np.ndarray  # NaT where the time is unreadable
    zoned: bool = False

    @cached_property
    def valid(self) -> dict[str, np.ndarray]:
        return {order: ~np.isnat(self.facts[order]) for order in _ORDERS}

    @cached_property
    def are_dates(self) -> bool:
        """Return whether nearly all are dates. Seasons such as 2003-04 only look like them."""
        unread = np.count_nonzero(~np.any([*self.valid.values(), self.facts["missing"]], axis=0))
        are_seasons = len(self.texts) > 1 and all(
            text[2:4].isdecimal() and text[5:] == f"{int(text[2:4]) + 1:02}"
            for text in self.texts
            if text
        )
        most_unread = max(len(self.texts) / 5, 1) if len(self.texts) > 1 else 0
        return int(unread) <= most_unread and not are_seasons

    @cached_property
    def proofs(self) -> set[str]:
        """Return the orders, of `day` and `month` first, that some date can only be in."""
        day, month = self.valid["day"], self.valid["month"]
        return {
            order for order, only in (("day", day & ~month), ("month", month & ~day)) if only.any()
        }

    @cached_property
    def ambiguous(self) -> np.ndarray:
        return self.valid["day"] & self.valid["month"] & (self.facts["day"] != self.facts["month"])

    @cached_property
    def allows_year_first(self) -> bool:
        year = self.valid["year"]
        return bool(year.any() and not ((self.valid["day"] | self.valid["month"]) & ~year).any())

    @cached_property
    def suggests_year_first(self) -> bool:
        """Return whether dates such as 24-01-15 make more sense with the year first.

        They do if they then lie much closer together, or only then are in order, or fill few years.
        """
        if not self.allows_year_first:
            return False
        days = {order: self.days(order)[self.valid[order]].astype(int) for order in _ORDERS}
        own = days.pop("year")
        others = [each for each in days.values() if len(each)]
        years = np.ptp(self.days("year")[self.valid["year"]].astype("M8[Y]").astype(int)) + 1
        is_sorted = [len(set(np.sign(np.diff(each)))) < 2 for each in (own, *others)]
        is_closer = all(2 * np.ptp(own) < np.ptp(each) for each in others)
        is_ordered = len(own) > 4 and is_sorted[0] and not any(is_sorted[1:])
        is_full = years <= min(len(own) / 4, 10)
        return is_closer or bool((is_ordered or is_full) and not self.facts["dotted"].any())

    @property
    def needs_year_first(self) -> bool:
        """Return whether most are dates only with the year first, as 98-01-15 is."""
        others = self.valid["day"] | self.valid["month"]
        return self.allows_year_first and 2 * others.sum() < self.valid["year"].sum()

    def choices(self) -> tuple[str, dict[str, datetime]]:
        """Return a date in doubt, and what it means in each order that the column leaves open."""
        orders = sorted(self.proofs) if len(self.proofs) == 1 else ["day", "month"]
        if self.suggests_year_first:
            orders.append("year")
        days = {order: self.days(order).tolist() for order in orders}
        meanings = [set(readings) - {None} for readings in zip(*days.values(), strict=True)]
        at = int(np.argmax([len(each) for each in meanings]))
        return self.texts[at].strip(), {order: each[at] for order, each in days.items() if each[at]}

    def days(self, order: str) -> np.ndarray:
        days = self.facts[order].copy()
        # A column that proves both orders was typed in both: only its doubtful dates need one.
        if order == "year" or len(self.proofs) > 1:
            either = np.where(self.valid["day"], self.facts["day"], self.facts["month"])
            days = np.where(np.isnat(days) & ~self.ambiguous, either, days)
        return _with_centuries(days, self.facts["short"] & ~np.isnat(days))

    def values(self, order: str) -> tuple[np.ndarray, np.ndarray]:
        """Return the dates, and a mask of the cells that are neither dates nor missing markers."""
        moments = self.days(order)[self.codes] + self.times
        return moments, np.isnat(moments) & ~self.facts["missing"][self.codes]


def _with_centuries(days: np.ndarray, short: np.ndarray) -> np.ndarray:
    """Return the days with a century chosen for each of the `short`, two-digit years.

    Those span as few years as they can, near any years that were written in full.
    """
    if not short.any():
        return days
    months, years = days.astype("M8[M]"), days.astype("M8[Y]").astype(int) + 1970
    dial, full = np.unique(years[short] % 100), years[~short & ~np.isnat(days)]
    # On a dial of 100 years, the run starts after the widest gap.
    gap, first = max(zip((dial - np.roll(dial, 1) - 1) % 100 + 1, dial, strict=True))
    near = np.median(full) if len(full) else USUAL_YEAR
    start = first + 100 * int((near - first - (100 - gap) / 2 + 49.9) // 100)
    years_later = np.where(short, start + (years - start) % 100 - years, 0)
    return months + 12 * years_later + (days - months)


def read_dates(cells: pa.ChunkedArray, facts_of: Callable[[str], bytes]) -> Dates:
    def facts(texts: list[str]) -> np.ndarray:
        return np.frombuffer(b"".join(map(facts_of, texts)), _FACTS)

    # Arrow reads ISO dates in bulk. They are kept as times since one day.
    with suppress(pa.ArrowInvalid):
        cells[:20].cast(pa.timestamp("us"))  # failing on every cell is slow
        since = cells.cast(pa.timestamp("us")).to_numpy() - np.datetime64(_ANY_DAY)
        return Dates([_ANY_DAY, ""], facts([_ANY_DAY, ""]), np.isnat(since).astype(int), since)
    # A million moments have few distinct days and times, so each is read only once.
    if not pc.any(pc.match_substring(cells, ":")).as_py():
        days, codes = distinct(cells)
        return Dates(days, facts(days), codes, np.zeros(1, "m8[us]"))
    parts = pc.extract_regex(pc.utf8_rtrim_whitespace(cells), _DAY_AND_TIME)
    days, codes = distinct(pc.struct_field(parts, "day"))
    times, time_codes = distinct(pc.struct_field(parts, "time"))
    clocks = facts([_ANY_DAY + time for time in times])
    since = (clocks["day"] - np.datetime64(_ANY_DAY))[time_codes]
    return Dates(days, facts(days), codes, since, bool(clocks["zoned"].any()))


def settle_orders(columns: dict[str, Dates], chosen: str | None) -> dict[str, str | None]:
    """Return each column's date order, or None for one that has to be asked about.

    It is the user's, the column's own, the file's or the customary one. Columns whose dates read
    the same either way are left out.
    """
    usual = [dates for dates in columns.values() if not dates.suggests_year_first]
    proved = {order for dates in usual for order in dates.proofs}
    orders: dict[str, str | None] = {}
    for name, dates in columns.items():
        proofs, doubt = dates.proofs, dates.ambiguous.any()
        if dates.needs_year_first or (chosen == "year" and dates.allows_year_first):
            orders[name] = "year"
        elif dates.suggests_year_first:
            follows_file = len(proved) == 1 and proofs <= proved
            orders[name] = chosen or (min(proved) if follows_file else None)
        elif doubt and chosen in ("day", "month"):
            orders[name] = chosen
        elif not doubt and proofs:
            orders[name] = min(proofs)
        elif doubt:
            evidence = proofs or ({"day"} if dates.facts["dotted"].any() else proved)
            orders[name] = min(evidence) if len(evidence) == 1 else None
    return orders

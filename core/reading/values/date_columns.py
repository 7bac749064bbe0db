"""Columns of text to dates, with the order of day and month settled by the whole file."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...tables import WrittenDate, is_missing_value, read_date
from ..grid import distinct
from .centuries import with_centuries

_DAY_AND_TIME = r"(?s)^(?P<day>.*?\S)(?P<time>(?:,? +|T| at )\d\d?:\d\d.*)?$"
_ANY_DAY = "2000-01-01"


@dataclass(frozen=True)
class Dates:
    """A column's distinct days, each read both ways, and each cell's time of day."""

    texts: list[str]
    readings: list[WrittenDate | None]
    codes: np.ndarray
    times: np.ndarray  # NaT where the time is unreadable
    zoned: bool = False

    @property
    def proofs(self) -> set[str]:
        return {date.only_order for date in self.readings if date and date.only_order}

    @property
    def doubt(self) -> tuple[str, WrittenDate] | None:
        pairs = zip(self.texts, self.readings, strict=True)
        return next(((text, date) for text, date in pairs if date and date.is_ambiguous), None)

    @cached_property
    def allows_year_first(self) -> bool:
        return any(self.readings) and all(date.year_first for date in self.readings if date)

    @cached_property
    def suggests_year_first(self) -> bool:
        """24-01-15 and 24-02-16 are a month apart that way, and over a year any other way."""
        if not self.allows_year_first:
            return False
        spans = [_span(days) for order in ("day", "month") if any(days := self.days(order))]
        return all(2 * _span(self.days("year")) < span for span in spans)

    @property
    def needs_year_first(self) -> bool:
        """Most are no dates any other way, as 98-01-15 is not."""
        others = [bool(date.any_value) for date in self.readings if date]
        return self.allows_year_first and 2 * sum(others) < len(others)

    def choices(self) -> tuple[str, dict[str, datetime]]:
        """A date in doubt, and what it means under each order that the column leaves open."""
        orders = sorted(self.proofs) if len(self.proofs) == 1 else ["day", "month"]
        days = {order: self.days(order) for order in orders + ["year"] * self.suggests_year_first}
        meanings = [
            {order: day for order in days if (day := days[order][at])}
            for at in range(len(self.texts))
        ]
        at = max(range(len(meanings)), key=lambda at: len(set(meanings[at].values())))
        return self.texts[at], meanings[at]

    def days(self, order: str) -> list[datetime | None]:
        # A column that proves both orders was typed in both: only its doubtful dates need one.
        mixed = len(self.proofs) > 1 and order != "year"
        days = [date and date.value((mixed and date.only_order) or order) for date in self.readings]
        return with_centuries(days, [bool(date and date.short_year) for date in self.readings])

    def values(self, order: str) -> tuple[np.ndarray, np.ndarray]:
        """The dates, and a mask of the cells that are neither dates nor missing markers."""
        moments = np.array(self.days(order), "datetime64[us]")[self.codes] + self.times
        missing = np.array([is_missing_value(text) for text in self.texts])
        return moments, np.isnat(moments) & ~missing[self.codes]


def _span(days: list[datetime | None]) -> timedelta:
    return max(filter(None, days), default=datetime.min) - min(
        filter(None, days), default=datetime.min
    )


def read_dates(cells: pa.ChunkedArray) -> Dates:
    with suppress(pa.ArrowInvalid):
        return _iso_dates(cells)
    # A million moments have few distinct days and times, so each is read only once.
    parts = pc.extract_regex(pc.utf8_rtrim_whitespace(cells), _DAY_AND_TIME)
    days, day_codes = distinct(pc.struct_field(parts, "day"))
    times, time_codes = distinct(pc.struct_field(parts, "time"))
    clocks = [read_date(_ANY_DAY + time) for time in times]
    since_midnight = np.array([clock and clock.day_first for clock in clocks], "datetime64[us]")
    return Dates(
        days,
        [read_date(day, bare_digits=True) for day in days],
        day_codes,
        (since_midnight - np.datetime64(_ANY_DAY))[time_codes],
        any(clock and clock.zoned for clock in clocks),
    )


def _iso_dates(cells: pa.ChunkedArray) -> Dates:
    """Arrow reads these in bulk; they are kept as times since one day."""
    cells[:20].cast(pa.timestamp("us"))  # failing on every cell is slow
    moments = cells.cast(pa.timestamp("us")).to_numpy()
    since = moments - np.datetime64(_ANY_DAY)
    return Dates([_ANY_DAY, ""], [read_date(_ANY_DAY), None], np.isnat(moments).astype(int), since)


def settle_orders(columns: dict[str, Dates], chosen: str | None) -> dict[str, str | None]:
    """Each column's order: the user's, its own, the file's, or the customary one. None if open.

    Columns whose dates read the same either way are left out.
    """
    usual = [dates for dates in columns.values() if not dates.suggests_year_first]
    proved = {order for dates in usual for order in dates.proofs}
    orders: dict[str, str | None] = {}
    for name, dates in columns.items():
        proofs, doubt = dates.proofs, dates.doubt
        if dates.needs_year_first or (chosen == "year" and dates.allows_year_first):
            orders[name] = "year"
        elif dates.suggests_year_first:
            orders[name] = chosen or (
                min(proved) if len(proved) == 1 and proofs <= proved else None
            )
        elif doubt and chosen in ("day", "month"):
            orders[name] = chosen
        elif not doubt and proofs:
            orders[name] = min(proofs)
        elif doubt:
            evidence = proofs or ({"day"} if doubt[1].dotted else proved)
            orders[name] = min(evidence) if len(evidence) == 1 else None
    return orders

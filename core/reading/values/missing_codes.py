"""Numbers such as −999, which may stand for a missing value."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...wording import listing
from .column import Column, Doubt

_CODE = re.compile(r"-9|-?(9+[789]|888+|777+)(\.9+)?")
_PLAINEST_CODE = re.compile(r"(-99|999)9*(\.9+)?")


def doubts_about_codes(column: Column, values: np.ndarray) -> Iterator[Doubt]:
    """Yield one doubt for all the codes that stand out from the rest of their column."""
    ends, rest = _codes_at_ends(values)
    if (not ends and not _repeated_codes(column)) or np.count_nonzero(np.isfinite(rest)) < 3:
        return
    low, high = float(np.nanmin(rest)), float(np.nanmax(rest))
    if high == low:
        return
    floor, ceiling = low - 2 * (high - low), high + 2 * (high - low)
    if low >= 0:
        floor = max(floor, 0)  # any negative code is far from values that are never negative
    far = [text for text in ends if not floor <= float(text) <= ceiling]
    likely = [text for text, count in ends.items() if _stands_apart(text, count, low, high)]
    likely += _repeated_codes(column)
    if np.mean(rest[np.isfinite(rest)][:1000] % 10 >= 9) > 0.3:
        likely = [text for text in likely if text[0] == "-"]  # 999 beside 499 is a price
    if codes := [*dict.fromkeys([*far, *likely])]:
        markers, shown = column.markers, listing(codes, "or").replace("-", "−")
        choices = ((*markers, *codes), "It means missing"), (markers, "It is a value")
        how = "lies far from" if far else "stands out among"
        words = f"{shown} {how} the other values. Is it a code?"
        yield Doubt(words, choices, "missing", "" if far else "likely_code")


def _codes_at_ends(rest: np.ndarray) -> tuple[dict[str, int], np.ndarray]:
    """Return how often each code occurs that is lowest or highest, and the other values."""
    counts = {}
    for end in (np.fmin, np.fmax):
        while len(rest):
            extreme = end.reduce(rest)
            text = f"{float(extreme):.9g}"
            if not _CODE.fullmatch(text):
                break
            others = rest[rest != extreme]
            counts[text], rest = len(rest) - len(others), others
    return counts, rest


def _stands_apart(text: str, count: int, low: float, high: float) -> bool:
    """Return whether a code is likely, given its count and the range of the other values.

    A measurement is seldom exactly −999, and 99 is seldom repeated well beyond the rest.
    """
    is_apart = max(low - float(text), float(text) - high) > (high - low) / 4
    if text.startswith("-999"):
        return is_apart or count > 1
    return is_apart and count > (1 if len(text) > 2 else 2)


def _repeated_codes(column: Column) -> list[str]:
    """Return the codes that repeat where measurements seldom do, even amid the other values."""
    counts = Counter(text.strip().replace("−", "-").removesuffix(".0") for text in column.sample)
    codes = [text for text in counts if counts[text] > 2 and _PLAINEST_CODE.fullmatch(text)]
    others = [counts[text] for text in counts if text not in (*codes, "0", *column.markers)]
    are_measurements = len(others) > 9 and sum(others) < 1.5 * len(others)
    return [text for text in codes if are_measurements and counts[text] >= 2 * max(others)]

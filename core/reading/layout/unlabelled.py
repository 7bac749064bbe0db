"""Summary rows that only arithmetic can find: their labels are blank, or unknown here."""

import numpy as np

from ..grid import is_blank
from .body import BEYOND_CHANCE, STRONG, Body, rows_in
from .summary_words import is_the

NEARBY = 1000


def why_unlabelled(body: Body, row: int, aside: list[int]) -> str | None:
    """A row with a blank label, or with one that means nothing here."""
    is_big = towers(body, row, slice(max(row - NEARBY, 0), row))
    last = row == len(body) - 1
    if not (is_big or last or row - 1 in aside):
        return None
    nameless = not any(body.cells(row)[at].strip() for at in body.label_columns)
    apart = nameless and (body.grid.follows_gap(row) or row - 1 in aside or _lacks_cell(body, row))
    if not (is_big or apart):
        return None
    others = body.rows_above(row, aside)
    if np.count_nonzero(others) < 3:
        return None
    found = body.agreement(row, rows_in(others))
    if apart and found.is_full and found.sums and is_big:
        return is_the("total")
    if apart and found.is_full and found.hits > 1 and found.surprise >= STRONG - 1:
        return is_the("total" if found.sums else "average")
    needed = BEYOND_CHANCE + (not last)
    return is_the("total") if sums_beyond_chance(body, row, others, needed) else None


def _lacks_cell(body: Body, row: int) -> bool:
    """Whether the row is empty where the rows above are all filled."""
    above = slice(max(row - NEARBY, 0), row)
    empty = [at for at, text in enumerate(body.cells(row)) if not text.strip()]
    return any(not is_blank(body.grid.columns[at][above]).any() for at in empty)


def towers(body: Body, row: int, nearby: slice) -> bool:
    """Whether some value is big enough to be a sum: a quick test that spares adding up."""
    sizes, own = np.abs(body.values(nearby)), np.abs(body.values(slice(row, row + 1))[0])
    with np.errstate(all="ignore"):
        largest = np.fmax.reduce(sizes, axis=0, initial=0)
        big = (own > 1.1 * largest) | (own > 0.98 * np.nansum(sizes, axis=0))
    return bool((big & (own > largest)).any())


def sums_beyond_chance(body: Body, row: int, others: np.ndarray, needed: float) -> bool:
    """Of five rows or more, and not just a doubling, in which the next row is a sum as well."""
    if np.count_nonzero(others) < 5:
        return False
    found = body.agreement(row, rows_in(others))
    if not found.sums or found.surprise < needed:
        return False
    rest, beside = others.copy(), row - 1 if others[:row].any() else row + 1
    rest[beside] = False
    return body.agreement(beside, rows_in(rest)).sums < found.sums

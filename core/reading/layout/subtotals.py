"""Rows that summarise one group of rows, found by their labels or by arithmetic alone."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..grid import pick
from .body import BEYOND_CHANCE, SOME, STRONG, Body, Rows
from .summary_words import AVERAGE, TOTAL

_MOST_MISSES = 20
_LONGEST_GROUP = 4096  # with no label to go by


def find_subtotals(body: Body) -> tuple[list[int], list[int]]:
    """The subtotals, and the rows that are labelled like them but do not add up."""
    found, unproved = _labelled(body)
    if len(found) < 2 and body.label_columns and (chain := _unlabelled(body)):
        return chain, []
    return found, unproved if len(found) > 1 else []


def _labelled(body: Body) -> tuple[list[int], list[int]]:
    sure, likely, missed = _check_labels(body)
    labels = {row: label for row in sure + likely + missed if (label := body.label(row))}
    missed = [row for row in missed if row in labels]
    # A label that mostly fails to add up is a category, and its successes are luck.
    lead = Counter(labels[row].text for row in sure + likely)
    lead.subtract(labels[row].text for row in missed)
    sure, likely = ([row for row in rows if lead[labels[row].text] >= 0] for rows in (sure, likely))
    kinds = {labels[row].kind for row in sure}
    found = sorted(sure + [row for row in likely if labels[row].kind in kinds])
    return found, [row for row in missed if labels[row].kind in kinds]


def _check_labels(body: Body) -> tuple[list[int], list[int], list[int]]:
    """The labelled rows that are borne out, those that agree as chance might, and the rest."""
    sure: list[int] = []
    likely: list[int] = []
    missed: list[int] = []
    start, group = 0, slice(0)
    for row in map(int, np.flatnonzero(_labelled_rows(body))):
        if len(missed) > _MOST_MISSES + len(sure) or len(likely) > 10 * (_MOST_MISSES + len(sure)):
            break  # just a common word in this table
        if not (label := body.label(row)):
            missed.append(row)
            continue
        group = slice(start, row) if row > start else group  # an average may follow a total
        fits = body.agreement(row, group, label.kind).is_full
        spans = [group, *(_wider_groups(sure + likely, row) if row == start and not fits else [])]
        if any(body.bears_out(label, row, span, amid_data=True) for span in spans):
            sure.append(row)
        else:
            (likely if fits else missed).append(row)
        if sure or likely:
            start = row + 1
    return sure, likely, missed


def _wider_groups(subtotals: list[int], row: int) -> list[Rows]:
    """Straight after a subtotal, a row may sum several groups, or all of them."""
    taken = sorted(subtotals)
    if not taken:
        return []
    doubled = np.array(taken[1:-1], int)[np.diff(taken[:-1]) == 1]
    starts = {0, int(doubled[-1]) + 1 if len(doubled) else 0}
    return [np.setdiff1d(np.arange(start, row), taken, assume_unique=True) for start in starts]


def _labelled_rows(body: Body) -> np.ndarray:
    labelled = np.zeros(len(body), bool)
    for at, cells in enumerate(body.grid.columns[:3]):
        rows = np.flatnonzero(body.numbers[at].strays) if at in body.numbers else None
        if rows is None or len(rows):
            texts = cells if rows is None else pick(cells, rows)
            labelled[slice(None) if rows is None else rows] |= _names_a_summary(texts)
    return labelled


def _names_a_summary(cells: pa.ChunkedArray) -> np.ndarray:
    few_kinds = len(cells[:1000].unique()) < 500
    texts = cells.unique() if few_kinds else cells
    words = rf"(?i)(^| )({TOTAL}|{AVERAGE})($|[ :.])"
    labels = texts.filter(pc.match_substring_regex(texts, words))
    return np.asarray(pc.is_in(cells, labels)) if len(labels) else np.zeros(len(cells), bool)


def _unlabelled(body: Body) -> list[int]:
    """Read upwards, a pivot table's group rows follow their members as subtotals do."""
    size = end = len(body)
    while end > max(size - _MOST_MISSES, 1) and body.label(end - 1):
        end -= 1
    orders = [range(size), *(range(last - 1, -1, -1) for last in sorted({end, size - 1, size}))]
    for order in orders:
        found, surprise, reached = _chain(body, order)
        is_whole = reached >= min(len(order), end)
        if len(found) > 1 and surprise >= BEYOND_CHANCE * (1 if is_whole else 2):
            return sorted(found)
    return []


def _chain(body: Body, order: range) -> tuple[list[int], float, int]:
    """Group after group, each closed by its sum: those sums, their surprise, and the rows used."""
    found: list[int] = []
    start, outer, surprise, groups = 0, 0, 0.0, 0
    while closing := _closing_row(body, order[start:]):
        found.append(order[start + closing[0]])
        start, surprise, groups = start + closing[0] + 1, surprise + closing[1], groups + 1
        if groups > 10 and surprise < groups:
            return [], 0.0, 0  # repeated rows, or small counts
        if start < len(order) and _closes_groups(body, order[outer : start + 1], found):
            found.append(order[start])
            start = outer = start + 1
    return (found, surprise, start) if groups > 1 else ([], 0.0, 0)


def _closes_groups(body: Body, rows: range, found: list[int]) -> bool:
    if len(rows) > _LONGEST_GROUP:
        return False
    members = np.setdiff1d(rows[:-1], found[-len(rows) :])
    agreement = body.agreement(rows[-1], members)
    return agreement.is_full and agreement.sums > 0 and agreement.surprise >= SOME


def _closing_row(body: Body, rows: range) -> tuple[int, float] | None:
    """The place of the first row that sums those before it, and the surprise of that."""
    for reach in (64, _LONGEST_GROUP):
        near = np.array(rows[: min(reach, 200_000 // len(body.numbers))], int)
        values = body.values(near)
        with np.errstate(all="ignore"):
            sums = np.nancumsum(values, axis=0)[:-1]
            equal = (np.abs(values[1:] - sums) <= 1e-9 * np.abs(sums)) & (sums != 0)
        places = np.flatnonzero(equal.any(axis=1)) + 1
        for place in map(int, places[places > 1][:5]):
            found = body.agreement(int(near[place]), near[:place])
            if (found.is_full or found.surprise >= STRONG) and not _is_series(values, place):
                return place, min(found.surprise, STRONG * found.hits)  # one fluke is no chain
        if len(near) > 1 and 1 in places and np.array_equal(values[0], values[1], equal_nan=True):
            return 1, 0.0  # a group of one row
    return None


def _is_series(values: np.ndarray, place: int) -> bool:
    """In 1, 2, 3, 5, 8 the next row is such a sum too."""
    with np.errstate(all="ignore"):
        return place + 1 < len(values) and np.allclose(
            values[place + 1], values[1 : place + 1].sum(axis=0), rtol=1e-9, atol=0
        )

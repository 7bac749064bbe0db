"""Rows that summarise other rows.

A label alone is not enough, since Total is also a company and Max a name; nor is arithmetic
alone, since 3 follows 1 and 2. A row goes when two kinds of evidence agree.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import narrow, quoted
from .grid import Grid, is_blank, pick
from .header import cell_kind
from .number_columns import Numbers
from .summary_words import TOTAL, summary_kind

_MOST_AT_FOOT = 12
_STATISTICS = {
    "total": np.sum,
    "average": np.mean,
    "median": np.median,
    "minimum": np.min,
    "maximum": np.max,
    "spread": lambda values: np.std(values, ddof=1),
    "count": len,
}
_SUM_OF_OTHERS = "it is the sum of the other rows, not an observation"


@dataclass(frozen=True)
class Body:
    """The rows under the header, with the columns of numbers already read, by position."""

    grid: Grid
    numbers: dict[int, Numbers]
    dates: frozenset[int]

    @cached_property
    def label_columns(self) -> list[int]:
        return [at for at in range(len(self.grid.columns)) if at not in self.numbers]

    def label(self, row: int) -> tuple[int, str, str] | None:
        """The column, text and statistic of the first cell that names one."""
        for at, text in enumerate(self.grid.row(row)):
            if cell_kind(text) == "text" and (kind := summary_kind(text, in_phrase=True)):
                return at, text, kind
        return None

    def matches(self, row: int, others: slice | np.ndarray, kind: str, exact: bool) -> list[bool]:
        """For each number in the row, whether it is this statistic of the other rows."""
        cells = self.grid.row(row)
        if isinstance(others, np.ndarray) and others[: (count := np.count_nonzero(others))].all():
            others = slice(count)  # a view, where a mask would copy
        return [
            _is_statistic(column.values[row], cells[at], column.values[others], kind, exact)
            for at, column in self.numbers.items()
            if np.isfinite(column.values[row])
        ]

    def lacks_usual_cell(self, row: int, others: np.ndarray) -> bool:
        """Whether the row is empty where every other row is filled."""
        empty = [at for at, text in enumerate(self.grid.row(row)) if not text.strip()]
        return any(not is_blank(self.grid.columns[at])[others].any() for at in empty)


def find_totals(body: Body) -> tuple[dict[int, str], list[str]]:
    """The reason for leaving out each summary row, and notes on look-alikes that stay."""
    if not body.numbers or len(body.grid) < 3:
        return {}, []
    reasons = _subtotals(body)
    foot = _foot(body)
    others = np.ones(len(body.grid), bool)
    others[[*reasons, *foot]] = False
    for row in foot:
        if row in reasons and row != len(body.grid) - 1:
            continue
        if why := _why_labelled(body, row, others, foot) or _why_unlabelled(body, row, others):
            reasons[row] = why
        elif row not in reasons:
            others[row] = True
    others[0] = False
    if (label := body.label(0)) and label[2] == "total" and _adds_up(body, 0, others):
        reasons[0] = _SUM_OF_OTHERS
    return reasons, _doubts(body, reasons)


def _is_statistic(value: float, text: str, others: np.ndarray, kind: str, exact: bool) -> bool:
    """To within the rounding of what is shown."""
    others = others if (finite := np.isfinite(others)).all() else others[finite]
    if len(others) < 2 or not others.any():
        return False
    with np.errstate(all="ignore"):
        expected = float(_STATISTICS[kind](others))  # type: ignore[operator]
    decimals = len(digits[1]) if (digits := re.search(r"[.,](\d+)\D*$", text)) else 0
    rounding = 0.0 if exact else 0.51 * 10.0**-decimals
    if kind == "total":
        rounding = min(rounding * (1 + len(others) ** 0.5), 0.01 * abs(float(value)))
    return abs(expected - float(value)) <= rounding + 1e-9 * abs(float(value))


def _adds_up(body: Body, row: int, others: slice | np.ndarray) -> bool:
    """Rates and years are not summed, so one column is enough where chance is ruled out."""
    sums = body.matches(row, others, "total", exact=False)
    count = len(body.grid.lines[others])
    if not _is_plain_statistic(body, row):  # a phrase, such as Total Energies, must do better
        return 2 * sum(sums) > len(sums)
    return any(sums) and (all(sums) or count > 4 or (count > 2 and 2 * sum(sums) >= len(sums)))


def _subtotals(body: Body) -> dict[int, str]:
    """Rows labelled as totals that add up the rows since the last one."""
    labelled = np.zeros(len(body.grid), bool)
    for at, cells in enumerate(body.grid.columns[:3]):
        rows = np.flatnonzero(body.numbers[at].strays) if at in body.numbers else None
        if rows is None or len(rows):
            texts = cells if rows is None else pick(cells, rows)
            labelled[slice(None) if rows is None else rows] |= _says_total(texts)
    reasons, start, misses = {}, 0, 0
    for row in map(int, np.flatnonzero(labelled)):
        if _adds_up(body, row, slice(start, row)):
            first = start == 0 and row > len(body.grid) - _MOST_AT_FOOT
            reasons[row] = _SUM_OF_OTHERS if first else "it is a subtotal, not an observation"
        elif (misses := misses + 1) > 20 + len(reasons):
            break  # just a common word in this table
        if reasons:
            start = row + 1
    return reasons


def _says_total(cells: pa.ChunkedArray) -> np.ndarray:
    few_kinds = len(cells[:1000].unique()) < 500
    texts = cells.unique() if few_kinds else cells
    labels = texts.filter(pc.match_substring_regex(texts, rf"(?i)(^| )({TOTAL})($|[ :])"))
    return np.asarray(pc.is_in(cells, labels)) if len(labels) else np.zeros(len(cells), bool)


def _foot(body: Body) -> list[int]:
    """The last rows, as far up as they could be summaries; at least the very last."""
    last = len(body.grid) - 1
    first = last
    while first > max(2, last - _MOST_AT_FOOT) and (
        body.label(first - 1)
        or _opens_blank(body, first - 1)
        or _is_sum_beyond_chance(body, first - 1, np.arange(last + 1) < first - 1)
    ):
        first -= 1
    return list(range(first, last + 1))


def _opens_blank(body: Body, row: int) -> bool:
    return not body.grid.row(row)[0].strip()


def _why_labelled(body: Body, row: int, others: np.ndarray, foot: list[int]) -> str | None:
    if not (label := body.label(row)):
        return None
    column, text, kind = label
    if kind == "total" and _adds_up(body, row, others):
        return _SUM_OF_OTHERS
    if np.asarray(pc.equal(body.grid.columns[column], text).fill_null(False))[others].any():
        return None  # a category, such as Average between Poor and Good
    statistic = "average" if kind == "total" else kind
    agrees = body.matches(row, others, statistic, exact=False)
    mostly = any(agrees) and 2 * sum(agrees) >= len(agrees)
    accompanied = any(other != row and _is_plain_statistic(body, other) for other in foot)
    plain = _is_plain_statistic(body, row)
    unlikely = sum(agrees) > 1 or _has_fraction(body, row) or (plain and others.sum() > 4)
    is_name = kind in ("minimum", "maximum", "count", "total")  # Min, Max, N, All
    if mostly and (accompanied or (all(agrees) and len(agrees) > 2) or (unlikely and not is_name)):
        return f"it is the {statistic} of the other rows, not an observation"
    misplaced = column in body.numbers or column in body.dates
    first_cell = not "".join(body.grid.row(row)[:column]).strip()
    apart = any(body.grid.follows_gap(above) for above in foot if above <= row)
    if (misplaced and first_cell) or (plain and (apart or _is_emphatic(text))):
        return "it is labelled as a summary, not an observation"
    if plain and kind == "total" and _is_near_sum(body, row, others):
        return "it is labelled as a total and is close to the sum of the other rows"
    return None


def _is_plain_statistic(body: Body, row: int) -> bool:
    label = body.label(row)
    return bool(label and summary_kind(label[1]))


def _has_fraction(body: Body, row: int) -> bool:
    """Small whole numbers agree by chance."""
    values = [column.values[row] for column in body.numbers.values()]
    return any(np.isfinite(value) and not value.is_integer() for value in values)


def _is_emphatic(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)(grand|sub).*|.*:", narrow(text)))


def _is_near_sum(body: Body, row: int, others: np.ndarray) -> bool:
    """A total that was not updated: in every column far nearer the sum than any one row."""
    with np.errstate(all="ignore"):
        ratios = [
            (column.values[row] / np.nansum(rest), column.values[row] / np.fmax.reduce(rest))
            for column in body.numbers.values()
            if np.isfinite(column.values[row]) and len(rest := column.values[others])
        ]
    return bool(ratios) and all(0.8 < of_sum < 1.25 and of_max > 2 for of_sum, of_max in ratios)


def _why_unlabelled(body: Body, row: int, others: np.ndarray) -> str | None:
    cells = body.grid.row(row)
    if np.count_nonzero(others) < 3 or any(cells[at].strip() for at in body.label_columns):
        return None
    apart = body.grid.follows_gap(row) or not others[row - 1] or body.lacks_usual_cell(row, others)
    sums = body.matches(row, others, "total", exact=True) if apart else []
    if (all(sums or [False]) and _outgrows(body, row)) or _is_sum_beyond_chance(body, row, others):
        return _SUM_OF_OTHERS
    means = body.matches(row, others, "average", exact=False) if apart else []
    if len(means) > 1 and all(means) and _has_fraction(body, row):
        return "it is the average of the other rows, not an observation"
    return None


def _outgrows(body: Body, row: int) -> bool:
    """Larger than the rows just above, in some column: the sum of 0, 0 and 1 is 1 by chance."""
    above = slice(max(row - 1000, 0), row)
    return any(
        abs(column.values[row]) > np.fmax.reduce(np.abs(column.values[above]))
        for column in body.numbers.values()
    )


def _is_sum_beyond_chance(body: Body, row: int, others: np.ndarray) -> bool:
    """The exact sum of five or more rows in two or more columns, and not just a doubling."""
    if np.count_nonzero(others) < 5 or not _outgrows(body, row):
        return False
    sums = body.matches(row, others, "total", exact=True)
    if len(sums) < 2 or not all(sums):
        return False
    return not all(body.matches(row - 1, slice(row - 1), "total", exact=True))


def _doubts(body: Body, reasons: dict[int, str]) -> list[str]:
    """A last row with only one kind of evidence stays, but not in silence."""
    row = len(body.grid) - 1
    if row in reasons:
        return []
    others, label = np.arange(row + 1) < row, body.label(row)
    which = f"The last row, {quoted(body.grid.text(row))},"
    advice = "It was kept; exclude it if it is a total."
    if label and summary_kind(label[1]) == "total" and _dwarfs(body, row):
        return [f"{which} is far larger than the others but is not their sum. {advice}"]
    if _is_sum_beyond_chance(body, row, others):
        return [f"{which} equals the sum of the others but is not labelled so. {advice}"]
    return []


def _dwarfs(body: Body, row: int) -> bool:
    columns = [column.values for column in body.numbers.values()]
    return any(values[row] / 2 > np.fmax.reduce(values[:row]) > 0 for values in columns)

"""Other column names after a gap: what follows them is not more of the same."""

from statistics import median

from ...spelling import narrow
from ...tables import explains_gap, read_numeral
from ..grid import Grid, extent
from .header import Top, cell_kind

_COMPARED = 30


def second_table(grid: Grid, top: Top, header: int) -> dict[int, str]:
    for gap in (gap for gap in grid.gaps() if gap > header + 2):
        titled = extent(grid.row(gap)) <= 1
        for row in range(gap, min(gap + 1 + titled, len(grid) - 1)):
            if _opens_table(grid, top, header, gap, row):
                return dict.fromkeys(range(gap, len(grid)), "it belongs to a second table")
    return {}


def _opens_table(grid: Grid, top: Top, header: int, gap: int, row: int) -> bool:
    """Words in every column of values are names, unless they say why a row has no values."""
    cells, first_names = ([*map(narrow, grid.row(at))] for at in (row, header))
    names = {cells[at] for at in top.values if cell_kind(cells[at]) == "text"}
    if not names or len(names) < len(top.values) or not names.isdisjoint(first_names):
        return False
    above = grid.rows(max(header + 1, gap - _COMPARED), gap)
    below = grid.rows(row + 1, row + 1 + _COMPARED)
    if any(map(explains_gap, names)) or names & {cell for other in above + below for cell in other}:
        return False
    columns = [(_numbers(above, at), _numbers(below, at)) for at in top.values]
    if len(names) > 1:
        return row > gap or not _counts_on(*columns[0])
    # One word could be a slip in somebody's row, so it takes more.
    same_labels = any(cell and cell == name for cell, name in zip(cells, first_names, strict=True))
    return extent(cells) > 1 and (row > gap or same_labels or _differs(*columns[0]))


def _numbers(rows: list[list[str]], column: int) -> list[float]:
    numerals = filter(None, (read_numeral(row[column]) for row in rows))
    return [numeral.value(numeral.only_mark or ".") for numeral in numerals]


def _counts_on(above: list[float], below: list[float]) -> bool:
    """As 1, 2, 3 does with 5, 6, leaving room for the row between."""
    if len(above) < 3 or not below:
        return False
    step = above[-1] - above[-2]
    steps = above[-2] - above[-3], (below[0] - above[-1]) / 2
    return all(abs(other - step) < 1e-9 * abs(step) for other in steps)


def _differs(above: list[float], below: list[float]) -> bool:
    if not above or len(below) < 2:
        return False
    span = max(above) - min(above)
    return not min(above) - 2 * span <= median(below) <= max(above) + 2 * span

"""Words after a gap, in every column of values: perhaps the names of another table."""

from statistics import median

from ...spelling import narrow
from ...tables import explains_gap
from ..grid import Grid, extent
from .asides import RowDoubt
from .header import Top, cell_kind, numbers_in


def second_table(grid: Grid, top: Top, header: int) -> list[RowDoubt]:
    """Return a doubt about the rows that seem to be a second table, if there are any.

    Until the user answers, they are left out only if they are unlike the rows above.
    """
    first_names = [*map(narrow, grid.row(header))]
    for gap in (gap for gap in grid.gaps() if header + 2 < gap < len(grid) - 1):
        has_title = extent(grid.row(gap)) <= 1 < extent(first_names)
        row = gap + 1 if has_title else gap
        cells = [*map(narrow, grid.row(row))]
        names = [cells[at] for at in top.values if cell_kind(cells[at]) == "text"]
        above, below = grid.rows(max(header + 1, gap - 30), gap), grid.rows(row + 1, row + 4)
        known = {*first_names, *(cell for other in above + below for cell in other)}
        is_new = known.isdisjoint(names) and not any(map(explains_gap, names))
        if not (below and names and len(names) == len(top.values) and is_new):
            continue
        same_labels = any(a and a == b for a, b in zip(cells, first_names, strict=True))
        unlike = row > gap or same_labels or extent(cells) > extent(first_names)
        unlike |= any(_differs(numbers_in(above, at), numbers_in(below, at)) for at in top.values)
        if unlike or len(names) > 1:
            return [RowDoubt(range(gap, len(grid)), "it seems part of a second table", not unlike)]
    return []


def _differs(above: list[float], below: list[float]) -> bool:
    span = max(above, default=0) - min(above, default=0)
    return bool(above and below) and abs(median(below) - median(above)) > 3 * span

"""Quotation marks that quote nothing: ditto marks, and strays that would swallow whole rows."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...tables import Note, Weight, read_numeral
from ...wording import listing
from ..grid import Grid

_DITTO = "〃"


def with_dittos_marked(lines: list[str], at: int, delimiter: str, width: int) -> str | None:
    """Return a line with 〃 for each quotation mark, or None unless all are ditto marks.

    They are ditto marks if the line is a full row, and each of them is a cell of its own.
    """
    cells = [cell.strip() for cell in lines[at].split(delimiter)]
    if width < 2 or len(cells) != width or not 0 < cells.count('"') == lines[at].count('"'):
        return None
    # At the end of a line the mark could open a cell, but then no full row would follow.
    if cells[-1] == '"' and any(
        line.strip() and line.count(delimiter) != width - 1 for line in lines[at + 1 : at + 2]
    ):
        return None
    return lines[at].replace('"', _DITTO)


def fill_dittos(grid: Grid, lines: list[int]) -> Grid:
    """Give each ditto mark the value above it."""
    columns = {}
    for name, cells in zip(grid.cells.column_names, grid.columns, strict=True):
        marks = np.asarray(pc.equal(pc.utf8_trim_whitespace(cells), _DITTO).fill_null(False))
        sources = np.maximum.accumulate(np.where(marks, 0, np.arange(len(grid))))
        columns[name] = cells.take(sources) if marks.any() else cells
    numbers = listing(f"{line:,}" for line in sorted(lines))
    where = f"lines {numbers}" if len(lines) > 1 else f"line {numbers}"
    note = f"Ditto marks were read as the value above, on {where}."
    return replace(grid, cells=pa.table(columns), notes=(Note(note, Weight.CHANGED),))


def are_whole_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Return whether each line of one quoted cell is a row, with numbers in the same places."""
    rows = [line.replace('"', "").split(delimiter) for line in lines if line.strip()]
    if len(rows) < 2 or width < 2 or any(len(row) != width for row in rows):
        return False
    patterns = {tuple(read_numeral(cell) is not None for cell in row) for row in rows}
    return len(patterns) == 1 and any(patterns.pop())

"""Edits tied to lines of the file, which stay where they are however the file is read."""

from collections.abc import Sequence

import numpy as np

from ..errors import InputError
from .edits import Edits
from .table import Table


def on_lines(edits: Edits, table: Table) -> Edits:
    """Return the same edits, with a line or sheet row in place of each row."""
    lines = np.arange(len(table.frame)) if table.lines is None else table.lines
    rows = range(len(lines))
    cells = tuple((lines[row], name, text) for row, name, text in edits.cells if row in rows)
    excluded = tuple(lines[row] for row in edits.excluded_rows if row in rows)
    return Edits(cells, excluded, edits.baselines)


def on_rows(placed: Edits, names: Sequence[str], table: Table) -> Edits:
    """Return edits that `on_lines` gave, placed on the rows of another reading of the file.

    `names` are the names that the columns had when the edits were made.
    """
    assert table.lines is not None
    wanted = [*placed.excluded_rows, *(line for line, _, _ in placed.cells)]
    rows = {int(table.lines[row]): int(row) for row in np.flatnonzero(np.isin(table.lines, wanted))}
    now = renamed(names, table)
    for line, name, _ in placed.cells:
        if line not in rows or (name in names and name not in now):
            raise InputError(f"Your edit of {name} on line {line:,} would be lost. Undo it first.")
    return Edits(
        tuple((rows[line], now.get(name, name), text) for line, name, text in placed.cells),
        tuple(rows[line] for line in placed.excluded_rows if line in rows),
        tuple((now.get(name, name), level) for name, level in placed.baselines),
    )


def renamed(names: Sequence[str], table: Table) -> dict[str, str]:
    """Return each column's new name, found by its place if there are as many, or else by name."""
    if len(names) == table.frame.shape[1]:
        return dict(zip(names, table.frame.columns, strict=True))
    return {name: name for name in names if name in table.frame}

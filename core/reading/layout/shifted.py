"""Lines in which an unquoted 1,200 pushed the later cells into a last column that had room."""

import re

import numpy as np

from ..grid import Grid
from .header import numbers_in

_MOST_FILLED = 200  # a last column that is filled more often is no accident


def shifted_rows(grid: Grid, start: int, width: int) -> dict[int, str]:
    """Return the reason for leaving out each shifted row, by position.

    No row counts as shifted unless that explains every number in the last column.
    """
    if grid.separator != "," or not 2 < width <= len(grid.columns):
        return {}
    last = grid.columns[width - 1][start:]
    if not 0 < len(last) - last.null_count <= min(_MOST_FILLED, len(last) / 2):
        return {}
    rows = {row: grid.row(row) for row in (np.flatnonzero(last.is_valid()) + start).tolist()}
    sound = [cells for cells in grid.rows(start, start + 50) if not cells[width - 1]]
    pairs = {row: _split(rows[row], sound) for row in rows if numbers_in([rows[row]], width - 1)}
    reasons = {row: f"{pairs[row]} seems to be one number, split at its comma" for row in pairs}
    return reasons if all(pairs.values()) else {}


def _split(cells: list[str], sound: list[list[str]]) -> str | None:
    """Return two cells joined by their comma, if the first suits its column only when they are."""
    for at in range(len(cells) - 1):
        pair = re.fullmatch(r"-?[$£€]?([1-9]\d{0,2}),(\d{3}(\.\d+)?)", ",".join(cells[at : at + 2]))
        if not pair:
            continue
        sizes = [abs(value) for value in numbers_in(sound, at)]
        least, most = min(sizes, default=0) / 3, max(sizes, default=0) * 3
        alone, joined = int(pair[1]), float(pair[1] + pair[2])
        if alone < least <= joined <= most:
            return pair[0]
    return None

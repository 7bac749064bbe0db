"""Lines in which an unquoted 1,200 pushed the later cells into a last column that had room."""

import re
from dataclasses import dataclass

import numpy as np

from ...tables import read_numeral
from ..grid import Grid, pick

_MOST_CELLS = 50_000  # a last column filled more often than this allows is no accident
_SAMPLE = 200


@dataclass(frozen=True)
class Usual:
    """The sizes of a column's numbers in the rows that cannot have shifted."""

    sizes: list[float]
    has_words: bool

    def rejects(self, text: str) -> bool:
        size = _size(text)
        if size is None:
            return bool(text.strip() and self.sizes and not self.has_words)
        if not self.sizes or re.fullmatch(r"0\d\d", text):
            return True
        return not min(self.sizes) / 3 <= size <= max(self.sizes) * 3


def shifted_rows(grid: Grid, start: int, width: int) -> dict[int, str]:
    if grid.separator != "," or not 2 < width <= len(grid.columns):
        return {}
    last = grid.columns[width - 1][start:]
    if 2 * last.null_count < len(last) or (len(last) - last.null_count) * width > _MOST_CELLS:
        return {}
    empty = np.asarray(last.is_null())
    filled, plain = np.flatnonzero(~empty) + start, np.flatnonzero(empty)[:_SAMPLE] + start
    rows = dict(zip(map(int, filled), _rows(grid, filled, width), strict=True))
    suspects = {row: cells for row, cells in rows.items() if _splits(cells)}
    if not suspects:
        return {}
    sound = _rows(grid, plain, width) + [rows[row] for row in rows if row not in suspects][:_SAMPLE]
    usual = [_usual(column) for column in zip(*sound, strict=True)]
    return {
        row: f"{cells[at]},{cells[at + 1]} seems to be one number, split at its comma"
        for row, cells in suspects.items()
        for at in _splits(cells)
        if _fits_only_joined(cells, at, usual, grid.lengths[row] > grid.lengths[plain].max())
    }


def _rows(grid: Grid, positions: np.ndarray, width: int) -> list[list[str]]:
    columns = [pick(column, positions).to_pylist() for column in grid.columns[:width]]
    return [[cell or "" for cell in row] for row in zip(*columns, strict=True)]


def _size(text: str) -> float | None:
    numeral = read_numeral(text)
    return abs(numeral.value(numeral.only_mark or ".")) if numeral else None


def _usual(cells: tuple[str, ...]) -> Usual:
    sizes = [_size(cell) for cell in cells if cell.strip()]
    return Usual([size for size in sizes if size is not None], None in sizes)


def _splits(cells: list[str]) -> list[int]:
    """The cells that would make one number with the next."""
    return [
        at
        for at in range(len(cells) - 1)
        if re.fullmatch(r"\d{3}(\.\d+)?", cells[at + 1])
        and re.fullmatch(r"-?[$£€]?[1-9]\d{0,2}", cells[at].strip())
    ]


def _fits_only_joined(cells: list[str], at: int, usual: list[Usual], too_long: bool) -> bool:
    """As written, cells are out of place before the last column too; joined, none is."""
    odd = [column.rejects(cell) for column, cell in zip(usual[at:], cells[at:], strict=True)]
    joined = [cells[at] + cells[at + 1], *cells[at + 2 :]]
    if any(column.rejects(cell) for column, cell in zip(usual[at + 1 :], joined[1:], strict=False)):
        return False
    is_near = not usual[at].rejects(joined[0])
    return sum(odd) + too_long + is_near >= 3 and (too_long or any(odd[:-1]))

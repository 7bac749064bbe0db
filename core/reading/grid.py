"""Cells as text, before anything is known about what they mean.

Columns are Arrow arrays, so that a million cells are tested or converted in one call.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..lazy import cached_property
from ..limits import MAX_COLUMNS, MAX_DESIGN_CELLS
from ..spelling import tidy
from ..tables import Note


@dataclass(frozen=True)
class Grid:
    cells: pa.Table  # null where a cell is empty
    lines: np.ndarray  # each row's line in the file, or row in the sheet, from 1
    lengths: np.ndarray  # how many cells each row was written with
    separator: str | None  # None for a sheet
    notes: tuple[Note, ...] = ()  # on what it took to get the cells
    hidden: tuple[int, ...] = ()  # the rows of a sheet that are out of view
    # If the file declares its columns: their names, each with the labels of its codes.
    labels: dict[str, dict[str, str]] | None = None

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def columns(self) -> list[pa.ChunkedArray]:
        return list(self.cells.columns)

    @property
    def line_word(self) -> str:
        return "line" if self.separator else "row" if self.labels else "sheet row"

    def rows(self, start: int, stop: int) -> list[list[str]]:
        columns = [column[start:stop].to_pylist() for column in self.columns]
        return [[cell or "" for cell in row] for row in zip(*columns, strict=True)]

    def row(self, position: int) -> list[str]:
        return self.rows(position, position + 1)[0]

    def rows_on(self, lines: Sequence[int]) -> list[int]:
        return np.flatnonzero(np.isin(self.lines, lines)).tolist() if lines else []

    def text(self, position: int) -> str:
        """Return a row as text that the user would recognise."""
        cells = map(tidy, self.row(position))
        return (" " if self.separator == " " else ", ").join(filter(None, cells))[:200]

    def follows_gap(self, position: int) -> bool:
        """Return whether a blank line comes before a row, unless the file is double spaced."""
        if position == 0:
            return False
        step = int(self.lines[position] - self.lines[position - 1])
        if step <= self._spacing:
            return False
        breaks = "".join(self.row(position - 1)).count("\n") if self.separator else 0
        return step > self._spacing + breaks

    def gaps(self, most: int = 50) -> list[int]:
        """Return the positions of the first rows that follow a gap."""
        if len(self) < 2:
            return []
        steps = np.flatnonzero(np.diff(self.lines) > self._spacing)[:most] + 1
        return [row for row in map(int, steps) if self.follows_gap(row)]

    @cached_property
    def _spacing(self) -> int:
        return int(np.diff(self.lines[:200]).min())

    def without(self, positions: Sequence[int] | np.ndarray) -> "Grid":
        if not len(positions):
            return self
        kept = np.ones(len(self), bool)
        kept[positions] = False
        runs = np.flatnonzero(np.diff(kept, prepend=False, append=False)).reshape(-1, 2)
        if 0 < len(runs) < 50:  # slices copy nothing
            cells = pa.concat_tables(self.cells[start:stop] for start, stop in runs)
        else:
            cells = self.cells.filter(kept)
        return replace(self, cells=cells, lines=self.lines[kept], lengths=self.lengths[kept])

    def without_blank_rows(self) -> "Grid":
        blank = np.ones(len(self), bool)
        for column in self.columns:
            suspects = np.flatnonzero(blank)
            if not len(suspects):
                break
            blank[suspects] = is_blank(column if blank.all() else pick(column, suspects))
        return self.without(np.flatnonzero(blank))


def is_blank(cells: pa.ChunkedArray) -> np.ndarray:
    return np.asarray(pc.utf8_is_space(cells).fill_null(True), bool)


def pick(cells: pa.ChunkedArray, positions: np.ndarray) -> pa.ChunkedArray:
    """Return the cells at rising positions. Arrow's `take` would first copy the whole column."""
    mask = np.zeros(len(cells), bool)
    mask[positions] = True
    return cells.filter(mask)


def first_cells(cells: pa.ChunkedArray, mask: np.ndarray, most: int) -> list[str]:
    return pick(cells, np.flatnonzero(mask)[:most]).to_pylist() if mask.any() else []


def without_cells(cells: pa.ChunkedArray, texts: Iterable[str]) -> pa.ChunkedArray:
    return pc.if_else(pc.is_in(cells, pa.array(list(texts), pa.string())), None, cells)


def distinct(cells: pa.ChunkedArray) -> tuple[list[str], np.ndarray]:
    """Return the different texts, and which of them each cell holds."""
    coded = cells.fill_null("").combine_chunks().dictionary_encode()
    return coded.dictionary.to_pylist(), coded.indices.to_numpy()


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The table has more than {MAX_COLUMNS:,} columns, which is the limit. "
            "Keep only the columns you need, with one observation in each row."
        )
    if rows * columns > MAX_DESIGN_CELLS:
        raise InputError(
            f"The table spans {rows:,} rows and {columns:,} columns; the limit is "
            f"{MAX_DESIGN_CELLS:,} cells. Keep only the rows and columns you need."
        )


def grid_from_rows(rows: list[list[str]], lines: Sequence[int], separator: str | None) -> Grid:
    lengths = np.array([len(row) for row in rows], np.int32)
    width = int(lengths.max(initial=0))
    if width > MAX_COLUMNS:  # spreadsheets can trail thousands of empty cells
        width = max(map(extent, rows))
    check_size(len(rows), width)
    columns = {
        str(index): pa.array(
            [(row[index] or None) if index < len(row) else None for row in rows], pa.string()
        )
        for index in range(max(width, 1))
    }
    return Grid(pa.table(columns), np.array(lines, np.int64), lengths, separator)


def extent(row: Sequence[str]) -> int:
    """Return how many cells a row has, up to its last filled one."""
    return next((index for index in range(len(row), 0, -1) if row[index - 1].strip()), 0)


def stack(parts: Iterable[Grid]) -> Grid:
    """Return the grids one below another, the narrower ones padded with empty cells."""
    grids, rows, columns = [], 0, 0
    for grid in parts:
        rows, columns = rows + len(grid), max(columns, grid.cells.num_columns)
        check_size(rows, columns)
        grids.append(grid)
    return Grid(
        pa.concat_tables([grid.cells for grid in grids], promote_options="default"),
        np.concatenate([grid.lines for grid in grids]),
        np.concatenate([grid.lengths for grid in grids]),
        grids[0].separator,
    )

"""A table's cells as its file has them, to give back where 02134 must not become 2134.

The file is split a second time, so that an ordinary read keeps no text in memory.
"""

from collections.abc import Iterable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..progress import quietly
from ..spelling import tidy
from ..tables import STORED_NUMBER, ReadOptions, Table, column_kind
from .layout.layout import Layout, find_layout
from .read import book_in, text_grid
from .values.labels import with_labels
from .workbook.sheets import Workbook, is_workbook

_MOST_CELLS_OF_TEXT = 500_000


def cells_as_written(
    content: bytes,
    options: ReadOptions,
    table: Table,
    typed: Iterable[tuple[int, str, str | None]] = (),
) -> pd.DataFrame:
    """Return the text of the table's rows and columns, under the file's own headings.

    `typed` holds the cells that the user has edited since, as in `Edits`.
    """
    layout, columns = text_columns(content, options, table)
    cells = pd.DataFrame(dict(zip(layout.names, map(_as_text, columns), strict=True)))
    for row, name, text in typed:
        if name in cells and row in cells.index:
            cells.loc[row, name] = text
    return cells.set_axis(layout.headings, axis=1)


def text_columns(
    content: bytes, options: ReadOptions, table: Table
) -> tuple[Layout, list[pa.ChunkedArray]]:
    """Return the file's layout, and its columns of text in the rows that the table has."""
    if book := book_in(content):
        grid = book.grid(str(table.settled.sheet), quietly)
    else:
        grid, _, _ = text_grid(content, options, quietly)
    layout = find_layout(grid, options)
    aside = layout.body.rows_on([row.line for row in table.set_aside])
    columns, labels = layout.body.without(aside).columns, grid.labels or {}
    return layout, [
        with_labels(cells, labels[name])
        if labels and column_kind(table.frame[name]) == "category"
        else cells
        for name, cells in zip(layout.names, columns, strict=True)
    ]


def _as_text(cells: pa.ChunkedArray) -> pd.Series:
    unmarked = pc.replace_substring_regex(cells, rf"(\.0)?{STORED_NUMBER}$", "")
    return pd.Series(pd.array(unmarked, dtype="str"))


def rows_of_text(content: bytes, prose: bool = False) -> list[tuple[int, list[str]]]:
    """Return each filled row's line and tidied cells, from text or from a workbook's first sheet.

    In `prose`, such as a list of names, a space parts no columns.
    """
    if not content.strip():
        raise InputError("The file is empty.")
    if is_workbook(content):
        workbook = Workbook(content)
        grid = workbook.grid(workbook.sheets[0], quietly)
    else:
        grid, separator, _ = text_grid(content, ReadOptions(), quietly)
        if prose and separator == " ":
            grid, _, _ = text_grid(content, ReadOptions(separator=","), quietly)
    if not len(grid := grid.without_blank_rows()):
        raise InputError("The file is empty.")
    if len(grid) * len(grid.columns) > _MOST_CELLS_OF_TEXT:
        raise InputError(f"This file can have at most {_MOST_CELLS_OF_TEXT:,} cells.")
    columns = (_as_text(each).fillna("").map(tidy) for each in grid.columns)
    return [*zip(grid.lines.tolist(), map(list, zip(*columns, strict=True)), strict=True)]

"""A table's cells as its file has them, to give back where 02134 must not become 2134.

The file is split a second time, so that an ordinary read keeps no text in memory.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..tables import STORED_NUMBER, ReadOptions, Table
from .layout.layout import find_layout
from .read import text_grid
from .workbook.sheets import open_workbook, sheet_grid


def cells_as_written(
    content: bytes,
    options: ReadOptions,
    table: Table,
    typed: Iterable[tuple[int, str, str | None]] = (),
) -> pd.DataFrame:
    """Text for every row and column that reading with `options` gave, under the file's headings.

    `typed` holds the cells that the user has edited since, as in `Edits`.
    """
    if table.settled.sheet is None:
        grid = text_grid(content, options, _unreported)[0]
    else:
        grid = sheet_grid(open_workbook(content)[0], table.settled.sheet, _unreported)
    layout = find_layout(grid, options)
    is_aside = np.isin(layout.body.lines, [row.line for row in table.set_aside])
    columns = layout.body.without(np.flatnonzero(is_aside)).columns
    cells = pd.DataFrame(dict(zip(layout.names, map(_as_text, columns), strict=True)))
    for row, name, text in typed:
        if name in cells and row in cells.index:
            cells.loc[row, name] = text
    return cells.set_axis(layout.headings, axis=1)


def _as_text(cells: pa.ChunkedArray) -> pd.Series:
    unmarked = pc.replace_substring_regex(cells, rf"(\.0)?{STORED_NUMBER}$", "")
    return pd.Series(pd.array(unmarked, dtype="str"))


def _unreported(fraction: float) -> None:
    pass

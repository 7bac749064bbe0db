"""Sheets of xlsx, xls and ods workbooks to Grids."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from itertools import chain

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...errors import InputError
from ...progress import Progress
from ...tables import STORED_NUMBER
from ..grid import Grid, grid_from_rows, stack
from ..text.decoding import SAVE_AS
from .sizes import check_span, check_workbook

_BLOCK_ROWS = 10_000


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0"))


def open_workbook(content: bytes) -> tuple[CalamineWorkbook, tuple[str, ...]]:
    """The workbook and the names of its sheets, hidden ones last."""
    with _damage_explained():
        check_workbook(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    if not sheets:
        raise InputError(f"This file has no sheet of data. {SAVE_AS}")
    return workbook, tuple(sheet.name for sheet in sheets)


def sheet_grid(workbook: CalamineWorkbook, name: str, progress: Progress) -> Grid:
    with _damage_explained():
        sheet, merges = _load(workbook, name)
        check_span(sheet.height, sheet.width)
        rows = sheet.to_python(preserve_errors=True)
        _fill_merged_cells(sheet, merges, rows)
    first = sheet.start[0] + 1 if sheet.start else 1
    grids = []
    for start in range(0, len(rows) or 1, _BLOCK_ROWS):
        block = [list(map(_as_text, row)) for row in rows[start : start + _BLOCK_ROWS]]
        grids.append(grid_from_rows(block, range(first + start, first + start + len(block)), None))
        progress(start / (len(rows) or 1))
    timed = timedelta in map(type, chain.from_iterable(rows))
    return replace(stack(grids), notes=("Durations were read as seconds.",) if timed else ())


def _load(workbook: CalamineWorkbook, name: str) -> tuple[CalamineSheet, list]:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        return sheet, sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # in ods
        return workbook.get_sheet_by_name(name, load_merged_cells=False), []


def _fill_merged_cells(sheet: CalamineSheet, merges: list, rows: list[list]) -> None:
    """A value merged down several rows belongs to each, but is stored only in the first."""
    top, left = sheet.start or (0, 0)
    for (first, column), (last, last_column) in merges:
        if column == last_column and first >= top and 0 <= column - left < sheet.width:
            merged = rows[first - top : last - top + 1]
            for row in merged[1:]:
                if any(cell != "" for cell in row):
                    row[column - left] = merged[0][column - left]


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        whole = cell.is_integer() and abs(cell) < 1e15
        return str(int(cell)) if whole else repr(cell) + STORED_NUMBER
    if isinstance(cell, timedelta):
        return _as_text(cell.total_seconds())
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.value if isinstance(cell, CellError) else str(cell)


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except BaseException as error:  # a panic in the Rust reader is no Exception
        raise InputError(f"This file is damaged, or is not a workbook. {SAVE_AS}") from error

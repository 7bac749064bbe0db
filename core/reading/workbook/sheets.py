"""Sheets of xlsx, xls and ods workbooks to Grids."""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from html import unescape
from itertools import chain

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...errors import InputError
from ...limits import MAX_COLUMNS, MAX_FILE_BYTES
from ...progress import Progress
from ...tables import STORED_NUMBER, Note, Weight
from ...wording import counted, listing
from ..formats import SAVE_AS, UNPACK
from ..grid import Grid, grid_from_rows, stack
from .surveys import MAX_SHEET_CELLS, ODS_SHEET, Survey, survey_ods, survey_xls, survey_xlsx

_BLOCK_ROWS = 10_000
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00..\0\0(...\0..(..))\0\0", re.DOTALL)
_XLS_SHEET_CELLS = 65_536 * 256
_PASSWORD = "The workbook has a password. Save a copy without one."


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0"))


class Workbook:
    noun = "sheet"

    def __init__(self, content: bytes) -> None:
        self.content, self.ods_sheets = content, dict[str, Survey]()
        with _damage_explained():
            self.archive = zipfile.ZipFile(io.BytesIO(content)) if content[:2] == b"PK" else None
            safe = self._safe_zip(self.archive) if self.archive else _safe_xls(content)
            self.book = CalamineWorkbook.from_filelike(io.BytesIO(safe))
        sheets = [each for each in self.book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = tuple(sheet.name for sheet in sheets)
        if not sheets:
            raise InputError(f"This file has no sheet of data. {SAVE_AS}")

    def grid(self, name: str, progress: Progress) -> Grid:
        with _damage_explained():
            survey = _checked(self._survey(name))
            sheet = self.book.get_sheet_by_name(name, load_merged_cells=not self.ods_sheets)
            _checked(Survey(sheet.total_height + 1, sheet.total_width + 1))
            rows = sheet.to_python(preserve_errors=True)
            _apply_formats(sheet, survey, rows)
            _fill_merged_cells(sheet, [] if self.ods_sheets else sheet.merged_cell_ranges, rows)
        first = sheet.start[0] + 1 if sheet.start else 1
        grids, notes = [], []
        for at in range(0, len(rows) or 1, _BLOCK_ROWS):
            block = [list(map(_as_text, row)) for row in rows[at : at + _BLOCK_ROWS]]
            grids.append(grid_from_rows(block, range(first + at, first + at + len(block)), None))
            progress(at / (len(rows) or 1))
        if timedelta in map(type, chain.from_iterable(rows)):
            notes.append(Note("Durations were read as seconds.", Weight.CHANGED))
        if cells := survey.unsaved:
            words = (
                f"The workbook has no saved result for {counted(len(cells), 'formula')}, in "
                f"{listing(cells)}, so they are missing. Open it in a spreadsheet and save it."
            )
            notes.append(Note(words, Weight.LOST))
        return replace(stack(grids), notes=tuple(notes), hidden=tuple(survey.hidden))

    def _survey(self, name: str) -> Survey:
        if self.ods_sheets:
            return self.ods_sheets[name]
        return survey_xlsx(self.archive, name) if self.archive else survey_xls(self.content, name)

    def _safe_zip(self, archive: zipfile.ZipFile) -> bytes:
        """Return the workbook's bytes once they are known to be safe to load.

        An ods workbook is loaded whole, so a sheet that is too large is emptied first.
        """
        names, size = archive.namelist(), sum(each.file_size for each in archive.infolist())
        if not {"xl/workbook.xml", "content.xml"} & set(names):
            raise InputError(f"This is a zip archive of {listing(names, most=3)}. {UNPACK}")
        if size > MAX_FILE_BYTES:
            raise InputError(
                f"The workbook unpacks to {size / 1e6:,.0f} MB; the limit is "
                f"{MAX_FILE_BYTES / 1e6:,.0f} MB. Save the sheet you need as CSV."
            )
        members = {name: archive.read(name) for name in names}  # fails if a stated size is untrue
        if b"encryption-data" in members.get("META-INF/manifest.xml", b""):
            raise InputError(_PASSWORD)
        if "content.xml" not in members:
            return self.content

        def emptied(sheet: re.Match[bytes]) -> bytes:
            name = unescape(re.findall(rb'table:name="([^"]*)', sheet[1])[0].decode())
            self.ods_sheets[name] = survey_ods(sheet[0])
            return sheet[1] + sheet[2] if self.ods_sheets[name].is_too_large else sheet[0]

        members["content.xml"] = ODS_SHEET.sub(emptied, members["content.xml"])
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as copy:
            for name, member in members.items():
                copy.writestr(name, member)
        return buffer.getvalue()


def _safe_xls(content: bytes) -> bytes:
    """Return an xls workbook's bytes, unless it has a password or is too large to load whole.

    The limit leaves room for one sheet to reach the last cell that xls has.
    """
    if "EncryptedPackage".encode("utf-16-le") in content:
        raise InputError(_PASSWORD)
    spans = [struct.unpack("<I2xH", record[1]) for record in _XLS_DIMENSIONS.finditer(content)]
    if sum(rows * columns for rows, columns in spans) > MAX_SHEET_CELLS + _XLS_SHEET_CELLS:
        raise _too_large(Survey(*max(spans)))
    return content


def _checked(survey: Survey) -> Survey:
    if survey.is_too_large:
        raise _too_large(survey)
    return survey


def _too_large(survey: Survey) -> InputError:
    return InputError(
        f"A sheet reaches row {survey.rows:,} and column {survey.columns:,}; the limits are "
        f"{MAX_COLUMNS:,} columns and {MAX_SHEET_CELLS:,} cells. Delete any stray cell far "
        "from the data, or copy the data to a new workbook or a CSV file."
    )


def _apply_formats(sheet: CalamineSheet, survey: Survey, rows: list[list]) -> None:
    """Rewrite the cells shown as 12% or 02139 as that text, though they hold 0.12 and 2139."""
    top, left = sheet.start or (0, 0)
    for (row, column), code in survey.formats.items():
        if 0 < row - top <= sheet.height and 0 < column - left <= sheet.width:
            cells, at = rows[row - top - 1], column - left - 1
            if type(cells[at]) in (int, float) and code == "%":
                cells[at] = f"{Decimal(repr(cells[at])).scaleb(2).normalize():f}%{STORED_NUMBER}"
            elif type(cells[at]) in (int, float) and cells[at] % 1 == 0:
                cells[at] = _as_text(cells[at]).zfill(len(code))


def _fill_merged_cells(sheet: CalamineSheet, merges: list, rows: list[list]) -> None:
    """Copy a value that is merged down several rows from the first, which holds it, to the rest."""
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
        raise InputError(_PASSWORD) from None
    except BaseException as error:  # a panic in the Rust reader is no Exception
        raise InputError(f"This file is damaged, or is not a workbook. {SAVE_AS}") from error

"""Measure a workbook before it is opened.

The reader lays each sheet out in full, so a few bytes that name a far-off cell would cost
gigabytes.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterator

from ...errors import InputError
from ...limits import MAX_COLUMNS, MAX_FILE_BYTES
from ..text.decoding import SAVE_AS

# What the largest file allowed could fill, at 20 bytes a cell.
MAX_SHEET_CELLS = MAX_FILE_BYTES // 20

_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)?r=["']([A-Za-z]+)(\d+)[^<>]*(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*)?/?>")
_ODS_REPEAT = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d+)""")
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00..\0\0(...\0)..(..)\0\0", re.DOTALL)


def check_workbook(content: bytes) -> None:
    spans = _zipped_spans(content) if content.startswith(b"PK") else _xls_spans(content)
    for rows, columns in spans:
        check_span(rows, columns)


def check_span(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet reaches row {rows:,} and column {columns:,}; the limits are "
            f"{MAX_COLUMNS:,} columns and {MAX_SHEET_CELLS:,} cells. Delete any stray cell far "
            "from the data, or copy the data to a new workbook or a CSV file."
        )


def _zipped_spans(content: bytes) -> Iterator[tuple[int, int]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > MAX_FILE_BYTES:
            raise InputError(
                f"The workbook unpacks to {size / 1e6:,.0f} MB; the limit is "
                f"{MAX_FILE_BYTES / 1e6:,.0f} MB. Save the sheet you need as CSV."
            )
        if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
            raise InputError(f"This is a zip archive or a document, not a workbook. {SAVE_AS}")
        for member in archive.infolist():
            with archive.open(member) as stream:
                xml = stream.read(member.file_size + 1)  # fails if the stated size is untrue
            yield from _ods_spans(xml) if member.filename == "content.xml" else _xlsx_spans(xml)


def _xlsx_spans(xml: bytes) -> Iterator[tuple[int, int]]:
    rows, letters = 0, set()
    for cell in _XLSX_CELL.finditer(xml):
        rows = max(rows, int(cell[2]))
        letters.add(cell[1])
    yield rows, max(map(_column_number, letters), default=0)


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[:-9:-1]))


def _ods_spans(xml: bytes) -> Iterator[tuple[int, int]]:
    """Rows and cells say how often they repeat; only those with a value count."""
    row = column = rows = columns = 0
    for tag in _ODS_TAG.finditer(xml):
        name, attributes = tag.groups(b"")
        repeat = int(count[1]) if (count := _ODS_REPEAT.search(attributes)) else 1
        if name == b"table":
            yield rows, columns
            row = rows = columns = 0
        elif name == b"table-row":
            row, column = row + repeat, 0
        else:
            column += repeat
            if b"value" in attributes:
                rows, columns = row, max(columns, column)
    yield rows, columns


def _xls_spans(content: bytes) -> Iterator[tuple[int, int]]:
    """From the DIMENSIONS record that opens each sheet."""
    for record in _XLS_DIMENSIONS.finditer(content):
        yield struct.unpack("<IH", record[1] + record[2])

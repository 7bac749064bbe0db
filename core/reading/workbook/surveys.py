"""What calamine does not tell of a sheet: how far it reaches, hidden rows, and number formats."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from xml.etree import ElementTree

import xlrd

from ...limits import MAX_COLUMNS, MAX_FILE_BYTES

# Calamine lays a sheet out in full, so a few bytes that name a far-off cell would cost gigabytes.
MAX_SHEET_CELLS = MAX_FILE_BYTES // 20

# An empty cell is written <c/> or <c></c>, and takes no room.
_XLSX_CELL = re.compile(
    rb"""<(?:\w+:)?c\s(?=[^<>]*?\br=["']([A-Za-z]+)(\d+))([^<>]*)(?<!/)>(?!</)"""
)
_XLSX_HIDDEN = re.compile(rb'<(?:\w+:)?row\s(?=[^<>]*?\bhidden="[1t])[^<>]*?\br="(\d+)')
# A formula whose result is empty text has the type `str`.
_XLSX_UNSAVED = re.compile(
    rb'<c (?![^<>]*t="str")[^<>]*?\br="(\w+)"[^<>]*>'
    rb"<f\b[^<>]*(?:/>|>[^<>]*</f>)(?:<v ?/>|<v></v>)?</c>"
)
_ODS_TAG = re.compile(rb"<table:(table-row|(?:covered-)?table-cell)(\s[^<>]*)?/?>")
_ODS_REPEAT = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d+)""")
ODS_SHEET = re.compile(rb"(?s)(<table:table(?:\s[^<>]*)?(?<!/)>).*?(</table:table>)")


@dataclass
class Survey:
    """A survey holds what a sheet's own file says of it. Rows and columns count from 1."""

    rows: int = 0
    columns: int = 0
    hidden: list[int] = field(default_factory=list)
    formats: dict[tuple[int, int], str] = field(default_factory=dict)  # `%`, or zeros to pad to
    unsaved: list[str] = field(default_factory=list)  # cells with a formula and no result

    @property
    def is_too_large(self) -> bool:
        return self.columns > MAX_COLUMNS or self.rows * self.columns > MAX_SHEET_CELLS


def _telling(code: str) -> str:
    """Return the part of a number format that changes the reading: `%`, zeros, or nothing."""
    code = re.sub(r'"[^"]*"|\\.|\[.*?\]', "", code)
    if "%" in code:
        return "%"
    return code if re.fullmatch("00+", code) else ""


def survey_xlsx(archive: zipfile.ZipFile, name: str) -> Survey:
    def elements(member: str, path: str) -> Iterator[ElementTree.Element]:
        xml = archive.read(member) if member in archive.namelist() else b"<none/>"
        return ElementTree.fromstring(xml).iterfind(path)

    sheet = next(s for s in elements("xl/workbook.xml", ".//{*}sheet") if s.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    path = next(elements("xl/_rels/workbook.xml.rels", f"*[@Id='{link}']")).attrib["Target"]
    xml = archive.read(path[1:] if path.startswith("/") else f"xl/{path}")
    own = elements("xl/styles.xml", "{*}numFmts/*")
    codes = {"9": "%", "10": "%"} | {e.get("numFmtId"): e.get("formatCode", "") for e in own}
    styles = [codes.get(e.get("numFmtId"), "") for e in elements("xl/styles.xml", "{*}cellXfs/*")]
    telling = {b"%d" % at: part for at, code in enumerate(styles) if (part := _telling(code))}
    found = Survey(hidden=[int(row) for row in _XLSX_HIDDEN.findall(xml)])
    letters = set()
    for column, row, rest in map(re.Match.groups, _XLSX_CELL.finditer(xml)):
        found.rows = max(found.rows, int(row))
        letters.add(column)
        style = re.search(rb'\bs="(\d+)', rest) if telling else None
        if style and style[1] in telling:
            found.formats[int(row), _column_number(column)] = telling[style[1]]
    found.columns = max(map(_column_number, letters), default=0)
    found.unsaved = [cell.decode() for cell in _XLSX_UNSAVED.findall(xml)] if b"</f>" in xml else []
    return found


def _column_number(letters: bytes) -> int:
    """Return 1 for column A, and 27 for AA."""
    number = 0
    for letter in letters.upper()[-8:]:  # 8 letters are far past any limit already
        number = 26 * number + (letter - ord("A") + 1)
    return number


def survey_ods(xml: bytes) -> Survey:
    """Return the survey of one ods sheet, which reaches as far as its cells that have a value."""
    found, rows, column, is_hidden = Survey(), range(1, 1), 0, False
    for name, attributes in map(re.Match.groups, _ODS_TAG.finditer(xml)):
        repeated = _ODS_REPEAT.search(attributes or b"")
        repeat = int(repeated[1]) if repeated else 1
        if name == b"table-row":
            rows, column = range(rows.stop, rows.stop + repeat), 0
            is_hidden = bool(re.search(rb'visibility="(collapse|filter)', attributes or b""))
            continue
        column += repeat
        if b"value" in (attributes or b""):
            found.rows, found.columns = rows.stop - 1, max(found.columns, column)
            if found.is_too_large:
                break
            if is_hidden:
                found.hidden += rows
                is_hidden = False
            if b'value-type="percentage"' in attributes:
                columns = range(column - repeat + 1, column + 1)
                found.formats |= dict.fromkeys(product(rows, columns), "%")
    return found


def survey_xls(content: bytes, name: str) -> Survey:
    options = {"formatting_info": True, "on_demand": True, "ragged_rows": True}
    book = xlrd.open_workbook(file_contents=content, logfile=io.StringIO(), **options)
    sheet = book.sheet_by_name(name)
    telling = [_telling(book.format_map[each.format_key].format_str or "") for each in book.xf_list]
    formats = {
        (row + 1, column + 1): part
        for row in range(sheet.nrows)
        for column in range(sheet.row_len(row))
        if (part := telling[sheet.cell_xf_index(row, column)])
    }
    hidden = [row + 1 for row, look in sheet.rowinfo_map.items() if look.hidden]
    return Survey(hidden=hidden, formats=formats)  # its reach is known from calamine

"""Formulas that an xlsx workbook holds with no result, as when a program wrote it."""

import io
import re
import zipfile
from contextlib import suppress
from xml.etree import ElementTree

from ...wording import counted, listing

# A formula whose result is empty text has the type `str`.
_UNSAVED = re.compile(
    rb'<c (?![^<>]*t="str")[^<>]*?\br="(\w+)"[^<>]*>'
    rb"<f\b[^<>]*(?:/>|>[^<>]*</f>)(?:<v ?/>|<v></v>)?</c>"
)


def unsaved_formula_notes(content: bytes, sheet: str) -> list[str]:
    xml = _sheet_xml(content, sheet)
    cells = [cell.decode() for cell in _UNSAVED.findall(xml)] if b"</f>" in xml else []
    if not cells:
        return []
    return [
        f"The workbook has no saved result for {counted(len(cells), 'formula')}, in "
        f"{listing(cells)}, so those values are missing. Open it in a spreadsheet and save it."
    ]


def _sheet_xml(content: bytes, name: str) -> bytes:
    """Nothing for xls and ods."""
    unreadable = (zipfile.BadZipFile, LookupError, ValueError, ElementTree.ParseError)
    with suppress(*unreadable), zipfile.ZipFile(io.BytesIO(content)) as archive:
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        paths = {link.get("Id"): link.get("Target", "") for link in links}
        ids = {s.get("name"): value for s in sheets for key, value in s.items() if "}id" in key}
        path = paths[ids[name]]
        return archive.read(path[1:] if path.startswith("/") else f"xl/{path}")
    return b""

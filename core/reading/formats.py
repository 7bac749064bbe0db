"""Files that hold no table of ours, named as what they are."""

import re

from ..errors import InputError

SAVE_AS = "Save the data as CSV or as an xlsx, xls or ods workbook."
UNPACK = "Unpack it, and use the CSV file or workbook inside."
_FORMATS = [
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc|Rar!\x1a", "a compressed binary archive", UNPACK),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a binary image", SAVE_AS),
    (rb"%PDF-|\{\\rtf", "a PDF or rich text document", SAVE_AS),
    (rb"(?i)\s*<(!doctype|\?xml|html|table|meta)\b", "a web page or XML", SAVE_AS),
    (rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[', "JSON", SAVE_AS),
]


def refuse_other_formats(content: bytes) -> None:
    """Raise an InputError that names the file's format, if it is one that is known but not read."""
    for opening, name, way_out in _FORMATS:
        if re.match(opening, content[:1000]):
            raise InputError(f"This file is {name}, which Slopewise does not read. {way_out}")

"""Files that hold no table of ours, named as what they are."""

import bz2
import gzip
import io
import lzma
import re
from contextlib import suppress

from ..errors import InputError

SAVE_AS = "Save the data as CSV or as an xlsx, xls or ods workbook."
UNPACK = "Unpack it, and use the CSV file or workbook inside."
_R_DATA = rb"RD[ABX][23]\n|X\n\0\0\0"
_FORMATS = [
    (_R_DATA, "an R data file", "In R, save the table with write.csv."),
    (rb"<stata_dta>|[h-s][\x01\x02]\x01\0", "a Stata file", "In Stata, use export delimited."),
    (rb"\$FL[23]", "an SPSS file", "In SPSS, choose File, Export, CSV Data."),
    (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc|Rar!\x1a", "a compressed binary archive", UNPACK),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a binary image", SAVE_AS),
    (rb"%PDF-|\{\\rtf", "a PDF or rich text document", SAVE_AS),
    (rb"(?i)\s*<(!doctype|\?xml|html|table|meta)\b", "a web page or XML", SAVE_AS),
    (rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[', "JSON", SAVE_AS),
]


def refuse_other_formats(content: bytes) -> None:
    """Raise an InputError that names the file's format, if it is one that is known but not read."""
    start = content[:1000]
    for packing in (gzip, bz2, lzma):  # R packs its files in any of these
        with suppress(Exception), packing.open(io.BytesIO(content)) as packed:
            inside = packed.read(8)
            if re.match(_R_DATA, inside):
                start = inside
    for opening, name, way_out in _FORMATS:
        if re.match(opening, start):
            raise InputError(f"This file is {name}, which Slopewise does not read. {way_out}")

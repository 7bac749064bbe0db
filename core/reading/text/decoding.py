"""Bytes to text."""

import codecs
import re
import warnings

import chardet
import numpy as np
import pyarrow as pa

from ...errors import InputError
from ...tables import ENCODINGS

_USUAL = ("utf-8", "utf-16", "utf-32", "cp1252", "gb18030", "cp932", "cp949")
_SAMPLE, _STEP = 200_000, 16_384
_FORMS = {
    "utf-8": ("utf-8", "utf-8-sig"),
    "utf-16": ("utf-16", "utf-16-le", "utf-16-be"),
    "utf-32": ("utf-32", "utf-32-le", "utf-32-be"),
}
SAVE_AS = "Save the data as CSV or as an xlsx, xls or ods workbook."
_OTHER_FORMATS = {
    "a compressed binary archive": rb"\x1f\x8b|7z\xbc|Rar!\x1a",
    "a binary image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a PDF": rb"%PDF-",
    "a rich text document": rb"\{\\rtf",
    "a web page or XML": rb"(?i)\s*<(!doctype|\?xml|html|table|meta)\b",
    "JSON": rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[',
}


def to_utf8(content: bytes, chosen: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the entry of ENCODINGS that it was read as."""
    forms = {form: name for name in ([chosen] if chosen else _USUAL) for form in _forms(name)}
    start = _ascii_prefix(content)
    with warnings.catch_warnings(action="ignore"):
        found = chardet.detect(
            content[start : start + _SAMPLE + 1] or content[:_STEP],
            include_encodings=forms,
            max_bytes=_SAMPLE,
            no_match_encoding=chosen or "cp1252",
            compat_names=False,
        )["encoding"]
    if found is None:
        raise _unreadable(chosen)
    try:
        if found.startswith("utf-8") or (start >= len(content) and not found.startswith("utf")):
            _check_utf8(content, start)
            return content.removeprefix(codecs.BOM_UTF8), chosen or "utf-8"
        return content.decode(found).removeprefix("\ufeff").encode(), forms[found]
    except (UnicodeError, pa.ArrowInvalid):
        raise _unreadable(forms[found]) from None


def _check_utf8(content: bytes, start: int) -> None:
    """Without the copy that decoding would make."""
    ends = pa.py_buffer(np.array([start, len(content)], np.int32))
    pa.StringArray.from_buffers(1, ends, pa.py_buffer(content)).validate(full=True)


def _ascii_prefix(content: bytes) -> int:
    """Roughly where the first letter is that could tell one encoding from another."""
    starts = range(0, len(content), _STEP)
    return next((at for at in starts if not content[at : at + _STEP].isascii()), len(content))


def refuse_other_formats(content: bytes) -> None:
    for name, opening in _OTHER_FORMATS.items():
        if re.match(opening, content[:1000]):
            raise InputError(f"This file is {name}, not a table. {SAVE_AS}")


def _forms(name: str) -> tuple[str, ...]:
    return _FORMS.get(name, (name,))


def _unreadable(encoding: str | None) -> InputError:
    if encoding:
        return InputError(
            f"The file cannot be read as {ENCODINGS[encoding]} text. Choose another encoding "
            "or, if it is a binary file, save the data as CSV UTF-8."
        )
    return InputError(f"This is a binary file, not a table of text. {SAVE_AS}")

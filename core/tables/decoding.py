"""Bytes to text."""

import re
import warnings

import chardet

from ..errors import InputError
from .options import ENCODINGS

_USUAL = ("utf-8", "utf-16", "utf-32", "cp1252", "gb18030", "cp932", "cp949")
_FORMS = {
    "utf-8": ("utf-8", "utf-8-sig"),
    "utf-16": ("utf-16", "utf-16-le", "utf-16-be"),
    "utf-32": ("utf-32", "utf-32-le", "utf-32-be"),
}
SAVE_AS = "Save the data as CSV or as an xlsx, xls or ods workbook."
_OTHER_FORMATS = {
    "a PDF": rb"%PDF-",
    "a rich text document": rb"\{\\rtf",
    "a web page or XML": rb"(?i)\s*<(!doctype|\?xml|html|table|meta)\b",
    "JSON": rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[',
}


def to_utf8(content: bytes, chosen: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the entry of ENCODINGS that it was read as."""
    forms = {form: name for name in ([chosen] if chosen else _USUAL) for form in _forms(name)}
    plain = content.isascii()
    with warnings.catch_warnings(action="ignore"):
        found = chardet.detect(
            content,
            include_encodings=forms,
            max_bytes=20_000 if plain else len(content),
            no_match_encoding=chosen or "cp1252",
            compat_names=False,
        )["encoding"]
    if found is None:
        raise _unreadable(chosen)
    if plain and not found.startswith(("utf-16", "utf-32")):
        return content, chosen or "utf-8"
    try:
        return content.decode(found).removeprefix("\ufeff").encode(), forms[found]
    except UnicodeError:
        raise _unreadable(forms[found]) from None


def refuse_other_formats(content: bytes) -> None:
    for name, opening in _OTHER_FORMATS.items():
        if re.match(opening, content[:1000]):
            raise InputError(f"This file is {name}, not a table. {SAVE_AS}")


def _forms(name: str) -> tuple[str, ...]:
    return _FORMS.get(name, (name,))


def _unreadable(encoding: str | None) -> InputError:
    if encoding:
        return InputError(
            f"The file cannot be read as {ENCODINGS[encoding]} text. Choose another encoding, "
            "or save it as CSV UTF-8."
        )
    return InputError(f"This is a binary file, not a table of text. {SAVE_AS}")

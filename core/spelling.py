"""When two values are the same category, for the reader and the model alike."""

import re
import unicodedata

import pandas as pd

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) != "，"}
_INVISIBLE = dict.fromkeys(map(ord, "\0\x1a\u200b\u200e\u200f\u2060\ufeff"))


def tidy(text: str) -> str:
    """Return the text trimmed, with single spaces, nothing invisible, and accents joined on."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())


def narrow(text: str) -> str:
    """Return the text tidied, with the full-width characters of East Asian keyboards made plain."""
    return tidy(text if text.isascii() else text.translate(_FULL_WIDTH))


def level_key(label: str) -> str:
    """Return a key that ignores a label's capitals, spaces and final full stop."""
    key = narrow(label).casefold()
    key = key.removesuffix(".") if key[-2:-1].isalpha() else key
    return re.sub(r"(?<!\d) | (?!\d)", "", key)


def level_name(value: object) -> str:
    """Return a category as text, the same whether it arrived as 1, 1.0 or "1"."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def sorted_levels(column: pd.Series) -> tuple[str, ...]:
    """Return the values present, in a Categorical's own order or else sorted with case ignored."""
    present = column.dropna().unique()
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind in "fiub":
        names = [level_name(value) for value in pd.Series(present).sort_values()]
    else:
        names = sorted(map(level_name, present), key=lambda name: (name.casefold(), name))
    return tuple(dict.fromkeys(names))

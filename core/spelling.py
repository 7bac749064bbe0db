"""Which differences between two texts are only spelling, for the reader and the model alike."""

import re
import unicodedata

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) != "，"}
_INVISIBLE = dict.fromkeys(map(ord, "\0\x1a\u200b\u200e\u200f\u2060\ufeff"))


def tidy(text: str) -> str:
    """Single spaces, none at the ends, nothing invisible, and accents joined to their letters."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())


def narrow(text: str) -> str:
    """Tidy, with the full-width digits and letters of East Asian keyboards made ordinary."""
    return tidy(text if text.isascii() else text.translate(_FULL_WIDTH))


def level_key(label: str) -> str:
    """Equal for spellings that differ only by capitals, spaces or a full stop at the end."""
    key = narrow(label).casefold()
    key = key.removesuffix(".") if key[-2:-1].isalpha() else key
    return re.sub(r"(?<!\d) | (?!\d)", "", key)

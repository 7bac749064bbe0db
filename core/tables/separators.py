"""Which character stands between the columns."""

import re
import warnings

import clevercsv

from .numerals import read_numeral
from .options import SEPARATORS

_HINT = re.compile(rb'"?sep=([,;|\t ])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*"')
# A comma after a blank, or with no digit on one side, is not part of a number.
_COMMA_OUTSIDE_NUMBER = re.compile(r"(?<!\d),|,(?!\d)")


def take_hint(text: bytes) -> tuple[bytes, str | None]:
    """Blank out a first line such as `sep=;`, and give the separator that it names."""
    hint = _HINT.match(text)
    return (text[hint.end() :], hint[1].decode()) if hint else (text, None)


def sample_lines(text: bytes) -> list[str]:
    """The first lines that hold anything, with quoted cells reduced to a letter."""
    start = text[:300_000].decode(errors="ignore")
    lines = re.split(r"[\r\n]+", _QUOTED.sub("q", start))
    return [line for line in lines[: -1 if len(text) > 300_000 else None] if line.strip()][:200]


def find_separator(lines: list[str]) -> str:
    """Ask clevercsv, offering only the characters that most lines have."""
    body = [line for line in lines if re.search(r"\d", line)] or lines
    offered = [mark for mark in SEPARATORS if 2 * sum(mark in line for line in body) >= len(body)]
    if "," in offered and _commas_are_decimal_marks(lines, offered):
        offered.remove(",")
    if offered in (["\t"], ["\t", " "]) and _tabs_only_align(body):
        return " "
    if len(offered) > 1 and " " in offered:
        offered.remove(" ")
    if len(offered) < 2:
        return offered[0] if offered else ";" if any("," in line for line in body) else ","
    with warnings.catch_warnings(action="ignore"):
        sample = "\n".join(line[:500] for line in lines[:30]).replace("'", "").replace('"', "")
        dialect = clevercsv.Detector().detect(sample, delimiters=offered)
    return str(dialect.delimiter) if dialect and dialect.delimiter in offered else offered[0]


def _commas_are_decimal_marks(lines: list[str], offered: list[str]) -> bool:
    """As in `1,5;2,5`, in `1,5 2,5`, and in a lone column of `1,5` under its name."""
    others = [mark for mark in offered if mark != ","]
    if not others:
        return "," not in lines[0] and all(map(_is_comma_number, lines[1:]))
    body = lines[len(lines) // 2 :]
    if 2 * sum(bool(_COMMA_OUTSIDE_NUMBER.search(line)) for line in body) >= len(body):
        return False
    if others != [" "]:
        return True
    # In `2024-01-05 12:00,7` and `Plot 4,7` the comma does separate.
    words = [word for line in body for word in line.split() if "," in word]
    size = len(body[0].split())
    named = any("," not in line and len(line.split()) == size for line in lines)
    comma_named = any(map(_COMMA_OUTSIDE_NUMBER.search, lines))
    only_numbers = all(map(_is_comma_number, body[0].split()))
    return all(map(_is_comma_number, words)) and (only_numbers or (named and not comma_named))


def _is_comma_number(text: str) -> bool:
    numeral = read_numeral(text)
    return numeral is not None and ("," not in text or numeral.only_mark != ".")


def _tabs_only_align(lines: list[str]) -> bool:
    """Tabs and spaces used together, so that only the count of words is steady."""
    tabs, words = {line.count("\t") for line in lines}, {len(line.split()) for line in lines}
    return len(tabs) > 1 and len(words) == 1

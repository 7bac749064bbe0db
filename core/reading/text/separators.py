"""Which character stands between the columns."""

import re
import warnings
from statistics import mode

import clevercsv

from ...tables import SEPARATORS, read_numeral

_HINT = re.compile(rb'"?sep=([,;|\t ])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*"')
_WRAPPED_LINE = re.compile(rb'(?<![^\r\n])"([^\r\n]*)"(?![^\r\n])')
_NAMES_IN_ONE_CELL = re.compile(rb'"?[^\d\r\n][^\r\n]*?[,;\t][^ \d]')
_BARE_COMMA = re.compile(r"(?<!\d),(?! )|,(?![\d ])")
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
    if len(text) > 300_000 and len(lines) > 1:
        lines.pop()  # cut short
    return [line for line in lines if line.strip()][:200]


def unwrap_lines(text: bytes) -> bytes:
    """A CSV that a spreadsheet opened as one column is saved with each whole line in quotes."""
    lines = sample_lines(text[:20_000])
    if 2 * lines.count("q") <= len(lines) or not _NAMES_IN_ONE_CELL.match(text):
        return text
    return _WRAPPED_LINE.sub(lambda line: line[1].replace(b'""', b'"'), text)


def words_in(line: str) -> list[str]:
    """A no-break space belongs to its number."""
    return re.findall(r"[^ \t]+", line)


def find_separator(lines: list[str]) -> str:
    """Ask clevercsv, offering only the characters that most lines below any titles have."""
    body = [line for line in lines if re.search(r"\d", line)] or lines
    body = body[len(body) // 2 :] if len(body) > 20 else body
    offered = [mark for mark in SEPARATORS if 2 * sum(mark in line for line in body) >= len(body)]
    if not body or not offered:
        return ";" if any("," in line for line in body) else ","
    if "," in offered and _commas_are_in_numbers(lines, body, offered):
        offered.remove(",")
    if offered in (["\t"], ["\t", " "]) and _tabs_only_align(body):
        return " "
    if len(offered) > 1 and " " in offered:
        if _only_spaces_fit_a_header(lines, body, offered):
            return " "
        offered.remove(" ")
    steady = {mark: _lines_alike(lines, body, mark) for mark in offered}
    offered = [mark for mark in offered if steady[mark] == max(steady.values())]
    if offered[1:] and "," in offered and not any(map(_BARE_COMMA.search, body)):
        offered.remove(",")  # as in `June 6, 2002;5`
    if len(offered) < 2:
        return offered[0] if offered else ";"
    sample = re.sub("[\0'\"]", "", "\n".join(line[:500] for line in lines[:30]))
    with warnings.catch_warnings(action="ignore"):
        dialect = clevercsv.Detector().detect(sample, delimiters=offered)
    return str(dialect.delimiter) if dialect and dialect.delimiter in offered else offered[0]


def _only_spaces_fit_a_header(lines: list[str], body: list[str], offered: list[str]) -> bool:
    """As in `tags score` over `a;b 7`, where the semicolon is part of a label."""
    others = [mark for mark in offered if mark != " "]
    wordy = [line for line in lines if not re.search(r"\d", line)]
    if any(mark in line for line in wordy for mark in others):
        return False
    size = mode(len(words_in(line)) for line in body)
    padded = any(f"{mark} " in line for line in body for mark in others)
    has_number = all(any(map(read_numeral, words_in(line))) for line in body)
    return has_number and not padded and any(len(words_in(line)) == size for line in wordy)


def _lines_alike(lines: list[str], body: list[str], mark: str) -> int:
    """How many lines, the header among them, this mark would split as it does the data."""
    usual = mode(line.rstrip(mark).count(mark) for line in body)
    return sum(line.rstrip(mark).count(mark) == usual for line in lines)


def _commas_are_in_numbers(lines: list[str], body: list[str], offered: list[str]) -> bool:
    """As in `1,5;2,5`, in `1,5 2,5`, and in a lone column of `1,5` under its name."""
    others = [mark for mark in offered if mark != ","]
    if not others:
        return "," not in lines[0] and all(map(read_numeral, lines[1:]))
    if 2 * sum(bool(_COMMA_OUTSIDE_NUMBER.search(line)) for line in body) >= len(body):
        return False
    comma_named = any(map(_COMMA_OUTSIDE_NUMBER.search, lines))
    if others != [" "]:
        wordy = [line for line in lines if not re.search(r"\d,\d", line)]
        return not comma_named or any(mark in line for line in wordy for mark in others[:1])
    # In `2024-01-05 12:00,7` and `Plot 4,7` the comma does separate.
    rows = [words_in(line) for line in body]
    if not all(read_numeral(word) for row in rows for word in row if "," in word):
        return False
    size = mode(map(len, rows))
    named = any("," not in line and len(words_in(line)) == size for line in lines)
    numeric = 2 * sum(all(map(read_numeral, row)) for row in rows) > len(rows)
    return numeric or (named and not comma_named)


def _tabs_only_align(lines: list[str]) -> bool:
    """Tabs and spaces used together, so that only the count of words is steady."""
    tabs, words = {line.count("\t") for line in lines}, {len(words_in(line)) for line in lines}
    return len(tabs) > 1 and len(words) == 1

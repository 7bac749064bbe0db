"""Which character stands between the columns."""

import re
from statistics import mode

from ...tables import SEPARATORS, read_numeral

_HINT = re.compile(rb'"?sep=([,;|\t ])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*"')
_WRAPPED_LINE = re.compile(rb'(?<![^\r\n])"([^\r\n]*)"(?![^\r\n])')
_NAMES_IN_ONE_CELL = re.compile(rb'"?[^\d\r\n][^\r\n]*?[,;\t][^ \d]')
_SPACED_NUMBERS = re.compile(
    r"(?m)(^|\t) *([-\d.]+ {2,}[-\d.]+|([-\d.]+ ){2}[-\d.]+)[-\d. ]*(\t|$)"
)
# A comma after a blank, or with no digit on one side, is not part of a number.
_COMMA_OUTSIDE_NUMBER = re.compile(r"(?<!\d),|,(?!\d)")


def take_hint(text: bytes) -> tuple[bytes, str | None]:
    """Blank out a first line such as `sep=;`, and give the separator that it names."""
    hint = _HINT.match(text)
    return (text[hint.end() :], hint[1].decode()) if hint else (text, None)


def sample_lines(text: bytes) -> list[str]:
    """Return the first lines that hold anything, with each quoted cell reduced to a q."""
    start = text[:300_000].decode(errors="ignore")
    lines = re.split(r"[\r\n]+", _QUOTED.sub("q", start))
    if len(text) > 300_000 and len(lines) > 1:
        lines.pop()  # cut short
    return [line for line in lines if line.strip()][:200]


def unwrap_lines(text: bytes) -> bytes:
    """Return the text without the quotes round its lines, if most whole lines are quoted.

    A spreadsheet saves a CSV file so after opening it as one column.
    """
    lines = sample_lines(text[:20_000])
    if 2 * lines.count("q") <= len(lines) or not _NAMES_IN_ONE_CELL.match(text):
        return text
    return _WRAPPED_LINE.sub(lambda line: line[1].replace(b'""', b'"'), text)


def words_in(line: str) -> list[str]:
    """Return a line's words. A no-break space parts none, since it belongs to its number."""
    return re.findall(r"[^ \t]+", line)


def find_separator(lines: list[str]) -> str:
    """Return the separator: of those that most lines have, the one that splits most lines alike.

    Of equals, the one that gives the most numbers wins.
    """
    if not any("\t" in line.rstrip() for line in lines):
        lines = [line.rstrip() for line in lines]
    body = [line for line in lines if re.search(r"\d", line)]
    if 0 < 4 * len(body) < len(lines) and not re.search(r"\d", "".join(lines[len(lines) // 2 :])):
        body = lines[len(lines) // 2 :]  # the table is of words, and any digits are in its titles
    body = body or lines
    body = body[len(body) // 2 :] if len(body) > 20 else body
    offered = [mark for mark in SEPARATORS if 2 * sum(mark in line for line in body) >= len(body)]
    if not body or not offered:
        return ";" if any("," in line for line in body) else ","
    if "," in offered and _commas_are_in_numbers(lines, body, offered):
        offered.remove(",")
    if offered in (["\t"], ["\t", " "]) and _tabs_only_align(lines, body):
        return " "
    if len(offered) > 1 and " " in offered:
        if _only_spaces_fit_a_header(lines, body, offered):
            return " "
        offered.remove(" ")

    def merit(mark: str) -> tuple[int, int, bool]:
        cells = [cell for line in body[:20] for cell in line.split(mark, 50)]
        numbers = sum(map(bool, map(read_numeral, cells)))
        return _lines_alike(lines, body, mark), numbers, mark != ","  # labels often hold commas

    return max(offered, key=merit, default=";")


def _only_spaces_fit_a_header(lines: list[str], body: list[str], offered: list[str]) -> bool:
    """Return whether only spaces split header and rows alike, as for `tags score` over `a;b 7`."""
    others = [mark for mark in offered if mark != " "]
    wordy = [line for line in lines if not re.search(r"\d", line)]
    if any(mark in line for line in wordy for mark in others):
        return False
    size = mode(len(words_in(line)) for line in body)
    padded = any(f"{mark} " in line for line in body for mark in others)
    has_number = all(any(map(read_numeral, words_in(line))) for line in body)
    return has_number and not padded and any(len(words_in(line)) == size for line in wordy)


def _lines_alike(lines: list[str], body: list[str], mark: str) -> int:
    """Return how many lines, the header among them, this mark would split as it does the data."""

    def alike(trailing: str) -> int:
        usual = mode(line.rstrip(trailing).count(mark) for line in body)
        return sum(line.rstrip(trailing).count(mark) == usual for line in lines)

    return max(alike(""), alike(mark))  # with and without the marks that end a line


def _commas_are_in_numbers(lines: list[str], body: list[str], offered: list[str]) -> bool:
    """Return whether the commas are parts of numbers, as in `1,5;2,5` or `1,5 2,5`."""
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


def _tabs_only_align(lines: list[str], body: list[str]) -> bool:
    """Return whether tabs are only padding, so that any blank space parts the columns.

    That is so if spaces part numbers in every line, or if only the count of words is steady.
    """
    if all(" " in line for line in lines) and all(map(_has_spaced_numbers, body)):
        return True
    tabs = {line.rstrip().count("\t") for line in body}
    words = {len(words_in(line)) for line in lines if "\t" in line or line in body}
    return len(tabs) > 1 and len(words) == 1


def _has_spaced_numbers(line: str) -> bool:
    """Return whether spaces part several numbers, and are no thousands marks as in 1 234 567."""
    run = _SPACED_NUMBERS.search(line)
    return run is not None and ("  " in run[2] or not read_numeral(run[0]))

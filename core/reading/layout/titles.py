"""Titles above a table of words alone, where no numbers show at which row the data starts."""

from statistics import mode

from ..grid import extent
from .header import Top, is_remark

_MOST_TITLES = 20


def header_under_titles(top: Top) -> int | None:
    """Return the position of the column names, if titles stand above a table of words.

    Answers repeat down their columns and names do not, which tells the two apart.
    """
    width = mode(map(extent, top.rows[len(top.rows) // 2 :]))
    rows = range(1, min(len(top.rows) - 2, _MOST_TITLES + 1)) if width > 1 else ()
    for row in rows:
        has_titles = all(_is_title(top, above, row, width) for above in range(row))
        if has_titles and _names_answers(top, row, width):
            return row
    return None


def _is_title(top: Top, row: int, header: int, width: int) -> bool:
    cells, filled = top.rows[row], len(top.filled(row))
    if not filled or any(top.after_gap[row + 1 : header + 1]) or is_remark(top, row):
        return True
    is_sentence = cells[1].startswith(" ") and not top.rows[header][1].startswith(" ")
    has_value = bool({"number", "date"} & {*top.kinds[row]})
    names_all_but_labels = filled == width - 1 and not cells[0]
    return is_sentence or has_value or (2 * filled <= width and not names_all_but_labels)


def _names_answers(top: Top, row: int, width: int) -> bool:
    names, below = top.rows[row][:width], [*zip(*top.rows[row + 1 :], strict=True)][:width]
    is_all_words = not any({"number", "date"} & {*kinds} for kinds in top.kinds[row:])
    is_full = all(name.strip() for name in names[1:]) and len(top.filled(row)) > 1
    recurs = any(name and name in column for name, column in zip(names, below, strict=True))
    has_answers = any(len({*column}) < len(column) for column in below)
    return is_all_words and is_full and has_answers and not recurs

"""Find the column names among the first rows, by how they differ from the data below."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import compress, pairwise
from statistics import mode

from ... import tables
from ...spelling import narrow, tidy
from ..grid import Grid, extent
from .plus_minus import measured

_BRACKETED = re.compile(r"[(\[].*[)\]]")
_OTHER_UNIT = re.compile(
    r"(?i)%|-|units?|count|percent|points|dollars|pounds|euros|[dmy]+([-/.][dmy]+)+|\w+/\w+"
    r"|(per|in|deg(rees)?) .+|.+ per .+"
    r"|(kilo|centi|milli)?(met(re|er)|gram|lit(re|er)|volt|amp|watt|joule|newton|degree|second)s?"
    r"|(minute|hour|day|year|mile|yard|ounce|tonne|pascal|ohm|kelvin)s|inches|feet|celsius|fahrenheit"
)
_REMARK = re.compile(r"#[ #].*|.*:|(?i:(exported|generated|created|printed|source)\b.*)")
RULE = re.compile(r"[-=_:+| ]*[-=_]{3}[-=_:+| ]*")


@dataclass(frozen=True)
class Top:
    """The top is a grid's first rows, with the kind of each cell and of each column of values."""

    rows: list[list[str]]
    kinds: list[list[str]]
    values: dict[int, str]
    after_gap: list[bool]
    used: list[int]  # the columns that hold anything in rows of data
    regular: list[bool]

    def fits(self, row: int) -> int:
        """Return how many columns of values hold their usual kind in this row."""
        return sum(self.kinds[row][column] == kind for column, kind in self.values.items())

    def misfits(self, row: int) -> int:
        """Return how many columns of values hold another kind in this row."""
        kinds = self.kinds[row]
        return sum(kinds[column] not in ("", kind) for column, kind in self.values.items())

    def filled(self, row: int) -> list[str]:
        return [text for text in map(narrow, self.rows[row]) if text]

    def is_data(self, row: int) -> bool:
        fits = self.fits(row)
        return self.regular[row] and fits > self.misfits(row) and 2 * fits >= len(self.values)

    def could_name(self, row: int) -> bool:
        return self.misfits(row) > 0 and 2 * self.misfits(row) >= len(self.values) - 1

    def is_units(self, row: int) -> bool:
        cells = self.filled(row)
        needed = len(cells) / 2 if self.misfits(row) else len(cells)
        return not self.fits(row) and sum(map(_is_unit, cells)) >= needed

    def count_names(self, row: int) -> int:
        return len({narrow(self.rows[row][column]) for column in self.used} - {""})

    def is_rule(self, row: int) -> bool:
        return bool(RULE.fullmatch("".join(self.filled(row))))


def look_at_top(grid: Grid) -> Top:
    rows = grid.rows(0, max(20, min(150, 20_000 // len(grid.columns))))
    kinds = [list(map(cell_kind, row)) for row in rows]
    if not re.search(r"\d", "".join(rows[0])):
        kinds[0] = list(map(_first_row_kind, zip(*rows, strict=True)))
    # Spaces split prose into cells too, so there the odd lengths are passed over.
    sizes = list(map(extent, rows)) if grid.separator == " " else [0] * len(rows)
    usual = mode(sizes[len(sizes) // 2 :])
    regular = [size == usual for size in sizes]
    body = [row for row in compress(kinds, regular) if set(row) - {"", "text"}]
    values = {}
    for index, column in enumerate(zip(*body[len(body) // 4 :], strict=True)):
        counts = Counter(filter(None, column))
        words = counts.pop("text", 0)
        if counts and counts.total() >= words:
            values[index] = counts.most_common(1)[0][0]
    used = [at for at, column in enumerate(zip(*body, strict=True)) if any(column)]
    after_gap = [grid.follows_gap(row) for row in range(len(rows))]
    return Top(rows, kinds, values, after_gap, used, regular)


def _first_row_kind(cells: tuple[str, ...]) -> str:
    """Return the kind of a column's first cell, where a lone Na or inf is a name."""
    first = cells[0].strip()
    is_name = first.isalpha() and first not in tables.MISSING_LABELS and cells.count(cells[0]) == 1
    return "text" if is_name else cell_kind(first)


def cell_kind(text: str) -> str:
    """Return `number`, `date` or `text`, or an empty string for a missing value."""
    if tables.read_numeral(text) or measured(text):
        return "number"
    if tables.is_missing_value(text):
        return ""
    return "date" if tables.read_date(text) else "text"


def numbers_in(rows: list[list[str]], column: int) -> list[float]:
    numerals = filter(None, (tables.read_numeral(row[column]) for row in rows))
    return [numeral.likeliest for numeral in numerals]


def find_header(top: Top) -> tuple[int | None, int]:
    """Return the positions of the header, if there is one, and of the first row of the body."""
    if not top.values:
        return 0, 1
    start = _first_data_row(top)
    candidates = [row for row in range(start) if top.could_name(row) and not top.is_rule(row)]
    candidates = [
        row for row in candidates if top.regular[row] or _fits_but_for_one(top, row, start)
    ]
    named = [row for row in candidates if len(top.filled(row)) >= min(2, len(top.filled(start)))]
    only_titles = all(
        top.count_names(row) < top.count_names(start) - 1 or _is_title(top, row) for row in named
    )
    if only_titles and _numbers_are_names(top, start):
        return start, start + 1
    # A lone name over the values, with row labels beside them.
    named = named or [row for row in candidates if len(top.values) < 3 and not top.rows[row][0]]
    if not named:
        while start and not _is_title(top, start - 1):
            start -= 1
        return None, start
    header = named[0]
    for row in named[1:]:
        if _names_better(top, row, header):
            header = row
    return header, header + 1


def _fits_but_for_one(top: Top, row: int, start: int) -> bool:
    """Return whether a row could be a space-separated header with one cell too many or too few.

    Such a header may open with `#` or `Data:`, or leave the row labels unnamed.
    """
    cells = top.filled(row)
    extra = len(cells) - len(top.filled(start))
    return row >= start - 3 and extra == (1 if opens_remark(cells[0]) else -1)


def opens_remark(word: str) -> bool:
    return word in ("#", "%") or word.endswith(":")


def _is_title(top: Top, row: int) -> bool:
    """Return whether a row above the first full row of data is a title, and not data with gaps."""
    cells = top.filled(row)
    if not top.regular[row]:
        return True
    if len(cells) < 2 or top.is_rule(row):
        is_label = len(cells) == 1 and cells[0].isalnum() and 0 not in top.values
        return not top.fits(row) and (top.after_gap[row + 1] or not is_label)
    return top.after_gap[row + 1] or is_remark(top, row)


def _first_data_row(top: Top) -> int:
    """Return the position of the first row of data.

    Details such as `Bench, 7` can look like data, so a fuller header further down wins.
    """
    data = [row for row in range(len(top.rows)) if top.is_data(row)]
    if not data:
        return len(top.rows) - 1
    enough_rows = 3 if len(top.values) > 1 else 8
    for above, row in enumerate(data[: min(30, (len(data) + 1) // 2)]):
        is_table = above >= enough_rows and top.fits(data[0]) == len(top.values)
        if is_table and data[above - 1] - data[0] == above - 1:
            break
        if above and row - data[above - 1] > 1 and _opens_table(top, data[above - 1], row):
            return row
    return data[0]


def _opens_table(top: Top, last_above: int, first_below: int) -> bool:
    """Return whether a new header stands between these two rows of data."""
    widest_above = max(len(top.filled(row)) for row in range(last_above + 1))
    for row in range(last_above + 1, first_below):
        cells = top.filled(row)
        is_full = len(set(cells)) >= len(top.filled(first_below)) and not top.fits(row)
        is_apart = top.after_gap[row] or len(cells) > widest_above
        if is_full and is_apart and top.could_name(row) and top.rows[row] not in top.rows[:row]:
            return True
    return False


def _names_better(top: Top, row: int, earlier: int) -> bool:
    """Return whether a row makes a better header than an earlier one."""
    if is_remark(top, earlier) and not (
        top.is_units(row) or top.fits(row) or _repeats_labels(top, row)
    ):
        return True
    names, earlier_names = top.count_names(row), top.count_names(earlier)
    if _repeats_labels(top, row) or top.fits(row) > top.fits(earlier):
        return names > earlier_names + 1
    if names != earlier_names:
        return names > earlier_names
    # With a column of labels, `Ann, absent` is as wordy as a header.
    only_values = len(top.values) == len(top.used) > 1
    apart = any(top.after_gap[earlier + 1 : row + 1])
    if top.is_units(row):
        return False
    return apart or top.fits(earlier) > 0 or (only_values and _is_heading(top, earlier, row))


def _is_heading(top: Top, upper: int, lower: int) -> bool:
    """Return whether the upper of two rows of words is a title over the names in the lower."""
    above, below = top.filled(upper), top.filled(lower)
    if any(map(tables.explains_gap, below)) or above[0][0] == below[0][0] == "#":
        return False
    is_prose = top.rows[upper][-1].startswith(" ") and not top.rows[lower][-1].startswith(" ")
    spans_columns = len(above) < len(top.used)
    return is_prose or spans_columns or len("".join(above)) > len("".join(below))


def is_remark(top: Top, row: int) -> bool:
    first = top.filled(row)[0]
    return opens_remark(first) or bool(_REMARK.fullmatch(first))


def _repeats_labels(top: Top, row: int) -> bool:
    """Return whether one of a row's labels comes again lower in its column."""
    labels = [(at, text) for at, text in enumerate(top.rows[row]) if text and at not in top.values]
    return any(later[at] == text for later in top.rows[row + 1 :] for at, text in labels)


def _numbers_are_names(top: Top, row: int) -> bool:
    """Return whether a row's numbers are names, as in `dose, 10, 20` or `country, 2019, 2020`."""
    names = [tidy(top.rows[row][column]) for column in top.values]
    if top.misfits(row) and not _repeats_labels(top, row):
        # `3.7, oops, 1.2` is data with a stray word.
        return cell_kind(names[0]) == "text" or not any(re.search(r"\d[.,]\d", n) for n in names)
    below = [tidy(later[column]) for later in top.rows[row + 1 :] for column in top.values]
    if all(map(_is_year, names)):
        return signs_of_years_as_names(top, row) > 1
    if all(map(_has_unit, names)) and not any(map(_has_unit, below)):
        return len(names) > 1
    # pandas writes `, 0, 1` over columns that have no names.
    has_corner = names[0] == ""
    numbered = names[1:] if has_corner else names
    counting = numbered == [str(index) for index in range(len(numbered))]
    return counting and len(names) > 2 and (has_corner or not any(map(str.isdecimal, below)))


def signs_of_years_as_names(top: Top, row: int) -> int:
    """Return how many signs there are that the years in a row are column names.

    Two signs make `region, 2022` a header. With one, as for `1950, 1995`, the user is asked.
    """
    years = [at for at, cell in enumerate(top.rows[row]) if _is_year(tidy(cell))]
    names = [tidy(top.rows[row][column]) for column in sorted({*top.values, *years})]
    below = [value for column in top.values for value in numbers_in(top.rows[row + 1 :], column)]
    years_below = sum(_is_year(f"{value:g}") for value in below)
    if not all(map(_is_year, names)) or 2 * years_below >= len(below):
        return 0
    steps = {int(later) - int(year) for year, later in pairwise(names)}
    is_foreign = 10 * sum(1500 < value < 2500 for value in below) < len(below)
    has_label = len(top.used) > len(names) and not _repeats_labels(top, row)
    if not steps:
        is_plain = not any(700 < value < 6000 and value.is_integer() for value in below)
        return sum([is_foreign, is_plain and is_foreign and has_label])
    is_steady = steps <= {1, -1} or all(name.endswith("0") for name in names)
    return 0 if 0 in steps else sum([is_foreign, has_label, is_steady, len(names) > 2])


def _has_unit(text: str) -> bool:
    numeral = tables.read_numeral(text)
    return bool(numeral and numeral.unit and not tables.CURRENCY.fullmatch(numeral.unit))


def _is_year(text: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", text))


def _is_unit(text: str) -> bool:
    return any(
        kind.fullmatch(text) for kind in (_BRACKETED, tables.UNIT, tables.CURRENCY, _OTHER_UNIT)
    )

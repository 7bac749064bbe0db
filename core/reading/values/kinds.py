"""Whether a column holds numbers, dates or categories, judged from a spread of its cells."""

import re
from collections import Counter
from functools import lru_cache

from ... import tables
from ...spelling import tidy
from ..layout.header import cell_kind
from ..layout.summary_words import summary_kind
from .column import SAMPLE, Column
from .notations import CHOSEN, notation_of

_MOST_WORDS = 40  # more different ones than this, in a sample, are no slips among numbers
_SHAPE = str.maketrans("023456789", "111111111")  # a kind is the same whatever the digits
_kind_of_shape = lru_cache(4096)(cell_kind)


def guess_kind(column: Column) -> str:
    sample, missing = column.sample, column.missing
    numbers, dates, words = _by_kind(sample, missing or ())
    if not (numbers or dates or words) and len(column.cells) > SAMPLE:  # nearly all missing
        rare = column.cells.unique().drop_null()[:SAMPLE].to_pylist()
        numbers, dates, words = _by_kind(rare, missing or ())
    if dates and dates.total() >= numbers.total() + words.total():
        return "category" if _may_be_days(list(dates)) else "date"
    if not numbers:  # an empty column holds numbers, but one of None is a category
        left = {*map(tidy, sample)} - {*(tables.MISSING_LABELS if missing is None else missing)}
        return "number" if not words and all(map(tables.is_error_code, left)) else "category"
    if "date" in re.findall(r"[a-z]+", column.name.lower()) and all(map(_is_compact_date, numbers)):
        return "date"
    return "number" if _are_strays(words + dates, numbers) else "category"


def _by_kind(sample: list[str], missing: tuple[str, ...]) -> list[Counter[str]]:
    """Return the counts of a sample's numbers, of its dates and of its words."""
    found = {kind: Counter[str]() for kind in ("number", "date", "text", "")}
    numbers, dates, words, _ = found.values()
    for text, count in Counter(sample).items():
        if len(words) <= _MOST_WORDS and not (missing and tidy(text) in missing):
            found[_kind_of_shape(text[:99].translate(_SHAPE))][text] = count
    readers = [notation_of([*numbers, *words])] if words else []
    # With no plain number or decimal to go by, <5 is a band and 2 a is a class.
    if numbers or any(re.match(r"\d+[.,]\d", text) for text in words):
        readers += [CHOSEN["unflagged"], CHOSEN["limit"]]
    for text in list(words):
        if any(read and read(text) for read in readers):
            numbers[text] = words.pop(text)
        elif (numbers or dates) and words[text] == 1 and summary_kind(text):
            del words[text]
    return [numbers, dates, words]


def _may_be_days(texts: list[str]) -> bool:
    """Return whether the 15 of Mar 15 may be a day. It is a year only if months share years."""
    named = [text for text in texts if text.lstrip()[:1].isalpha()]
    days = [(month, int(day)) for month, day in filter(None, map(tables.month_and_number, named))]
    if 2 * len(days) <= len(texts) or not all(1 <= number <= 31 for _, number in days):
        return False
    if _in_order(days) and not _in_order([day[::-1] for day in days]):
        return True
    return 2 * len({number for _, number in days}) > len(days) + 1


def _in_order(pairs: list[tuple[int, int]]) -> bool:
    return sorted(pairs) in (pairs, pairs[::-1])


def _is_compact_date(text: str) -> bool:
    return len(text) == 8 and tables.read_date(text, bare_digits=True) is not None


def _are_strays(words: Counter[str], numbers: Counter[str]) -> bool:
    """Return whether the words are slips among numbers, and not the numbers codes among words."""
    share = words.total() / (words.total() + numbers.total())
    if len(words) > 10 and share > 0.15:  # ticket numbers, some with letters
        return False
    graded = any(count > 2 and re.search(r"\d", word) for word, count in words.items())
    if graded and share > 0.05 and 3 * len(numbers) <= numbers.total():  # 0, 1, 2 and 3+
        return False
    measured = 3 if len(numbers) == numbers.total() else 4  # codes repeat, and measurements seldom
    excused = len(numbers) > 1 and all(map(tables.explains_gap, words))
    return share <= 0.5 or excused or len(numbers) >= measured * len(words)

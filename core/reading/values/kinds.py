"""Whether a column holds numbers, dates or categories, judged from a spread of its cells."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa

from ... import tables
from ...spelling import tidy
from ..grid import pick
from ..layout.header import cell_kind
from ..layout.summary_words import summary_kind

_SAMPLE = 200


def spread_of(cells: pa.ChunkedArray) -> list[str]:
    """A sample of the filled cells, from top to bottom."""
    if 2 * cells.null_count > len(cells):
        cells = cells.drop_null()
    if len(cells) > _SAMPLE:
        # Seeded chance, since every n-th cell could keep step with a pattern in the rows.
        cells = pick(cells, np.random.default_rng(0).choice(len(cells), _SAMPLE, replace=False))
    return list(filter(None, cells.to_pylist()))


def guess_kind(name: str, cells: pa.ChunkedArray, sample: list[str]) -> str:
    found = _by_kind(sample)
    if not any(found.values()) and len(cells) > _SAMPLE:  # nearly all missing
        found = _by_kind(list(filter(None, cells.unique()[:_SAMPLE].to_pylist())))
    numbers, dates, words = found["number"], found["date"], found["text"]
    if _may_be_days(sample):
        return "category"
    if dates and dates.total() >= numbers.total() + words.total():
        return "category" if len(dates) > 1 and all(map(_is_school_year, dates)) else "date"
    if not numbers:
        is_empty = all(
            tidy(text) in tables.MISSING_LABELS or tables.is_error_code(text) for text in sample
        )
        return "number" if is_empty and not words else "category"  # all None is a category
    if "date" in re.findall(r"[a-z]+", name.lower()) and all(map(_is_compact_date, numbers)):
        return "date"
    return "number" if _are_strays(words + dates, numbers) else "category"


def notes_on_category(name: str, sample: list[str]) -> list[str]:
    """Why a column that is much like dates or numbers was not read as them."""
    found = _by_kind(sample)
    if found["date"] and _may_be_days(sample):
        example = tables.quoted(next(iter(found["date"])))
        return [
            f"In {name}, {example} seems to be a day with no year, so the column was read as "
            "categories. If it is a month and a year, change the column's type to Date."
        ]
    numbers, words = found["number"], found["text"]
    if len(numbers) > 1 and 0 < len(words) <= 3 and not re.search(r"\d", "".join(words)):
        return [
            f"{name} has numbers among words such as {tables.quoted(words.most_common(1)[0][0])}, "
            "and was read as categories. To count the words as missing, change its type to Number."
        ]
    return []


def _may_be_days(sample: list[str]) -> bool:
    """Mar 15 is a month of 2015 only in a column whose months share their years."""
    texts = [text for text in dict.fromkeys(sample) if text.lstrip()[:1].isalpha()]
    parts = list(filter(None, map(tables.month_and_number, texts)))
    days = [(month, int(number)) for month, number in parts]
    if 2 * len(days) <= len(set(sample)) or not all(1 <= number <= 31 for _, number in days):
        return False
    if any(len(number) == 1 for _, number in parts):
        return True
    if _in_order(days) and not _in_order([day[::-1] for day in days]):
        return True
    return 2 * len({number for _, number in days}) > len(days) + 1


def _in_order(pairs: list[tuple[int, int]]) -> bool:
    return sorted(pairs) in (pairs, pairs[::-1])


def _by_kind(sample: list[str]) -> dict[str, Counter[str]]:
    found: dict[str, Counter[str]] = {"number": Counter(), "date": Counter(), "text": Counter()}
    for text, count in Counter(sample).items():
        kind = cell_kind(text)
        if kind and not (kind == "text" and count == 1 and summary_kind(text)):
            found[kind][text] = count
    return found


def _is_school_year(text: str) -> bool:
    """2003-04 is April, unless 2004-05 and 2005-06 follow."""
    years = re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text.strip())
    return years is not None and int(years[1]) + 1 == int(years[2])


def _is_compact_date(text: str) -> bool:
    return len(text) == 8 and tables.read_date(text, bare_digits=True) is not None


def _are_strays(words: Counter[str], numbers: Counter[str]) -> bool:
    """Whether the words are slips among numbers, rather than the numbers codes among words."""
    share = words.total() / (words.total() + numbers.total())
    if len(words) > 10 and share > 0.15:  # ticket numbers, some with letters
        return False
    graded = any(count > 2 and re.search(r"\d", word) for word, count in words.items())
    if graded and share > 0.05 and 3 * len(numbers) <= numbers.total():  # 0, 1, 2 and 3+
        return False
    measured = 3 if len(numbers) == numbers.total() else 4  # codes repeat, and measurements seldom
    excused = len(numbers) > 1 and all(map(tables.explains_gap, words))
    return share <= 0.5 or excused or len(numbers) >= measured * len(words)

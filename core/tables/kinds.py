"""Whether a column holds numbers, dates or categories, judged from a spread of its cells."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa

from .cells import MISSING_LABELS, is_error_code, tidy
from .dates import read_date
from .grid import pick
from .header import cell_kind
from .summary_words import summary_kind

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
    if dates and dates.total() >= numbers.total() + words.total():
        return "category" if len(dates) > 1 and all(map(_is_school_year, dates)) else "date"
    if not numbers:
        is_empty = all(tidy(text) in MISSING_LABELS or is_error_code(text) for text in sample)
        return "number" if is_empty and not words else "category"  # all None is a category
    if "date" in re.findall(r"[a-z]+", name.lower()) and all(map(_is_compact_date, numbers)):
        return "date"
    return "number" if _are_strays(words + dates, numbers) else "category"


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
    return len(text) == 8 and read_date(text, bare_digits=True) is not None


def _are_strays(words: Counter[str], numbers: Counter[str]) -> bool:
    """Whether the words are slips among numbers, rather than the numbers codes among words."""
    share = words.total() / (words.total() + numbers.total())
    if len(words) > 10 and share > 0.15:  # ticket numbers, some with letters
        return False
    graded = any(count > 2 and re.search(r"\d", word) for word, count in words.items())
    if graded and share > 0.05 and 3 * len(numbers) <= numbers.total():  # 0, 1, 2 and 3+
        return False
    return share <= 0.5 or len(numbers) >= 4 * len(words)

"""A column of text to categories, with spellings of the same category merged."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...spelling import level_key, tidy
from ...tables import MISSING_LABELS, STORED_NUMBER, in_order, is_error_code, quoted
from ...wording import counted, listing
from ..grid import distinct

# Past this a column is names or free text: far too many levels to model.
_MOST_LEVELS = 5_000


def read_categories(name: str, cells: pa.ChunkedArray) -> tuple[pd.Series, list[str]]:
    if len(cells[: 4 * _MOST_LEVELS].unique()) > _MOST_LEVELS:
        return text_column(cells), []
    texts, codes = distinct(cells)
    labels, counts = [tidy(text) for text in texts], np.bincount(codes)
    missing = _missing_labels(set(labels))
    spelling = _usual_spellings(labels, counts, missing)
    levels = in_order(set(spelling.values()))
    place = {level: index for index, level in enumerate(levels)}
    recoded = np.array([place[spelling[label]] if label in spelling else -1 for label in labels])
    column = pd.Series(pd.Categorical.from_codes(recoded[codes], pd.Index(levels, dtype="str")))
    notes = _merge_notes(name, texts, spelling) + _missing_notes(name, column, missing)
    return column, notes


def text_column(cells: pa.ChunkedArray) -> pd.Series:
    cells = pc.utf8_trim(pc.utf8_trim_whitespace(cells), STORED_NUMBER)
    missing = pc.is_in(cells, pa.array(sorted(MISSING_LABELS)))
    return pd.Series(pd.array(pc.if_else(missing, None, cells), dtype="str"))


def _missing_labels(labels: set[str]) -> set[str]:
    missing = {label for label in labels if label in MISSING_LABELS or is_error_code(label)}
    others = labels - missing
    # NA is North America beside EU and APAC, but not beside M and F, or YES and NO.
    codes = [label for label in others if re.fullmatch("[A-Z]{2,5}", label)]
    answers = {label.upper() for label in others} & {"YES", "TRUE", "FALSE", "MALE", "LOW", "PASS"}
    regions = {label.upper() for label in others} & {"EU", "EUROPE", "EMEA", "APAC", "LATAM"}
    if regions or (2 * len(codes) > len(others) and not answers):
        missing -= {"NA", "na"}
    if others & {"+", "++"}:
        missing -= {"-", "--", "−", "–"}
    return missing


def _usual_spellings(labels: list[str], counts: np.ndarray, missing: set[str]) -> dict[str, str]:
    """Each label's commonest spelling."""
    totals = Counter[str]()
    for label, count in zip(labels, counts, strict=True):
        if label not in missing:
            totals[label] += count
    if _are_genotypes(totals):
        return {label: label for label in totals}
    usual: dict[str, str] = {}
    return {label: usual.setdefault(level_key(label), label) for label, _ in totals.most_common()}


def _are_genotypes(labels: Collection[str]) -> bool:
    """In AA, Aa and aa the capitals are the whole point."""
    paired = all(re.fullmatch(r"(?i)(([a-z])\2)+", label) for label in labels)
    return paired and any(label not in (label.upper(), label.lower()) for label in labels)


def _merge_notes(name: str, texts: list[str], spelling: dict[str, str]) -> list[str]:
    levels = set(spelling.values())
    merged = [tidy(text) for text in texts if tidy(text) in spelling]
    if len(merged) == len(levels):
        return []
    odd = [label for label in merged if spelling[label] != label]
    example = f", such as {quoted(odd[0])} and {quoted(spelling[odd[0]])}," if odd else ""
    named = f": {listing(in_order(levels))}" if len(levels) <= 6 else ""
    return [
        f"In {name}, spellings that differ only by capitals or spaces{example} were merged, "
        f"leaving {counted(len(levels), 'category', 'categories')}{named}."
    ]


def _missing_notes(name: str, column: pd.Series, missing: set[str]) -> list[str]:
    notes = [
        f"{level} was kept as a category of {name} "
        f"({counted(int((column == level).sum()), 'row')}), not treated as missing."
        for level in column.cat.categories
        if level.casefold() in ("none", "na")
    ]
    if markers := sorted(missing - {""}):
        notes.append(f"In {name}, {listing(map(quoted, markers))} counted as missing.")
    return notes

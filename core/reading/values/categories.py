"""A column of text to categories, with spellings of the same category merged."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ...spelling import level_key, tidy
from ...tables import COLUMNS, MISSING_LABELS, STORED_NUMBER, in_order, is_error_code, quoted
from ...wording import counted, listing
from ..grid import distinct, without_cells
from .column import Column, Doubt

_MOST_LEVELS = 200  # past this, a column that seldom repeats is names or free text
_REGIONS = {"EU", "EUROPE", "EMEA", "APAC", "LATAM"}
_ODD_CAPITALS = re.compile(r"(?=.{2,5}$).*[a-z][A-Z].*")
_WORD = re.compile(r"(?=.*[AEIOUYaeiouy\x80-\uffff])\D{3,}|.{5,}")
_INITIALS = {"m", "f", "y", "n", "no"}  # these mean the same in capitals, as A and a may not


def read_categories(column: Column, included: np.ndarray | None = None) -> None:
    """Give the column its categories. Only the `included` rows can raise a doubt."""
    start = column.cells[:20_000]
    if not column.order and len(start.unique()) > max(_MOST_LEVELS, len(start) / 2):
        leave_as_text(column)
        return
    texts, codes = distinct(column.cells)
    labels, totals = [tidy(text) for text in texts], Counter[str]()
    for label, count in zip(labels, np.bincount(codes), strict=True):
        totals[label] += count
    markers = _markers(set(totals)) if column.missing is None else totals.keys() & column.missing
    column.markers = tuple(sorted(markers - {""}))
    present = [label for label, _ in totals.most_common() if label and label not in markers]
    spelling = _spellings(column, present)
    if column.doubt and included is not None:
        column.doubt, in_use = None, {labels[code] for code in np.unique(codes[included])}
        spelling |= _spellings(column, [label for label in present if label in in_use])
    levels = in_order(set(spelling.values()))
    if column.order:
        declared = {tidy(level): at for at, level in enumerate(column.order)}
        levels.sort(key=declared.__getitem__)
    place = {level: index for index, level in enumerate(levels)}
    recoded = np.array([place[spelling[label]] if label in spelling else -1 for label in labels])
    column.values = pd.Categorical.from_codes(recoded[codes], pd.Index(levels, dtype="str"))
    for level in (level for level in levels if level.casefold() in ("none", "na")):
        rows = counted(totals[level], "row")
        column.say(f"{level} was kept as a category of {COLUMNS} ({rows}), not treated as missing.")
    if sum(label in spelling for label in labels) > len(levels):
        odd = [label for label in present if spelling[label] != label]
        example = f", such as {quoted(odd[0])} and {quoted(spelling[odd[0]])}," if odd else ""
        named = f": {listing(levels)}" if len(levels) <= 6 else ""
        column.say(
            f"In {COLUMNS}, spellings that differ only by capitals or spaces{example} were merged, "
            f"leaving {counted(len(levels), 'category', 'categories')}{named}."
        )


def leave_as_text(column: Column) -> None:
    cells = pc.utf8_trim(pc.utf8_trim_whitespace(column.cells), STORED_NUMBER)
    kept = without_cells(cells, MISSING_LABELS if column.missing is None else ("", *column.missing))
    column.markers = tuple(sorted(filter(None, cells.filter(kept.is_null()).unique().to_pylist())))
    column.values = pd.array(kept, dtype="str")


def _markers(labels: set[str]) -> set[str]:
    """Return the labels that stand for a missing value among these."""
    missing = {label for label in labels if label in MISSING_LABELS or is_error_code(label)}
    if "NA" in missing and _REGIONS & {label.upper() for label in labels}:
        missing -= {"NA", "na"}  # North America
    return missing - {"-", "--", "−", "–"} if labels & {"+", "++"} else missing


def _spellings(column: Column, labels: list[str]) -> dict[str, str]:
    """Return the spelling that each label is to have, which is the commonest of its kind.

    Labels stay apart where capitals are the whole point, as in nP and Aa. If that is unclear, the
    column is given a doubt.
    """
    usual: dict[str, str] = {}
    merged = {label: usual.setdefault(level_key(label), label) for label in labels}
    clashes = []
    for label, spelling in merged.items():
        if label != spelling:
            clashes += [label, spelling]
    odd = [each for each in clashes if _ODD_CAPITALS.fullmatch(each)]
    are_codes = len(usual) < 2 or not all(map(_WORD.fullmatch, odd))
    are_letters = not any(map(_WORD.fullmatch, clashes)) and {*map(str.lower, clashes)} - _INITIALS
    if (odd or are_letters) and not (column.chosen or are_codes):
        words = f"are {quoted(clashes[0])} and {quoted(clashes[1])} the same category?"
        column.doubt = Doubt(words, (("merged", "The same"), ("as_written", "Different")))
    is_apart = column.chosen == "as_written" or are_codes or column.doubt
    return {label: label for label in labels} if is_apart and column.chosen != "merged" else merged

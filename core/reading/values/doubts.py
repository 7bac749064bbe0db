"""Columns that read as numbers, but could as well be read another way."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

import pyarrow.compute as pc

from ...spelling import tidy
from ...tables import explains_gap, quoted, read_numeral
from ...wording import number
from ..grid import first_cells
from .column import Column, Doubt
from .missing_codes import doubts_about_codes
from .notations import CHOSEN, abbreviated, clock, mark, mark_and_total
from .number_columns import Numbers

_PART_OF_DATE = re.compile(
    r"(?i)(?<![a-z])((year|month|week|day|hour|minute|second)s?|y[yr]|m[mno]|d[dy]|h[hr])(?![a-z])"
)
_TIME_OR_RATIO = re.compile(r"([01]?\d|2[0-4]):\d\d|([01]\d|2[0-4]):\d\d:\d\d|\d[05]:\d[05]")
_CLEARLY_ABBREVIATED = re.compile(r"(?s)[$£€n]|^(?!.*m).*(k|K.*M|M.*K)")
_TICK = re.compile(r" ?([1-9]|1\d)")


def _ask(text: str, words: str, **choices: str) -> Doubt:
    """Return a doubt about a cell. Each keyword is a column type, with what the cell is then."""
    choices["category"] = "A category, like the other values"
    return Doubt(f"{quoted(text)} {words}. What is it?", tuple(choices.items()))


def _as(kind: str, text: str) -> str:
    """Return the number that a cell is under this column type, or an empty string if none."""
    numeral = CHOSEN[kind](text)
    return number(numeral.likeliest, 9) if numeral else ""


def doubts_about(column: Column, found: Numbers, may_list: bool) -> Iterator[Doubt]:
    """Yield the doubts about a column of numbers, of which the first is to be asked.

    `may_list` says whether the rest of the file leaves room for 1,2 to be two answers.
    """
    if not column.chosen:
        is_coded = len(set(column.sample)) <= min(len(column.sample) / 2, 25)
        yield from _marks(found)
        yield from _odd_cells(column, found, is_coded)
        yield from _amounts(found, is_coded)
        yield from _padding(column)
        yield from _lists(column.sample if may_list else [])
    if column.missing is None:
        yield from doubts_about_codes(column, found.values)


def _marks(found: Numbers) -> Iterator[Doubt]:
    """Yield a doubt if totals differ, since 6/10 and 6/20 are one mark but not one share."""
    texts = found.dressed if found.notation == mark else ()
    by_total = {parts[1]: text for text in texts if (parts := mark_and_total(text))}
    if len(by_total) > 1:
        text = next(iter(by_total.values()))
        share, points = _as("share", text), number(found.dressed[text], 9)
        doubt = _ask(text, "stands among marks out of other totals", share=share, number=points)
        yield doubt._replace(kind="marks")


def _odd_cells(column: Column, found: Numbers, is_coded: bool) -> Iterator[Doubt]:
    kinds = set(column.sample)
    strays = Counter(map(tidy, first_cells(column.cells, found.strays, 1000)))
    dashed = [text for text in found.dressed if text[-1] in "-–+" and _as("unsigned", text)]
    if dashed and (2 * len(dashed) > len(kinds) or all(text[:-1].isdecimal() for text in dashed)):
        size = _as("unsigned", dashed[0])
        yield _ask(dashed[0], "could open a band, or be negative", unsigned=size, number=f"−{size}")
    for text in [*strays, *column.markers][:100]:
        if _as("zero", text) and (is_coded or text != "None"):  # Python writes None for a gap
            yield _ask(text, "stands among numbers", zero="0", number="Missing")
        if size := _as("limit", text):
            choices = {}
            if text[0] in "<≤":
                choices["half_limit"] = f"Half the limit: {_as('half_limit', text)}"
            choices["limit"] = f"The limit: {size}"
            yield _ask(text, "is a limit, whose loss would bias a fit", **choices, number="Missing")
        size = _as("unflagged", text)
        if size and not (found.unit and read_numeral(text)):
            yield _ask(text, "has a flag after its number", unflagged=size, number="Missing")
        if is_coded and (strays[text] > 1 or re.search(r"\d", text)) and not explains_gap(text):
            yield _ask(text, "stands among a few repeated numbers", number="Missing")


def _amounts(found: Numbers, is_coded: bool) -> Iterator[Doubt]:
    notation = found.notation
    texts = "\n".join(filter(notation, found.dressed) if notation else [])
    is_time = notation == clock and all(map(_TIME_OR_RATIO.fullmatch, texts.split("\n")))
    # 12k and $12M are plain, but M is also molar and m is metres.
    is_unclear = notation == abbreviated and not _CLEARLY_ABBREVIATED.search(texts)
    if texts and (is_time or is_unclear or (is_coded and notation in (clock, abbreviated))):
        text = texts.partition("\n")[0]
        size = number(found.dressed[text], 9)
        if notation == clock:
            size += ", counted in its last unit"
        yield _ask(text, "could be an amount or a label", number=size)


def _padding(column: Column) -> Iterator[Doubt]:
    """Yield a doubt if numbers start with 0, as codes do.

    The parts of a date are padded by custom, and just two values fit alike either way.
    """
    kinds = {*map(str.strip, column.sample)} - set(column.markers)
    digits = sorted(filter(str.isdecimal, kinds))
    if len(digits) < 0.8 * len(kinds) or "." in "".join(kinds) or _PART_OF_DATE.search(column.name):
        return
    if len({*map(len, digits)}) == 1 and len(digits[0]) > 3:  # the sample may have missed the few
        digits += column.cells.filter(pc.starts_with(column.cells, "0"))[:1].to_pylist()
    padded = [text for text in digits if re.fullmatch(r"0\d+", text)]
    if padded and (len(kinds) > 2 or len(padded[0]) > 2):
        yield _ask(padded[0], "starts with 0, as a code does", number=f"{int(padded[0]):,}")


def _lists(sample: list[str]) -> Iterator[Doubt]:
    """Yield a doubt if `1,2` may be two ticked answers, as it may beside 1 or `1,2,3`."""
    lists = sorted((text.split(",") for text in sample if "," in text), key=len)
    are_ticks = all(len({*filter(_TICK.fullmatch, parts)}) == len(parts) for parts in lists)
    has_company = lists and (len(lists[-1]) > 2 or {*chain(*lists)} & {*sample})
    if are_ticks and has_company and "." not in "".join(sample):
        yield _ask(",".join(lists[0]), "could be several answers", number=".".join(lists[0]))

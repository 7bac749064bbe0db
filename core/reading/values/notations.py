"""Numbers in a notation of their own. Each reader gives None for a cell that is not in it."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from ...spelling import narrow
from ...tables import Numeral, read_numeral

Notation = Callable[[str], Numeral | None]
_MAY_BE_NOTATION = re.compile(r"(?im)\d ?([:'′’f/o]|[kmb]n?\s*$)")
_MARK = re.compile(
    r"((?:0|[1-9]\d{0,3})(?:[.,]\d\d?)?) ?(?:/|out of|of) ?([1-9]\d{0,3})(?:[.,]0+)?"
)
_NOTHING = ("none", "nil", "zero", "trace", "bdl", "<lod", "<loq", "<dl")
_FLAG = r" [a-z]{1,3}| [A-Z]|(?:(?<=[.,]\d)|(?<=[.,]\d\d))[a-z]| ?[*†‡]+| ?[(\[]\w{1,2}[)\]]"
_POWERS = {"k": 3, "m": 6, "mn": 6, "b": 9, "bn": 9}


def _numeral_in(pattern: str, text: str, times: str = "1") -> Numeral | None:
    """Return the number in the pattern's first group, multiplied by `times`."""
    found = re.fullmatch(pattern, narrow(text))
    numeral = read_numeral(found[1]) if found else None
    if not numeral:
        return None

    def scaled(value: float) -> float:
        # In decimal, 12.4k is exactly 12,400. Adding 0 turns −0 into 0.
        return float(Decimal(repr(value)) * Decimal(times) + 0)

    return Numeral(scaled(numeral.point), scaled(numeral.comma), numeral.unit)


def clock(text: str) -> Numeral | None:
    """Return a time such as 6:12 or 1:06:12, counted in its last unit."""
    parts = re.fullmatch(r"(?:(\d\d?):(?=[0-5]\d:))?(\d{1,3}):([0-5]\d(?:[.,]\d+)?)", narrow(text))
    if not parts:
        return None
    value = Decimal(parts[3].replace(",", ".")) + 60 * int(parts[2]) + 3600 * int(parts[1] or 0)
    return Numeral(float(value), float(value))


def inches(text: str) -> Numeral | None:
    """Return a height such as 5'9" in inches."""
    pattern = r"""(\d) ?(?:['′’]|ft\.?)[- ]?(?:((?:1[01]|0?\d)(?:\.\d+)?) ?(?:["″”]|''|in\.?)?)?"""
    parts = re.fullmatch(pattern, narrow(text))
    if not parts:
        return None
    value = 12 * int(parts[1]) + float(parts[2] or 0)
    return Numeral(value, value)


def abbreviated(text: str) -> Numeral | None:
    """Return an amount such as 12.4k or $3bn in full."""
    suffix = re.search(r"(?i)(?<=\d) ?(k|mn?|bn?)$", narrow(text))
    if not suffix:
        return None
    return _numeral_in(rf"(.*){suffix[0]}", text, f"1e{_POWERS[suffix[1].lower()]}")


def mark_and_total(text: str) -> tuple[float, int] | None:
    parts = _MARK.fullmatch(narrow(text))
    return (float(parts[1].replace(",", ".")), int(parts[2])) if parts else None


def mark(text: str) -> Numeral | None:
    """Return 6 for a mark of 6/10."""
    parts = mark_and_total(text)
    if not parts:
        return None
    points, _ = parts
    return Numeral(points, points)


def share_of_total(text: str) -> Numeral | None:
    """Return 0.6 for a mark of 6/10."""
    parts = mark_and_total(text)
    if not parts:
        return None
    points, total = parts
    return Numeral(points / total, points / total)


def limit(text: str, share: str = "1") -> Numeral | None:
    """Return this share of an upper limit such as <0.5, or the whole of a lower limit."""
    return _numeral_in(r"(?:<=?|≤)(.+)", text, share) or _numeral_in(r"(?:>=?|≥)(.+)", text)


def zero(text: str) -> Numeral | None:
    return Numeral(0.0, 0.0) if narrow(text).lower() in _NOTHING else None


# The user chooses these, by a key of COLUMN_TYPES, since each has a rival meaning.
CHOSEN: dict[str, Notation] = {
    "unflagged": partial(_numeral_in, rf"(.*\d%?)(?:{_FLAG})"),
    "unsigned": partial(_numeral_in, r"(\d[\d.,]*) ?[-–+]"),
    "limit": limit,
    "half_limit": partial(limit, share="0.5"),
    "zero": zero,
    "share": share_of_total,
}
# These go without saying. Beside each, a bare number must lie in this range to share its unit.
PLAIN: dict[Notation | None, tuple[float, float]] = {
    clock: (10, 60),
    inches: (36, 96),
    abbreviated: (-float("inf"), float("inf")),
}


def notation_of(sample: list[str]) -> Notation | None:
    """Return the plain notation that a column's cells are in, if any."""
    if not _MAY_BE_NOTATION.search("\n".join(sample)):
        return None
    numerals = {text: read_numeral(text) for text in sample if re.search(r"\d", text)}
    odd = [text for text in numerals if not numerals[text]]  # so 273 K and 6 ft have their units
    bare = [numeral.point for numeral in numerals.values() if numeral and not numeral.unit]
    if _are_marks(odd, len(bare)):
        return mark
    for notation, (lowest, highest) in PLAIN.items():
        cells = [text for text in odd if notation and notation(text)]
        misfits = sum(not lowest <= value <= highest for value in bare)
        are_classes = all(re.fullmatch(r"\d[bB]", text) for text in cells)
        if len(cells) >= max(0.8 * len(odd), misfits) and not are_classes:
            return notation
    return None


def _are_marks(texts: list[str], n_bare: int) -> bool:
    """Return whether these are marks, which share one total or a few round ones.

    Blood pressures, days and fractions do not.
    """
    marks = [*filter(None, map(mark_and_total, texts))]
    totals = {total for _, total in marks}
    are_shared = len(totals) == 1 or (len(totals) <= 4 and not any(each % 5 for each in totals))
    within_total = sum(points <= total for points, total in marks)
    return are_shared and within_total >= max(3, 0.8 * len(texts), 3 * n_bare)

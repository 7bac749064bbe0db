"""Numbers and dates as a user types and sees them beside their file's own: in that file's style."""

from datetime import datetime

from .dates import read_date
from .numerals import read_numeral
from .options import ReadOptions


def typed_number(text: str, settled: ReadOptions) -> float | None:
    """Return the number that the text means in the file's style, or None if it means none.

    `1.250` means none if the file has no one decimal mark to settle it.
    """
    numeral = read_numeral(text)
    if numeral is None:
        return None
    never_was_a_file = settled == ReadOptions()
    mark = numeral.only_mark or ("." if never_was_a_file else settled.decimal)
    return numeral.value(mark or ".") if mark or not numeral.is_ambiguous else None


def typed_date(text: str, settled: ReadOptions) -> datetime | None:
    """Return the date that the text means in the file's style, or None if it means none.

    `03/04/2024` means none if the file has no one date order to settle it.
    """
    date = read_date(text)
    if date is None:
        return None
    if settled.date_order == "year" and date.year_first:
        return date.year_first
    order = date.only_order or settled.date_order or ("day" if date.dotted else None)
    return date.value(order or "day") if order or not date.is_ambiguous else None


def written_number(value: float, settled: ReadOptions) -> str:
    """Return the value with every digit, written so that `typed_number` gives it back."""
    text = str(value).removesuffix(".0").replace(".", settled.decimal or ".")
    return text if typed_number(text, settled) is not None or text == "nan" else f"{text}0"


def restated(text: str, settled: ReadOptions) -> str | None:
    """Return a typed number as `Edits` must hold it, where a point is always a decimal point."""
    value = typed_number(text, settled)
    return None if value is None else written_number(value, settled)

"""One number as people write it: $1,234.50, (12), 1.234,5 €, −3 %, 12 kg."""

import math
import re
from typing import NamedTuple

from ..spelling import narrow
from .cells import STORED_NUMBER

CURRENCY = re.compile(
    r"(?:US|[A-Z]{1,2})?[$€£¥₹₩₽₺₪฿₫₦₱￥￡]|USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|CNY|SEK|NOK|DKK|PLN"
    r"|kr\.?|zł|Kč|Rs\.?|元|円|원"
)
# A closed list, so that codes such as 2B and 1st stay categories.
UNIT = re.compile(
    r"(?:[kcmµμun]?m|ft|in|mi|yd)[²³23]?|[kmµμu]?g|t|lbs?|oz|[mcdµμu]?[lL]|ha|sq ?ft|[mµμn]?s"
    r"|secs?|seconds?|mins?|minutes?|h|hrs?|hours?|days?|weeks?|months?|yrs?|years?|[°º] ?[CF]?|℃"
    r"|km/h|m/s|mph|mpg|rpm|bpm|ppm|[kMG]?Hz|[kM]Wh?|k?cal|kJ|[khM]?Pa|bar|psi|mmHg|m[AV]|[kMGT]B"
    r"|[mµμ]?g/[dm]?[lL]|m?mol(?:/[lL])?|hp|cc|dB|(?<= )[NVWJK]"
)
_PLAIN = re.compile(r"-?[0-9]+(\.(?![0-9]{3}$)[0-9]+)?")  # most cells, so tried first
_PARTS = re.compile(
    rf"(?P<before>[-+( ]*)(?P<currency>{CURRENCY.pattern})?(?P<between>[-+( ]*)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?[.,]?)(?P<exponent>[eE][-+]?\d+|[dD][-+]\d+)?"
    rf"(?P<close> ?[-)])? ?(?P<unit>[%‰]|{CURRENCY.pattern}|{UNIT.pattern})?(?P<after> ?[-)])?"
)
_ACCOUNTING_ZERO = re.compile(rf"({CURRENCY.pattern}) ?-|- ?({CURRENCY.pattern})")
_FORCED_TEXT = re.compile(r"'(.+)|=\"(.+)\"")  # how spreadsheets keep a number as typed
_INFINITY = re.compile(r"([-+]?)(?:inf|infinity|∞)", re.IGNORECASE)
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1, "|-": -1}  # |- is a minus after the digits
_PLAIN_SIGNS = str.maketrans("−–—‐‑‒’", "------'")
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{group}' ])(?:\d{{3}}\2)*\d{{3}}"
        rf"|[1-9]\d?{group}(?:\d\d{group})+\d{{3}})"
        rf"(?:{re.escape(mark)}(\d*))?"
    )
    for mark, group in ((".", ","), (",", r"\."))
}


class Numeral(NamedTuple):
    """A written number has a value under each decimal mark, or NaN if that mark cannot be it."""

    point: float
    comma: float
    unit: str = ""

    def value(self, mark: str) -> float:
        return self.point if mark == "." else self.comma

    @property
    def only_mark(self) -> str | None:
        """Return the decimal mark that this number proves, as 1,5 does and 1,234 does not."""
        if math.isnan(self.comma):
            return "."
        return "," if math.isnan(self.point) else None

    @property
    def likeliest(self) -> float:
        """Return the value with a point as the decimal mark, unless the digits prove a comma."""
        return self.value(self.only_mark or ".")

    @property
    def is_ambiguous(self) -> bool:
        return self.only_mark is None and self.point != self.comma


def read_numeral(text: str) -> Numeral | None:
    """Return what the text means as a number, or None if it is not one."""
    if plain := _PLAIN.fullmatch(text):
        return Numeral(float(text), math.nan if plain[1] else float(text))
    if text.endswith(STORED_NUMBER) and (stored := _stored(text)):
        return stored
    text = narrow(text) if text.isascii() else narrow(text).translate(_PLAIN_SIGNS)
    if forced := _FORCED_TEXT.fullmatch(text):
        text = forced[1] or forced[2]
    if len(text) > 400:
        return None
    if parts := _PARTS.fullmatch(text):
        return _from_parts(parts)
    if infinity := _INFINITY.fullmatch(text):
        value = float(infinity[1] + "inf")
        return Numeral(value, value)
    if zero := _ACCOUNTING_ZERO.fullmatch(text):
        return Numeral(0.0, 0.0, zero[1] or zero[2])
    return None


def _stored(text: str) -> Numeral | None:
    """Return the number in a cell that a workbook stored as a number."""
    try:
        value = float(text[:-1].removesuffix("%"))
    except ValueError:
        return None
    unit = "%" if text[-2] == "%" else ""
    return None if math.isnan(value) else Numeral(value, value, unit)


def _from_parts(parts: re.Match[str]) -> Numeral | None:
    before, currency, between, digits, exponent, close, unit, after = parts.groups("")
    signs = (before + between + (close + after).replace("-", "|-")).replace(" ", "")
    if signs not in _SIGNS or (currency and unit):
        return None
    if exponent:
        exponent = "e" + exponent[1:]  # Fortran writes a D
    point, comma = (_SIGNS[signs] * _magnitude(digits, exponent, mark) for mark in ".,")
    if exponent and not (math.isnan(point) or math.isnan(comma)) and "," in digits:
        point = math.nan  # 1,234E+05 has no thousands mark
    elif exponent and not math.isnan(point) and "." in digits:
        comma = math.nan
    if math.isnan(point) and math.isnan(comma):
        return None
    return Numeral(point, comma, currency or unit)


def _magnitude(digits: str, exponent: str, mark: str) -> float:
    match = _DIGITS[mark].fullmatch(digits)
    if not match:
        return math.nan
    whole = match[1] if match[1].isdecimal() else "".join(filter(str.isdecimal, match[1]))
    return float(f"{whole}.{match[3] or ''}{exponent}")

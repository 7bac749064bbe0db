"""Dates in their usual spellings."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from ..spelling import narrow

USUAL_YEAR = 1990  # two-digit years are placed as near to this as they can be

_MONTH_NAMES = (
    "january januar janvier janv enero ene",
    "february februar février févr febrero",
    "march märz mär mrz mars marzo",
    "april avril avr abril abr",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet juil julio",
    "august août agosto ago",
    "september sept septembre septiembre",
    "october oktober okt octobre octubre",
    "november novembre noviembre",
    "december dezember dez décembre déc diciembre dic",
)
_MONTHS = {
    name: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in (names[:3], *names.split())
}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_TIME = re.compile(
    r"(?:,? |t| at )(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)?(?:([-+])(\d\d):?(\d\d)?)?$"
)
_YEAR, _NAME = r"(?P<year>\d{4}|\d\d)", r"(?P<name>[^\W\d]{3,10})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_SPELLINGS = tuple(
    map(
        re.compile,
        (
            r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
            rf"(?P<first>\d\d?)(?P<mark>[-/])(?P<second>\d\d?)(?P=mark){_YEAR}",
            r"(?P<first>\d\d?)(?P<mark>\.) ?(?P<second>\d\d?)\. ?(?P<year>\d{4})",
            r"(?P<first>\d\d)(?P<mark>\.)(?P<second>\d\d)\.(?P<year>\d\d)",
            rf"{_DAY}[-/ ]?(?:of |de )?{_NAME}(?:[-/ ]|, | de )?{_YEAR}",
            # In January 12-17 the marks differ, and the dash joins two days.
            rf"{_NAME}(?P<gap>[-/ ]){_DAY}(?:(?P=gap)|, ?|[-/ ](?=\d{{4}})){_YEAR}",
            rf"(?P<year>\d{{4}})[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
            rf"{_NAME}(?:[-/ ]|, | '){_YEAR}",
            r"(?P<year>[12]\d{3})[-/m](?P<month>\d\d)",
            r"(?P<month>\d\d?)[-/](?P<year>[12]\d{3})",
            r"(?P<year>\d{4})[- ]?q(?P<quarter>[1-4])",
            r"q(?P<quarter>[1-4])[-/ ](?P<year>\d{4})",
            r"(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월] ?(?:(?P<day>\d\d?)[日일])?",
        ),
    )
)
# These are plain numbers unless the user or the column's name says they are dates.
_BARE_DIGITS = re.compile(r"(?P<year>[12]\d{3})(?:(?P<month>\d\d)(?P<day>\d\d)?)?")


class WrittenDate(NamedTuple):
    """A written date has a meaning under each order of day and month, or None if it has none."""

    day_first: datetime | None
    month_first: datetime | None
    dotted: bool = False  # 01.02.2024 is day first wherever it is written
    zoned: bool = False
    short_year: bool = False  # written with two digits, so that its century is a guess
    year_first: datetime | None = None  # only for the likes of 24-01-15

    def value(self, order: str) -> datetime | None:
        if order == "year":
            return self.year_first or (None if self.is_ambiguous else self.any_value)
        return self.day_first if order == "day" else self.month_first

    @property
    def any_value(self) -> datetime | None:
        return self.day_first or self.month_first

    @property
    def only_order(self) -> str | None:
        """Return `day` or `month` if the text is a date with only that part first."""
        if bool(self.day_first) == bool(self.month_first):
            return None
        return "day" if self.day_first else "month"

    @property
    def is_ambiguous(self) -> bool:
        return self.only_order is None and self.day_first != self.month_first


def month_and_number(text: str) -> tuple[int, str] | None:
    """Return the month and the number of `Mar 15`, in which 15 could be a day or a year."""
    parts = re.fullmatch(rf"{_NAME}[-/ ](\d\d?)", narrow(text).lower())
    return (_MONTHS[parts[1]], parts[2]) if parts and parts[1] in _MONTHS else None


def read_date(text: str, bare_digits: bool = False) -> WrittenDate | None:
    """Return what the text means as a date, or None. With `bare_digits`, 20240131 is one too."""
    if bare_digits and re.fullmatch(r"[1-7]\d{4}", text):  # a spreadsheet's count of days
        moment = datetime(1899, 12, 30) + timedelta(int(text))
        return WrittenDate(moment, moment)
    if not 4 <= len(text) <= 80:
        return None
    text = _WEEKDAY.sub("", narrow(text).lower())
    time = _TIME.search(text)
    day = text[: time.start()] if time else text
    spellings = (*_SPELLINGS, _BARE_DIGITS) if bare_digits else _SPELLINGS
    match = next(filter(None, (spelling.fullmatch(day) for spelling in spellings)), None)
    if not match:
        return None
    parts = match.groupdict()
    first, second = parts.get("first"), parts.get("second")
    if first and second:
        readings = _moment(parts, second, first, time), _moment(parts, first, second, time)
    else:
        only_reading = _moment(parts, _month(parts), parts.get("day") or 1, time)
        readings = only_reading, only_reading
    dotted, short = parts.get("mark") == ".", len(parts["year"]) == 2
    year_first = None
    if first and second and short and len(first) == 2:
        year_first = _moment({"year": first}, second, parts["year"], time)
    if not any(readings) and not year_first:
        return None
    zoned = bool(time and time[6])  # the sign of an offset from UTC
    return WrittenDate(*readings, dotted, zoned, short, year_first)


def _month(parts: dict[str, str]) -> int:
    if "name" in parts:
        return _MONTHS.get(parts["name"], 0)
    return 3 * int(parts["quarter"]) - 2 if "quarter" in parts else int(parts["month"] or 1)


def _moment(
    parts: dict[str, str], month: int | str, day: int | str, time: re.Match[str] | None
) -> datetime | None:
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 1900 if year >= (USUAL_YEAR - 50) % 100 else 2000
    try:
        midnight = datetime(year, int(month), int(day))
        return midnight + _since_midnight(time) if time else midnight
    except (ValueError, OverflowError):
        return None


def _since_midnight(time: re.Match[str]) -> timedelta:
    """Return a time of day as a duration, converted to UTC if it names its zone."""
    hour, minute, second, fraction, half, sign, zone_hours, zone_minutes = time.groups("0")
    if int(hour) > 24 or int(minute) > 59 or int(second) > 60:
        raise ValueError("not a time of day")
    hours = int(hour)
    if half == "a":
        hours = hours % 12
    elif half == "p":
        hours = hours % 12 + 12
    local = timedelta(hours=hours, minutes=int(minute), seconds=float(f"{second}.{fraction}"))
    offset = timedelta(hours=int(zone_hours), minutes=int(zone_minutes))
    return local + offset if sign == "-" else local - offset

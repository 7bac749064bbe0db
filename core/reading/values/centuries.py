"""The century of two-digit years, chosen for a whole column at once."""

from datetime import datetime
from statistics import median

from ...tables import USUAL_YEAR


def with_centuries(days: list[datetime | None], short: list[bool]) -> list[datetime | None]:
    """The `short` years span as little as they can, near any that were written in full."""
    pairs = list(zip(days, short, strict=True))
    years = sorted({day.year % 100 for day, is_short in pairs if day and is_short})
    if not years:
        return days
    full = [day.year for day, is_short in pairs if day and not is_short]
    # On a dial of 100 years, the run starts after the widest gap.
    gap, first = max(((year - years[at - 1]) % 100 or 100, year) for at, year in enumerate(years))
    middle = first + (100 - gap) / 2
    start = first + 100 * int(((median(full) if full else USUAL_YEAR) - middle + 49.9) // 100)
    return [_from_year(day, start) if day and is_short else day for day, is_short in pairs]


def _from_year(day: datetime, start: int) -> datetime | None:
    try:
        return day.replace(year=start + (day.year - start) % 100)
    except ValueError:  # 1900 had no 29 February
        return None

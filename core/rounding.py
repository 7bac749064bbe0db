"""Numbers with only the digits that matter, for reading and never for computing."""

import math

import numpy as np
import pandas as pd

from .wording import telling_digits

_FEWEST_PLACES = 2  # so that money keeps its cents
_MOST_WRITTEN_DIGITS = 8  # a number with no more than these was probably written so on purpose


def rounded_for_reading(column: pd.Series) -> pd.Series:
    """Return the column without the long tails of decimals that arithmetic leaves.

    A column of short numbers stays as it is, and so does the whole part of every number.
    """
    if column.dtype.kind != "f":
        return column
    values = column[np.isfinite(column)].tolist()
    if all(float(f"{value:.{_MOST_WRITTEN_DIGITS}g}") == value for value in values):
        return column
    # The quartiles' gap, since one outlier would make the SD hide how the others differ.
    lower, upper = np.quantile(values, [0.25, 0.75])
    spread = float(upper - lower) or max(values) - min(values)
    return column.map(lambda value: _rounded(float(value), spread), "ignore")


def _rounded(value: float, spread: float) -> float:
    if value == 0 or math.isinf(value):
        return value
    places = telling_digits(value, spread) - 1 - math.floor(math.log10(abs(value)))
    return round(value, max(places, _FEWEST_PLACES))


def round_places(low: float, high: float, fewest: float = 20) -> list[float]:
    """Return round values within this range, which is from `fewest` to 2.5 times so many steps."""
    if low == high:
        return [low]
    power = math.floor(math.log10((high - low) / fewest))
    step = max(each for each in (1, 2, 5) if each * 10.0**power <= 1.0005 * (high - low) / fewest)
    first, last = math.ceil(low / step / 10.0**power), math.floor(high / step / 10.0**power)
    places = (float(f"{at * step}e{power}") for at in range(first, last + 1))
    return [each for each in places if low <= each <= high]

"""Moving a curve's parameters by hand."""

import numpy as np

from ..arrays import Floats
from ..curves import CurveSpec
from ..design import Observations
from ..rounding import round_places

_FEWEST_STOPS = 30


def sum_of_squares(rows: Observations, curve: CurveSpec, values: Floats) -> float:
    """Return the RSS at these values, which is χ² if the rows have error bars."""
    with np.errstate(all="ignore"):
        misses = rows.y_less_offset - curve.at(rows.inputs, values)
        return float(rows.weight_unit * np.sum(rows.pooled(misses) ** 2))


def slider_stops(rows: Observations, curve: CurveSpec, values: Floats) -> list[list[float]]:
    """Return round values about each parameter's own, as far as it takes to move the curve well."""
    rows = rows.sample(500)
    slopes = np.abs(np.nan_to_num(curve.slopes(rows.inputs, values), posinf=0, neginf=0))
    stops = []
    for parameter, value, steepest in zip(curve.free, values, slopes.max(axis=0), strict=True):
        across = np.ptp(rows.y) / steepest if steepest > 1e-200 else abs(value)
        # As far as zero if that is near, and no further unless it is as good as zero already.
        reach = min(max(abs(value), across / 2), 6 * across) or 1.0
        low, high = max(value - reach, parameter.lower), min(value + reach, parameter.upper)
        stops.append([float(value), *round_places(min(low, high), high, _FEWEST_STOPS)])
    return stops

"""x from y: reading an unknown off a calibration line or curve.

Its interval holds every x at which the readings' mean would be no surprise. For a line that is
Fieller's interval, and its standard error is the one in Miller and Miller's section 5.6.
"""

import re
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
import scipy

from ..arrays import Floats, Mask
from ..errors import InputError
from ..models import Fit, intervals, linear_at, noise_at
from ..tables import ReadOptions, quoted, typed_number
from ..wording import number

MOST_READINGS, _MOST_ANSWERS = 1_000, 12
_STEPS = 2_001
_BEYOND = np.geomspace(1e-3, 1e6, 400)  # times the range of x


def can_find_x(fit: Fit) -> bool:
    """Whether the model is of a measurement, from one column of numbers and nothing else."""
    rows = fit.design.points
    is_single = len(rows.variables) == len(rows.numeric) == 1 and not rows.numeric[0].unit
    return is_single and fit.family.is_least_squares and not rows.spec.has_offset


def readings_from(text: str, style: ReadOptions) -> list[float]:
    """Return the numbers in a list. A comma parts them too, unless it stands between digits."""
    found = []
    for word in filter(None, re.split(r"[\s;]+|,(?!\d)", text)):
        value = typed_number(word, style)
        if value is None or ("," in word and style.decimal != ","):
            raise InputError(f"{quoted(word)} is not a clear number. Put spaces between readings.")
        found.append(value)
    return found


def x_from_y(fit: Fit, readings: float | Iterable[float], level: float = 0.95) -> pd.DataFrame:
    """Return a row for each x at which the fit equals the mean of these readings of one unknown.

    It has reading, estimate, std_error, lower, upper and is_extrapolated. Only if no x within the
    data's range will do is one sought outside it.
    """
    if not can_find_x(fit):
        raise InputError("To find x from y, fit one feature that holds numbers, by least squares.")
    values = np.array([*readings] if isinstance(readings, Iterable) else [readings], float)
    if not (0 < len(values) <= MOST_READINGS and np.isfinite(values).all()):
        raise InputError(f"Give from 1 to {MOST_READINGS:,} readings, each a finite number.")
    if fit.target.unsuitable(values).any():
        raise InputError(f"The model is of {fit.target.label}, so a reading must be above zero.")
    with np.errstate(all="ignore"):
        return _Unknown(fit, float(fit.target.modelled(values).mean()), len(values), level).table()


class _Unknown:
    def __init__(self, fit: Fit, mean: float, n_readings: int, level: float) -> None:
        self.fit, self.mean, self.n_readings, self.level = fit, mean, n_readings, level
        ((self.name, (self.low, self.high)),) = fit.design.points.ranges.items()
        self.reading, width = float(fit.target.in_units(np.array(mean))), self.high - self.low
        within = np.linspace(self.low, self.high, _STEPS)
        near_zero = np.geomspace(1e-9, 1, 200) * self.low  # for a curve that stops there
        outside = self.low - width * _BEYOND, self.high + width * _BEYOND, near_zero
        grid = np.unique(np.concatenate([within, *outside]))
        self.grid = grid[np.isfinite(self.miss(grid))]

    def miss(self, x: Floats) -> Floats:
        return linear_at(self.fit, {self.name: x}, len(x))[0] - self.mean

    def surprise(self, x: Floats) -> Floats:
        """Return how far the miss is beyond what the fit's doubt and the readings' noise allow."""
        table = intervals(self.fit, {self.name: x}, len(x), self.level)
        of_fit = (table["upper"] - table["prediction"]) ** 2
        of_one = (table.get("prediction_upper", table["upper"]) - table["prediction"]) ** 2 - of_fit
        return np.abs(self.miss(x)) - np.sqrt(of_fit + of_one / self.n_readings).to_numpy()

    def table(self) -> pd.DataFrame:
        crossings = np.flatnonzero(np.diff(self.miss(self.grid) > 0))
        places = self.grid[crossings]
        outside = np.maximum(self.low - self.grid[crossings + 1], places - self.high)
        chosen = crossings[np.argsort(np.maximum(outside, 0), kind="stable")]
        roots = [_root(self.miss, *self.grid[at : at + 2]) for at in chosen[: _MOST_ANSWERS + 1]]
        # A curve also changes sides where it jumps through infinity.
        roots = [
            x for x in roots if abs(self.miss(np.array([x]))[0]) < 1e-6 * np.ptp(self.fit.design.y)
        ]
        roots = [x for x in roots if self.low <= x <= self.high] or roots[:1]
        if not 0 < len(roots) <= _MOST_ANSWERS:
            reading = number(self.reading, 6)
            does = (
                f"passes {reading} over {_MOST_ANSWERS} times"
                if roots
                else f"never reaches {reading}"
            )
            raise InputError(f"The fit {does}, so it cannot say what {self.name} is.")
        is_ruled_out = self.surprise(self.grid) > 0
        return pd.DataFrame([self._row(x, is_ruled_out) for x in roots])

    def _row(self, x: float, is_ruled_out: Mask) -> dict[str, float]:
        error = self._std_error(x)
        ruled_out = self.grid[is_ruled_out]
        below, above = ruled_out[ruled_out < x][-1:], ruled_out[ruled_out > x][:1]
        lower, upper = (
            (
                _root(self.surprise, x, side[0]) if len(side) else open_end
                for side, open_end in ((below, -np.inf), (above, np.inf))
            )
            if error > 0
            else (x + error, x + error)
        )
        is_extrapolated = not self.low <= x <= self.high
        return {
            "reading": self.reading,
            "estimate": x,
            "std_error": error,
            "lower": lower,
            "upper": upper,
            "is_extrapolated": is_extrapolated,
        }

    def _std_error(self, x: float) -> float:
        """Return the doubt in y, divided by the fit's slope there."""
        fit, inputs = self.fit, {self.name: np.array([x])}
        of_fit = fit.inference.error_of(fit.design.encode(inputs, 1)[0])
        noise = noise_at(fit, inputs, np.array([self.mean]))[0]
        step = 1e-6 * min(self.high - self.low, abs(x) or np.inf)
        step = max(step, 1e-9 * (self.high - self.low))
        slope = np.diff(self.miss(np.array([x - step, x + step])))[0] / (2 * step)
        return float(np.hypot(of_fit, noise / np.sqrt(self.n_readings)) / abs(slope))


def _root(function: Callable[[Floats], Floats], one: float, other: float) -> float:
    """Return where the function is zero between two places. With no noise that can be the first."""
    ends = function(np.array([one, other]))
    if not ends[0] * ends[1] < 0:
        return float((one, other)[int(np.argmin(np.abs(ends)))])
    return float(
        scipy.optimize.brentq(
            lambda x: np.nan_to_num(function(np.array([x]))[0]),
            one,
            other,
            xtol=1e-14 * abs(other - one),
        )
    )

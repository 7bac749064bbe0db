"""How far the residuals are from a bell, by figures that need only sums over the rows."""

from typing import NamedTuple

import numpy as np
from scipy import special

from ..arrays import Floats
from .ranking import Ranking


class Shape(NamedTuple):
    """All three are 0 for a Gaussian."""

    skew: float
    kurtosis: float
    gap: float  # the largest between the values' distribution function and the bell's


def shape_of(values: Floats, counts: Floats | None) -> Shape:
    centred = values - np.average(values, weights=counts)
    z = centred / np.sqrt(np.average(centred**2, weights=counts))
    skew, fourth = (float(np.average(z * z * each, weights=counts)) for each in (z, z * z))
    ranking = Ranking.of(z, counts)
    bell, steps = special.ndtr(ranking.values), ranking.starts / ranking.n_cases
    return Shape(skew, fourth - 3, float(max(np.max(bell - steps[:-1]), np.max(steps[1:] - bell))))


def omnibus_p_value(shape: Shape, n_cases: int) -> float:
    """Return the p-value of D'Agostino and Pearson's K², as `scipy.stats.normaltest` has it."""
    m = float(n_cases)
    return float(special.chdtrc(2, _skew_z(shape.skew, m) ** 2 + _tails_z(shape.kurtosis, m) ** 2))


def _skew_z(skew: float, m: float) -> float:
    """Return the skew as a standard Gaussian score (D'Agostino, 1970)."""
    standard = skew * np.sqrt((m + 1) * (m + 3) / (6 * (m - 2)))
    # The skew's own excess kurtosis, in a form that keeps its digits however large m is.
    excess = 36 * (m - 7) * (m**2 + 2 * m - 5) / ((m - 2) * (m + 5) * (m + 7) * (m + 9))
    stretch = excess / (np.sqrt(1 + excess / 2) + 1)  # his W² − 1
    return float(np.arcsinh(standard * np.sqrt(stretch / 2)) / np.sqrt(np.log1p(stretch) / 2))


def _tails_z(kurtosis: float, m: float) -> float:
    """Return the excess kurtosis as a standard Gaussian score (Anscombe and Glynn, 1983)."""
    variance = 24 * m * (m - 2) * (m - 3) / ((m + 1) ** 2 * (m + 3) * (m + 5))
    standard = (kurtosis + 6 / (m + 1)) / np.sqrt(variance)
    own_skew = 6 * (m**2 - 5 * m + 2) / ((m + 7) * (m + 9))
    own_skew *= np.sqrt(6 * (m + 3) * (m + 5) / (m * (m - 2) * (m - 3)))
    df = 6 + 8 / own_skew * (2 / own_skew + np.sqrt(1 + 4 / own_skew**2))
    root = np.cbrt((1 - 2 / df) / (1 + standard * np.sqrt(2 / (df - 4))))
    return float((1 - 2 / (9 * df) - root) / np.sqrt(2 / (9 * df)))

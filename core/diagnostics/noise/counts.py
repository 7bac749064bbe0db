"""What can be checked of counts: how widely they spread, and how many are zero."""

from dataclasses import replace

import numpy as np
from scipy import special

from ...arrays import Floats
from ...families import NEGATIVE_BINOMIAL
from ...models import Fit
from ..assumptions import NORMALITY, SPREAD, WIDER, Check
from ..misses import projection_of
from .quantiles import noise_of

_FEWEST_EXPECTED = 1e-3  # of the variance of a statistic, below which nothing can vary
_MORE_ROWS = 12  # chosen by simulation
_ZEROS = 0.03  # as a share of the rows, from which too many or too few matter


def dispersion_check(fit: Fit) -> Check:
    """Return a test of Pearson's χ², on both sides. Its size is how far off the misses' size is.

    Each square has its row's skew taken out (Farrington, 1996), and a row that can hardly vary
    counts for less, so that the test holds for rare events too.
    """
    rows, (noise, outcomes) = fit.design.observations, noise_of(fit)
    with np.errstate(all="ignore"):
        mean, variance, skew, kurtosis = noise.stats("mvsk")
        e, room = (outcomes - mean) / np.sqrt(variance), 1 - projection_of(fit).leverages
        weights = np.minimum(variance, 1)
        excess = rows.total(np.nan_to_num(weights * (e**2 - skew * e - room)))
        variances = np.nan_to_num(weights**2 * (kurtosis + 2 - skew**2) * room)
    if rows.total(variances) < _FEWEST_EXPECTED:
        return Check(SPREAD, "unknown", "fixed spread")
    unit = rows.total(weights * variances) / rows.total(variances)
    df = rows.total(variances) / (2 * unit**2)
    above = float(special.chdtrc(df, max(df + excess / unit, 0)))
    ratio = float(np.sqrt(rows.total(np.nan_to_num(e**2)) / fit.summary.df_residual))
    size, found = (ratio - 1, "more spread") if above < 0.5 else (1 - ratio, "less spread")
    p = 2 * min(above, 1 - above)
    check = Check.of(SPREAD, "Dispersion", p, max(size, 0), WIDER, "as allowed", found)
    if check.status == "passes" and fit.summary.is_overdispersed:  # by the plain χ² on Fit
        check = replace(check, status="unknown", found="perhaps more spread", size=ratio - 1)
    return replace(check, statistic=ratio**2)


def zeros_check(fit: Fit) -> Check | None:
    """Return the score test of the number of zeros (van den Broek, 1995), or None if it is moot."""
    rows, span, (noise, outcomes) = fit.design.observations, projection_of(fit), noise_of(fit)
    chances = noise.pmf(0)
    seen, expected = float(rows.total(outcomes == 0)), float(rows.total(chances))
    with np.errstate(all="ignore"):  # how a zero goes with the row's score, which the fit has used
        along = np.nan_to_num(chances * noise.mean() / noise.std())
    chance_alone = float(rows.total(chances * (1 - chances)))
    if max(chance_alone, abs(seen - expected)) < 2:
        return None
    taken = span.total(span.part_of(along) ** 2) + _taken_by_shape(fit, chances)
    variance = max(chance_alone - taken, 0.05 * chance_alone, _FEWEST_EXPECTED)
    p = float(special.chdtrc(1, (seen - expected) ** 2 / variance))
    found = "many zeros" if seen > expected else "few zeros"
    size = abs(seen - expected) / rows.n_cases
    check = Check.of(NORMALITY, "Score test of the zeros", p, size, _ZEROS, "its bell", found)
    return replace(check, tally=(seen, expected))


def _taken_by_shape(fit: Fit, chances: Floats) -> float:
    """Return how much of the variance of the number of zeros goes into estimating a shape."""
    family, rows, linear, step = fit.family, fit.design.observations, fit.linear_predictor, 1e-4
    if not (isinstance(family, type(NEGATIVE_BINOMIAL)) and np.isfinite(family.shape)):
        return 0.0
    moved = replace(family, shape=family.shape * (1 + step))
    scores = moved.log_density(rows.y, linear, 1.0) - family.log_density(rows.y, linear, 1.0)
    change = rows.total(moved.distribution(linear, 1.0).pmf(0) - chances)
    # Few rows tend to understate the information, so it is taken as if there were some more.
    information = rows.average(scores**2) * (rows.n_cases + _MORE_ROWS)
    return float(change**2 / np.maximum(information, np.finfo(float).tiny))

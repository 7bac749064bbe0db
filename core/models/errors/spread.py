"""Whether the size of the misses changes with the features, and how."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import special

from ...arrays import Floats
from ...design import Variable, leverages
from ..fit import Fit
from ..uncertainty import Driver, Spread
from .projection import Projection

_MOST_ROWS, _MOST_DRIVERS, _MOST_LEVELS = 20_000, 3, 30
_KNOTS, _ROWS_PER_KNOT = (2, 3, 4, 6, 9), 10
_SHORTLIST = 12  # candidates that stay in the running, which spares a wide table much time
_SECOND_LOOK, _THIRD_LOOK = 0.025, 0.01  # stricter levels, since they are further tests
_SKEWED = 1.0
SMALL_TABLE = 100  # cases


class Unevenness(NamedTuple):
    p_value: float  # NaN if nothing varies among the missed rows
    variances: Floats  # a straight fit of the squared residuals to the terms
    test: str = "Breusch–Pagan"


def unevenness(span: Projection, e: Floats) -> Unevenness:
    """Test for an uneven spread by Breusch–Pagan, and then against leverage.

    A spread that widens at both ends escapes Breusch–Pagan, but grows with leverage.
    """
    plain, free = breusch_pagan(span, e), span.leverages < 1
    m = span.total(1.0 * free)
    squares = np.divide(e**2, 1 - span.leverages, out=np.zeros(len(e)), where=free)
    squares = np.where(free, squares * m / span.total(squares) - 1, 0.0)
    excess = span.leverages - span.total(span.leverages * free) / m
    h = excess * free
    together, of_h = span.total(h * squares), span.total(h**2)
    share = together**2 / ((of_h + 1e-20) * (span.total(squares**2) + 1e-12))
    p = float(special.chdtrc(1, m * share))
    if plain.p_value < 0.05 or not p < _SECOND_LOOK:
        return plain
    return Unevenness(p, 1 + excess * together / of_h, "Breusch–Pagan on leverage")


def breusch_pagan(span: Projection, e: Floats) -> Unevenness:
    """Return Koenker's form of the test: m·R² of the squared residuals on the terms."""
    free = span.leverages < 1  # the others are matched exactly, whatever their spread
    m = span.total(1.0 * free)
    centred = np.where(free, e**2 * m / span.total(e**2 * free) - 1, 0.0)
    explained = span.part_of(centred) + span.constant * span.total(span.constant * centred)
    df = span.matrix.shape[1] - 1 - int(np.sum(~free)) + bool(span.constant.any())
    share = span.total(explained**2) / (span.total(centred**2) + 1e-12)
    return Unevenness(float(special.chdtrc(df, m * share)) if df > 0 else np.nan, 1 + explained)


def spread_along(
    features: Sequence[Floats], span: Projection, e: Floats
) -> tuple[Unevenness, Floats] | None:
    """Return any bend or fan along a feature, with the standardised residuals that show it."""
    free = span.leverages < 1
    sizes = e[free] / np.sqrt(1 - span.leverages[free])
    if bend := bend_in_spread((each[free] for each in features), sizes):
        return bend, sizes
    if fan := fan_in_spread(features, span, e):
        return fan._replace(variances=fan.variances[free]), sizes
    return None


def bend_in_spread(features: Iterable[Floats], e: Floats) -> Unevenness | None:
    """Test for a spread that makes a U or a hump along one feature.

    The test against leverage misses that when there are many features, or a skewed one. It
    correlates the ranks of |e| with each feature's squared rank from the middle. The p-value is the
    least of these, times their number (Bonferroni). None unless that is convincing.
    """
    sizes, found = _standard_scores(_ranks(np.abs(e))), []
    for values in features:
        outwards = _standard_scores(_ranks(values) ** 2)
        found.append((float(sizes @ outwards) / len(e), outwards))
    if not found:
        return None
    correlation, outwards = max(found, key=lambda pair: abs(pair[0]))
    p = len(found) * float(special.chdtrc(1, len(e) * correlation**2))
    test = "Rank correlation with distance from the middle"
    return Unevenness(p, 1 + correlation * outwards, test) if p < _THIRD_LOOK else None


def fan_in_spread(features: Iterable[Floats], span: Projection, e: Floats) -> Unevenness | None:
    """Test a small table for a spread that grows towards the far values of a skewed feature.

    Far rows pull the line to themselves, which hides their noise from any test of the residuals'
    sizes. So this refits with weights, and compares restricted likelihoods (Patterson and
    Thompson, 1971). The p-value is Bonferroni's. None unless that is convincing.
    """
    if len(e) > SMALL_TABLE:
        return None
    tails = [tail for values in features if (tail := _along_tail(values)) is not None]
    if not tails:
        return None
    basis, even = span.basis, _restricted_deviance(span.basis, e, np.ones(len(e)))
    shapes = [tail**power for tail in tails for power in (1, 2)]
    gains = [even - _restricted_deviance(basis, e, variances) for variances in shapes]
    best = int(np.argmax(gains))
    p = len(tails) * float(special.ndtr(-np.sqrt(max(gains[best], 0))))
    variances = shapes[best] / shapes[best].mean()
    return Unevenness(p, variances, "Likelihood ratio of a fan") if p < _SECOND_LOOK else None


def _along_tail(values: Floats) -> Floats | None:
    """Return positive numbers that grow towards the values' long tail, or None if they lack one."""
    skewness = float(np.mean(_standard_scores(values) ** 3))
    outwards = values - values.min() if skewness > 0 else values.max() - values
    middle = float(np.median(outwards))
    return outwards / middle + 0.25 if abs(skewness) > _SKEWED and middle > 0 else None


def _restricted_deviance(basis: Floats, e: Floats, variances: Floats) -> float:
    """Return −2 log L of the residuals, less a constant, if the errors' variances go as these."""
    sizes = np.abs(np.diag(np.linalg.qr(np.c_[basis, e] / np.sqrt(variances)[:, None], "r")))
    df = len(e) - basis.shape[1]
    return float(
        np.log(variances).sum() + 2 * np.log(sizes[:-1]).sum() + 2 * df * np.log(sizes[-1])
    )


def _ranks(values: Floats) -> Floats:
    """Return each value's rank, counted from the middle. Equal values share their mean rank."""
    _, which, ties = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(ties) - (ties + len(values)) / 2)[which]


def _standard_scores(values: Floats) -> Floats:
    """Return the values in SDs from their mean, or zeros if they do not vary."""
    return (values - values.mean()) / (values.std() or 1)


def fit_spread(fit: Fit) -> Spread:
    """Return a model of how σ changes from row to row.

    The likeliest driver is added for as long as that lowers BIC, and the first is always taken.
    Each enters as a line or a curve, whichever BIC prefers, so a U or a hump can be followed.
    """
    design, rows = fit.design, fit.design.observations.case_rows(_MOST_ROWS)
    room = 1 - leverages(design.weighted_matrix[rows], design.r_inverse)
    rows, room = rows[room > 0], room[room > 0]
    inputs, linear = design.observations.take(rows).inputs, fit.linear_predictor[rows]
    squares = (fit.weighted_residuals.to_numpy()[rows] / fit.summary.sigma) ** 2 / room
    sources = [(each, inputs[name]) for name, each in design.observations.variables.items()]
    waiting = [
        _shapes(variable, values)
        for variable, values in (*sources, (None, linear))
        if np.ptp(values) and len((variable and variable.levels) or ()) <= _MOST_LEVELS
    ]
    columns, best = np.ones((len(rows), 1)), Spread((), np.log([squares.mean()]))
    least = np.inf

    def with_driver(driver: Driver) -> Floats:
        return np.hstack([columns, driver.columns(inputs, linear)])

    def promise(shapes: list[Driver], left: Floats) -> float:
        """Return how much of what is left the simplest shapes explain, for each column."""
        tries = (with_driver(each) for each in shapes if len(each.knots) <= 3)
        return max(np.sum((z @ np.linalg.lstsq(z, left)[0]) ** 2) / z.shape[1] for z in tries)

    def scored(driver: Driver) -> tuple[float, Spread]:
        coefficients, deviance = _log_variances(with_driver(driver), squares)
        criterion = deviance + np.log(len(rows)) * len(coefficients)
        return criterion, Spread((*best.drivers, driver), coefficients)

    while waiting and len(best.drivers) < _MOST_DRIVERS:
        left = squares / best.at(inputs, linear) ** 2 - 1
        ranking = np.argsort([-promise(each, left) for each in waiting], kind="stable")
        shapes, *waiting = (waiting[at] for at in ranking[:_SHORTLIST])
        criterion, spread = min(map(scored, shapes), key=lambda pair: pair[0])
        if criterion >= least:
            break
        columns = with_driver(spread.drivers[-1])
        best, least = spread, criterion
    return best


def _shapes(variable: Variable | None, values: Floats) -> list[Driver]:
    """Return the ways in which the spread may follow these values, with knots at quantiles."""
    low, high = float(values.min()), float(values.max())
    shapes = [Driver(variable, (low, high))]
    if variable and variable.levels:
        return shapes
    for count in _KNOTS[1:]:
        knots = np.quantile(values, np.linspace(0, 1, count), method="nearest")
        if len(values) >= _ROWS_PER_KNOT * count and np.diff(knots).min() > 1e-9 * (high - low):
            shapes.append(Driver(variable, tuple(knots)))
    if not 0 < low < high / 2:  # over a narrower range a log is all but straight
        return shapes
    return [*shapes, *(replace(each, is_logged=True) for each in shapes)]


def _log_variances(columns: Floats, squares: Floats) -> tuple[Floats, float]:
    """Fit log σ² to the columns by Fisher's scoring; also return −2 log L, less a constant."""
    squares = squares + 1e-6  # a group that is never missed would have a log of −∞
    solve, coefficients = np.linalg.pinv(columns), np.zeros(columns.shape[1])
    for _ in range(200):
        step = solve @ (squares * np.exp(-columns @ coefficients) - 1)
        reach = float(np.abs(columns @ step).max())
        coefficients += step / max(2 * reach, 1.5)  # whole steps overshoot beside an outlier
        if reach < 1e-6:
            break
    logs = columns @ coefficients
    return coefficients, float(np.sum(logs + squares * np.exp(-logs)))

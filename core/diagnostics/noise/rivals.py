"""Which other noise would give the rows a clearly higher likelihood."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy import special

from ...design import ModelSpec
from ...errors import InputError
from ...families import FAMILIES, Family
from ...models import Fit

_CLEAR, _CLEAR_PER_CASE = 4.0, 0.02  # the least gain in AIC that is worth a change of noise
_NEAR_ZERO = 20  # a count whose least value is above this must show itself by Poisson's spread
_MEASUREMENT = re.compile(
    r"(?i)(?<![a-z])(age|years?|yrs?|months?|minutes?|mins?|seconds?|secs?|hours?|hrs?|time"
    r"|duration|(kilo|milli)?grams?|[km]?g|lbs?|pounds?|oz|ounces?|mass|weight|[kcm]m|met(re|er)s?"
    r"|inch(es)?|feet|ft|miles?|length|height|width|depth|dist(ance)?|area|volume|ml|lit(re|er)s?"
    r"|temp(erature)?|degrees?|speed|mp[gh]|price|cost|income|salary|wages?|balance|dollars?|usd"
    r"|eur(os?)?|percent(age)?|pct|score|rating|grade|rank)(?![a-z])|[%$€£°]"
)
_COUNT = re.compile(r"(?i)(?<![a-z])(number|num|n|counts?|per)(?![a-z])")

Refit = Callable[[ModelSpec], Fit]


def better_count_model(fit: Fit, refit: Refit) -> Fit | None:
    """Return the best model of counts, if the target is one and that model is clearly better."""
    spec, rows = fit.design.spec, fit.design.observations
    y = np.round(rows.target.in_units(rows.y), 6)
    is_counted = fit.family.outcome == "count"
    if not (fit.family.takes_exposure or (fit.family.is_least_squares and _could_count(fit, y))):
        return None
    if not is_counted:
        spec = replace(spec.unweighted, target_power=1.0)
    rivals = _fits(spec, refit, lambda family: family.takes_exposure)
    best = min(rivals, key=lambda each: each.summary.bic, default=None)
    if best is None or best.family == fit.family:
        return None
    if not is_counted and y.min() > _NEAR_ZERO and best.family.has_shape:
        return None
    return best if _is_clear(fit, best, whole_number_aic(fit)) else None


def better_measurement_model(fit: Fit, refit: Refit) -> Fit | None:
    """Return the same line with other noise, such as the median line, if that is clearly better."""

    def is_alike(family: Family) -> bool:
        return family.outcome == "number" and family.link == fit.family.link

    if not is_alike(fit.family):
        return None
    rivals = _fits(fit.design.spec, refit, lambda each: is_alike(each) and each != fit.family)
    best = min(rivals, key=lambda each: each.summary.aic, default=None)
    return best if best and _is_clear(fit, best, fit.summary.aic) else None


def whole_number_aic(fit: Fit) -> float:
    """Return the AIC by the probability that the fit gives each whole number.

    A density cannot be compared with a probability. So least squares is taken to round its
    Gaussian, and to call all that is below a half zero.
    """
    if not fit.family.is_least_squares:
        return fit.summary.aic
    rows, target = fit.design.observations, fit.target
    y = np.round(target.in_units(rows.y))
    spreads = np.sqrt(rows.scales(fit.summary.sigma_ml**2))
    # A power below zero turns the order round, and the size of the gap is the same either way.
    ends = target.modelled(np.array([np.maximum(y - 0.5, 0.5), y + 0.5]))
    low, high = np.sort(ends - fit.linear_predictor, axis=0) / spreads
    low = np.where(y == 0, -np.inf, low)
    low, high = np.where(low > 0, [-high, -low], [low, high])  # the lower tail keeps its digits
    with np.errstate(divide="ignore"):
        upper = special.log_ndtr(high)
        logs = upper + np.log(-np.expm1(special.log_ndtr(low) - upper))
    return float(2 * (fit.design.n_terms + 1) - 2 * rows.total(logs))


def _could_count(fit: Fit, y: np.ndarray) -> bool:
    """Whether the target could count things: by its values, and by a name that has no unit."""
    if fit.design.spec.has_offset or y.min() < 0 or np.any(y % 1) or y.max() > 1e9:
        return False
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(fit.design.spec.target))
    is_measured = _MEASUREMENT.search(words) and not _COUNT.search(words)
    return not is_measured and y.max() > 1 and np.gcd.reduce(y.astype(np.int64)) == 1


def _fits(spec: ModelSpec, refit: Refit, suits: Callable[[Family], bool]) -> Iterator[Fit]:
    for family in filter(suits, FAMILIES.values()):
        with suppress(InputError):
            yield refit(replace(spec, family=family))


def _is_clear(fit: Fit, rival: Fit, aic: float) -> bool:
    return aic - rival.summary.aic > max(_CLEAR, _CLEAR_PER_CASE * fit.design.n_cases)

"""Changes to a model that lessen what its checks find, each tried on the data."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import (
    Basis,
    Fourier,
    Log,
    ModelSpec,
    Observations,
    Polynomial,
    Spline,
    SquareRoot,
)
from ..errors import InputError
from ..lazy import cached_property
from ..models import NO_TIME, ErrorChoice, Fit, Projection, find_groups
from ..progress import Progress, quietly
from .assumptions import NORMALITY, SPREAD, VARIANCE, Check
from .influence import influential_rows, outlying_rows
from .misses import explained_by, steady_residuals
from .noise.checks import checks_for
from .noise.rivals import better_count_model, better_measurement_model

_MOST_ROWS, _MOST_CELLS, _MOST_CURES, _MOST_EXCLUDED = 10_000, 1_000_000, 3, 10
_CURVES = (Log(), SquareRoot(), Polynomial(2), Polynomial(3), Spline())
_WORTHWHILE = 0.85  # of the faults' severity, at most, is left by a change worth offering
_POWERS, _NEARLY_A_LOG = np.linspace(-2, 2, 41), 0.25
_UNEVEN = {VARIANCE, SPREAD}
_CHI_SQUARE = 3.84  # passed one time in twenty, on one degree of freedom

_OF_THE_TAILS = {"heavy tails", "light tails", "left tail", "right tail", "odd shape"}

Kind = Literal[
    "nothing", "log target", "logs", "power", "curve", "weights", "noise", "without rows"
]


@dataclass(frozen=True, eq=False)
class Cure:
    kind: Kind
    fit: Fit  # with the change, on the rows that it was tried on
    column: str = ""  # the feature that it concerns
    rows: pd.Index = field(default_factory=lambda: pd.Index([]))  # to leave out

    @cached_property
    def checks(self) -> list[Check]:
        return checks_for(self.fit)

    def check_like(self, other: Check) -> Check:
        """Return its own check of the same thing. One that had no cause to be made has passed."""
        topics = _UNEVEN if other.topic in _UNEVEN else {other.topic}
        own = (each for each in self.checks if each.topic in topics)
        return next(own, Check(other.topic, "passes", ""))

    @property
    def severity(self) -> float:
        """The sum of the faults' logs, so that ending one counts for more than denting another."""
        return float(sum(np.log1p(check.severity) for check in self.checks))


@dataclass(frozen=True, eq=False)
class Cures:
    before: Cure
    found: list[Cure]  # the most helpful first
    power: float  # Box and Cox's for the target, or NaN
    box_cox: Cure | None = None  # the change that this power calls for, whether or not it helps


def find_cures(fit: Fit, *, progress: Progress = quietly) -> Cures:
    """Return what helps a fit that has no penalty. A large table is tried on a sample."""
    odd = _odd_rows(fit)
    before = Cure("nothing", _on_a_sample(fit, odd))
    faults = {check.topic for check in before.checks if check.status == "fails"}
    tried, power = list[Cure](), box_cox_power(before.fit) if faults else np.nan
    for cure in _changes(before.fit, faults, power) if faults else ():
        progress((len(tried) + 1) / 6)
        tried.append(cure)
    suggested = "log target" if abs(power) <= _NEARLY_A_LOG else "power"
    box_cox = next((each for each in tried if each.kind == suggested), None)
    helpful = sorted((each for each in tried if _helps(each, before)), key=lambda c: c.severity)
    found = _with_other_noise(helpful, before, bool(len(odd)))[: _MOST_CURES - bool(len(odd))]
    if found and found[0].kind == "noise" and found[0].fit.family.outcome == "count":
        odd = odd[odd.isin(_odd_rows(found[0].fit))]  # the rest were odd only for the wrong noise
    if len(odd):
        rows = before.fit.design.observations
        with suppress(InputError):
            rest = _refit(before.fit, rows=rows.part(~rows.index.isin(odd)))
            cure = Cure("without rows", rest, rows=odd)
            if not (found and _hides_a_fault(cure, before)):
                found.append(cure)
    return Cures(before, found, power, box_cox)


def _with_other_noise(helpful: list[Cure], before: Cure, has_odd_rows: bool) -> list[Cure]:
    """Return the helpful changes, with any other noise that is clearly better.

    A model of counts leads, and takes the place of weights, since it sets the spread itself.
    """
    fit, refit = before.fit, partial(_refit, before.fit)
    if fit.design.spec.curve:  # which takes Gaussian noise alone
        return helpful
    if counts := better_count_model(fit, refit):
        return [Cure("noise", counts), *(each for each in helpful if each.kind != "weights")]
    is_odd = any(each.status == "fails" and each.found in _OF_THE_TAILS for each in before.checks)
    if (is_odd or has_odd_rows) and (other := better_measurement_model(fit, refit)):
        cure = Cure("noise", other)
        if has_odd_rows or _helps(cure, before):
            return sorted([*helpful, cure], key=lambda each: each.severity)
    return helpful


def box_cox_power(fit: Fit) -> float:
    """Return the power of the target, to a tenth, under which Gaussian errors are likeliest.

    It is a power of the target in the user's units (Box and Cox, 1964), and NaN unless it is
    clearly better than the power that the model has.
    """
    rows, span = fit.design.observations, Projection.of(fit.design)
    if not (_can_transform(rows) and rows.spec.intercept and fit.family.is_least_squares):
        return np.nan
    logs = np.log(rows.target.in_units(rows.y))
    logs -= rows.average(logs)  # which makes the Jacobian 1, so that the least RSS is the likeliest

    def rss(power: float) -> float:
        with np.errstate(all="ignore"):
            y = rows.weighted(logs if abs(power) < 1e-9 else np.expm1(power * logs) / power)
            return float(np.nan_to_num(rows.total((y - span.part_of(y)) ** 2), nan=np.inf))

    best = round(float(min(_POWERS, key=rss)), 1)
    is_clear = rss(rows.target.power) > rss(best) * np.exp(_CHI_SQUARE / rows.n_cases)
    return best if is_clear and abs(best) < _POWERS[-1] else np.nan


def _can_transform(rows: Observations) -> bool:
    """Whether the target could take any power. An offset or a curve is tied to the one it has."""
    if not rows.spec.family.takes_transformed_target or rows.offset is not None or rows.spec.curve:
        return False
    return bool(rows.target.in_units(rows.y).min() > 0)


def _odd_rows(fit: Fit) -> pd.Index:
    """Return the rows that steer the fit, and any outliers unless they make a whole tail."""
    rows = fit.design.observations
    # A row that is alone in its level steers that level's coefficient, and nothing else.
    is_alone = np.zeros(len(rows), bool)
    for _, codes, _ in rows.levels_in(~is_alone):
        is_alone = is_alone | (np.bincount(codes, rows.counts)[codes] == 1)
    steering = influential_rows(fit.rows[~is_alone]).index
    odd = steering.append(outlying_rows(fit).index).unique()
    return odd if len(odd) <= _MOST_EXCLUDED else steering[:_MOST_EXCLUDED]


def _on_a_sample(fit: Fit, odd: pd.Index) -> Fit:
    """Return the fit itself, or if it has many rows, its refit to a sample and the odd rows."""
    rows, n_terms = fit.design.observations, fit.design.n_terms
    most = max(min(_MOST_CELLS // n_terms, _MOST_ROWS), 5 * n_terms)
    if len(rows) <= most:
        return fit
    drawn = np.maximum(np.bincount(rows.case_rows(most), minlength=len(rows)), rows.index.isin(odd))
    some = rows.part(drawn > 0) if rows.counts is None else rows.with_counts(drawn.astype(float))
    return _refit(fit, rows=some)


def _helps(cure: Cure, before: Cure) -> bool:
    return not _hides_a_fault(cure, before) and cure.severity < _WORTHWHILE * before.severity


def _hides_a_fault(cure: Cure, before: Cure) -> bool:
    """Whether a check that failed can no longer be made, though there are still misses."""
    pairs = ((old, cure.check_like(old)) for old in before.checks)
    is_lost = any(old.status == "fails" and new.status == "unknown" for old, new in pairs)
    return is_lost and not cure.fit.design.is_exact


def _changes(fit: Fit, faults: set[str], power: float) -> Iterator[Cure]:
    """Yield each change that bears on these faults and can be fitted."""
    rows, spec = fit.design.observations, fit.design.spec
    numeric = [name for name, (low, high) in rows.ranges.items() if low < high]
    positive = [name for name in numeric if rows.ranges[name][0] > 0]
    positive = [name for name in positive if not rows.variables[name].unit]
    if _can_transform(rows) and not rows.target.is_logged:
        with suppress(InputError):
            logged = _refit(fit, replace(spec, target_power=0.0))
            yield Cure("log target", logged)
            straight = [name for name in positive if spec.form_of(name) == Basis()]
            if name := _bending(logged, straight):
                yield Cure("logs", _reshaped(logged, name, Log()), name)
    if abs(power) > _NEARLY_A_LOG:
        with suppress(InputError):
            yield Cure("power", _refit(fit, replace(spec, target_power=power)))
    if faults - {NORMALITY, *_UNEVEN} and not spec.curve and (name := _bending(fit, numeric)):
        best = min([fit, *_curved(fit, name)], key=lambda each: each.summary.bic)
        if best is not fit:
            yield Cure("curve", best, name)
    if faults & _UNEVEN and positive and spec.family.estimates_scale and spec.weights is None:
        with suppress(InputError):
            yield _weighted(fit, positive)


def _curved(fit: Fit, name: str) -> Iterator[Fit]:
    """Yield the fit with each curve that this feature can take. A cycle gets a higher trend."""
    own = fit.design.spec.form_of(name)
    forms = [replace(own, trend=min(own.trend + 1, 10))] if isinstance(own, Fourier) else _CURVES
    for form in forms:
        with suppress(InputError):
            yield _reshaped(fit, name, form)


def _bending(fit: Fit, names: list[str]) -> str | None:
    """Return the feature whose square and cube explain the most of what is left."""
    rows, span = fit.design.observations, Projection.of(fit.design)
    residuals = steady_residuals(fit).T

    def explained(name: str) -> float:
        x = rows.inputs[name] - rows.average(rows.inputs[name])
        x /= np.abs(x).max()
        powers = rows.weighted(np.column_stack([x**2, x**3]))
        return sum(explained_by(powers, span, each)[0] for each in residuals)

    return max(names, key=explained, default=None)


def _weighted(fit: Fit, names: list[str]) -> Cure:
    """Return the weighting, by a power of one feature, under which the residuals are likeliest."""
    rows, squares = fit.design.observations, steady_residuals(fit)[:, 0] ** 2

    def weights(name: str, power: int) -> Floats:
        with np.errstate(all="ignore"):
            return np.clip(rows.inputs[name] ** float(power), 1e-100, 1e100)

    def deviance(choice: tuple[str, int]) -> float:
        each = weights(*choice)
        return float(np.log(rows.average(each * squares)) - rows.average(np.log(each)))

    name, power = min(((name, power) for name in names for power in (-2, -1, 1, 2)), key=deviance)
    spec = replace(fit.design.spec, weights=name, weight_power=power)
    return Cure("weights", _refit(fit, spec), name)


def _reshaped(fit: Fit, column: str, form: Basis) -> Fit:
    return _refit(fit, fit.design.spec.with_form(column, form))


def _refit(fit: Fit, spec: ModelSpec | None = None, rows: Observations | None = None) -> Fit:
    """Return the fit of another spec, or to other rows. Its checks need only the structure."""
    rows = fit.design.observations if rows is None else rows
    errors = ErrorChoice(
        cluster=fit.model.errors.cluster if find_groups(fit.design, fit.model.errors) else NO_TIME,
        time=fit.model.errors.time if fit.inference.timeline else NO_TIME,
    )
    refit = replace(fit.model.exact.with_spec(spec), errors=errors).fit(rows)
    if len(refit.design.observations) < len(rows):
        raise InputError("The change would cost rows.")
    return refit

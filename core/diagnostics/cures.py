"""Changes to a model that lessen what its checks find, each tried on the data."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Floats, Indices
from ..design import (
    Basis,
    Fourier,
    Log,
    ModelSpec,
    Polynomial,
    Spline,
    SquareRoot,
    sample_rows,
)
from ..errors import InputError
from ..lazy import cached_property
from ..models import Fit, Projection
from ..progress import Progress, quietly
from .assumptions import NORMALITY, VARIANCE, Check, check_assumptions
from .influence import influential_rows, outlying_rows
from .logistic_checks import check_logistic

_MOST_ROWS, _MOST_CELLS, _MOST_CURES, _MOST_EXCLUDED = 10_000, 1_000_000, 3, 10
_CURVES = (Log(), SquareRoot(), Polynomial(2), Polynomial(3), Spline())
_WORTHWHILE = 0.85  # of the faults' severity, at most, is left by a change worth offering
_POWERS, _NEARLY_A_LOG = np.linspace(-2, 2, 41), 0.25
_CHI_SQUARE = 3.84  # passed one time in twenty, on one degree of freedom

Kind = Literal["nothing", "log target", "logs", "power", "curve", "weights", "without rows"]


@dataclass(frozen=True, eq=False)
class Cure:
    kind: Kind
    fit: Fit  # with the change, on the rows that it was tried on
    column: str = ""  # the feature that it concerns
    rows: pd.Index = field(default_factory=lambda: pd.Index([]))  # to leave out
    power: float = 1.0  # of the target

    @cached_property
    def checks(self) -> list[Check]:
        return checks_for(self.fit)

    @property
    def severity(self) -> float:
        """By the log, so that ending one fault counts for more than denting a large one."""
        return float(sum(np.log1p(check.severity) for check in self.checks))


@dataclass(frozen=True, eq=False)
class Cures:
    before: Cure
    found: list[Cure]  # the most helpful first
    power: float  # Box and Cox's for the target, or NaN
    box_cox: Cure | None = None  # the change that this power calls for, whether or not it helps


def checks_for(fit: Fit) -> list[Check]:
    return check_assumptions(fit) if fit.family.is_least_squares else check_logistic(fit)


def find_cures(fit: Fit, *, progress: Progress = quietly) -> Cures:
    """For an unpenalised fit. A large table is tried on a sample, with its odd rows."""
    design = fit.design
    # A row that is alone in its level steers that level's coefficient, and nothing else.
    is_alone = np.zeros(design.n_cases, bool)
    for _, codes, _ in design.observations.levels_in(~is_alone):
        is_alone = is_alone | (np.bincount(codes)[codes] == 1)
    steering = influential_rows(fit.rows[~is_alone]).index.unique()
    odd = steering.append(outlying_rows(fit).index).unique()
    odd = odd if len(odd) <= _MOST_EXCLUDED else steering[:_MOST_EXCLUDED]  # else a heavy tail
    most = max(min(_MOST_CELLS // design.n_terms, _MOST_ROWS), 5 * design.n_terms)
    is_odd = design.observations.index.isin(odd)
    used = np.union1d(sample_rows(design.n_cases, most), np.flatnonzero(is_odd)[:most])
    before = Cure("nothing", fit if len(used) == design.n_cases else _refit(fit, used=used))
    faults = {check.topic for check in before.checks if check.status == "fails"}
    found, power = list[Cure](), box_cox_power(before.fit) if faults else np.nan
    for cure in _changes(before.fit, faults, power) if faults else ():
        progress((len(found) + 1) / 6)
        found.append(cure)
    suggested = "log target" if abs(power) <= _NEARLY_A_LOG else "power"
    box_cox = next((each for each in found if each.kind == suggested), None)
    found = sorted(
        (each for each in found if _helps(each, before)), key=lambda each: each.severity
    )[: _MOST_CURES - bool(len(odd))]
    if len(odd):
        with suppress(InputError):
            rest = _refit(before.fit, used=np.flatnonzero(~is_odd[used]))
            if not (_hides_a_fault(cure := Cure("without rows", rest, rows=odd), before) and found):
                found.append(cure)
    return Cures(before, found, power, box_cox)


def box_cox_power(fit: Fit) -> float:
    """The power of a positive target, to a tenth, under which Gaussian errors are likeliest.

    NaN unless it is clearly better than 1.
    """
    rows, design = fit.design.observations, fit.design
    if not fit.family.is_least_squares or design.target.is_transformed or rows.y.min() <= 0:
        return np.nan
    logs, span = np.log(rows.y), Projection.of(design)
    logs -= logs.mean()  # which makes the Jacobian 1, so that the least RSS is the likeliest

    def rss(power: float) -> float:
        with np.errstate(all="ignore"):
            y = rows.weighted(logs if abs(power) < 1e-9 else np.expm1(power * logs) / power)
            return float(np.nan_to_num(np.sum((y - span.part_of(y)) ** 2), nan=np.inf))

    best = float(min(_POWERS, key=rss))
    is_clear = abs(best) < _POWERS[-1] and rss(1) > rss(best) * np.exp(_CHI_SQUARE / len(logs))
    return round(best, 1) if is_clear and design.spec.intercept else np.nan


def _helps(cure: Cure, before: Cure) -> bool:
    return not _hides_a_fault(cure, before) and cure.severity < _WORTHWHILE * before.severity


def _hides_a_fault(cure: Cure, before: Cure) -> bool:
    """A check that can no longer be made has not been passed, unless no miss is left."""
    pairs = zip(before.checks, cure.checks, strict=True)
    is_lost = any(old.status == "fails" and new.status == "unknown" for old, new in pairs)
    return is_lost and not cure.fit.design.is_exact


def _changes(fit: Fit, faults: set[str], power: float) -> Iterator[Cure]:
    rows, spec = fit.design.observations, fit.design.spec
    numeric = {name: rows.inputs[name] for name, (low, high) in rows.ranges.items() if low < high}
    positive = [name for name in numeric if rows.ranges[name][0] > 0]
    positive = [name for name in positive if not rows.variables[name].unit]
    straight = [term.column for term in spec.terms if term.form == Basis()]
    if spec.family.is_least_squares and not rows.target.is_transformed and rows.y.min() > 0:
        with suppress(InputError):
            logged = _refit(fit, replace(spec, target_power=0.0))
            yield Cure("log target", logged)
            if name := _bending(logged, [each for each in positive if each in straight]):
                yield Cure("logs", _reshaped(logged, name, Log()), name)
    if abs(power) > _NEARLY_A_LOG:
        with suppress(InputError):
            raised = _refit(fit, replace(spec, target_power=power))
            yield Cure("power", raised, power=power)
    if faults - {NORMALITY, VARIANCE} and (name := _bending(fit, [*numeric])):
        curved = []
        own = next(term.form for term in spec.terms if term.column == name)
        for form in (
            [replace(own, trend=min(own.trend + 1, 10))] if isinstance(own, Fourier) else _CURVES
        ):
            unsuitable = form.unsuitable(numeric[name])
            if unsuitable is None or not unsuitable.any():
                with suppress(InputError):
                    curved.append(_reshaped(fit, name, form))
        if (best := min([fit, *curved], key=lambda each: each.summary.bic)) is not fit:
            yield Cure("curve", best, name)
    if VARIANCE in faults and positive and spec.weights is None:
        with suppress(InputError):
            yield _weighted(fit, positive)


def _bending(fit: Fit, names: list[str]) -> str | None:
    """The feature whose square and cube explain the most of what is left."""
    rows, span = fit.design.observations, Projection.of(fit.design)

    def explained(name: str) -> float:
        x = rows.inputs[name] - rows.inputs[name].mean()
        x /= np.abs(x).max()
        powers = rows.weighted(np.column_stack([x**2, x**3]))
        directions, sizes, _ = np.linalg.svd(powers - span.part_of(powers), full_matrices=False)
        return float(np.sum((fit.weighted_residuals @ directions[:, sizes > 1e-7]) ** 2))

    return max(names, key=explained, default=None)


def _weighted(fit: Fit, names: list[str]) -> Cure:
    """By the feature, and the power of it, under which the residuals are likeliest."""
    rows, squares = fit.design.observations, fit.residuals.to_numpy() ** 2

    def weights(name: str, power: int) -> Floats:
        with np.errstate(all="ignore"):
            return np.clip(rows.inputs[name] ** float(power), 1e-100, 1e100)

    def deviance(choice: tuple[str, int]) -> float:
        each = weights(*choice)
        return float(np.log(np.mean(each * squares)) - np.mean(np.log(each)))

    name, power = min(((name, power) for name in names for power in (-2, -1, 1, 2)), key=deviance)
    spec = replace(fit.design.spec, weights=name, weight_power=power)
    return Cure("weights", _refit(fit, spec), name)


def _reshaped(fit: Fit, column: str, form: Basis) -> Fit:
    return _refit(fit, fit.design.spec.with_form(column, form))


def _refit(fit: Fit, spec: ModelSpec | None = None, used: Indices | None = None) -> Fit:
    """Return the fit of another spec, or of some rows, with the time order for its checks."""
    model, rows = fit.model.exact.with_spec(spec), fit.design.observations
    timeline = fit.inference.timeline
    if used is not None:
        rows = rows.part(used)
    if used is not None and timeline:
        kept = np.isin(timeline.order, used)
        order = np.searchsorted(used, timeline.order[kept])
        timeline = replace(timeline, order=order, times=timeline.times[kept])
    refit = model.estimate(rows)
    if len(refit.design.observations) < len(rows):
        raise InputError("The change would cost rows.")
    return replace(refit, inference=replace(refit.inference, timeline=timeline))

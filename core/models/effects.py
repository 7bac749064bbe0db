"""What a change in one feature does to the prediction, whatever terms it runs through."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import Inputs, Observations, row_blocks
from ..solvers import original_factor
from .made_columns import followers_of, free_features, inputs_with
from .prediction import is_undetermined
from .slices import round_step

if TYPE_CHECKING:
    from .fit import Fit

_NUDGE = 1e-6  # of a feature's range, for a central difference
_MOST_ROWS_TRIED = 10_000


def effects(fit: "Fit") -> pd.DataFrame:
    """Return the table of `Fit.effects`. A column made from a feature counts in that one's row.

    A multiclass model has those rows for the probability of each class, the baseline's too.
    """
    rows, changes = fit.design.observations, {}
    for name in free_features(rows):
        variable = rows.variables[name]
        if variable.levels is None:
            changes[variable.label] = _average_changes(fit, rows, name)
        for code, level in [*enumerate(variable.levels or ())][1:]:
            changes[f"{name} = {level}"] = _average_changes(fit, rows, name, code)
    classes = fit.target.classes if fit.family.is_multiclass else None
    found = {
        start + label: fit.inference.row_for(label, sizes[at], gradients[at])
        for at, start in enumerate([f"{name}: " for name in classes] if classes else [""])
        for label, (sizes, gradients) in changes.items()
    }
    return pd.DataFrame(
        [*found.values()], pd.Index([*found], name="term"), fit.coefficients.columns
    )


def average_effect(
    fit: "Fit",
    rows: Observations,
    name: str,
    level: int | None = None,
    held: Mapping[str, float] | None = None,
    in_units: bool = False,
    of_class: int = 0,
) -> pd.Series:
    """Return the average over these rows of a feature's slope, or of a level less the baseline.

    It is on the scale of `fitted`, unless `in_units`. It comes as a row of a table of
    coefficients, with its error by the delta method. `of_class` picks a multiclass model's class.
    """
    changes, gradients = _average_changes(fit, rows, name, level, held, in_units)
    return fit.inference.row_for(name, changes[of_class], gradients[of_class])


def _average_changes(
    fit: "Fit",
    rows: Observations,
    name: str,
    level: int | None = None,
    held: Mapping[str, float] | None = None,
    in_units: bool = False,
) -> tuple[Floats, Floats]:
    """Return that average for each of a row's means, and its gradient by the coefficients."""
    design = fit.design
    n_means = design.target.n_predictors + fit.family.is_multiclass
    change, gradient = np.zeros(n_means), np.zeros((n_means, design.n_coefficients))
    for block in map(rows.take, row_blocks(len(rows), design.n_terms + n_means**2)):
        fixed = {other: np.full(len(block), value) for other, value in (held or {}).items()}
        low, high = _ends(design.observations, block, name, level)
        cases = 1 if block.counts is None else block.counts
        shares = cases / rows.n_cases / (high - low if level is None else np.ones(len(block)))
        sides = [inputs_with(design.observations, block, fixed | {name: x}) for x in (low, high)]
        if level is not None and any(is_undetermined(design, x, len(block)).any() for x in sides):
            change += np.nan
        if any(np.isnan(values).any() for inputs in sides for values in inputs.values()):
            change += np.nan
        with np.errstate(all="ignore"):
            (before, by_before, x_before), (after, by_after, x_after) = (
                _predictions(fit, block, inputs, in_units) for inputs in sides
            )
            change += shares @ (after - before)
            # The differences are taken row by row, since sums that large would round them away.
            bent, moved = (by_after - by_before).T * shares, by_before.T * shares
            by_class = bent @ x_after + moved @ (x_after - x_before)
            gradient += np.hstack([*by_class.reshape(-1, n_means, design.n_terms)])
    if not np.isfinite(change).all():
        change[:], gradient[:] = np.nan, np.nan
    return change, gradient


def _predictions(
    fit: "Fit", rows: Observations, inputs: Inputs, in_units: bool
) -> tuple[Floats, Floats, Floats]:
    """Return each row's prediction, up to a constant, its derivative by θᵀx, and its x."""
    x, target = fit.design.encode(inputs, len(rows)), fit.target
    linear = rows.with_offset(
        x @ fit.design.shaped(fit.working)
    )  # the target's shift would only cost digits
    if not (in_units and target.is_transformed):
        return fit.family.mean(linear), fit.family.link.slope(linear), x
    modelled = linear + fit.design.target_shift
    values = target.in_units(modelled)
    slopes = np.copysign(np.exp(-target.log_stretch(modelled)), target.power)
    return values, np.where(values > 0, slopes, 0.0), x  # what is held at 0 stays there


def standardised_coefficients(fit: "Fit", like: Sequence["Fit"] = ()) -> pd.DataFrame:
    """Return the change in θᵀx for one SD of each term, with its 95% interval.

    Where θᵀx is the target itself, the change is in SDs of that. A term takes the SDs of the
    first fit `like` it, so that fits to other rows can be compared.
    """
    design, label = fit.design, fit.target.linear_label
    alike = (each for each in (*like, fit) if each.target.linear_label == label)
    scales = pd.concat(map(_standard_scales, alike)).groupby(level=0).first()[design.labels]
    scales = np.tile(scales, design.target.n_predictors)
    table = fit.coefficients[["estimate", "lower", "upper"]].mul(scales, axis=0)
    return table.iloc[design.coefficients_of(range(design.spec.intercept, design.n_terms))]


def _standard_scales(fit: "Fit") -> pd.Series:
    design, rows = fit.design, fit.design.observations
    if design.spec.intercept:
        spreads = np.hypot.reduce(original_factor(design)[1:], axis=0, initial=0.0)
    else:
        x = design.encoding.original_matrix(rows.inputs, len(rows))
        spreads = np.hypot.reduce(rows.pooled(x - np.average(x, 0, rows.shares)), axis=0)
    unit = (
        np.linalg.norm(rows.pooled(rows.y - rows.mean))
        if fit.family.link.is_identity
        else (rows.n_cases - 1) ** 0.5
    )
    return pd.Series(spreads / unit, design.labels)


def _ends(
    every: Observations, rows: Observations, name: str, level: int | None
) -> tuple[Floats, Floats]:
    """Return the two values of the feature that are compared in each of these rows.

    A number that has only two values goes from one to the other, as a category does. One that
    makes another column jump, as `age > 60` does, has no slope, and so takes a round step up.
    """
    x = rows.inputs[name]
    if level is not None:
        return np.zeros(len(x)), np.full(len(x), float(level))
    low, high = every.ranges[name]
    if np.isin(every.inputs[name][:_MOST_ROWS_TRIED], (low, high)).all() and low < high:
        return np.full(len(x), low), np.full(len(x), high)
    if _makes_a_jump(every, name):
        return x, x + round_step(every, name)
    nudge = _nudge(every, name, x)
    return x - nudge, x + nudge


def _nudge(every: Observations, name: str, x: Floats) -> Floats:
    """Return a step that is small enough to give the slope at each x."""
    low, high = every.ranges[name]
    # A log or a root bends ever more sharply towards zero, and a made column may be either.
    may_bend = every.spec.form_of(name).unsuitable(x) is not None
    may_bend = may_bend or (low > 0 and bool(followers_of(every, name)))
    scale = np.abs(x) if may_bend else (high - low or 1.0)
    return np.maximum(_NUDGE * scale, 4 * np.spacing(np.abs(x)))


def _makes_a_jump(every: Observations, name: str) -> bool:
    """Whether some follower is not smooth: a smooth one moves twice as far for twice the nudge."""
    followers = followers_of(every, name)
    if not followers:
        return False
    rows = every.sample(_MOST_ROWS_TRIED)
    x, nudge = rows.inputs[name], _nudge(every, name, rows.inputs[name])
    at: dict[int, Inputs] = {
        times: inputs_with(every, rows, {name: x + times * nudge}) for times in (-2, -1, 1, 2)
    }
    for each in followers:
        near, far = at[1][each] - at[-1][each], at[2][each] - at[-2][each]
        if not near.any() or not np.abs(far - 2 * near).max() <= 0.01 * np.abs(near).max():
            return True
    return False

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
    """Return the table of `Fit.effects`. A column made from a feature counts in that one's row."""
    rows, found = fit.design.observations, {}
    for name in free_features(rows):
        variable = rows.variables[name]
        if variable.levels is None:
            found[variable.label] = average_effect(fit, rows, name)
        for code, level in [*enumerate(variable.levels or ())][1:]:
            found[f"{name} = {level}"] = average_effect(fit, rows, name, code)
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
) -> pd.Series:
    """Return the average over these rows of a feature's slope, or of a level less the baseline.

    It is on the scale of `fitted`, unless `in_units`. It comes as a row of a table of
    coefficients, with its error by the delta method.
    """
    design, change, gradient = fit.design, 0.0, np.zeros(fit.design.n_terms)
    for block in map(rows.take, row_blocks(len(rows), design.n_terms)):
        fixed = {other: np.full(len(block), value) for other, value in (held or {}).items()}
        low, high = _ends(design.observations, block, name, level)
        cases = 1 if block.counts is None else block.counts
        shares = cases / rows.n_cases / (high - low if level is None else np.ones(len(block)))
        sides = [inputs_with(design.observations, block, fixed | {name: x}) for x in (low, high)]
        if level is not None and any(is_undetermined(design, x, len(block)).any() for x in sides):
            change = np.nan
        if any(np.isnan(values).any() for inputs in sides for values in inputs.values()):
            change = np.nan
        with np.errstate(all="ignore"):
            (before, by_before), (after, by_after) = (
                _predictions(fit, block, inputs, in_units) for inputs in sides
            )
            change += float(shares @ (after - before))
            gradient += shares @ (by_after - by_before)
    if not np.isfinite(change):
        change, gradient = np.nan, np.full(design.n_terms, np.nan)
    return fit.inference.row_for(name, change, gradient)


def _predictions(
    fit: "Fit", rows: Observations, inputs: Inputs, in_units: bool
) -> tuple[Floats, Floats]:
    """Return each row's prediction, up to a constant, and its gradient by the coefficients."""
    x, target = fit.design.encode(inputs, len(rows)), fit.target
    linear = rows.with_offset(x @ fit.working)  # the target's shift would only cost digits
    if not (in_units and target.is_transformed):
        return fit.family.mean(linear), fit.family.link.slope(linear)[:, None] * x
    modelled = linear + fit.design.target_shift
    values = target.in_units(modelled)
    slopes = np.copysign(np.exp(-target.log_stretch(modelled)), target.power)
    return values, np.where(values > 0, slopes, 0.0)[:, None] * x  # what is held at 0 stays there


def standardised_coefficients(fit: "Fit", like: Sequence["Fit"] = ()) -> pd.DataFrame:
    """Return the change in θᵀx for one SD of each term, with its 95% interval.

    Where θᵀx is the target itself, the change is in SDs of that. A term takes the SDs of the
    first fit `like` it, so that fits to other rows can be compared.
    """
    label = fit.target.linear_label
    alike = (each for each in (*like, fit) if each.target.linear_label == label)
    scales = pd.concat(map(_standard_scales, alike)).groupby(level=0).first()[fit.design.labels]
    table = fit.coefficients[["estimate", "lower", "upper"]].mul(scales, axis=0)
    return table[int(fit.design.spec.intercept) :]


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

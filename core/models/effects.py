"""What a change in one feature does to the prediction, whatever terms it runs through."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import Inputs, Observations, row_blocks
from ..solvers import original_factor
from .summary import coefficient_table

if TYPE_CHECKING:
    from .fit import Fit

_NUDGE = 1e-6  # of a feature's range, for a central difference


def effects(fit: "Fit") -> pd.DataFrame:
    rows, found = fit.design.observations, {}
    for name, variable in rows.variables.items():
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
) -> pd.Series:
    """Over these rows, on the scale of `fitted`: the slope, or a level less the baseline.

    It comes as a row of a table of coefficients, with its error by the delta method.
    """
    design, change, gradient = fit.design, 0.0, np.zeros(fit.design.n_terms)
    for block in map(rows.take, row_blocks(len(rows), design.n_terms)):
        inputs = block.inputs | {n: np.full(len(block), at) for n, at in (held or {}).items()}
        ends, width = _ends(fit, inputs, name, level)
        with np.errstate(all="ignore"):
            low, high = (design.encode(inputs | {name: end}, len(block)) for end in ends)
            before, after = (block.with_offset(x @ fit.working) for x in (low, high))
            each = (1 if block.counts is None else block.counts) / width
            change += np.sum((fit.family.mean(after) - fit.family.mean(before)) * each)
            gradient += (fit.family.link.slope(after) * each) @ high
            gradient -= (fit.family.link.slope(before) * each) @ low
        if design.left_out and level is not None:
            lost = (design.left_out.undetermined(inputs | {name: end}, len(block)) for end in ends)
            change += np.nan if any(each.any() for each in lost) else 0
    error = fit.inference.error_of(gradient / rows.n_cases) + 0 * change
    return coefficient_table(
        [name], np.array([change / rows.n_cases]), np.array([error]), fit.inference.df
    ).iloc[0]


def standardised_coefficients(fit: "Fit", like: Sequence["Fit"] = ()) -> pd.DataFrame:
    """For one SD of each term, in SDs of a numeric target; with 95% intervals.

    A term takes the SDs of the first fit `like` it, so that fits to other rows can be compared.
    """
    label = fit.target.mean_label
    alike = (each for each in (*like, fit) if each.design.target.mean_label == label)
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


def _ends(fit: "Fit", inputs: Inputs, name: str, level: int | None) -> tuple[list[Floats], Floats]:
    """The two values to compare in each row, and the distance between them.

    A number that has only two values goes from one to the other, as a category does.
    """
    x = inputs[name]
    if level is not None:
        return [np.zeros(len(x)), np.full(len(x), float(level))], np.ones(len(x))
    low, high = fit.design.observations.ranges[name]
    if np.isin(fit.design.observations.inputs[name][:10_000], (low, high)).all() and low < high:
        return [np.full(len(x), low), np.full(len(x), high)], np.full(len(x), high - low)
    form = fit.design.spec.form_of(name)
    # A log or a root bends ever more sharply towards zero.
    step = _NUDGE * ((high - low or 1.0) if form.unsuitable(x) is None else np.abs(x))
    step = np.maximum(step, 4 * np.spacing(np.abs(x)))
    return [x - step, x + step], (x + step) - (x - step)

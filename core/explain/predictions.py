"""Predictions for new rows, each with the reason that it is missing or in doubt."""

import numpy as np
import pandas as pd

from ..design import Inputs, Observations, Variable, are_exposures, are_trials, column_of, leverages
from ..errors import InputError
from ..models import Fit, intervals_in_units, overdispersion_of, weights_in
from ..spelling import level_name
from ..wording import listing, told_apart


def predict_rows(fit: Fit, frame: pd.DataFrame, level: float = 0.95) -> pd.DataFrame:
    """Return `intervals` for new rows in the target's units, with a `note` where one is needed.

    A row that cannot be predicted gets NaN and the reason; a missing column is refused.
    """
    observations = fit.design.observations
    inputs, faults = _read_leniently(observations, frame)
    if left_out := fit.design.left_out:
        readable = np.flatnonzero(faults == "")
        lost = left_out.undetermined({k: v[readable] for k, v in inputs.items()}, len(readable))
        faults[readable[lost]] = "The data has too few rows of this combination to predict it."
    if observations.spec.curve:
        is_undefined = ~np.isfinite(fit.design.linear_at(fit.working, inputs, len(frame)))
        faults[is_undefined & (faults == "")] = "The curve has no value here."
    usable = faults == ""
    inputs = {name: values[usable] for name, values in inputs.items()}
    with np.errstate(over="ignore", invalid="ignore"):
        table = intervals_in_units(fit, inputs, int(usable.sum()), level)
        faults[usable] = _extrapolation_notes(fit, inputs, int(usable.sum()))
    if (trials := observations.spec.trials) is not None:
        table = table.mul(fit.target.all_of(inputs[trials]), axis=0)
        if fit.target.writing == "count":  # dividing by the trials left rounding behind
            table = table.round({"prediction_lower": 0, "prediction_upper": 0})
    if fit.target.is_transformed:
        is_beyond = (table["prediction"] == 0) | np.isinf(table["prediction"])
        faults[np.flatnonzero(usable)[is_beyond]] = (
            f"Here the fit gives a value of {fit.target.label} that no {fit.target.name} has, so "
            "the model does not hold."
        )
        table[np.isinf(table["prediction"])] = np.nan
    name = observations.spec.weights if observations.spec.estimates_scale else None
    if "prediction_lower" in table and name is not None:
        is_unknown = table["prediction_lower"].isna() if name in inputs else True
        lacking = "so it has no prediction interval" if name in inputs else "so it gets the average"
        weightless = np.flatnonzero(usable)[(faults[usable] == "") & is_unknown]
        faults[weightless] = f"{name} gives this row no weight, {lacking}."
    if not (fit.inference.is_plain or fit.model.penalty):
        faults[usable] = [f"Not the exact fit. {each}".strip() for each in faults[usable]]
    table = table.set_axis(np.flatnonzero(usable)).reindex(range(len(frame)))
    table[("note", "") if fit.family.is_multiclass else "note"] = faults
    return table.set_axis(frame.index)


def rate_sentence(fit: Fit, row: pd.Series, size: float) -> str:
    """Return a count that `predict_rows` gave as a rate for its exposure, or as a probability."""
    target, ends = fit.target, row[["prediction", "lower", "upper"]].astype(float)
    whole = size if target.trials is None else target.all_of(np.array(size))
    value, lower, upper = told_apart(ends / whole)
    interval = "" if ends.hasnans else f" (confidence interval {lower} to {upper})"
    if target.trials is None:
        return f"That is {value} {target.rate_label}{interval}."
    return f"Each trial succeeds with probability {value}{interval}."


def overdispersion_note(fit: Fit) -> str:
    """Return whether the prediction intervals were widened, in a sentence, or "" if not."""
    if not fit.inference.is_plain or overdispersion_of(fit) is None:
        return ""
    return f"It allows for counts that vary more than {fit.family.title} noise would."


def _read_leniently(observations: Observations, frame: pd.DataFrame) -> tuple[Inputs, np.ndarray]:
    """Return every row as inputs, and for each the reason that it cannot be used, or ""."""
    spec = observations.spec
    if absent := [name for name in spec.needed_to_predict if name not in frame]:
        raise InputError(
            f"The new rows have no column {listing(absent, 'or')}, which the model needs. "
            f"Their columns are {listing(frame.columns)}."
        )
    inputs, faults = {}, np.full(len(frame), "", dtype=object)
    for term in spec.terms:
        variable, column = observations.variables[term.column], column_of(frame, term.column)
        if variable.is_category:
            values = variable.codes(column)
            unseen = values < 0
            names = column[unseen].map(level_name).to_numpy(object)
            faults[unseen] = "The model has never seen " + names + f" in {variable.name}."
        else:
            values = variable.numbers(column)
            if (unsuitable := term.form.unsuitable(values)) is not None:
                faults[unsuitable] = f"{variable.name} does not suit the model: {term.form.needs}."
        faults[~np.isfinite(values)] = f"{variable.name} is missing."
        inputs[variable.name] = values
    if spec.offset is not None:
        inputs[spec.offset] = Variable(spec.offset).numbers(column_of(frame, spec.offset))
        faults[~np.isfinite(inputs[spec.offset])] = f"{spec.offset} is missing."
    if spec.exposure is not None:
        inputs[spec.exposure] = Variable(spec.exposure).numbers(column_of(frame, spec.exposure))
        faults[~are_exposures(inputs[spec.exposure])] = f"{spec.exposure} must be above zero."
    if spec.trials is not None:
        inputs[spec.trials] = Variable(spec.trials).numbers(column_of(frame, spec.trials))
        faults[~are_trials(inputs[spec.trials])] = (
            f"{spec.trials} must be a whole number from 1 up."
        )
    return inputs | weights_in(frame, spec), faults


def _extrapolation_notes(fit: Fit, inputs: Inputs, n_rows: int) -> np.ndarray:
    """Return a note for each row that is beyond a feature's range, or unlike any in combination."""
    design, notes = fit.design, np.full(n_rows, "", dtype=object)
    if len(design.spec.terms) > 1 and fit.inference.has_errors:
        leverage = leverages(design.encode(inputs, n_rows), design.r_inverse)
        unlike = leverage > design.observations.weighted(design.leverages, -1).max() * (1 + 1e-9)
        notes[unlike] = "Extrapolation: no row has a combination of values this unusual."
    if design.left_out:
        for product, broken in design.left_out.broken_by(inputs, n_rows).items():
            notes[broken] = (
                f"Extrapolation: {design.encoding.label(product)} is ignored, since in the data it "
                "follows from the other terms. Here it does not."
            )
    for name, (low, high) in reversed(design.observations.ranges.items()):
        ends = " to ".join(map(design.observations.variables[name].words, (low, high)))
        beyond = (inputs[name] < low) | (inputs[name] > high)
        notes[beyond] = f"Extrapolation: the data has {name} from {ends} only."
    return notes

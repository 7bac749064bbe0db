"""From a frame to the rows that a model can use, with an account of those that it cannot."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Floats, Mask
from ..errors import InputError
from ..wording import counted, listing
from .amounts import (
    Writing,
    could_be_percentages,
    read_counts,
    read_error_bars,
    read_exposure,
    read_successes,
    read_trials,
    with_error_bars,
)
from .bases import Basis
from .columns import column_of, on_unread_text, refuse_numbers_as_text, without_rounding_noise
from .observations import Observations
from .points import Inputs, Points
from .rows import named_rows
from .spec import ModelSpec
from .target import Target
from .variables import Variable, learn_variable

_MOST_ROWS_OF_TOTALS = 12


def observe(frame: pd.DataFrame, spec: ModelSpec, writing: Writing | None = None) -> Observations:
    """Return the rows that are complete in the model's columns, as numbers.

    `writing` says how successes are written, if other rows have settled that.
    """
    frame = with_error_bars(frame.copy(deep=False), spec.error_bars)
    columns = {name: column_of(frame, name) for name in spec.columns}
    usable, lost = _usable_rows(columns, spec)
    positions = pd.RangeIndex(len(frame)) if usable is None else pd.Index(np.flatnonzero(usable))
    counts = None
    if spec.counts is not None:
        counts = read_counts(columns[spec.counts].iloc[positions])
        if not counts.any():
            raise InputError(f"{spec.counts} adds up to 0 rows, so there is nothing to fit.")
        positions, counts = positions[counts > 0], counts[counts > 0]
    if len(positions) < len(frame):
        columns = {name: column.iloc[positions] for name, column in columns.items()}
    for name, column in columns.items():
        refuse_numbers_as_text(name, column)
    n_cases = len(positions) if counts is None else int(counts.sum())
    variables = {name: learn_variable(name, columns[name]) for name in spec.features}
    for variable in variables.values():
        _refuse_identifier(variable, n_cases, spec)
    inputs = {
        name: without_rounding_noise(variable.numbers(columns[name]))
        for name, variable in variables.items()
    }
    refuse_unsuitable_forms(spec, variables, inputs, columns[spec.target].index)
    target, y = _read_target(columns[spec.target], spec)
    trials = None if spec.trials is None else read_trials(columns[spec.trials])
    if trials is not None:
        successes, writing = read_successes(columns[spec.target], trials, str(spec.trials), writing)
        target, y = replace(target, writing=writing), successes / trials
    _refuse_impossible_targets(columns[spec.target], y, spec)
    notes = (
        lost,
        *_counting_notes(spec, n_cases),
        *_reading_notes(variables, target),
        _successes_note(target, y, trials),
    )
    rows = Observations(
        spec,
        target,
        variables,
        inputs,
        y,
        frame,
        positions,
        counts=counts,
        offset=_offset(columns, spec),
        trials=trials,
        notes=tuple(filter(None, notes)),
        lost=lost,
    )
    weights = None if spec.weights is None else _weights(columns[spec.weights], rows)
    if trials is not None:
        weights = trials if weights is None else weights * trials
    return rows if weights is None else rows.with_weights(weights)


def read_inputs(seen: Points, frame: pd.DataFrame) -> tuple[Inputs, Mask]:
    """Return the complete rows of a new frame as inputs to the model, and which rows those are.

    An offset or an exposure is among the inputs, under its column's name.
    """
    variables = dict(seen.variables)
    for name in (seen.spec.offset, seen.spec.exposure):
        if name is not None:
            variables.setdefault(name, Variable(name))
    inputs = {name: each.numbers(column_of(frame, name)) for name, each in variables.items()}
    complete = np.ones(len(frame), dtype=bool)
    for values in inputs.values():
        complete &= np.isfinite(values)
    inputs = {name: values[complete] for name, values in inputs.items()}
    if seen.spec.exposure is not None:
        read_exposure(column_of(frame, seen.spec.exposure)[complete])
    refuse_unsuitable_forms(seen.spec, seen.variables, inputs, frame.index[complete])
    return inputs, complete


def _read_target(column: pd.Series, spec: ModelSpec) -> tuple[Target, Floats]:
    try:
        y, classes = spec.family.code(column, spec.positive)
    except InputError as error:
        cells = column.head(200).unique() if column.dtype.kind == "O" else ()
        advice = on_unread_text(spec.target, [*map(str, cells)])
        raise InputError(f"{error} {advice}".strip()) from None
    target, y = replace(spec.response, classes=classes), without_rounding_noise(y)
    if (unfit := target.unsuitable(y)).any():
        least = "zero or more" if target.power > 0 else "above zero"
        raise InputError(
            f"{target.label} cannot be taken in {named_rows(column.index[unfit])}: it needs values "
            f"{least}. Choose another form or exclude those rows."
        )
    return target, target.modelled(y)


def _refuse_impossible_targets(column: pd.Series, y: Floats, spec: ModelSpec) -> None:
    family = spec.family
    if family.has_classes or spec.response.is_transformed or family.allows(y).all():
        return
    unfit = ~family.allows(y)
    if family.outcome != "count":
        raise InputError(
            f"{spec.target} has values that {family.called} regression cannot give, in "
            f"{named_rows(column.index[unfit])}."
        )
    advice = "Correct or exclude those rows, or model it as a measurement."
    if (y < 0).any():
        fault, unfit = "negative", y < 0
    else:
        fault, advice = "a fraction", f"{advice} For a rate, model its count with an exposure."
    raise InputError(
        f"{spec.target} is {fault} in {named_rows(column.index[unfit])}, and a count is a whole "
        f"number from 0 up. {advice}"
    )


def _offset(columns: dict[str, pd.Series], spec: ModelSpec) -> Floats | None:
    given = {}
    if spec.offset is not None:
        given[spec.offset] = Variable(spec.offset).numbers(columns[spec.offset])
    if spec.exposure is not None:
        given[spec.exposure] = read_exposure(columns[spec.exposure])
    return np.asarray(spec.offset_at(given)) if given else None


def _reading_notes(variables: dict[str, Variable], target: Target) -> Iterator[str | None]:
    yield from map(_time_note, variables.values())
    yield from (on_unread_text(each.name, each.levels or ()) for each in variables.values())
    if target.family.is_multiclass:
        yield target.say("The model gives each {name} a probability. The baseline is {baseline}.")
    elif target.classes:
        yield f"The model gives the probability that {target.name} is {target.classes[1]}."
    if target.exposure is not None:
        yield (
            f"The model is of a rate: {target.rate_label}. The log of {target.exposure} is added "
            "to the terms, with no coefficient."
        )


def _successes_note(target: Target, y: Floats, trials: Floats | None) -> str:
    if trials is None:
        return ""
    if target.writing != "count":
        return (
            f"{target.name} is read as a {target.writing} of {target.trials}, to the nearest whole "
            "number of successes."
        )
    said = (
        f"{target.name} is read as the number of successes, out of the trials in {target.trials}."
    )
    if could_be_percentages(np.round(y * trials), trials):
        return f"{said} If it is a percentage, divide it by 100 with a formula on Data."
    return said


def _weights(column: pd.Series, rows: Points) -> Floats:
    spec = rows.spec
    if spec.has_error_bars:
        return read_error_bars(column, rows.target.log_stretch(rows.y))
    if column.dtype.kind not in "fiub":
        raise InputError(f"{column.name} does not hold numbers, so it cannot weight the rows.")
    values = column.to_numpy(float)
    with np.errstate(all="ignore"):
        weights = values**spec.weight_power
    if (unfit := (values <= 0) | ~((weights > 1e-100) & (weights < 1e100))).any():
        raise InputError(
            f"{spec.weight_label} is no weight in {named_rows(column.index[unfit])}: {column.name} "
            "must be above zero, and the weight between 1e−100 and 1e100."
        )
    return weights


def _counting_notes(spec: ModelSpec, n_rows: int) -> Iterator[str]:
    if spec.counts is not None:
        yield f"Each row stands for as many as {spec.counts} says: {n_rows:,} in all."
    if spec.has_error_bars:
        carried = f", carried over to {spec.response.label}" if spec.response.is_transformed else ""
        yield (
            f"The error bars come from {spec.weights}{carried}. Each is taken as one standard "
            "deviation, and a row with a shorter bar counts for more."
        )
    elif spec.weights is not None:
        yield f"Rows are weighted by {spec.weight_label}, in the fit, its loss and its validation."


def _usable_rows(columns: dict[str, pd.Series], spec: ModelSpec) -> tuple[Mask | None, str]:
    """Return which rows can be used, or None if all can, and a note on the others.

    As in R, a row of weight zero is left out.
    """
    faults: dict[str, dict[str, Mask]] = {"missing": {}, "infinite": {}, "zero": {}}
    for name, column in columns.items():
        if name == spec.counts:  # an unknown count is refused, since it could be most of the data
            continue
        if name == spec.weights and spec.weight_power > 0 and column.dtype.kind in "fiub":
            zero = column.to_numpy(float, na_value=np.nan) == 0
            faults["zero"] |= {name: zero} if zero.any() else {}
        is_float = column.dtype.kind == "f"
        values = column.to_numpy(dtype=float, na_value=np.nan) if is_float else None
        if values is not None and np.isfinite(values).all():
            continue
        if (missing := column.isna().to_numpy()).any():
            faults["missing"][name] = missing
        if values is not None and (infinite := np.isinf(values)).any():
            faults["infinite"][name] = infinite
    masks = [mask for found in faults.values() for mask in found.values()]
    if not masks:
        return None, ""
    unusable = np.logical_or.reduce(masks)
    causes = [f"{listing(found, 'or')} is {fault}" for fault, found in faults.items() if found]
    cause = " or ".join(causes)
    if unusable.all():
        raise InputError(f"No row can be used: in every row {cause}. Choose other columns.")
    count = int(unusable.sum())
    verb = "was" if count == 1 else "were"
    note = f"{count:,} of {counted(len(unusable), 'row')} {verb} left out because {cause}."
    return ~unusable, note


def _refuse_identifier(variable: Variable, n_rows: int, spec: ModelSpec) -> None:
    n_levels = len(variable.levels or ())
    # A count has a known noise, so a short table with one row for each group can be tested.
    always_fine = _MOST_ROWS_OF_TOTALS if spec.family.outcome == "count" else 2
    if n_levels > max(0.9 * n_rows, always_fine):
        advice = on_unread_text(variable.name, variable.levels or ())
        raise InputError(
            f"{variable.name} is different in {'every' if n_levels == n_rows else 'nearly every'} "
            "row, so it is a label and would match any target exactly. "
            f"Remove it from the features. {advice}".strip()
        )


def _time_note(variable: Variable) -> str | None:
    if variable.origin is None:
        return None
    start = str(variable.origin).removesuffix(" 00:00:00")
    return f"{variable.name} is used as elapsed time: {variable.unit} since {start}."


def refuse_unsuitable_forms(
    spec: ModelSpec, variables: dict[str, Variable], inputs: Inputs, index: pd.Index
) -> None:
    for term in spec.terms:
        if not variables[term.column].is_category:
            _check_form(term.form, variables[term.column].label, inputs[term.column], index)


def _check_form(form: Basis, name: str, values: Floats, index: pd.Index) -> None:
    unsuitable = form.unsuitable(values)
    if unsuitable is not None and unsuitable.any():
        raise InputError(
            f"{form.curves(name)[0].label} cannot be taken in {named_rows(index[unsuitable])}: "
            f"{form.needs}. Choose another form or exclude those rows."
        )

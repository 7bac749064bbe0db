"""Other rows whose targets are known, read as a model's own were; and rows for another model."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Floats
from .amounts import are_trials, read_counts, successes_of, weights_of_bars, with_error_bars
from .columns import column_of
from .observations import Observations
from .observing import observe, refuse_unsuitable_forms
from .spec import ModelSpec
from .variables import Variable


def known_rows(seen: Observations, frame: pd.DataFrame) -> Observations:
    """Return the rows of the frame that the model can be judged on.

    They are complete, of levels that it has seen, within the reach of its forms, and have any
    weight, offset, exposure or trials that it needs.
    """
    spec = seen.spec
    frame = with_error_bars(frame, spec.error_bars)
    given = {
        name: Variable(name).numbers(column_of(frame, name))
        for name in (spec.weights, spec.offset, spec.counts, spec.size)
        if name is not None
    }
    weights, counts, trials = (
        None if name is None else given[name] for name in (spec.weights, spec.counts, spec.trials)
    )
    if trials is not None:
        trials = np.where(are_trials(trials), trials, np.nan)
    y = _targets(seen, column_of(frame, spec.target), trials)
    usable, inputs = np.isfinite(y), {}
    for term in spec.terms:
        variable, column = seen.variables[term.column], column_of(frame, term.column)
        values = variable.codes(column) if variable.is_category else variable.numbers(column)
        unfit = values < 0 if variable.is_category else term.form.unsuitable(values)
        usable &= np.isfinite(values) & (True if unfit is None else ~unfit)
        inputs[term.column] = values
    if weights is not None and spec.has_error_bars:
        weights = weights_of_bars(weights, seen.target.log_stretch(y))
    elif weights is not None:
        with np.errstate(all="ignore"):
            weights = np.where(weights > 0, weights, np.nan) ** spec.weight_power
    if trials is not None:
        weights = trials if weights is None else weights * trials
    if weights is not None:
        weights = weights / seen.weight_unit
        usable &= np.isfinite(weights)
    offset = np.asarray(spec.offset_at(given)) if spec.has_offset else None
    if offset is not None:
        usable &= np.isfinite(offset)
    n_lost = int(np.sum(~usable if counts is None else np.nan_to_num(counts[~usable], nan=1)))
    if spec.counts is not None:
        usable[usable] = read_counts(column_of(frame, spec.counts)[usable]) > 0
    everyone = replace(
        seen,
        inputs=inputs,
        y=y,
        frame=frame,
        positions=pd.RangeIndex(len(frame)),
        weights=weights,
        counts=counts,
        offset=offset,
        trials=trials,
        n_lost=n_lost,
        test=None,
    )
    return everyone.take(np.flatnonzero(usable))


def with_test_rows(rows: Observations, frame: pd.DataFrame | None) -> Observations:
    return rows if frame is None else replace(rows, test=known_rows(rows, frame))


def for_spec(rows: Observations, spec: ModelSpec) -> Observations:
    """Return the same rows, and the same test rows, as another spec reads them."""
    if spec == rows.spec:
        return rows
    if spec.reads_like(rows.spec):
        refuse_unsuitable_forms(spec, rows.variables, rows.inputs, rows.index)
        found = replace(rows, spec=spec)
    else:
        found = _observed_again(rows, spec)
    return with_test_rows(found, None if rows.test is None else rows.test.frame)


def _observed_again(rows: Observations, spec: ModelSpec) -> Observations:
    """Return the same rows, read for another spec.

    They keep their counts, which in a sample or a fold are no longer the frame's.
    """
    writing = rows.target.writing if spec.response == rows.spec.response else None
    found = observe(rows.frame.iloc[rows.positions], spec, writing)
    kept = found.positions
    frame = with_error_bars(rows.frame, spec.error_bars)
    found = replace(found, frame=frame, positions=rows.positions[kept])
    found = replace(found, plan=rows.plan, structure=rows.structure)
    if spec.counts != rows.spec.counts:
        return found
    recounted = replace(found, counts=None if rows.counts is None else rows.counts[kept])
    return recounted.part(np.arange(len(found)))


def _targets(seen: Observations, column: pd.Series, trials: Floats | None) -> Floats:
    target = seen.target
    if target.classes is None:
        y = Variable(target.name).numbers(column)
        if trials is not None and target.writing:
            return successes_of(y, trials, target.writing) / trials
        return target.modelled(np.where(target.family.allows(y) & ~target.unsuitable(y), y, np.nan))
    codes = Variable(target.name, target.classes).codes(column)
    is_against_the_rest = target.classes[0] == f"not {target.classes[1]}"
    return np.where(codes < 0, 0 if is_against_the_rest else np.nan, codes)

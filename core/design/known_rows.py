"""Other rows whose targets are known, read as a model's own were."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Floats
from .columns import column_of
from .counts import repeats
from .observations import Observations
from .variables import Variable


def known_rows(seen: Observations, frame: pd.DataFrame) -> Observations:
    """Those that the model can be judged on: complete, of levels that it has seen, within the
    reach of its forms, and with any weight that it needs.
    """
    spec, y = seen.spec, _targets(seen, column_of(frame, seen.spec.target))
    usable, inputs = np.isfinite(y), {}
    for term in spec.terms:
        variable, column = seen.variables[term.column], column_of(frame, term.column)
        values = variable.codes(column) if variable.is_category else variable.numbers(column)
        unfit = values < 0 if variable.is_category else term.form.unsuitable(values)
        usable &= np.isfinite(values) & (True if unfit is None else ~unfit)
        inputs[term.column] = values
    weights = None
    if spec.weights is not None:
        values = Variable(spec.weights).numbers(column_of(frame, spec.weights))
        with np.errstate(all="ignore"):
            weights = np.where(values > 0, values, np.nan) ** spec.weight_power / seen.weight_unit
        usable &= np.isfinite(weights)
    rows = np.flatnonzero(usable)
    if spec.counts is not None and len(rows):
        rows = rows[repeats(column_of(frame, spec.counts).iloc[rows], len(inputs) + 1)]
    places = {"index": frame.index, "positions": pd.RangeIndex(len(frame))}
    return replace(seen, inputs=inputs, y=y, weights=weights, test=None, **places).take(rows)


def _targets(seen: Observations, column: pd.Series) -> Floats:
    if seen.classes is None:
        y = Variable(seen.spec.target).numbers(column)
        return np.log(np.where(y > 0, y, np.nan)) if seen.spec.log_target else y
    codes = Variable(seen.spec.target, seen.classes).codes(column)
    is_against_the_rest = seen.classes[0] == f"not {seen.classes[1]}"
    return np.where(codes < 0, 0 if is_against_the_rest else np.nan, codes)

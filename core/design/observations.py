"""The rows that a model can use, as numbers, with an account of those it cannot."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Floats, Indices, Mask
from ..errors import InputError
from ..lazy import cached_property
from ..wording import counted, listing
from .bases import Basis, Log
from .columns import column_of, on_unread_text, refuse_numbers_as_text, without_rounding_noise
from .counts import repeats
from .rows import named_rows
from .spec import ModelSpec
from .variables import Variable, learn_variable

Inputs = dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Observations:
    spec: ModelSpec
    index: pd.Index  # the frame's labels of the rows in use
    variables: dict[str, Variable]
    inputs: Inputs
    y: Floats  # after any logarithm; 1 for the positive class and 0 otherwise
    classes: tuple[str, str] | None  # for a logistic model: what 0 and 1 stand for
    notes: tuple[str, ...]
    positions: pd.Index  # of those rows in the frame
    lost: str = ""  # the note on rows that were left out
    weights: Floats | None = None  # scaled to a mean of 1, so that means are still sums over m
    weight_unit: float = 1.0  # the mean of the user's own
    test: "Observations | None" = None  # rows that nothing is learnt from
    # The arrays above may be views of these. While they are held, pandas copies before it writes.
    sources: tuple[pd.Series, ...] = ()

    def __len__(self) -> int:
        return len(self.y)

    @property
    def target_label(self) -> str:
        return f"log({self.spec.target})" if self.spec.log_target else str(self.spec.target)

    @property
    def mean_label(self) -> str:
        return self.say(self.spec.family.mean_label)

    def say(self, words: str) -> str:
        """A family's words, about this target."""
        return words.format(
            name=self.spec.target,
            target=self.target_label,
            positive=self.classes and self.classes[1],
            centre="median" if self.spec.log_target else "mean",
        )

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """The lowest and highest value of each feature that is not a category."""
        numeric = (name for name, variable in self.variables.items() if not variable.is_category)
        return {name: (self.inputs[name].min(), self.inputs[name].max()) for name in numeric}

    def take(self, rows: Indices | Mask | slice) -> Self:
        """Some of the rows, by position: a fold, a sample or a block."""
        inputs = {name: values[rows] for name, values in self.inputs.items()}
        weights = None if self.weights is None else self.weights[rows]
        places = {"index": self.index[rows], "positions": self.positions[rows]}
        return replace(self, inputs=inputs, y=self.y[rows], weights=weights, **places)

    def part(self, rows: Indices) -> Self:
        """`take`, for rows that are to be fitted on their own."""
        some = self.take(rows)
        return some if some.weights is None else some.with_weights(some.weights * self.weight_unit)

    def levels_in(self, rows: Mask) -> Iterator[tuple[str, Indices, Mask]]:
        """For each category: its name, every row's code, and which levels occur in these rows."""
        for name, variable in self.variables.items():
            if variable.levels is not None:
                codes = self.inputs[name].astype(int)
                yield name, codes, np.bincount(codes[rows], minlength=len(variable.levels)) > 0

    def with_levels_of(self, rows: Mask) -> Self:
        """Other rows are then right only where their levels are among these."""
        variables, inputs = dict(self.variables), dict(self.inputs)
        for name, codes, occurs in self.levels_in(rows):
            levels = np.array(variables[name].levels, dtype=object)[occurs]
            variables[name] = replace(variables[name], levels=tuple(levels))
            inputs[name] = (np.cumsum(occurs) - 1).astype(float)[codes]
        return replace(self, variables=variables, inputs=inputs)

    def weighted(self, values: Floats, power: float = 0.5) -> Floats:
        """Each row of `values` times the root of its weight, or another `power` of it."""
        return values if self.weights is None else (values.T * self.weights**power).T

    def with_weights(self, weights: Floats) -> Self:
        """Given in the user's own units."""
        unit = float(weights.mean()) if len(weights) else 1.0
        return replace(self, weights=weights / unit, weight_unit=unit)

    @property
    def mean(self) -> float:
        return float(np.average(self.y, weights=self.weights))

    def column(self, frame: pd.DataFrame, name: str) -> pd.Series:
        """Another column of the frame that these rows came from."""
        return column_of(frame, name).iloc[self.positions]

    def in_units(self) -> Self:
        """With the target as it was before any logarithm."""
        if not self.spec.log_target:
            return self
        return replace(self, spec=replace(self.spec, log_target=False), y=np.exp(self.y))

    def read(self, frame: pd.DataFrame) -> tuple[Inputs, Mask]:
        """New rows as inputs to this model: the complete ones, and which those are."""
        columns = {name: column_of(frame, name) for name in self.variables}
        inputs = {name: self.variables[name].numbers(column) for name, column in columns.items()}
        complete = np.ones(len(frame), dtype=bool)
        for values in inputs.values():
            complete &= np.isfinite(values)
        inputs = {name: values[complete] for name, values in inputs.items()}
        _check_forms(self.spec, self.variables, inputs, frame.index[complete])
        return inputs, complete


def observe(frame: pd.DataFrame, spec: ModelSpec) -> Observations:
    """Keep the rows that are complete in the model's columns, and turn them into numbers."""
    columns = {name: column_of(frame, name) for name in spec.columns}
    usable, lost = _usable_rows(columns, spec)
    positions = pd.RangeIndex(len(frame)) if usable is None else pd.Index(np.flatnonzero(usable))
    if spec.counts is not None:
        width = len(spec.features) + 1
        positions = positions[repeats(columns[spec.counts].iloc[positions], width)]
    if usable is not None or spec.counts is not None:
        columns = {name: column.iloc[positions] for name, column in columns.items()}
    for name, column in columns.items():
        refuse_numbers_as_text(name, column)
    weights = None if spec.weights is None else _weights(columns[spec.weights], spec)
    target, columns = columns[spec.target], {name: columns[name] for name in spec.features}
    notes = [*filter(None, [lost, *_weighting_notes(spec, len(target))])]
    variables = {name: learn_variable(name, column) for name, column in columns.items()}
    for variable in variables.values():
        _refuse_identifier(variable, len(target))
    inputs = {
        name: without_rounding_noise(variables[name].numbers(column))
        for name, column in columns.items()
    }
    _check_forms(spec, variables, inputs, target.index)
    notes += [note for variable in variables.values() if (note := _time_note(variable))]
    notes += filter(
        None, (on_unread_text(each.name, each.levels or ()) for each in variables.values())
    )
    try:
        y, classes = spec.family.code(target, spec.positive)
    except InputError as error:
        cells = target.head(200).unique() if target.dtype.kind == "O" else ()
        raise InputError(
            f"{error} {on_unread_text(spec.target, [*map(str, cells)])}".strip()
        ) from None
    y = without_rounding_noise(y)
    if spec.log_target:
        _check_form(Log(), spec.target, y, target.index)
        y = np.log(y)
    if classes:
        notes.append(f"The model gives the probability that {spec.target} is {classes[1]}.")
    sources = (target, *columns.values())
    found = Observations(
        spec,
        target.index,
        variables,
        inputs,
        y,
        classes,
        (*notes,),
        positions,
        lost,
        sources=sources,
    )
    return found if weights is None else found.with_weights(weights)


def _weights(column: pd.Series, spec: ModelSpec) -> Floats:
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


def _weighting_notes(spec: ModelSpec, n_rows: int) -> Iterator[str]:
    if spec.counts is not None:
        yield f"Each row stands for as many as {spec.counts} says: {n_rows:,} in all."
    if spec.weights is not None:
        yield f"Rows are weighted by {spec.weight_label}, in the fit, its loss and its validation."


def _usable_rows(columns: dict[str, pd.Series], spec: ModelSpec) -> tuple[Mask | None, str]:
    """None if all are. As in R, a row of weight zero is no row."""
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


def _refuse_identifier(variable: Variable, n_rows: int) -> None:
    n_levels = len(variable.levels or ())
    if n_levels > max(0.9 * n_rows, 2):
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


def _check_forms(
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

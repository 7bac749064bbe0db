"""The rows that a model can use, as numbers, with an account of those it cannot."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Floats, Indices, Mask
from ..errors import InputError
from ..wording import counted, listing
from .bases import Basis, Log
from .columns import column_of, on_unread_text, refuse_numbers_as_text, without_rounding_noise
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
        return replace(self, index=self.index[rows], inputs=inputs, y=self.y[rows])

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
    columns = {name: column_of(frame, name) for name in [spec.target, *spec.features]}
    columns, notes = _complete_rows(columns)
    for name, column in columns.items():
        refuse_numbers_as_text(name, column)
    target = columns.pop(spec.target)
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
    return Observations(spec, target.index, variables, inputs, y, classes, tuple(notes), sources)


def row_numbers(index: pd.Index) -> pd.Index:
    """Rows as users count them, from 1. Labels that are not positions stay as they are."""
    return index + 1 if index.dtype.kind in "iu" else index


def named_rows(index: pd.Index) -> str:
    """`row 4`, `rows 2, 5 and 9`."""
    return f"row{'s' * (len(index) != 1)} {listing(row_numbers(index))}"


def _complete_rows(columns: dict[str, pd.Series]) -> tuple[dict[str, pd.Series], list[str]]:
    faults: dict[str, dict[str, Mask]] = {"missing": {}, "infinite": {}}
    for name, column in columns.items():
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
        return columns, []
    unusable = np.logical_or.reduce(masks)
    causes = [f"{listing(found, 'or')} is {fault}" for fault, found in faults.items() if found]
    cause = " or ".join(causes)
    if unusable.all():
        raise InputError(f"No row can be used: in every row {cause}. Choose other columns.")
    count = int(unusable.sum())
    verb = "was" if count == 1 else "were"
    note = f"{count:,} of {counted(len(unusable), 'row')} {verb} left out because {cause}."
    return {name: column[~unusable] for name, column in columns.items()}, [note]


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

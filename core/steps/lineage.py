"""Which columns the steps made from which, and how a change in one reaches the others."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from ..errors import InputError
from . import operations as op
from .expression import Expression, fixed
from .kinds import Action


@dataclass(frozen=True, eq=False)
class Version:
    """A version is a column's values, as the file or a step gave them, until they are replaced."""

    formula: Expression | None = None  # None for a column of the file
    parents: dict[str, "Version"] = field(default_factory=dict)  # by their names in the formula
    inputs: pd.DataFrame = field(default_factory=pd.DataFrame)  # the parents' values
    # For each ancestor, the fewest rows back that it is read: 0 is the same row, and 1 is a lag.
    rows_back: dict["Version", int] = field(default_factory=dict)
    # The versions of the same column that this one reworks, as `x = log(x)` reworks x.
    former: tuple["Version", ...] = ()

    def is_made_from(self, other: "Version") -> bool:
        """Return whether this reads the other, or a former version of it, not just in past rows."""
        return any(self.rows_back.get(each, 1) <= 0 for each in (other, *other.former))


def last_versions(actions: Sequence[Action], inputs: Sequence[pd.DataFrame]) -> dict[str, Version]:
    """Return the columns that the actions read or make, by their names after the last action."""
    columns: dict[str, Version] = {}
    for action, read in zip(actions, inputs, strict=True):
        parents = {name: columns.setdefault(name, Version()) for name in action.expression.columns}
        if action.does == "rename":
            columns[action.name] = columns.pop(action.expression.columns[0])
        elif action.does == "set":
            rows_back = _rows_back(action.expression, parents)
            made = Version(action.expression, parents, read, rows_back)
            old = columns.get(action.name)
            if old and made.is_made_from(old):
                made = replace(made, former=(old, *old.former))
            columns[action.name] = made
    return columns


def _rows_back(formula: Expression, parents: dict[str, Version]) -> dict[Version, int]:
    """Return how near to its own row a formula reads each of its ancestors."""
    if formula.column is not None:
        parent = parents[formula.column]
        return {parent: 0, **parent.rows_back}
    shift = 0
    if formula.run is op.lag:
        shift = _lag_of(formula)
    elif formula.run is op.diff:
        shift = min(0, _lag_of(formula))
    nearest: dict[Version, int] = {}
    for part in formula.parts:
        for version, rows in _rows_back(part, parents).items():
            nearest[version] = min(rows + shift, nearest.get(version, rows + shift))
    return nearest


def _lag_of(call: Expression) -> int:
    """Return k for `lag(x, k)` or `diff(x, k)`."""
    return int(call.parts[2].value) if len(call.parts) > 2 else 1


class Change:
    """A change gives one column new values in some prepared rows, and works out what follows."""

    def __init__(
        self, columns: dict[str, Version], frame: pd.DataFrame, name: str, values: pd.Series
    ) -> None:
        self.frame, self.name, self.changed = frame, name, columns[name]
        self.names = {version: each for each, version in columns.items() if each in frame}
        self.known = {self.changed: values}

    def values_of(self, version: Version) -> pd.Series:
        """Return the values, after the change, of a version that is made from the changed one."""
        if version not in self.known:
            assert version.formula is not None
            parents = {name: self._parent(version, name) for name in version.parents}
            formula = self._with_other_rows_fixed(version.formula, version.inputs)
            self.known[version] = formula.series(pd.DataFrame(parents, self.frame.index))
        return self.known[version]

    def _parent(self, child: Version, name: str) -> pd.Series:
        """Return the values, after the change, of a column that the child's formula names."""
        parent = child.parents[name]
        as_it_was = child.inputs[name].reindex(self.frame.index)
        if parent in self.changed.former:
            return self._before_reworking(as_it_was)
        if parent is self.changed or parent.is_made_from(self.changed):
            return self.values_of(parent)
        return self.frame[self.names[parent]] if parent in self.names else as_it_was

    def _before_reworking(self, former: pd.Series) -> pd.Series:
        """Return the new values as a former version would hold them, with its gaps.

        Filling gaps leaves the other values alone. A step that alters them cannot be undone.
        """
        is_known = former.notna().to_numpy()
        if (former.to_numpy()[is_known] != self.frame[self.name].to_numpy()[is_known]).any():
            raise InputError(
                f"A step changes {self.name} after another column was made from it, so that "
                f"column cannot follow {self.name}. Give the step’s result a new name."
            )
        return self.known[self.changed].where(is_known)

    def _with_other_rows_fixed(self, formula: Expression, inputs: pd.DataFrame) -> Expression:
        """Return the formula with all that it takes from other rows as the step found it."""
        if not formula.needs_history:
            return formula

        def as_it_was(part: Expression) -> Expression:
            values = op.column(part.values(inputs), inputs).reindex(self.frame.index)
            return fixed(values.values, part.kind)

        if formula.run is op.row_numbers or (formula.run is op.lag and _lag_of(formula)):
            return as_it_was(formula)
        parts = tuple(self._with_other_rows_fixed(part, inputs) for part in formula.parts)
        if formula.run is op.lag:  # by no periods
            return parts[0]
        if formula.run is op.diff:
            lag = self._with_other_rows_fixed(replace(formula, run=op.lag), inputs)
            return replace(formula, run=operator.sub, parts=(parts[0], lag))
        if formula.run is op.cumsum:
            earlier_sum = replace(formula, run=operator.sub, parts=(formula, formula.parts[0]))
            return replace(formula, run=operator.add, parts=(as_it_was(earlier_sum), parts[0]))
        return replace(formula, parts=parts)

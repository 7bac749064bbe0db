"""The steps that a user can take. Each is plain data, and learns an Action from a table."""

import json
from contextlib import suppress
from dataclasses import astuple, dataclass, fields
from itertools import pairwise
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
import pandas as pd

from ..errors import InputError
from ..spelling import level_key, tidy
from ..tables import parse_json, quoted, read_numeral, typed_date, typed_number, written_number
from ..wording import counted, listing, told_apart
from . import operations as op
from .expression import Expression, fixed
from .formula import Scope

_MOST_BINS = 50


class Action(NamedTuple):
    """An action is what a step does to a table, once the step has learnt all that it needs."""

    does: Literal["set", "keep", "rename", "add"]
    name: str = ""
    expression: Expression = fixed(None)
    cells: tuple[tuple[str, Expression], ...] = ()


@dataclass(frozen=True)
class Step:
    code: ClassVar[str]
    title: ClassVar[str]

    @property
    def words(self) -> str:
        raise NotImplementedError

    def words_with(self, action: Action) -> str:
        """Return the words, with any order in which the step's action looked at other rows."""
        order = action.expression.order
        return f"{self.words}, {order.words}" if order else self.words

    def learn(self, scope: Scope) -> Action:
        raise NotImplementedError


@dataclass(frozen=True)
class Derive(Step):
    code, title = "column", "New column"
    name: str = ""
    formula: str = ""

    @property
    def words(self) -> str:
        return f"{self.name} = {self.formula}"

    def learn(self, scope: Scope) -> Action:
        return Action("set", _new_name(self.name), scope.bind(self.formula))


@dataclass(frozen=True)
class MeanAcross(Step):
    """This step averages each row's values in some columns, if it has the `fewest` needed."""

    code, title = "mean", "Row mean"
    name: str = "Mean"
    columns: tuple[str, ...] = ()
    fewest: int = 0  # or 0 for all of them

    @property
    def words(self) -> str:
        some = f", where at least {self.fewest} are there" if self.fewest > 0 else ""
        return f"{self.name} = the mean of {listing(self.columns, most=12)}{some}"

    def learn(self, scope: Scope) -> Action:
        if len(self.columns) < max(2, self.fewest):
            raise InputError(f"Choose at least {max(2, self.fewest)} columns.")
        sources = [_of_kind(scope, name, "N", "numbers") for name in self.columns]
        parts = fixed(self.fewest if self.fewest > 0 else len(sources)), *sources
        return Action("set", _new_name(self.name), Expression("N", run=op.mean_across, parts=parts))


@dataclass(frozen=True)
class Keep(Step):
    code, title = "keep", "Keep rows"
    formula: str = ""

    @property
    def words(self) -> str:
        return f"Keep the rows where {self.formula}"

    def learn(self, scope: Scope) -> Action:
        return Action("keep", expression=scope.condition(self.formula))


@dataclass(frozen=True)
class Rename(Step):
    code, title = "rename", "Rename"
    column: str = ""
    name: str = ""

    @property
    def words(self) -> str:
        return f"Rename {self.column} to {self.name}"

    def learn(self, scope: Scope) -> Action:
        if _new_name(self.name) in scope.frame:
            raise InputError(f"There is a column {self.name} already.")
        return Action("rename", tidy(self.name), scope.column(self.column))


@dataclass(frozen=True)
class Cut(Step):
    """This step bins a column at the `edges` or, with none, into `groups` of equal counts.

    A value on an edge belongs to the bin above it.
    """

    code, title = "cut", "Cut into bins"
    column: str = ""
    name: str = ""
    groups: int = 4
    edges: tuple[float, ...] = ()

    @property
    def words(self) -> str:
        if self.edges:
            return f"{self.name} = {self.column}, cut at {listing(_written(self.edges))}"
        return f"{self.name} = {self.column}, cut into up to {self.groups} groups"

    def learn(self, scope: Scope) -> Action:
        source = _of_kind(scope, self.column, "N", "numbers")
        bins = len(self.edges) + 1 if self.edges else self.groups
        if not 2 <= bins <= _MOST_BINS:
            raise InputError(f"A column is cut into from 2 to {_MOST_BINS} bins.")
        edges = np.array(self.edges, float)
        if not self.edges:
            values = scope.learnable(source)
            values = values[np.isfinite(values)]
            edges = values.quantile(np.arange(1, self.groups) / self.groups).to_numpy()
            edges = edges[edges > values.min()]
        if not (len(edges) and np.isfinite(edges).all()):
            raise InputError(f"{self.column} cannot be cut there. Type the numbers to cut it at.")
        cuts = tuple(np.unique(edges))
        ends = _written(cuts)
        between = (f"{low} to under {high}" for low, high in pairwise(ends))
        labels = (f"under {ends[0]}", *between, f"{ends[-1]} or more")
        if len(set(labels)) < len(labels):
            raise InputError("These cuts are too close together to name. Use fewer.")
        parts = source, fixed(cuts), fixed(labels)
        found = Expression("T", run=op.cut, parts=parts, is_learnt=not self.edges)
        return Action("set", _new_name(self.name), found)


@dataclass(frozen=True)
class Merge(Step):
    """This step merges the `levels` named, and any with fewer than `fewest` training rows."""

    code, title = "merge", "Merge levels"
    column: str = ""
    name: str = "Other"
    levels: tuple[str, ...] = ()
    fewest: int = 0

    @property
    def words(self) -> str:
        merged = list(self.levels)
        if self.fewest > 0:
            merged.append(f"levels with under {counted(self.fewest, 'row')}")
        return f"In {self.column}, merge {listing(merged)} into {self.name}"

    def learn(self, scope: Scope) -> Action:
        source = _of_kind(scope, self.column, "T", "categories")
        counts = scope.learnable(source).value_counts()
        if unknown := [level for level in self.levels if level not in counts.index]:
            raise InputError(f"{self.column} is never {listing(unknown, 'or')}.")
        if not self.levels and self.fewest < 1:
            raise InputError("Choose some levels, or how few rows make a level rare.")
        by_count = self.fewest > 0
        kept = tuple(n for n in counts.index[counts >= self.fewest] if n not in self.levels)
        listed = fixed(kept if by_count else self.levels)
        parts = source, fixed(_new_name(self.name)), listed, fixed(by_count)
        return Action(
            "set", self.column, Expression("T", run=op.merge, parts=parts, is_learnt=by_count)
        )


@dataclass(frozen=True)
class Baseline(Step):
    """This step chooses the level that a category's other levels are compared with."""

    code, title = "baseline", "Baseline"
    column: str = ""
    name: str = ""

    @property
    def words(self) -> str:
        return f"Make {self.name} the baseline of {self.column}"

    def learn(self, scope: Scope) -> Action:
        source = _of_kind(scope, self.column, "T", "categories")
        levels = source.values(scope.frame).categories
        if self.name not in levels:
            raise InputError(f"{self.column} is never {self.name}. It is {listing(levels, 'or')}.")
        parts = source, fixed(self.name)
        return Action("set", self.column, Expression("T", run=op.with_baseline, parts=parts))


@dataclass(frozen=True)
class Fill(Step):
    code, title = "fill", "Fill in gaps"
    column: str = ""
    formula: str = ""

    @property
    def words(self) -> str:
        return f"Fill the gaps in {self.column} with {self.formula}"

    def learn(self, scope: Scope) -> Action:
        source = scope.column(self.column)
        value = scope.bind(self.formula, source.kind)
        is_missing = Expression("L", run=op.missing, parts=(source,))
        found = Expression(
            source.kind,
            run=op.ifelse_text if source.kind == "T" else op.ifelse,
            parts=(is_missing, value, source),
            needs_history=value.needs_history,
            is_learnt=value.is_learnt,
        )
        return Action("set", self.column, found)


@dataclass(frozen=True)
class AddRow(Step):
    code, title = "add", "Add a row"
    cells: tuple[tuple[str, str], ...] = ()

    @property
    def words(self) -> str:
        return f"Add a row with {listing(f'{name} = {text}' for name, text in self.cells)}"

    def learn(self, scope: Scope) -> Action:
        if not self.cells:
            raise InputError("Give the new row at least one value.")
        cells = tuple((name, _typed(scope, name, text)) for name, text in self.cells)
        learns = Expression("", is_learnt=any(value.is_learnt for _, value in cells))
        return Action("add", expression=learns, cells=cells)


@dataclass(frozen=True)
class Unreadable(Step):
    """This stands for a step whose saved text is damaged. It fails until it is removed."""

    code, title = "", ""
    text: str = ""

    @property
    def words(self) -> str:
        return self.text[:200]

    def learn(self, scope: Scope) -> Action:
        raise InputError("It is damaged. Remove it.")


KINDS = {
    kind.code: kind
    for kind in (Derive, Keep, Rename, Cut, Merge, Baseline, Fill, AddRow, MeanAcross)
}


def step_code(step: Step) -> str:
    """Return the step as the JSON text that links and saved files hold."""
    if isinstance(step, Unreadable):
        return step.text
    return json.dumps([step.code, *astuple(step)], ensure_ascii=False, separators=(",", ":"))


def step_from_code(text: str) -> Step:
    with suppress(ValueError, KeyError, RecursionError, OverflowError):
        match parse_json(text):
            case [str(code), *values] if len(values) <= len(fields(KINDS[code])):
                named = zip(fields(KINDS[code]), values, strict=False)
                return KINDS[code](*(_checked(each.name, value) for each, value in named))
    return Unreadable(text)


def _checked(field: str, value: object) -> Any:
    """Return a saved value as this field of a step holds it, or raise ValueError."""
    match field, value:
        case ("groups" | "fewest", int()) | ("name" | "column" | "formula", str()):
            return value
        case "edges", list(items) if all(type(each) in (int, float) for each in items):
            return tuple(float(np.clip(each, -1e300, 1e300)) for each in items)
        case "levels" | "columns", list(items) if all(isinstance(each, str) for each in items):
            return tuple(items)
        case "cells", list(items) if all(
            isinstance(each, list) and len(each) == 2 for each in items
        ):
            return tuple((str(name), str(text)) for name, text in items)
    raise ValueError(value)


def _typed(scope: Scope, name: str, text: str) -> Expression:
    """Return a cell of a new row. Numbers and dates are typed as the file writes them."""
    kind = scope.column(name).kind
    if kind == "T":
        levels = op.texts(scope.frame[name]).categories
        alike = (level for level in levels if level_key(level) == level_key(text))
        return fixed(text if text in levels else next(alike, tidy(text)), kind)
    if kind == "D":
        if (moment := typed_date(text, scope.style)) is not None:
            return fixed(op.days(pd.Series([pd.Timestamp(moment)]))[0], kind)
    elif read_numeral(text):
        if (value := typed_number(text, scope.style)) is not None:
            return fixed(np.float64(value), "N")
    else:
        with suppress(InputError):
            if (found := scope.bind(text, kind)).is_fixed:  # such as mean(x)
                return found
    example = "2024-12-31" if kind == "D" else written_number(1234.5, scope.style)
    raise InputError(f"{quoted(text)} does not suit {name}. Write it like {example}.")


def _new_name(name: str) -> str:
    if not 0 < len(tidy(name)) <= 200:
        raise InputError("Give it a name, of up to 200 characters.")
    return tidy(name)


def _of_kind(scope: Scope, name: str, kind: str, words: str) -> Expression:
    if (found := scope.column(name)).kind != kind:
        raise InputError(f"{name} does not hold {words}.")
    return found


def _written(values: tuple[float, ...]) -> list[str]:
    """Return the cuts as text, with no thousands mark so that years look like years."""
    return [text.replace(",", "") for text in told_apart(values, digits=6)]

"""From a formula's tree to an Expression: names are found, kinds checked and summaries learnt."""

import difflib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Mask
from ..errors import InputError
from ..lazy import cached_property
from ..spelling import level_key, level_name
from ..structure import NO_TIME, ROW_ORDER
from ..tables import ReadOptions, column_kind, open_questions, quoted, read_date
from ..wording import listing
from . import operations as op
from .conditions import advice_on, is_literal, operands
from .expression import Expression, fixed
from .functions import FUNCTIONS, KIND_WORDS, SYNONYMS, Function
from .ordering import Order, OrderChoice, find_order
from .syntax import Tree, fault, name_in_formula, parse, written

_ANY = "?"  # the kind of NA
_CONSTANTS = {"true": (1, "L"), "false": (0, "L"), "na": (np.nan, _ANY)}
_CONSTANTS |= dict.fromkeys(("pi", "π"), (np.pi, "N"))
# For a function's fixed number, by the function's role: its limits, and whether it is whole.
_SETTINGS = {
    "": (-15, 15, True),
    "history": (-(10**9), 10**9, True),
    "summary": (0, 1, False),
    "random": (-1, 1, False),
}


def evaluate(
    frame: pd.DataFrame, formula: str, *, time: str | None = None, cluster: str | None = None
) -> pd.Series:
    """Return a formula's value in each row. A condition gives booleans, with NA where unknown.

    `lag`, `diff` and `cumsum` follow the column `time` within each `cluster`. Those are sought if
    they are not named, and with `time="(row order)"` the rows are followed as they stand.
    """
    for name in (time, cluster):
        if name not in (None, NO_TIME, ROW_ORDER):
            Scope(frame).column(str(name))
    choice = OrderChoice(time, cluster)
    expression = Scope(frame, ordering=lambda rows: find_order(rows, choice)).bind(formula)
    values = expression.series(frame)
    if expression.kind == "L":
        return values.astype("boolean" if values.hasnans else bool)
    return values


@dataclass(frozen=True, eq=False)
class Scope:
    """A scope is the table in which a formula's names are found and its summaries are learnt."""

    frame: pd.DataFrame
    training: Mask | None = None  # the rows that summaries are of; None is all
    random: np.random.Generator | None = None
    style: ReadOptions = field(default_factory=ReadOptions)  # how the file writes its values
    ordering: Callable[[pd.DataFrame], Order] = lambda rows: find_order(rows, OrderChoice())

    @cached_property
    def order(self) -> Order:
        """Return the order of the rows, which is found only when something needs it."""
        return self.ordering(self.frame)

    @property
    def names(self) -> list[str]:
        return [name for name in self.frame.columns if isinstance(name, str)]

    def bind(self, formula: str, kinds: str = "") -> Expression:
        """Return the formula as an Expression, which must be of one of the `kinds` if given."""
        found = _Binder(self, formula).bind(parse(formula, self.names))
        if not kinds:
            return replace(found, kind="N") if found.kind == _ANY else found
        for kind in kinds:
            if cast := _cast(found, kind):
                return cast
        wanted = listing((KIND_WORDS[kind] for kind in kinds), "or")
        raise InputError(
            f"{quoted(formula)} gives {KIND_WORDS[found.kind]}, where {wanted} is needed."
        )

    def condition(self, formula: str) -> Expression:
        tree = parse(formula, self.names)
        return _Binder(self, formula).condition(tree, tree)

    def column(self, name: str) -> Expression:
        if name not in self.frame:
            raise InputError(f"There is no column {name}.")
        if question := open_questions(self.frame).get(name):
            raise InputError(question)
        if isinstance(column := self.frame[name], pd.DataFrame):
            raise InputError(f"More than one column is called {name}.")
        kind = {"number": "N", "date": "D", "category": "T"}[column_kind(column)]
        return Expression("L" if column.dtype.kind == "b" else kind, column=name)

    def learnable(self, expression: Expression) -> pd.Series:
        """Return the expression's values in the training rows."""
        values = op.column(expression.values(self.frame), self.frame)
        return values if self.training is None else values[self.training]


@dataclass(frozen=True)
class _Binder:
    scope: Scope
    formula: str

    def bind(self, tree: Tree) -> Expression:
        if tree.kind == "number":
            return fixed(np.float64(tree.text), "N")
        if tree.kind == "text":
            return fixed(tree.text, "T")
        if tree.kind != "call":
            return self._named(tree)
        name = SYNONYMS.get(tree.text, tree.text)
        parts = self._arguments(name, tree)
        if name == "row" and not parts:
            return Expression("N", run=op.row_numbers, needs_history=True)
        if name in ("==", "!=", "in"):
            parts = self._as_levels(tree, parts)
        if name == "in":
            return self._among(tree, parts)
        if name == "!=":
            return self._call(tree, "not", [self._call(tree, "==", parts)])
        return self._call(tree, name, parts)

    def condition(self, tree: Tree, whole: Tree) -> Expression:
        """Return a part of the `whole` formula as a condition. A column of 0 and 1 is one too."""
        found = self.bind(tree)
        if found.kind in ("L", _ANY):
            return replace(found, kind="L")
        is_numbers = found.kind == "N" and not found.is_fixed
        if is_numbers and found.series(self.scope.frame).dropna().isin([0, 1]).all():
            return found
        if found.kind == "N" or is_literal(tree):
            advice = advice_on(tree, whole)
        else:
            advice = f'Compare it with something, as in {written(tree)} == "…".'
        problem = f"{written(tree)} is {KIND_WORDS[found.kind]}, where a condition is needed."
        raise self._fault(tree, f"{problem} {advice}")

    def _arguments(self, name: str, tree: Tree) -> list[Expression]:
        if name in ("and", "or"):
            # Bare values are looked for in the whole run, so that the advice can list them all.
            for bare in filter(is_literal, operands(tree)):
                self.condition(bare, tree)
        conditions = {"and": 2, "or": 2, "not": 1, "ifelse": 1}.get(name, 0)
        return [
            self.condition(part, tree) if place < conditions else self.bind(part)
            for place, part in enumerate(tree.parts)
        ]

    def _fault(self, tree: Tree, problem: str) -> InputError:
        return fault(self.formula, tree.at, problem)

    def _named(self, tree: Tree) -> Expression:
        names = self.scope.names
        alike = [name for name in names if name.casefold() == tree.text.casefold()]
        if tree.text in alike or len(alike) == 1:
            return self.scope.column(tree.text if tree.text in alike else alike[0])
        if tree.kind == "name" and tree.text.lower() in _CONSTANTS:
            value, kind = _CONSTANTS[tree.text.lower()]
            return fixed(np.float64(value), kind)
        near = difflib.get_close_matches(tree.text[:80], names, 1)
        advice = f"Did you mean {name_in_formula(near[0])}?" if near else 'Text goes in "quotes".'
        raise self._fault(tree, f"There is no column {quoted(tree.text)}. {advice}")

    def _as_levels(self, tree: Tree, parts: list[Expression]) -> list[Expression]:
        """Return the parts of a comparison, with each value spelt as its category's level is."""
        column = next((each.column for each in parts if each.kind == "T" and each.column), None)
        if column is None:
            return parts
        levels = list(op.texts(self.scope.frame[column]).categories)

        def level(part: Expression, place: Tree) -> Expression:
            if not part.is_fixed or pd.isna(part.value):
                return part
            name = level_name(part.value)
            if name in levels:
                alike = [name]
            else:
                alike = [each for each in levels if level_key(each) == level_key(name)]
            if len(alike) != 1:
                known = listing(levels, "or") or "empty"
                raise self._fault(place, f"{column} is never {quoted(name)}. It is {known}.")
            return replace(part, kind="T", value=alike[0])

        return list(map(level, parts, tree.parts))

    def _among(self, tree: Tree, parts: list[Expression]) -> Expression:
        subject, *listed = parts
        cast = [_cast(part, subject.kind) for part in listed]
        values = [each for each in cast if each and each.is_fixed]
        if not listed or len(values) < len(listed) or subject.is_fixed:
            raise self._fault(tree, "in takes a column, and a list of values of the same kind.")
        return Expression("L", run=op.among, parts=(subject, *values))

    def _call(self, tree: Tree, name: str, parts: list[Expression]) -> Expression:
        if name not in FUNCTIONS:
            near = difflib.get_close_matches(name[:80], FUNCTIONS, 1)
            advice = f"Did you mean {near[0]}?" if near else "Put * between factors."
            raise self._fault(tree, f"There is no function {quoted(name)}. {advice}")
        for function in FUNCTIONS[name]:
            cast = [each for each in map(_cast, parts, function.takes) if each]
            if len(cast) == len(parts) == len(function.takes):
                return self._applied(tree, function, cast)
        ways = dict.fromkeys(_in_words(each.takes) for each in FUNCTIONS[name])
        given = _in_words("".join(part.kind for part in parts).replace(_ANY, "N"))
        raise self._fault(tree, f"{tree.text} takes {'; or '.join(ways)}. Here it has {given}.")

    def _applied(self, tree: Tree, function: Function, parts: list[Expression]) -> Expression:
        frame, is_learnt = self.scope.frame, any(part.is_learnt for part in parts)
        self._check_setting(tree, function, parts)
        if function.role in ("summary", "history") and parts[0].is_fixed:
            raise self._fault(tree, f"{tree.text} needs a column.")
        with np.errstate(all="ignore"):
            if function.role == "summary":
                value = function.run(self.scope.learnable(parts[0]), *(p.value for p in parts[1:]))
                return Expression(function.gives, _plain(value), is_learnt=True)
            if function.role == "random":
                if self.scope.random is None:
                    raise self._fault(tree, "Random numbers are for simulated data only.")
                values = (part.values(frame) for part in parts)
                return fixed(function.run(self.scope.random, len(frame), *values), "N")
        if function.role == "history":
            parts = [parts[0], fixed(self.scope.order.unambiguous(), "O"), *parts[1:]]
        found = Expression(
            function.gives,
            run=function.run,
            parts=(*parts, *map(fixed, function.more)),
            needs_history=function.role == "history" or any(part.needs_history for part in parts),
            is_learnt=is_learnt,
        )
        if all(part.is_fixed for part in parts):
            return Expression(found.kind, _plain(found.values(frame)), is_learnt=is_learnt)
        return found

    def _check_setting(self, tree: Tree, function: Function, parts: list[Expression]) -> None:
        if not function.takes.endswith("k"):
            return
        low, high, is_whole = _SETTINGS[function.role]
        value = parts[-1].value
        if not low <= value <= high or (is_whole and value % 1):
            what = "a whole number" if is_whole else "a number"
            raise self._fault(tree.parts[-1], f"This must be {what} from {low:,} to {high:,}.")


def _cast(expression: Expression, kind: str) -> Expression | None:
    """Return the expression as this kind, or None if it cannot be one.

    A condition counts as 1 or 0, and text such as "2024-01-31" as a date.
    """
    have = expression.kind
    if kind == "k":
        return expression if expression.is_fixed and have == "N" else None
    if have == kind or (have, kind) in (("L", "N"), ("N", "L")):
        return expression
    if have == _ANY:
        return replace(expression, kind=kind)
    is_typed = (have, kind) == ("T", "D") and isinstance(expression.value, str)
    date = read_date(expression.value) if is_typed else None
    if date and not date.is_ambiguous and (moment := date.value(date.only_order or "day")):
        return replace(expression, kind="D", value=op.days(pd.Series([pd.Timestamp(moment)]))[0])
    return None


def _plain(value: Any) -> Any:
    """Return one value as a string or a float, even if it comes in an array."""
    value = value[0] if np.ndim(value) else value
    return value if isinstance(value, str) else np.float64(np.nan if pd.isna(value) else value)


def _in_words(kinds: str) -> str:
    return listing(KIND_WORDS[kind] for kind in kinds) or "nothing"

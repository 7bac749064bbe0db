"""From a formula's tree to an Expression: names are found, kinds checked and summaries learnt."""

import difflib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Mask
from ..errors import InputError
from ..spelling import level_key, level_name
from ..tables import ReadOptions, column_kind, open_questions, quoted, read_date
from ..wording import listing
from . import operations as op
from .conditions import advice_on, is_literal, operands
from .expression import Expression, fixed
from .functions import FUNCTIONS, KIND_WORDS, SYNONYMS, Function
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


def evaluate(frame: pd.DataFrame, formula: str) -> pd.Series:
    """A condition comes as booleans, which are nullable if any is unknown."""
    expression = Scope(frame).bind(formula)
    values = expression.series(frame)
    return (
        values.astype("boolean" if values.hasnans else bool) if expression.kind == "L" else values
    )


@dataclass(frozen=True, eq=False)
class Scope:
    frame: pd.DataFrame
    training: Mask | None = None  # the rows that summaries are of; None is all
    random: np.random.Generator | None = None
    style: ReadOptions = field(default_factory=ReadOptions)  # how the file writes its values

    @property
    def names(self) -> list[str]:
        return [name for name in self.frame.columns if isinstance(name, str)]

    def bind(self, formula: str, kinds: str = "") -> Expression:
        """With `kinds`, the result must be one of those."""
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
        """Its values in the training rows."""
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
        """A number will do only if it is a column of 0 and 1. Any other lacks its comparison."""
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
        """What a category is compared with must be one of its levels, however it is spelt."""
        column = next((each.column for each in parts if each.kind == "T" and each.column), None)
        if column is None:
            return parts
        levels = list(op.texts(self.scope.frame[column]).categories)

        def level(part: Expression, place: Tree) -> Expression:
            if not part.is_fixed or pd.isna(part.value):
                return part
            name = level_name(part.value)
            alike = (
                [name] if name in levels else [n for n in levels if level_key(n) == level_key(name)]
            )
            if len(alike) != 1:
                known = listing(levels, "or") or "empty"
                raise self._fault(place, f"{column} is never {quoted(name)}. It is {known}.")
            return replace(part, kind="T", value=alike[0])

        return list(map(level, parts, tree.parts))

    def _among(self, tree: Tree, parts: list[Expression]) -> Expression:
        subject, *listed = parts
        values = [each for part in listed if (each := _cast(part, subject.kind)) and each.is_fixed]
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
        every = (*parts, *map(fixed, function.more))
        looks_back = function.role == "history" or any(part.needs_history for part in parts)
        found = Expression(function.gives, None, None, function.run, every, looks_back, is_learnt)
        if all(part.is_fixed for part in parts):
            return Expression(found.kind, _plain(found.values(frame)), is_learnt=is_learnt)
        return found

    def _check_setting(self, tree: Tree, function: Function, parts: list[Expression]) -> None:
        if not function.takes.endswith("k"):
            return
        low, high, is_whole = _SETTINGS[function.role]
        if not low <= (value := parts[-1].value) <= high or (is_whole and value % 1):
            what = "a whole number" if is_whole else "a number"
            raise self._fault(tree.parts[-1], f"This must be {what} from {low:,} to {high:,}.")


def _cast(expression: Expression, kind: str) -> Expression | None:
    """A condition counts as 1 or 0, and a typed date as a date. None if it cannot be that kind."""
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
    """One value, whatever holds it."""
    value = value[0] if np.ndim(value) else value
    return value if isinstance(value, str) else np.float64(np.nan if pd.isna(value) else value)


def _in_words(kinds: str) -> str:
    return listing(KIND_WORDS[kind] for kind in kinds) or "nothing"

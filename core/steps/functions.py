"""The allow-list: every operator and function that a formula may use, with what it takes."""

import operator
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from . import operations as op


class Function(NamedTuple):
    """A Function is one way to call a name in a formula, with the kinds it takes and gives.

    Kinds are letters: Number, Logic, Text, Date, and `k` for a number that is the same in every
    row. A summary is learnt once, from the training rows. A history function reads other rows,
    and is given their order after its first argument.
    """

    takes: str
    gives: str
    run: Callable[..., Any]
    role: Literal["", "summary", "history", "random"] = ""
    more: tuple[Any, ...] = ()  # arguments that follow the formula's own


KIND_WORDS = {
    "N": "a number",
    "k": "a fixed number",
    "L": "a condition",
    "T": "text",
    "D": "a date",
}
SIGNS = {
    operator.add: "+",
    operator.sub: "-",
    operator.mul: "*",
    operator.truediv: "/",
    operator.mod: "%",
    operator.pow: "**",
}


def _numeric(run: Callable[..., Any], takes: str = "N") -> list[Function]:
    return [Function(takes, "N", run)]


def _ordering(run: Callable[..., Any]) -> list[Function]:
    return [Function(takes, "L", run) for takes in ("NN", "DD")]


def _summary(run: Callable[..., Any], kinds: str = "N", also: str = "") -> list[Function]:
    return [Function(kind + also, kind, run, "summary") for kind in kinds]


def _extreme(summary: Callable[..., Any], of_two: Callable[..., Any]) -> list[Function]:
    return [*_summary(summary, "ND"), Function("NN", "N", of_two), Function("DD", "D", of_two)]


def _random(run: Callable[..., Any], *takes: str) -> list[Function]:
    return [Function(each, "N", run, "random") for each in takes]


def _mode(values: pd.Series) -> Any:
    modes = values.mode()
    return modes.iloc[0] if len(modes) else np.nan


def _normal(random: np.random.Generator, rows: int, mean: Any = 0, sd: Any = 1) -> Any:
    return mean + sd * random.standard_normal(rows)


def _uniform(random: np.random.Generator, rows: int, low: Any = 0, high: Any = 1) -> Any:
    return low + (high - low) * random.random(rows)


def _coin(random: np.random.Generator, rows: int, p: Any = 0.5) -> Any:
    return op.less(random.random(rows), p)


def _correlated(random: np.random.Generator, rows: int, x: Any, r: float) -> Any:
    """Return draws with an SD of 1, whose expected correlation with x is r."""
    return r * (x - np.mean(x)) / np.std(x) + np.sqrt(1 - r**2) * random.standard_normal(rows)


_DATE_PARTS = {part: part for part in ("year", "quarter", "month", "day", "hour", "minute")}
_DATE_PARTS |= {"weekday": "day_of_week", "dayofyear": "day_of_year"}
_OF_A_NUMBER = "log log10 log2 exp sqrt abs sign floor ceil sin cos tan tanh"

FUNCTIONS: dict[str, list[Function]] = {
    "+": [
        Function("NN", "N", operator.add),
        Function("DN", "D", operator.add),
        Function("ND", "D", operator.add),
    ],
    "-": [
        Function("N", "N", np.negative),
        Function("NN", "N", operator.sub),
        Function("DD", "N", operator.sub),
        Function("DN", "D", operator.sub),
    ],
    "*": _numeric(operator.mul, "NN"),
    "/": _numeric(operator.truediv, "NN"),
    "%": _numeric(operator.mod, "NN"),
    "^": _numeric(operator.pow, "NN"),
    "<": _ordering(op.less),
    "<=": _ordering(op.at_most),
    ">": _ordering(op.greater),
    ">=": _ordering(op.at_least),
    "==": [*_ordering(op.equal), Function("TT", "L", op.same_text)],
    "not": [Function("L", "L", op.opposite)],
    "and": [Function("LL", "L", op.both)],
    "or": [Function("LL", "L", op.either)],
    "ifelse": [
        Function("LNN", "N", op.ifelse),
        Function("LDD", "D", op.ifelse),
        Function("LTT", "T", op.ifelse_text),
    ],
    "missing": [Function(kind, "L", op.missing) for kind in "NDT"],
    **{name: _numeric(getattr(np, name)) for name in _OF_A_NUMBER.split()},
    "logistic": _numeric(op.logistic),
    "round": [*_numeric(op.rounded), *_numeric(op.rounded, "Nk")],
    "min": _extreme(pd.Series.min, np.minimum),
    "max": _extreme(pd.Series.max, np.maximum),
    "mean": _summary(pd.Series.mean, "ND"),
    "median": _summary(pd.Series.median, "ND"),
    "quantile": _summary(pd.Series.quantile, "ND", "k"),
    "sd": _summary(pd.Series.std),
    "var": _summary(pd.Series.var),
    "sum": _summary(pd.Series.sum),
    "mode": _summary(_mode, "NDT"),
    "count": [Function(kind, "N", pd.Series.count, "summary") for kind in "NDT"],
    "lag": [Function(kind + k, kind, op.lag, "history") for kind in "NDT" for k in ("", "k")],
    "diff": [Function(kind + k, "N", op.diff, "history") for kind in "ND" for k in ("", "k")],
    "cumsum": [Function("N", "N", op.cumsum, "history")],
    **{
        name: [Function("D", "N", op.date_part, more=(part,))] for name, part in _DATE_PARTS.items()
    },
    "normal": _random(_normal, "", "NN"),
    "uniform": _random(_uniform, "", "NN"),
    "coin": _random(_coin, "", "N"),
    "correlated": _random(_correlated, "Nk"),
}
SYNONYMS = {"ln": "log", "ceiling": "ceil", "pmin": "min", "pmax": "max", "is.na": "missing"}
SYNONYMS |= {"if": "ifelse", "average": "mean", "std": "sd", "stdev": "sd"}

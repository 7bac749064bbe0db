"""Made-up data from formulas, with its truth."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..tables import MOST_FEATURES, MOST_SYNTHETIC_ROWS, Table, Truth, table_from_frame
from . import operations as op
from .formula import Scope
from .syntax import parse

_LEFT_OF_MEAN = r"[yŷμ]|mu|mean|log.?odds|(?:[fyhμ]|mu|mean|logit) ?\(.*?\)|E ?[(\[].*?[)\]]"
_LEFT_OF_NOISE = r"σ|sigma|s|sd|noise"
_ERROR_TERM = re.compile(r"\+\s*(ε|ϵ|e|u|eps|epsilon|error|noise)\s*$")


@dataclass(frozen=True)
class Simulated:
    """These formulas describe made-up data. Each feature is written `name = formula`.

    For an outcome of 0 or 1, `mean` is its log-odds.
    """

    features: tuple[str, ...] = ("x = uniform(0, 10)",)
    mean: str = "4 + 3*x"
    noise: str = "3"
    is_binary: bool = False
    size: int = 100
    seed: int = 0


def simulated_table(recipe: Simulated) -> Table:
    if not 0 < len(recipe.features) <= MOST_FEATURES or not 2 <= recipe.size <= MOST_SYNTHETIC_ROWS:
        raise InputError(
            f"Give from 1 to {MOST_FEATURES} features, and from 2 to {MOST_SYNTHETIC_ROWS:,} rows."
        )
    # A stream for each part, so that changing one leaves the others' draws alone.
    errors, of_noise, *streams = np.random.default_rng(recipe.seed).spawn(MOST_FEATURES + 2)
    frame = pd.DataFrame(index=pd.RangeIndex(recipe.size))
    for line, random in zip(recipe.features, streams, strict=False):
        name, formula = _feature(line)
        frame[name] = Scope(frame, random=random).bind(formula).series(frame)
    recipe = _with_right_sides(recipe, Scope(frame).names)
    truth = Scope(frame).bind(recipe.mean, "N")
    mean = _finite(truth.series(frame), "The truth")
    if recipe.is_binary:
        with np.errstate(over="ignore"):
            mean = op.logistic(mean)
        y = (errors.random(recipe.size) < mean).astype(int)
        said = f"The truth is that y is 1 with log-odds {recipe.mean}."
    else:
        spread = Scope(frame, random=of_noise).bind(recipe.noise, "N").series(frame)
        if (_finite(spread, "The noise") < 0).any():
            raise InputError("The noise is a standard deviation, so it cannot be below zero.")
        y = mean + spread * errors.standard_normal(recipe.size)
        said = (
            f"The truth is y = {recipe.mean}, plus Gaussian errors with standard deviation "
            f"{recipe.noise}."
        )
    table = table_from_frame(frame.assign(y=y), [said])
    return replace(table, truth=Truth(mean, tuple(truth.columns)))


def _feature(line: str) -> tuple[str, str]:
    """Return the name and the formula of `x = normal()` or `x ~ normal()`."""
    sides = re.fullmatch(r"\s*(`(?:[^`]|``)+`|[^=~\s]+)\s*(?:=|~|<-)\s*(\S.*)", line)
    advice = f"Write a feature like x = uniform(0, 10), not {line[:80]}."
    if not sides:
        raise InputError(advice)
    name = parse(sides[1], [sides[1]])
    if name.kind not in ("name", "column"):
        raise InputError(advice)
    if name.text == "y":
        raise InputError("y is the target. Give the features other names.")
    return name.text, sides[2]


def _with_right_sides(recipe: Simulated, features: list[str]) -> Simulated:
    """Return the recipe with `y = 1 + x + ε` as `1 + x`, and `σ = 3` as `3`."""
    known = {name.casefold() for name in features}

    def right_side(formula: str, left: str) -> str:
        found = re.match(rf"(?i)\s*({left})\s*(?:=(?!=)|~|<-)\s*", formula)
        return formula[found.end() :] if found and found[1].casefold() not in known else formula

    mean = right_side(recipe.mean, _LEFT_OF_MEAN)
    if (error := _ERROR_TERM.search(mean)) and error[1] not in known:
        mean = mean[: error.start()].rstrip()
    return replace(recipe, mean=mean, noise=right_side(recipe.noise, _LEFT_OF_NOISE))


def _finite(values: pd.Series, what: str) -> pd.Series:
    if unfit := int((~(values.abs() < 1e100)).sum()):
        raise InputError(f"{what} is undefined or too large in {unfit:,} of the rows.")
    return values

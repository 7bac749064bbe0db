"""Effects that no one coefficient gives: within an interaction, and in points of probability."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..demos import partner_of, partner_values
from ..design import Basis, Observations, sample_rows
from ..models import Fit, average_effect, is_held_by_penalty
from ..wording import counted, factor, number, told_apart
from .effects import round_step

_MOST_SENTENCES, _MOST_CELLS = 8, 300_000


class _Change(NamedTuple):
    """A change in one feature, whose effect takes a sentence."""

    words: str
    name: str
    step: float
    level: int | None  # of a category, against its first
    held: dict[str, float]  # the value of the feature that it interacts with


def slope_sentences(fit: Fit) -> list[str]:
    """They are averages over the rows or, of a large table, over a sample."""
    if is_held_by_penalty(fit):
        return []
    rows = fit.design.observations
    some = rows.take(sample_rows(len(rows), max(_MOST_CELLS // fit.design.n_terms, 1_000)))
    changes = _changes(fit, some)
    told = filter(None, (_sentence(fit, some, change) for change in changes))
    said = [*islice(told, _MOST_SENTENCES)]
    if said and len(some) < len(rows):
        said.append(f"Those averages are over a sample of {len(some):,} rows.")
    if untold := sum(1 for _ in changes):
        said.append(f"This list leaves out {counted(untold, 'more such effect')}.")
    return said


def _changes(fit: Fit, rows: Observations) -> Iterator[_Change]:
    told = set()
    for term in sorted(rows.spec.terms, key=lambda term: rows.variables[term.column].is_category):
        name, partner = term.column, partner_of(fit, term.column)
        if partner is None and not fit.family.is_least_squares:
            yield from _changes_in(fit, name, "On average", {})
        elif partner is not None and (partner, name) not in told:
            told.add((name, partner))
            variable, values = rows.variables[partner], rows.inputs[partner]
            if not variable.is_category:
                values = partner_values(rows, partner)[[0, -1]]
            is_exact = (
                fit.family.is_least_squares and term.form == Basis() and _partners(fit, name) == 1
            )
            for value in np.unique(values):
                where = f"Where {partner} is {variable.words(value)}"
                where = where if is_exact else f"{where}, on average"
                yield from _changes_in(fit, name, where, {partner: value})


def _partners(fit: Fit, name: str) -> int:
    return sum(name in names for names in fit.design.encoding.terms) - 1


def _changes_in(fit: Fit, name: str, where: str, held: dict[str, float]) -> Iterator[_Change]:
    """A round step of a number, or each level of a category against its first."""
    rows = fit.design.observations
    variable = rows.variables[name]
    if variable.levels is None:
        step = round_step(rows.inputs[name])
        words = f"{where}, each extra {number(step)} of {variable.label}"
        yield _Change(words, name, step, None, held)
        return
    first, *others = variable.levels
    for at, level in enumerate(others, start=1):
        yield _Change(f"{where}, {name} = {level}, rather than {first},", name, 1.0, at, held)


def _sentence(fit: Fit, rows: Observations, change: _Change) -> str:
    """What the change does; nothing if the data cannot tell."""
    for partner, value in change.held.items():
        if rows.variables[partner].is_category:
            rows = rows.take(rows.inputs[partner] == value)
    found = average_effect(fit, rows, change.name, change.level, change.held)
    if np.isnan(found["estimate"]):
        return ""
    return f"{change.words} {_in_words(fit, change.step * found[['estimate', 'lower', 'upper']])}."


def _in_words(fit: Fit, found: pd.Series) -> str:
    rows = fit.design.observations
    if rows.spec.response.is_logged:
        size, lower, upper = told_apart(found, factor)
        said = f"multiplies {rows.spec.target} by {size}"
    elif fit.family.is_least_squares:
        size, lower, upper = told_apart(found, _signed)
        said = f"goes with a change of {size} in {rows.spec.target}"
    else:
        size, lower, upper = told_apart(100 * found, _signed)
        said = f"moves {rows.target.mean_label} by {size} percentage points"
    return (
        said
        if found.hasnans or fit.design.is_exact
        else f"{said} (95% interval {lower} to {upper})"
    )


def _signed(value: float, digits: int) -> str:
    return "+" * bool(value > 0) + number(value, digits)

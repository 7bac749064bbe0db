"""Effects that no one coefficient gives: within an interaction, and in points of probability."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..demos import partner_of, partner_values
from ..design import Basis, Observations
from ..models import Fit, average_effect, sample_rows
from ..wording import factor, number, told_apart
from .effects import round_step

_MOST_SENTENCES, _MOST_CELLS = 8, 300_000


def slope_sentences(fit: Fit) -> list[str]:
    """They are averages over the rows or, of a large table, over a sample."""
    if fit.is_separated:
        return []
    rows = fit.design.observations
    some = rows.take(sample_rows(len(rows), max(_MOST_CELLS // fit.design.n_terms, 1_000)))
    said = [each for each, _ in zip(_sentences(fit, some), range(_MOST_SENTENCES), strict=False)]
    if said and len(some) < len(rows):
        said.append(f"Those averages are over a sample of {len(some):,} rows.")
    return said


def _sentences(fit: Fit, rows: Observations) -> Iterator[str]:
    told = set()
    for term in sorted(rows.spec.terms, key=lambda term: rows.variables[term.column].is_category):
        name, partner = term.column, partner_of(fit, term.column)
        if partner is None and not fit.family.has_sigma:
            yield from _changes(fit, rows, name, "On average", {})
        elif partner is not None and (partner, name) not in told:
            told.add((name, partner))
            variable, values = rows.variables[partner], partner_values(rows, partner)
            is_exact = fit.family.has_sigma and term.form == Basis() and _partners(fit, name) == 1
            for value in values if variable.is_category else np.unique(values[[0, -1]]):
                where = f"Where {partner} is {variable.words(value)}" + ", on average" * (
                    not is_exact
                )
                part = rows.take(rows.inputs[partner] == value) if variable.is_category else rows
                yield from _changes(fit, part, name, where, {partner: value})


def _partners(fit: Fit, name: str) -> int:
    return sum(name in names for names in fit.design.encoding.terms) - 1


def _changes(
    fit: Fit, rows: Observations, name: str, where: str, held: dict[str, float]
) -> Iterator[str]:
    variable = rows.variables[name]
    if variable.levels is None:
        step = round_step(fit.design.observations.inputs[name])
        changes: dict[str, int | None] = {f"each extra {number(step)} of {variable.label}": None}
    else:
        step, first = 1.0, variable.levels[0]
        changes = {
            f"{name} = {level}, rather than {first},": at
            for at, level in enumerate(variable.levels)
            if at
        }
    for change, level in changes.items():
        if not np.isnan((found := average_effect(fit, rows, name, level, held))["estimate"]):
            sizes = step * found[["estimate", "lower", "upper"]]
            yield f"{where}, {change} {_in_words(fit, sizes)}."


def _in_words(fit: Fit, found: pd.Series) -> str:
    rows = fit.design.observations
    if rows.spec.log_target:
        size, lower, upper = told_apart(found, factor)
        said = f"multiplies {rows.spec.target} by {size}"
    elif fit.family.has_sigma:
        size, lower, upper = told_apart(found, _signed)
        said = f"goes with a change of {size} in {rows.spec.target}"
    else:
        size, lower, upper = told_apart(100 * found, _signed)
        said = f"moves {rows.mean_label} by {size} percentage points"
    return (
        said
        if found.hasnans or fit.design.is_exact
        else f"{said} (95% interval {lower} to {upper})"
    )


def _signed(value: float, digits: int) -> str:
    return "+" * bool(value > 0) + number(value, digits)

"""Effects that no one coefficient gives.

They are those within an interaction, those that run through a made column, and those in the
target's own units where the model is on another scale.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..demos import partner_values
from ..design import Basis, Observations, sample_rows
from ..models import (
    Fit,
    average_effect,
    followers_of,
    free_features,
    is_held_by_penalty,
    partners_of,
    round_step,
)
from ..wording import counted, factor, listing, number, told_apart

_MOST_SENTENCES, _MOST_CELLS = 8, 300_000


class _Change(NamedTuple):
    """A change in one feature, whose effect takes a sentence."""

    words: str
    name: str
    step: float
    level: int | None  # of a category, against its first
    held: dict[str, float]  # the value of the feature that it interacts with


def slope_sentences(fit: Fit) -> list[str]:
    """Return a sentence for each such effect: an average over the rows, or over a large sample."""
    if is_held_by_penalty(fit) or fit.design.spec.curve:
        return []
    rows, target = fit.design.observations, fit.target
    if target.power < 0 and np.isinf(target.in_units(fit.linear_predictor)).any():
        return [
            f"In some rows the fit gives a value of {target.label} that no {target.name} has, so "
            f"no effect can be averaged in the units of {target.name}."
        ]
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
    """Yield the changes whose effect no coefficient gives, those in numbers first."""
    told, free = set(), free_features(fit.design.points)
    for name in sorted(free, key=lambda name: rows.variables[name].is_category):
        partners, followers = partners_of(fit.design, name), followers_of(rows, name)
        counting = f", counting {listing(followers)}" if followers else ""
        is_straight = _adds_up(fit) and not followers
        if not partners and not is_straight:
            yield from _changes_in(fit, name, f"On average{counting}", {})
        elif partners and (partners[0], name) not in told:
            partner = rows.variables[partners[0]]
            told.add((name, partner.name))
            values = rows.inputs[partner.name]
            if not partner.is_category:
                values = partner_values(rows, partner.name)[[0, -1]]
            is_exact = is_straight and rows.spec.form_of(name) == Basis() and len(partners) == 1
            for value in np.unique(values):
                where = f"Where {partner.name} is {partner.words(value)}"
                where = where if is_exact else f"{where}, on average{counting}"
                yield from _changes_in(fit, name, where, {partner.name: value})


def _adds_up(fit: Fit) -> bool:
    """Whether effects add up on the scale that they are told on. A log's are told as factors."""
    return fit.family.link.is_identity and (fit.target.is_logged or not fit.target.is_transformed)


def _changes_in(fit: Fit, name: str, where: str, held: dict[str, float]) -> Iterator[_Change]:
    """Yield a round step of a number, or each level of a category against its first."""
    rows = fit.design.points
    variable = rows.variables[name]
    if variable.levels is None:
        step = round_step(rows, name)
        if followers_of(rows, name):  # along a curve, a slope holds only for a short step
            step = min(step, 1.0)
        words = f"{where}, each extra {number(step)} of {variable.label}"
        yield _Change(words, name, step, None, held)
        return
    first, *others = variable.levels
    for at, level in enumerate(others, start=1):
        yield _Change(f"{where}, {name} = {level}, rather than {first},", name, 1.0, at, held)


def _sentence(fit: Fit, rows: Observations, change: _Change) -> str:
    """Return what the change does, or "" if the data cannot tell."""
    for partner, value in change.held.items():
        if rows.variables[partner].is_category:
            rows = rows.take(rows.inputs[partner] == value)
    if fit.family.is_multiclass:
        return _for_each_class(fit, rows, change)
    in_units = not fit.target.is_logged
    found = average_effect(fit, rows, change.name, change.level, change.held, in_units)
    if np.isnan(found["estimate"]):
        return ""
    return f"{change.words} {_in_words(fit, change.step * found[['estimate', 'lower', 'upper']])}."


def _for_each_class(fit: Fit, rows: Observations, change: _Change) -> str:
    """Return how the change moves each class's probability. The moves add up to nothing."""
    moves: list[str] = []
    for code, name in enumerate(fit.target.classes or ()):
        found = average_effect(fit, rows, change.name, change.level, change.held, of_class=code)
        if np.isnan(found["estimate"]):
            return ""
        ends = 100 * change.step * found[["estimate", "lower", "upper"]]
        size, lower, upper = told_apart(ends, _signed)
        units, kind = ("", "") if moves else (" percentage points", "95% interval ")
        interval = "" if ends.hasnans else f" ({kind}{lower} to {upper})"
        moves.append(f"of {name} by {size}{units}{interval}")
    return f"{change.words} moves the probability {listing(moves)}."


def _in_words(fit: Fit, found: pd.Series) -> str:
    target = fit.target
    if target.is_logged:
        size, lower, upper = told_apart(found, factor)
        said = f"multiplies {target.name} by {size}"
    elif target.quantity == "probability":
        size, lower, upper = told_apart(100 * found, _signed)
        said = f"moves {target.mean_label} by {size} percentage points"
    else:
        size, lower, upper = told_apart(found, _signed)
        what = target.name if target.centre == "mean" else f"the {target.centre} of {target.name}"
        said = f"goes with a change of {size} in {what}"
        if target.exposure is not None:
            said += f", with each row’s own {target.exposure}"
    if found.hasnans or fit.design.is_exact:
        return said
    return f"{said} (95% interval {lower} to {upper})"


def _signed(value: float, digits: int) -> str:
    return f"+{number(value, digits)}" if value > 0 else number(value, digits)

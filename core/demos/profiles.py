"""A model seen along one feature, with the others held at typical values."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..design import Inputs, Points, Variable, row_numbers
from ..models import (
    Fit,
    evenly_spaced,
    free_features,
    inputs_along,
    inputs_with,
    typical_inputs,
)
from ..wording import listing

_POINTS, _POINTS_ON_A_CYCLE = 240, 1_200


@dataclass(frozen=True, eq=False)
class Profile:
    """The values of one feature that a curve is drawn at, and where the others are held."""

    variable: Variable  # "Row" when the model has no features
    x: Floats  # the values swept
    inputs: Inputs  # of the whole model at each of them
    held: dict[str, float]
    moves_points: bool = False
    note: str = ""  # what is held where; empty if nothing is

    def positions(self, rows: Points) -> Floats:
        """Return where these rows lie along the profile."""
        if not rows.inputs:
            return np.asarray(row_numbers(rows.index), dtype=float)
        return rows.inputs[self.variable.name]

    def heights(self, fit: Fit, rows: Points) -> Floats:
        """Return the rows' targets, moved to where the fit would have them at the held values."""
        if not self.moves_points:
            return rows.as_rates().y
        moved = inputs_along(self.held, self.variable.name, self.positions(rows))
        there, here = (
            fit.design.linear_at(fit.working, each, len(rows)) for each in (moved, rows.inputs)
        )
        return rows.y + (there - here)


def profile(rows: Points, name: str | None) -> Profile:
    """Return the profile along this feature, or along the row numbers if there is none."""
    if name is None:
        at = np.asarray(row_numbers(rows.index), dtype=float)
        return Profile(Variable("Row"), np.array([at.min() - 0.5, at.max() + 0.5]), {}, {})
    held = typical_inputs(rows)
    del held[name]
    x = _sweep(rows, name)
    inputs = inputs_along(held, name, x)
    moves = bool(held) and rows.spec.family.link.is_identity  # only then do effects add up in y
    note = _note(rows, held, moves)
    return Profile(rows.variables[name], x, inputs, held, moves, note)


def held_values(rows: Points, held: Mapping[str, float]) -> dict[str, float]:
    """Return a value for each feature that is free to move: the one given, or a typical one."""
    typical = typical_inputs(rows)
    return {name: held.get(name, typical[name]) for name in free_features(rows)}


def inputs_at(rows: Points, held: Mapping[str, float], moving: Inputs) -> Inputs:
    """Return inputs in which some features move, others are held, and made columns follow.

    A made column may read others that the model lacks. Those are as in the most typical row.
    """
    typical, n_rows = typical_inputs(rows), len(next(iter(moving.values())))
    changes = {name: np.full(n_rows, value) for name, value in held.items()} | moving
    if changes.keys() == typical.keys():
        return changes
    distances = sum(
        np.abs(each - typical[feature]) / (np.ptp(each) or 1.0)
        for feature, each in rows.inputs.items()
    )
    return inputs_with(rows, rows.take(np.full(n_rows, np.argmin(distances))), changes)


def _sweep(rows: Points, name: str) -> Floats:
    levels, values = rows.variables[name].levels, rows.inputs[name]
    if levels is not None:
        return np.arange(len(levels), dtype=float)
    (form,) = (term.form for term in rows.spec.terms if term.column == name)
    if np.ptp(values) == 0:  # a lone value: look around it, as far as the form allows
        values = values[0] + np.array([-1, 1]) * max(abs(values[0]), 1)
    x = evenly_spaced(values, _POINTS_ON_A_CYCLE if form.name == "fourier" else _POINTS)
    unsuitable = form.unsuitable(x)
    return x if unsuitable is None else x[~unsuitable]


def _note(rows: Points, held: dict[str, float], moves: bool) -> str:
    if not held:
        return ""
    places = []
    for name, value in held.items():
        variable = rows.variables[name]
        places.append(f"{variable.name} at {variable.words(value)}")
    moved = "; the points are moved to match" if moves else ""
    return f"The picture holds {listing(places, most=3)}{moved}."

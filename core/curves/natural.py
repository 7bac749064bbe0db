"""Of several sets of values that draw the very same curve, the one that a person would write."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ..arrays import Floats, Indices
from .projection import Projector
from .waves import Waves

_MOST_FLIPPED = 3


def natural(projector: Projector, waves: Waves, values: Floats) -> Floats:
    """Return the values with the signs, order and phases that are nearest to the user's start.

    With no start, a width or an amplitude is positive, and a phase lies within half a turn of 0.
    """
    starts = np.array([each.start or 0.0 for each in projector.curve.free])
    forms = np.array([*_rearranged(values, np.flatnonzero(~projector.is_linear))])
    has_sign = np.ones(len(values), bool)
    for at, turn in waves.phases(values):
        forms = np.vstack([forms, forms + turn / 2 * np.eye(len(values))[at]])[:4_000]
        forms[:, at] -= turn * np.round((forms[:, at] - starts[at]) / turn)
        has_sign[at] = False
    forms, sums = projector.completed(forms)
    lower, upper = projector.curve.bounds
    own = projector.completed(values[None])[1][0]
    is_same = np.abs(sums - own) <= 1e-8 * own + 1e6 * projector.rows.rounding
    forms = forms[is_same & np.all((forms >= lower) & (forms <= upper), axis=1)]
    wrong_signs = ((forms < 0) != (starts < 0)) @ (1.0 * has_sign)
    distances = np.abs(np.log(np.abs(forms / starts)))[:, (starts != 0) & ~projector.is_linear]
    order = np.lexsort([np.round(distances.sum(axis=1), 6), wrong_signs])
    return forms[order[0]] if len(forms) else values


def _rearranged(values: Floats, places: Indices) -> Iterator[Floats]:
    """Yield the values as they are, with a few signs changed, and with two of them swapped."""
    for size in range(_MOST_FLIPPED + 1):
        for flipped in combinations(places, size):
            yield np.where(np.isin(np.arange(len(values)), flipped), -values, values)
    for one, other in combinations(places, 2):
        swapped = values.copy()
        swapped[[one, other]] = values[[other, one]]
        yield swapped

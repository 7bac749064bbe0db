"""The search for the parameters that make a curve's sum of squared misses least.

It draws many starts, descends from the most promising, and then draws one or two parameters of
the best afresh until that finds nothing lower. The draws are seeded, so a fit can be repeated.
"""

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..progress import watched
from .formula import CurveSpec
from .polishing import polished, rss_at
from .projection import Projector
from .rows import CurveRows
from .starts import draw_starts

_MOST_ROWS = 400  # that the starts are tried on
_FIRST_DRAWS, _LATER_DRAWS, _DESCENTS, _STEPS = 2_000, 600, 40, 40
_MOST_ROUNDS, _PATIENCE = 12, 2
_SAME = 1e-7  # sums of squares that differ by less than this share are of one valley


class NoCurve(InputError):
    """The formula is sound, but it has no one best fit to these rows."""


def best_values(curve: CurveSpec, rows: CurveRows, near: Floats | None = None) -> Floats:
    """Return the best values of the free parameters. `near` holds those of rows like these.

    A user's start is followed too, and its answer is kept unless the search finds a lower one.
    """
    with np.errstate(all="ignore"):
        if near is not None and np.isfinite(rss_at(curve, rows, near)):
            return polished(curve, rows, near)
        found = [polished(curve, rows, each) for each in _candidates(curve, rows)]
        sums = np.array([rss_at(curve, rows, each) for each in found])
    if not np.isfinite(sums).any():
        raise NoCurve("No values of the parameters were found that fit the rows.")
    return found[int(np.argmax(sums <= sums.min() * (1 + _SAME) + 1e-27 * len(rows.y)))]


def _candidates(curve: CurveSpec, rows: CurveRows) -> list[Floats]:
    """Return values to polish, with those that come from the user's start first."""
    random = np.random.default_rng(0)
    some = rows
    if len(rows.y) > _MOST_ROWS:
        some = rows.take(random.choice(len(rows.y), _MOST_ROWS, replace=False))
    projector = Projector(curve, some)
    if projector.is_linear.all():
        return [*projector.completed(np.zeros((1, len(curve.names))))[0]]
    given = np.array([np.nan if each.start is None else each.start for each in curve.free])
    from_start = []
    if not np.isnan(given).all():
        starts = np.where(np.isnan(given), draw_starts(curve, some, 200, random), given)
        values, rss = projector.completed(starts)
        from_start = [*projector.descended(values[[np.argmin(rss)]], 10 * _STEPS)[0]]
        from_start += [] if np.isnan(given).any() else [given]
    return [*from_start, *_valleys(projector, random)[: 1 if some is rows else 3]]


def _valleys(projector: Projector, random: np.random.Generator) -> Floats:
    """Return the lowest points that were found, the lowest first, one from each valley."""
    curve, rows = projector.curve, projector.rows
    best, sums = _descended(projector, draw_starts(curve, rows, _FIRST_DRAWS, random), random)
    sought, idle = np.flatnonzero(~projector.is_linear), 0
    for _ in watched(range(_MOST_ROUNDS)):
        if not len(best) or idle >= min(_PATIENCE, len(sought) - 1) + (len(sought) > 4):
            break
        starts = best[np.minimum(random.geometric(0.5, _LATER_DRAWS), len(best)) - 1]
        fresh, each = draw_starts(curve, rows, _LATER_DRAWS, random), np.arange(_LATER_DRAWS)
        for at in random.choice(sought, (2, _LATER_DRAWS)):
            starts[each, at] = fresh[each, at]
        more, more_sums = _descended(projector, starts, random)
        idle = 0 if len(more) and more_sums[0] < sums[0] * (1 - 1e-4) else idle + 1
        best, sums = _distinct(np.vstack([best, more]), np.append(sums, more_sums))
    return _distinct(*projector.descended(best[:4], 10 * _STEPS))[0]


def _descended(
    projector: Projector, starts: Floats, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """Descend from the lowest starts, and from some others in case those share a wrong valley."""
    values, _ = _distinct(*projector.completed(starts))
    half = _DESCENTS // 2
    others = random.permutation(values[half : half + len(values) // 4])[:half]
    return _distinct(*projector.descended(np.vstack([values[:half], others]), _STEPS))


def _distinct(values: Floats, sums: Floats) -> tuple[Floats, Floats]:
    order = np.argsort(sums)[: np.isfinite(sums).sum()]
    order = order[np.diff(sums[order], prepend=-np.inf) > _SAME * sums[order]]
    return values[order], sums[order]

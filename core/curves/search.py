"""The search for the parameters that make a curve's sum of squared misses least.

It draws many starts, descends from the most promising, and then draws one or two parameters of
the best afresh until that finds nothing lower.
"""

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..progress import watched
from ..wording import counted
from .formula import CurveSpec
from .natural import natural
from .polishing import polished, rss_at
from .projection import Projector
from .rows import CurveRows
from .soundness import NoCurve, fault_of
from .starts import StartDrawer
from .waves import Waves

_MOST_ROWS = 400  # that the starts are tried on
_FIRST_DRAWS, _LATER_DRAWS, _DESCENTS, _STEPS = 2_000, 600, 40, 40
_MOST_ROUNDS = 12
_SAME = 1e-7  # sums of squares that differ by less than this share are of one valley


def best_values(curve: CurveSpec, rows: CurveRows, near: Floats | None = None) -> Floats:
    """Return the best values of the free parameters. `near` holds those of rows like these.

    A user's start is followed too, and its answer is kept unless the search finds a lower one.
    """
    if len(rows.y) < len(curve.names):
        raise InputError(
            f"{counted(len(rows.y), 'row')} cannot determine {len(curve.names)} parameters. "
            "Add rows, or fix a parameter."
        )
    with np.errstate(all="ignore"):
        if near is not None and np.isfinite(rss_at(curve, rows, near)):
            return _best_of(curve, rows, [near])
        search = _Search(curve, rows)
        if not (candidates := search.candidates()):
            raise search.why_nothing()
        return _best_of(curve, rows, candidates)


def rough_values(curve: CurveSpec, rows: CurveRows) -> Floats:
    """Return somewhere for sliders to begin if the search has no answer: the best first draw."""
    with np.errstate(all="ignore"):
        search = _Search(curve, rows)
        draws = search.drawer.draw(_LATER_DRAWS)
        values, sums = search.projector.completed(draws)
    return values[np.argmin(sums)] if np.isfinite(sums).any() else search.drawer.sizes[0]


def _best_of(curve: CurveSpec, rows: CurveRows, candidates: list[Floats]) -> Floats:
    """Return the first of the lowest minima, or raise why the lowest is no answer."""
    found = [polished(curve, rows, each) for each in candidates]
    sums = np.array([rss_at(curve, rows, each) for each in found])
    level = sums.min() * (1 + _SAME) + rows.rounding
    lowest = [each for each, rss in zip(found, sums, strict=True) if rss <= level]
    faults = [fault_of(curve, rows, each) for each in lowest]
    if None not in faults:
        raise next(filter(None, faults))
    return lowest[faults.index(None)]


class _Search:
    def __init__(self, curve: CurveSpec, rows: CurveRows) -> None:
        self.curve, self.rows, self.waves = curve, rows, Waves(curve, rows)
        self.projector = Projector(curve, rows.sample(_MOST_ROWS))
        self.drawer = StartDrawer(curve, self.projector.rows, self.waves)

    def candidates(self) -> list[Floats]:
        """Return values to polish, with those that come from the user's start first."""
        if self.projector.is_linear.all():
            found = [*self.projector.completed(self.drawer.draw(1))[0]]
        else:
            found = [*self._from_start(), *self._valleys()]
            found = [natural(self.projector, self.waves, each) for each in found]
        return [each for each in found if np.isfinite(rss_at(self.curve, self.rows, each))]

    def why_nothing(self) -> InputError:
        """Return an error that names the rows in which the curve has no value, if it can."""
        starts = self.drawer.draw(max(min(200, 2_000_000 // len(self.rows.y)), 5))
        undefined = ~np.isfinite(self.curve.at(self.rows.inputs, starts))
        if (always := np.asarray(undefined.all(axis=0))).any():
            return InputError(
                f"The curve has no value in {self.rows.named(always)}, as when it divides by zero "
                "or takes the log, the root or a power of a negative number. Change the curve, or "
                "exclude those rows."
            )
        return NoCurve("The search found no values that give the curve a height in every row.")

    def _from_start(self) -> list[Floats]:
        given = np.array([np.nan if each.start is None else each.start for each in self.curve.free])
        if np.isnan(given).all():
            return []
        values, sums = self.projector.completed(
            np.where(np.isnan(given), self.drawer.draw(200), given)
        )
        return [*self.projector.descended(values[[np.argmin(sums)]], 10 * _STEPS)[0]]

    def _valleys(self) -> Floats:
        """Return the lowest point that was found and, on a sample of the rows, any close rivals."""
        random, sought = self.drawer.random, np.flatnonzero(~self.projector.is_linear)
        best, sums = self._descended(self.drawer.draw(_FIRST_DRAWS))
        idle, patience = 0, min(len(sought) - 1, 3)
        for _ in watched(range(_MOST_ROUNDS)):
            if not len(best) or idle >= patience:
                break
            starts = best[np.minimum(random.geometric(0.5, _LATER_DRAWS), len(best)) - 1]
            fresh, each = self.drawer.draw(_LATER_DRAWS), np.arange(_LATER_DRAWS)
            for at in random.choice(sought, (2, _LATER_DRAWS)):
                starts[each, at] = fresh[each, at]
            more, more_sums = self._descended(starts)
            idle = 0 if len(more) and more_sums[0] < sums[0] * (1 - 1e-4) else idle + 1
            best, sums = self._distinct(np.vstack([best, more]), np.append(sums, more_sums))
        best, sums = self._distinct(*self.projector.descended(best[:4], 10 * _STEPS))
        return best[:1] if self.projector.rows is self.rows else best[sums <= 1.2 * sums[:1]]

    def _descended(self, starts: Floats) -> tuple[Floats, Floats]:
        """Descend from the lowest starts, and from others in case those share a wrong valley."""
        values, _ = self._distinct(*self.projector.completed(starts))
        half = _DESCENTS // 2
        others = self.drawer.random.permutation(values[half : half + len(values) // 4])[:half]
        chosen = np.vstack([values[:half], others])
        return self._distinct(*self.projector.descended(chosen, _STEPS))

    def _distinct(self, values: Floats, sums: Floats) -> tuple[Floats, Floats]:
        """Return the usable ones from the lowest up, with one of each that fit alike."""
        sums = np.where(self.waves.are_too_quick(values), np.inf, sums)
        order = np.argsort(sums)[: np.isfinite(sums).sum()]
        order = order[np.diff(sums[order], prepend=-np.inf) > _SAME * sums[order]]
        return values[order], sums[order]

"""Random values of a curve's parameters to start from, at sizes that suit the data."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from ..steps import Tree
from .calculus import names_in, parts_of, worked_out
from .formula import CurveSpec
from .rows import CurveRows
from .sizes import likely_sizes
from .waves import Waves

_SPREADS = (0.7, 1.5, 3.0)  # of a draw's logarithm, about the likely size
# A column has more than one size: years are about 2,000, but may differ by only 10.
_MEASURES: tuple[Callable[[Floats], float], ...] = (
    lambda x: np.abs(x).max(),
    lambda x: np.median(np.abs(x)),
    lambda x: np.ptp(x) / 2,
    lambda x: np.ptp(x) / 6,
    lambda x: np.ptp(x) / 30,
)


class StartDrawer:
    """The draws are seeded, so a fit can be repeated."""

    def __init__(self, curve: CurveSpec, rows: CurveRows, waves: Waves) -> None:
        self.curve, self.rows, self.waves = curve, rows, waves
        self.random = np.random.default_rng(0)
        self.sizes = np.array([self._sizes(measure) for measure in _MEASURES])

    def draw(self, count: int) -> Floats:
        """Return `count` rows of values, each within its bounds."""
        random, shape = self.random, (count, len(self.curve.names))
        starts = self.sizes[random.integers(len(self.sizes), size=count)]
        starts *= np.where(random.random(shape) < 0.3, -1, 1)
        starts *= np.exp(random.choice(_SPREADS, (count, 1)) * random.standard_normal(shape))
        for part in parts_of(self.curve.tree):
            if part.kind == "call" and part.text in ("+", "-", "/"):
                self._place_among_rows(part, starts)
        self.waves.set_frequencies(starts, random)
        return self._within_bounds(starts)

    def _sizes(self, measure: Callable[[Floats], float]) -> Floats:
        curve = self.curve
        known = {name: measure(self.rows.inputs[column]) for name, column in curve.columns}
        known |= {each.name: each.start or 0.0 for each in curve.parameters if each.is_fixed}
        return likely_sizes(curve.tree, curve.names, known, np.abs(self.rows.y).max())

    def _place_among_rows(self, pair: Tree, starts: Floats) -> None:
        """In half the starts, give the centre in x − centre or x / centre a value that x has."""
        curve, random, count = self.curve, self.random, len(starts)
        lone, other = sorted((pair.parts * 2)[:2], key=lambda part: part.text not in curve.names)
        has_column = any(name in names_in(other) for name, _ in curve.columns)
        if lone.kind == "call" or lone.text not in curve.names or not has_column:
            return
        # Where y is far from usual there may be a peak, so such rows are drawn more often.
        oddness = np.abs(self.rows.y - np.median(self.rows.y))
        chances = 1 / len(oddness) + oddness / max(oddness.sum(), 1e-300)
        one, two = random.choice(len(oddness), (2, count), p=chances / chances.sum())
        share = random.random(count) * (random.random(count) < 0.3)
        inputs = {
            n: (x[one] + share * (x[two] - x[one]))[:, None] for n, x in self.rows.inputs.items()
        }
        places = worked_out(other, curve.known(inputs, starts)).value[:, 0]
        places = -places if pair.text == "+" else places
        is_moved = np.isfinite(places) & (random.random(count) < 0.5)
        starts[is_moved, curve.names.index(lone.text)] = places[is_moved]

    def _within_bounds(self, starts: Floats) -> Floats:
        lower, upper = self.curve.bounds
        inside = np.select(
            [np.isinf(upper), np.isinf(lower)],
            [lower + np.abs(starts), upper - np.abs(starts)],
            lower + (upper - lower) * self.random.random(starts.shape),
        )
        return np.where((starts >= lower) & (starts <= upper), starts, inside)

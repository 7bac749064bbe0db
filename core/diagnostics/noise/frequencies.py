"""How often each count occurs, beside how often the model expects it."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Indices
from ...models import Fit
from ..ranking import Ranking
from .quantiles import noise_of

_MOST_BARS, _WIDEST_BAR = 25, 5
_MOST_ROWS = 4_000  # evenly spaced by their means, which stand for any more


@dataclass(frozen=True, eq=False)
class Frequencies:
    """Each bar holds `width` whole numbers from its start. The last also holds all above it."""

    starts: Indices
    width: int
    observed: Floats
    expected: Floats
    bars: Indices  # the one that each row is in
    is_open: bool  # whether a count could lie beyond the last bar


def frequencies(fit: Fit) -> Frequencies | None:
    """Return them for a target of small counts, or None if its values would seldom repeat."""
    rows = fit.design.observations
    if fit.family.outcome != "count" or (rows.trials is not None and np.ptp(rows.trials)):
        return None
    noise, outcomes = noise_of(fit)
    if noise is None:
        return None
    top = int(np.ceil(Ranking.of(outcomes, rows.counts).quantiles(np.array(0.99)))) + 1
    top = top if rows.trials is None else min(top, int(rows.trials[0]))
    width = top // _MOST_BARS + 1
    if width > _WIDEST_BAR:
        return None
    starts = np.arange(0, top + 1, width)
    bars = np.minimum(outcomes // width, len(starts) - 1).astype(int)
    by_mean, n_rows = Ranking.of(fit.linear_predictor, rows.counts), min(rows.n_cases, _MOST_ROWS)
    typical = by_mean.rows[by_mean.places((np.arange(n_rows) + 0.5) * rows.n_cases / n_rows)]
    below = noise_of(fit, typical)[0].cdf(starts[:, None] - 1).mean(axis=1)
    observed = np.bincount(bars, rows.counts, len(starts)).astype(float)
    is_open = rows.trials is None or starts[-1] + width - 1 != rows.trials[0]
    expected = rows.n_cases * np.diff(below, append=1)
    return Frequencies(starts, width, observed, expected, bars, bool(is_open))

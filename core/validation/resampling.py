"""How the bootstrap draws rows that belong together: as whole groups, or in blocks of time."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ..arrays import Floats, Indices, Mask
from ..design import Design
from ..models import Fit, Projection, lag_correlation, lone_directions
from .units import SamplingUnits, groupings_of, units_of

_FEWEST_BLOCKS = 4
_HIGHEST_CORRELATION = 0.99


@dataclass(frozen=True, eq=False)
class Blocks:
    """Runs of neighbouring units that are drawn in one piece. A group is a run of one."""

    units: SamplingUnits
    length: int = 1

    @property
    def count(self) -> float:
        """How many of them the rows would fill."""
        return self.units.count / self.length

    def draw(self, random: np.random.Generator, resamples: int) -> Floats:
        """Return how often each resample draws each row. A run wraps from the end to the start."""
        n = self.units.count
        starts = random.integers(n, size=(resamples, -(-n // self.length), 1))
        drawn = (starts + np.arange(self.length)).reshape(resamples, -1)[:, :n] % n
        return tallies(drawn)[:, self.units.codes]

    @property
    def widening(self) -> float:
        """What the spread of the refits is multiplied by, since few blocks understate it.

        It is t over z for the blocks' degrees of freedom, with the usual √(k / (k − 1)).
        """
        k = self._effective_count
        return float(np.sqrt(k / (k - 1)) * special.stdtrit(k - 1, 0.975) / special.ndtri(0.975))

    @property
    def _effective_count(self) -> float:
        """How many blocks of one size would say as much as these, whose sizes may differ."""
        sizes = np.bincount(self.units.codes).astype(float)
        return max(float(sizes.sum() ** 2 / (sizes @ sizes)) / self.length, 2.0)


def blocks_of(fit: Fit) -> list[Blocks]:
    """Return each way in which the fit's rows are drawn together: none if they are independent."""
    rows = fit.design.observations
    units = units_of(rows)
    if units and units.kind == "times":
        by_class = fit.residuals.to_numpy().reshape(len(rows), -1).T
        return [Blocks(units, max(_block_length(units, each) for each in by_class))]
    return [Blocks(groups) for groups in groupings_of(rows)]


def resting_on_one(design: Design, units: SamplingUnits) -> Mask:
    """Return which coefficients could not be determined without some one unit.

    Every usable resample holds that unit, and so shows nothing of how another might differ.
    """
    to_terms = design.conversion.matrix @ design.r_inverse
    moved = to_terms @ lone_directions(Projection.of(design), units.codes).T
    is_moved = np.abs(moved).sum(axis=1) > 1e-6 * np.abs(to_terms).sum(axis=1)
    return np.tile(is_moved, design.target.n_predictors)


def tallies(drawn: Indices) -> Floats:
    """Return how often each line of n draws from range(n) holds each number."""
    places = drawn + drawn.shape[1] * np.arange(len(drawn))[:, None]
    return np.bincount(places.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)


def _block_length(times: SamplingUnits, residuals: Floats) -> int:
    """Return twice the length that estimates the variance of an AR(1) series' mean best.

    An interval suffers more from blocks that are too short than from blocks that are too few.
    """
    n, e = times.count, np.bincount(times.codes, residuals).astype(float)
    rho = min(abs(lag_correlation(e)), _HIGHEST_CORRELATION) if e.any() else 0.0
    best = (1.5 * n) ** (1 / 3) * (2 * rho / (1 - rho**2)) ** (2 / 3)
    return max(min(round(2 * best), n // _FEWEST_BLOCKS), 1)

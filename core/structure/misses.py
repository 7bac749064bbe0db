"""Whether the rows of a group miss alike."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ..arrays import Floats
from ..lazy import cached_property
from .groupings import NO_LIKENESS, Grouping, Likeness

_ABSORBED = 2 / 3  # of the differences between groups, which the columns could reproduce
_ROUNDING = 1e-8


@dataclass(frozen=True, eq=False)
class Misses:
    """A weighted least-squares fit of `response`, whose residuals are to be looked at by group."""

    matrix: Floats
    root: Floats  # root·rootᵀ is the pseudo-inverse of XᵀWX
    weights: Floats  # of each row, with all its cases
    response: Floats
    n_cases: int

    @cached_property
    def residuals(self) -> Floats:
        along = self.root.T @ (self.matrix.T @ (self.weights * self.response))
        return self.response - self.matrix @ (self.root @ along)

    @cached_property
    def rss(self) -> float:
        """The residual sum of squares, which is 0 if only rounding is left."""
        rss, whole = (float(self.weights @ each**2) for each in (self.residuals, self.response))
        return rss if rss > 1e-20 * whole else 0.0

    def of_levels(self, grouping: Grouping, target: Floats) -> Likeness:
        """Return the F test of giving each group an intercept of its own.

        It is the one-way test of the residuals, corrected for what the columns took out of the
        groups' means. Columns that barely vary within a group can take nearly all of that, and
        pass it off as their own effect. Then it is the target that is tested.
        """
        sizes = np.sqrt(grouping.sums(self.weights))
        means = grouping.sums(self.weights * self.residuals) / sizes
        overlap = grouping.weighted_sums(self.matrix, self.weights) @ self.root / sizes[:, None]
        # The share of each direction in the columns' span that lies between the groups.
        absorbed, directions = np.linalg.eigh(overlap.T @ overlap)
        along, is_free = means @ overlap @ directions, absorbed < 1 - _ROUNDING
        between = means @ means + np.sum(along[is_free] ** 2 / (1 - absorbed[is_free]))
        extra = grouping.n_groups - int(np.sum(~is_free))
        spare = self.n_cases - self.root.shape[1] - extra
        found = NO_LIKENESS
        if extra and spare > 0 and self.rss:
            within = max(1 - between / self.rss, 0)
            p_value = float(special.betainc(spare / 2, extra / 2, within))
            found = Likeness(p_value, 1 - within * (spare + extra) / spare)
        is_absorbed = spare <= 0 or absorbed.sum() > _ABSORBED * grouping.n_groups
        return min(found, grouping.one_way(target)) if is_absorbed else found

    def of_slopes(self, grouping: Grouping, features: list[Floats]) -> Likeness:
        """Return the test of whether groups that have intercepts of their own differ in a slope."""
        pulls = (self._within(grouping, x) * self.weights * self.residuals for x in features)
        best = min(map(grouping.one_way, pulls), default=NO_LIKENESS) if self.rss else NO_LIKENESS
        return best._replace(p_value=min(best.p_value * max(len(features), 1), 1))

    def beyond(self, grouping: Grouping, known: Grouping) -> Likeness:
        """Return the test of a second grouping, which gets no credit for what `known` explains."""
        if not self.rss or grouping.lies_within(known):
            return NO_LIKENESS
        if known.lies_within(grouping):  # as schools hold classes: a class then counts once
            holders = Grouping(grouping.name, known.holders(grouping))
            return holders.one_way(self._means(known, self.residuals))
        return grouping.one_way(np.sqrt(self.weights) * self._within(known, self.residuals))

    def _means(self, grouping: Grouping, values: Floats) -> Floats:
        return grouping.sums(self.weights * values) / grouping.sums(self.weights)

    def _within(self, grouping: Grouping, values: Floats) -> Floats:
        """Return the values less their group's mean, or zeros if no more than rounding is left."""
        means = self._means(grouping, values)[grouping.codes]
        within = np.where(grouping.is_labelled, values - means, 0)
        return within if np.ptp(within) > _ROUNDING * np.ptp(values) else np.zeros(len(values))

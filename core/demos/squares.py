"""R² as a picture: the squared misses about the mean shrink to those about the fit."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..models import Fit
from ..solvers import null_linear


@dataclass(frozen=True, eq=False)
class Shrinking:
    """The misses as each row's guess moves in a straight line from the baseline to the fit."""

    baseline: Floats  # each row's guess with no features: the mean, or zero with no intercept
    shares: Floats  # how much each row's square counts for, by its weight and its count
    totals: Floats  # the weighted sum of squared misses at each stop, from TSS to RSS

    @property
    def unexplained(self) -> Floats:
        """The share of TSS that is left at each stop. The last is 1 − R²."""
        return self.totals / self.totals[0]


def has_squares(fit: Fit) -> bool:
    """Whether the fit has an R², and features that could earn it."""
    return fit.family.is_least_squares and bool(fit.design.spec.terms) and fit.summary.tss > 0


def shrinking(fit: Fit, stops: int) -> Shrinking:
    """Return the totals over all the rows, at evenly spaced stops.

    With a share s of the way still to go, a row's miss is e + s·g, where e is its residual and g
    is the gap from its baseline to its fitted value. So the total is Σe² + 2sΣeg + s²Σg².
    """
    rows = fit.design.observations
    baseline = np.broadcast_to(null_linear(rows), len(rows))
    residuals = fit.residuals.to_numpy()
    e, g = rows.pooled(residuals), rows.pooled(rows.y - baseline - residuals)
    to_go = np.linspace(1, 0, stops)
    totals = e @ e + 2 * to_go * (e @ g) + to_go**2 * (g @ g)
    shares = np.ones(len(rows)) if rows.shares is None else rows.shares
    return Shrinking(baseline, shares, rows.weight_unit * totals)

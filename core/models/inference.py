"""How sure a fit is: the covariance of its coefficients, and what that allows for."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .uncertainty import Errors, Spread, Timeline

_TEXTBOOK = Errors()


@dataclass(frozen=True, eq=False)
class Inference:
    """How sure a fit's coefficients are.

    A penalised fit has an empty one, since the usual covariance does not hold for it.
    """

    covariance_factor: Floats | None = None  # F, where FFᵀ is that of the working coefficients
    df: float = np.inf  # behind the standard errors; ∞ means z in place of t
    hat_root: Floats | None = None  # F for a scale of 1, from which leverages come
    noise: float = 1.0  # the root of the scale: σ, for a row of average weight
    errors: Errors = _TEXTBOOK  # the kind that `covariance_factor` and `df` are of
    timeline: Timeline | None = None
    spread: Spread | None = None  # if prediction intervals follow an uneven one
    noise_factor: float = 1.0  # residuals that are alike understate σ by this much

    @property
    def is_plain(self) -> bool:
        """Whether the fit is the best with no penalty. Only then do residuals have a theory."""
        return self.hat_root is not None

    @property
    def has_errors(self) -> bool:
        return self.covariance_factor is not None and self.df > 0

    def error_of(self, weights: Floats) -> float:
        """Return the standard error of this combination of the working coefficients."""
        return float(self.errors_of(weights[None])[0])

    def errors_of(self, combinations: Floats) -> Floats:
        """Return the same for each row of `combinations`, or NaN where it is undefined."""
        if self.covariance_factor is None:
            return np.full(len(combinations), np.nan)
        errors = _lengths(combinations @ self.covariance_factor)
        if self.errors.cluster is not None and self.hat_root is not None:
            # What rests on one whole cluster has nothing to tell its error by.
            errors[errors < 1e-6 * self.noise * _lengths(combinations @ self.hat_root)] = np.nan
        return errors


def _lengths(rows: Floats) -> Floats:
    return np.hypot.reduce(rows, axis=1, initial=0.0)

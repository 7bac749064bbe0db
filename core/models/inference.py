"""How sure a fit is: the covariance of its coefficients, and what that allows for."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from .errors.sandwich import Covariance, widest
from .summary import coefficient_table
from .uncertainty import DeferredSpread, Errors, Spread, Timeline

_TEXTBOOK = Errors()


@dataclass(frozen=True, eq=False)
class Inference:
    """How sure a fit's coefficients are.

    A penalised fit has an empty one, since the usual covariance does not hold for it.
    """

    covariance_factor: Floats | None = None  # F, where FFᵀ is the textbook's, or the posterior's
    df: float = np.inf  # the most that an error has, as `errors_and_df` gives; ∞ means z, not t
    hat_root: Floats | None = None  # F for a scale of 1, from which leverages come
    noise: float = 1.0  # the root of the scale: σ, for a row of average weight
    errors: Errors = _TEXTBOOK
    timeline: Timeline | None = None
    spread: Spread | DeferredSpread | None = None  # if prediction intervals follow an uneven one
    noise_factor: float = 1.0  # residuals that are alike understate σ by this much
    # Any that take the textbook's place. They are of Q's coefficients, in units of `noise`.
    covariances: tuple[Covariance, ...] = ()
    own_root: Floats | None = None  # a median fit's `root`, which leverages alone do not give

    @property
    def root(self) -> Floats:
        """The matrix from Q's coefficients, in units of `noise`, to the working ones."""
        return np.asarray(self.hat_root if self.own_root is None else self.own_root)

    @property
    def is_plain(self) -> bool:
        """Whether the fit is the best with no penalty. Only then do residuals have a theory."""
        return self.hat_root is not None

    @property
    def has_errors(self) -> bool:
        return self.covariance_factor is not None and self.df > 0

    @property
    def has_own_df(self) -> bool:
        """Whether the degrees of freedom differ from one coefficient to another."""
        return any(each.stacks for each in self.covariances)

    @property
    def has_blind_spots(self) -> bool:
        """Whether some combination of the coefficients rests on one group, and so has no error."""
        return any(each.blind is not None and len(each.blind) for each in self.covariances)

    def error_of(self, weights: Floats) -> float:
        """Return the standard error of this combination of the working coefficients."""
        return float(self.errors_and_df(weights[None])[0][0])

    def df_of(self, weights: Floats) -> float:
        """Return the degrees of freedom behind that error."""
        return float(self.errors_and_df(weights[None])[1][0])

    def errors_and_df(self, combinations: Floats) -> tuple[Floats, Floats]:
        """Return both for each row of `combinations`. An error that is undefined is NaN."""
        if not self.covariances:
            return self.plain_errors_of(combinations), np.full(len(combinations), float(self.df))
        errors, df = widest(self.covariances, combinations @ self.root)
        return self.noise * errors, df

    def plain_errors_of(self, combinations: Floats) -> Floats:
        """Return the errors by `covariance_factor`, which take the rows to be independent."""
        if self.covariance_factor is None:
            return np.full(len(combinations), np.nan)
        return np.hypot.reduce(combinations @ self.covariance_factor, axis=1, initial=0.0)

    def factors_along(self, weights: Floats) -> list[tuple[Floats, float]]:
        """Return an F for each covariance FFᵀ in use, with its df for this combination."""
        if not self.covariances:
            return [(np.asarray(self.covariance_factor), self.df)]
        mix = weights @ self.root / np.linalg.norm(weights @ self.root)
        scale = self.noise * self.root
        return [(scale @ each.root, float(each.df_of(mix[None])[0])) for each in self.covariances]

    def row_for(
        self, name: str, estimate: float, weights: Floats, level: float = 0.95
    ) -> pd.Series:
        """Return one combination as a row of a table of coefficients."""
        errors, df = self.errors_and_df(weights[None])
        return coefficient_table([name], np.array([estimate]), errors, df, level).iloc[0]

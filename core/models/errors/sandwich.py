"""Covariances that do not take the errors to be even and independent.

With Q an orthonormal basis of the (weighted) columns, the coefficients of Q are Qᵀy. Each function
gives their covariance QᵀΩQ for some estimate Ω of the errors' own, from the residuals e.
An `order` names the row of each case, earliest first.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from ...arrays import Floats, Indices
from .projection import Projection
from .satterthwaite import Stack, satterthwaite

_MOST_UNSEEN = 0.01  # of a combination's textbook variance


class Covariance(NamedTuple):
    """A covariance of Q's coefficients. `mixes` are combinations of those, as rows of length 1."""

    matrix: Floats
    df: float
    variance: float  # of one error
    stacks: tuple[Stack, ...] = ()  # if there are any, the df are Satterthwaite's, up to `df`
    blind: Floats | None = None  # the mixes that rest on one group
    tests_several: bool = True  # it has a say in a test of several coefficients at once

    @property
    def root(self) -> Floats:
        """F, with FFᵀ the matrix."""
        sizes, directions = np.linalg.eigh(self.matrix)
        return directions * np.sqrt(np.maximum(sizes, 0))

    def errors_of(self, mixes: Floats) -> Floats:
        """Return the standard error of each mix, or NaN if it rests on one group."""
        errors = np.linalg.norm(mixes @ self.root, axis=1)
        if self.blind is not None:
            errors[np.sum((mixes @ self.blind.T) ** 2, axis=1) > _MOST_UNSEEN] = np.nan
        return errors

    def df_of(self, mixes: Floats) -> Floats:
        """Return the degrees of freedom behind each of those errors."""
        if self.stacks:
            return np.minimum(satterthwaite(self.stacks, mixes), self.df)
        return np.full(len(mixes), float(self.df))


def widest(covariances: Sequence[Covariance], combinations: Floats) -> tuple[Floats, Floats]:
    """Return each combination's error and df, by the covariance whose 95% interval is widest.

    Both are NaN if any of the covariances cannot tell.
    """
    lengths = np.hypot.reduce(combinations, axis=1, initial=0.0)
    mixes = combinations / np.where(lengths > 0, lengths, 1)[:, None]
    errors = np.array([each.errors_of(mixes) for each in covariances])
    df = np.array([each.df_of(mixes) for each in covariances])
    chosen = np.zeros(len(mixes), int)
    if len(covariances) > 1:
        chosen = np.argmax(errors * special.stdtrit(df, 0.975), axis=0)  # NaN counts as greatest
    errors, df = np.choose(chosen, errors), np.choose(chosen, df)
    return lengths * errors, np.where(np.isnan(errors), np.nan, df)


def textbook(span: Projection, e: Floats) -> Covariance:
    """σ²I. For counts, σ² is Pearson's dispersion, and these are the quasi-likelihood errors."""
    variance = span.total(e**2) / span.df
    return Covariance(variance * np.eye(span.matrix.shape[1]), span.df, variance)


def hc1(span: Projection, e: Floats) -> Covariance:
    """diag(e²) · m/(m − p)."""
    return textbook(span, e)._replace(matrix=span.gram(e) * span.n_cases / span.df)


def hc2(span: Projection, e: Floats) -> Covariance:
    """diag(e² / (1 − h)), on Satterthwaite's df. It is CR2 with each case a group of its own."""
    plain, room = textbook(span, e), 1 - span.leverages
    stretches = np.where(room > 0, room, np.inf) ** -0.5
    rows = span.basis[:, None]
    stack = Stack(rows, rows * stretches[:, None, None], span.counted(np.ones(len(e))))
    scaled = np.where(room > 0, e * stretches, plain.variance**0.5)
    return plain._replace(matrix=span.gram(scaled), stacks=(stack,))


def hc3(span: Projection, e: Floats) -> Covariance:
    """diag(e² / (1 − h)²). A row of leverage 1 has no residual to tell by, and gets σ²."""
    plain, room = textbook(span, e), 1 - span.leverages
    scaled = np.divide(e, room, out=np.full(len(e), plain.variance**0.5), where=room > 0)
    return plain._replace(matrix=span.gram(scaled))


def newey_west(span: Projection, e: Floats, order: Indices, lags: int) -> Covariance:
    """eeᵀ with Bartlett's weights 1 − lag/(L + 1), × m/(m − p).

    Those weights are what comes of squaring moving sums of L + 1 rows.
    """
    sums = np.zeros((span.matrix.shape[1], len(order) + lags))
    for total, column in zip(sums, span.basis.T, strict=True):
        total[: len(order)] = (column * e)[order]
        np.cumsum(total, out=total)
        total[lags + 1 :] -= total[: -lags - 1].copy()
    return textbook(span, e)._replace(matrix=sums @ sums.T / (lags + 1) * span.n_cases / span.df)


def usual_lags(n_rows: int) -> int:
    """Newey and West's rule of 1994."""
    return int(4 * (n_rows / 100) ** (2 / 9))

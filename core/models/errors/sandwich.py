"""Covariances that do not take the errors to be even and independent.

With Q an orthonormal basis of the (weighted) columns, the coefficients of Q are Qᵀy. Each function
gives their covariance QᵀΩQ for some estimate Ω of the errors' own, from the residuals e.
An `order` names the row of each case, earliest first.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Indices
from .projection import Projection


class Covariance(NamedTuple):
    matrix: Floats
    df: float
    variance: float  # of one error

    @property
    def root(self) -> Floats:
        """F, with FFᵀ the matrix."""
        sizes, directions = np.linalg.eigh(self.matrix)
        return directions * np.sqrt(np.maximum(sizes, 0))


def textbook(span: Projection, e: Floats) -> Covariance:
    """σ²I."""
    variance = span.total(e**2) / span.df
    return Covariance(variance * np.eye(span.matrix.shape[1]), span.df, variance)


def hc1(span: Projection, e: Floats) -> Covariance:
    """diag(e²) · m/(m − p)."""
    return textbook(span, e)._replace(matrix=span.gram(e) * span.n_cases / span.df)


def hc3(span: Projection, e: Floats) -> Covariance:
    """diag(e² / (1 − h)²). A row of leverage 1 has no residual to tell by, and gets σ²."""
    plain, room = textbook(span, e), 1 - span.leverages
    scaled = np.divide(e, room, out=np.full(len(e), plain.variance**0.5), where=room > 0)
    return plain._replace(matrix=span.gram(scaled))


def clustered(span: Projection, e: Floats, groups: Indices) -> Covariance:
    """CR1: eeᵀ within each of G groups, × G/(G − 1) · (m − 1)/(m − p), with t on G − 1."""
    count = int(groups.max()) + 1
    sums = np.array(
        [np.bincount(groups, span.counted(column * e), count) for column in span.basis.T]
    )
    matrix = sums @ sums.T * count / (count - 1) * (span.n_cases - 1) / span.df
    return textbook(span, e)._replace(matrix=matrix, df=count - 1)


def newey_west(span: Projection, e: Floats, order: Indices, lags: int) -> Covariance:
    """eeᵀ with Bartlett's weights 1 − lag/(L + 1), × m/(m − p).

    Those weights are what comes of squaring moving sums of L + 1 rows.
    """
    sums = np.zeros((span.matrix.shape[1], len(order) + lags))
    for total, column in zip(sums, span.basis.T, strict=True):
        total[: len(order)] = (column * e)[order]
        np.cumsum(total, out=total)
        total[lags + 1 :] -= total[: -lags - 1].copy()
    return textbook(span, e)._replace(matrix=sums @ sums.T / (lags + 1) * len(order) / span.df)


def usual_lags(n_rows: int) -> int:
    """Newey and West's rule of 1994."""
    return int(4 * (n_rows / 100) ** (2 / 9))

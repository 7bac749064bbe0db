"""A Gaussian prior times a Gaussian likelihood, and the precisions that the evidence favours.

With prior θ ~ N(0, I/α) and noise N(0, 1/β), the posterior is Gaussian with precision
A = αI + βXᵀX and mean βA⁻¹Xᵀy (Bishop, Pattern Recognition and Machine Learning, 3.3 and 3.5).
"""

from dataclasses import dataclass

import numpy as np
import scipy
from scipy.linalg import qr

from ..arrays import Floats, inverted
from ..design import Design
from .coordinates import Coordinates


@dataclass(frozen=True, eq=False)
class Prior:
    """The prior N(0, I/α) in these coordinates, but flat in the first `n_flat` of them."""

    coordinates: Coordinates
    n_flat: int
    is_raw: bool = False  # in the user's units, not of standardised terms


@dataclass(frozen=True, eq=False)
class Compromise:
    """The θ that minimises RSS + (α/β)Σθ², which is the posterior mean."""

    ratio: float
    working: Floats
    root: Floats  # F, where FFᵀ/β is the posterior covariance of `working`
    misfit: float  # that least value
    log_occam: float  # log of the share of the prior's volume that the posterior keeps
    n_free: int  # rows, less those spent on flat coordinates

    def log_evidence(self, beta: float) -> float:
        """Return log p(y), with θ integrated out."""
        return float(
            self.log_occam + self.n_free / 2 * np.log(beta / (2 * np.pi)) - beta * self.misfit / 2
        )


def compromise(design: Design, prior: Prior, ratio: float) -> Compromise:
    """Return the posterior for this α/β. The prior counts as extra rows that say θ = 0."""
    to_theta, offset = prior.coordinates.inverse, prior.coordinates.offset
    extra = np.sqrt(ratio) * to_theta[prior.n_flat :]
    x, y = np.vstack([design.r, extra]), np.concatenate([design.qty, extra @ offset])
    # A prior in raw units makes rows of wildly different sizes. Longest first, with pivoting,
    # QR stays accurate for each of them.
    longest = np.argsort(-np.abs(x).max(axis=1), kind="stable")
    q, r, pivots = qr(x[longest], pivoting=True)
    rotated, p = y[longest] @ q, design.n_terms
    root = inverted(r[:p])[np.argsort(pivots)]
    misfit = float(np.sum(rotated[p:] ** 2) + design.factor[-1, -1] ** 2)
    log_volume = np.log(np.abs(np.diag(to_theta))).sum() - np.log(np.abs(np.diag(r))).sum()
    with np.errstate(divide="ignore"):
        log_occam = log_volume + (len(extra) / 2 * np.log(ratio) if len(extra) else 0.0)
    return Compromise(
        ratio, root @ rotated[:p], root, misfit, log_occam, design.n_cases - prior.n_flat
    )


def best_precisions(
    design: Design, prior: Prior, alpha: float | None, beta: float | None
) -> tuple[float, float]:
    """Return α and β: each as it is given, or else where the evidence is highest."""

    def precisions(found: Compromise) -> tuple[float, float]:
        noise = beta or (alpha / found.ratio if alpha else found.n_free / found.misfit)
        return alpha or found.ratio * noise, noise

    def surprise(log_ratio: float) -> float:
        found = compromise(design, prior, np.exp(log_ratio))
        with np.errstate(over="ignore"):
            return -found.log_evidence(precisions(found)[1])

    if alpha and beta:
        return alpha, beta
    # The evidence can have several peaks: find the highest on a grid, then close in on it.
    grid = _log_ratios(design, prior, alpha)
    heights = np.array([surprise(each) for each in grid])
    at = np.flatnonzero(heights <= heights.min() + 1e-9)[-1]  # of equals, the simplest model
    best = grid[at]
    if 0 < at < len(grid) - 1:
        bounds = grid[at - 1], grid[at + 1]
        best = scipy.optimize.minimize_scalar(surprise, bounds=bounds, options={"xatol": 1e-9}).x
    return precisions(compromise(design, prior, np.exp(best)))


def _log_ratios(design: Design, prior: Prior, alpha: float | None) -> Floats:
    """Return a grid of log(α/β), from a prior too faint to tell to one that overrules the data."""
    lengths = np.hypot.reduce(design.r @ prior.coordinates.matrix, axis=0, initial=0.0)
    ends = list(2 * np.log(lengths[lengths > 0])) or [0.0]
    if alpha and design.tss:  # then the ratio must also reach the noise that the data can have
        ends.append(np.log(alpha) + np.log(design.tss / design.n_cases))
    lowest, highest = np.clip([min(ends) - np.log(1e18), max(ends) + np.log(1e6)], -650, 650)
    return np.linspace(lowest, highest, min(round((highest - lowest) / np.log(10)) + 1, 80))

"""A posterior as the rows arrive: prior × likelihood, seen in one or two of the coefficients."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Indices
from ..design import reduce_rows, triangle
from ..models import Posterior, critical_value, linear_at
from ..solvers import Prior
from .ellipses import ellipse
from .profiles import Profile

_HOLDS_95 = -2 * np.log(0.05)  # the squared radius that holds 95% of a 2-D Gaussian


def arrival_order(n_rows: int, seed: int | None) -> Indices:
    """Shuffled, or with no seed as in the table."""
    return np.arange(n_rows) if seed is None else np.random.default_rng(seed).permutation(n_rows)


def after_rows(final: Posterior, rows: Indices) -> Posterior:
    """From the same prior, after only these rows. Knots, scales and precisions are `final`'s.

    Nothing can be drawn from a flat prior, so with no rows the level starts around the mean.
    """
    design = final.design
    if len(rows) == design.n_cases:
        return final
    seen = design.observations.take(rows)
    factor = reduce_rows(design.encoding, seen, design.target_shift)
    design = replace(design, observations=seen, factor=factor)
    if len(rows) or not final.prior.n_flat:
        return final.given(design)
    centred = replace(final.prior.coordinates, offset=np.zeros(design.n_terms))
    return replace(replace(final, prior=Prior(centred, 0)).given(design), prior=final.prior)


def posterior_draws(posterior: Posterior, count: int, seed: int) -> Floats:
    """Working coefficients drawn from the posterior, in rows."""
    normal = np.random.default_rng(seed).standard_normal((count, posterior.design.n_terms))
    return posterior.working + normal @ posterior.root.T


@dataclass(frozen=True, eq=False)
class Bands:
    """Along a profile. The margins are half-widths of 95% intervals."""

    mean: Floats
    curve_margin: Floats  # from doubt about the coefficients alone
    point_margin: Floats  # with the noise of a new observation too
    curves: Floats  # one for each draw
    coefficient_share: float  # of the predictive variance, on average


def predictive_bands(posterior: Posterior, along: Profile, drawn: Floats) -> Bands:
    design, z = posterior.design, critical_value(0.95, posterior.inference.df)
    mean, spread = linear_at(posterior, along.inputs, len(along.x))
    total = np.hypot(spread, posterior.inference.noise)
    curves = drawn @ design.encode(along.inputs, len(along.x)).T + design.target_shift
    return Bands(mean, z * spread, z * total, curves, float(np.mean((spread / total) ** 2)))


@dataclass(frozen=True, eq=False)
class Beliefs:
    """For two coefficients, outlines (x, y) of 95% regions; for one, curves that peak at 1.

    The other coefficients are integrated out. None stands for a flat prior or likelihood.
    """

    prior: Floats | None
    likelihood: Floats | None
    posterior: Floats | None  # None before the first row, when it is the prior
    drawn: Floats  # a row for each coefficient
    middle: Floats
    reach: Floats  # half-widths of a picture around `middle`


def coefficient_beliefs(
    now: Posterior, final: Posterior, chosen: list[int], drawn: Floats, zoom: bool
) -> Beliefs:
    """In the coordinates of the prior. Without `zoom`, the picture stays put as rows arrive."""
    coordinates, alpha = final.prior.coordinates, final.prior_precision
    mean = coordinates.from_working(now.working)[chosen]
    root = triangle((coordinates.inverse @ now.root)[chosen].T).T
    has_prior = np.array(chosen) >= final.prior.n_flat
    middle, reach = (mean, 4 * np.hypot.reduce(root, axis=1)) if zoom else _window(final, chosen)
    # In units in which the posterior is N(0, I), the likelihood is what the prior leaves of that.
    pull = np.sqrt(alpha) * has_prior[:, None] * root
    curvatures, turn = np.linalg.eigh(np.eye(len(chosen)) - pull.T @ pull)
    curvatures = np.where(curvatures > 1e-9, curvatures, 0.0)
    slopes = turn.T @ pull.T @ (np.sqrt(alpha) * mean)
    peak = mean + root @ turn @ (slopes / np.where(curvatures > 0, curvatures, np.inf))

    def shape(centre: Floats, directions: Floats, bends: Floats) -> Floats | None:
        return _shape(centre, directions, bends, middle, reach) if bends.any() else None

    spherical = np.eye(len(chosen)) / np.sqrt(alpha)
    prior = shape(np.where(has_prior, 0.0, middle), spherical, has_prior.astype(float))
    has_rows = float(now.design.n_cases > 0)
    likelihood = shape(peak, root @ turn, has_rows * curvatures)
    widening = (
        now.inference.df * (20 ** (2 / now.inference.df) - 1) / _HOLDS_95
        if now.inference.df < np.inf
        else 1
    )  # Student's t
    posterior = shape(mean, root, np.full(len(chosen), has_rows / widening ** (len(chosen) - 1)))
    points = coordinates.from_working(drawn)[:, chosen].T
    return Beliefs(prior, likelihood, posterior, points, middle, reach)


def _window(final: Posterior, chosen: list[int]) -> tuple[Floats, Floats]:
    """Holds the prior and the final posterior; a flat intercept gets the target's own spread."""
    mean = final.prior.coordinates.from_working(final.working)[chosen]
    has_prior, design = np.array(chosen) >= final.prior.n_flat, final.design
    level_spread = max(np.sqrt(design.tss / design.n_cases), final.inference.noise)
    reach = np.maximum(2.8 / np.sqrt(final.prior_precision), 1.3 * np.abs(mean))
    return np.where(has_prior, 0.0, mean), np.where(has_prior, reach, 2.8 * level_spread)


def _shape(
    centre: Floats, directions: Floats, curvatures: Floats, middle: Floats, reach: Floats
) -> Floats:
    if len(centre) == 2:
        return ellipse(centre, directions, curvatures / _HOLDS_95, reach)
    spread = np.abs(directions[0]) / np.sqrt(curvatures)
    x = np.union1d(
        middle + reach * np.linspace(-1, 1, 81), centre + spread * np.linspace(-4, 4, 81)
    )
    return np.array([x, np.exp(-(np.minimum(np.abs(x - centre) / spread, 40) ** 2) / 2)])

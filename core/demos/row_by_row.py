"""A posterior as the rows arrive: prior × likelihood, seen in one or two of the coefficients."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..design import Points, reduce_rows, triangle
from ..models import Posterior, critical_value, linear_at
from ..solvers import Prior
from .ellipses import ellipse
from .profiles import Profile

_HOLDS_95 = -2 * np.log(0.05)  # the squared radius that holds 95% of a 2-D Gaussian


def arrivals(rows: Points, count: int, seed: int | None) -> Floats:
    """Return how many cases of each row are among the first `count` to arrive.

    They come in a shuffled order, or in the table's if there is no seed.
    """
    counts = np.ones(len(rows)) if rows.counts is None else rows.counts
    if seed is None:
        return np.clip(count - (np.cumsum(counts) - counts), 0, counts)
    random = np.random.default_rng(seed)
    if rows.counts is None:
        return np.bincount(random.permutation(len(rows))[:count], minlength=len(rows)).astype(float)
    # Cases may be too many to shuffle. So each tosses a coin to come early or late, and only the
    # half in which `count` falls has to toss again.
    arrived, undecided = np.zeros(len(rows)), counts.astype(np.int64)
    while arrived.sum() < count < arrived.sum() + undecided.sum():
        early = random.binomial(undecided, 0.5)
        if arrived.sum() + early.sum() <= count:
            arrived, undecided = arrived + early, undecided - early
        else:
            undecided = early
    return arrived + undecided if arrived.sum() < count else arrived


def after_arrivals(final: Posterior, arrived: Floats) -> Posterior:
    """Return the posterior after this many cases of each row, with `final`'s prior and scales.

    Nothing can be drawn from a flat prior, so with no rows the level starts around the mean.
    """
    design = final.design
    if arrived.sum() == design.n_cases:
        return final
    # The weights keep the scale that they have among all the rows, as the noise does.
    seen = replace(design.observations, counts=arrived).take(arrived > 0)
    factor = reduce_rows(design.encoding, seen, design.target_shift)
    design = replace(design, observations=seen, factor=factor)
    if len(seen) or not final.prior.n_flat:
        return final.given(design)
    centred = replace(final.prior.coordinates, offset=np.zeros(design.n_terms))
    return replace(replace(final, prior=Prior(centred, 0)).given(design), prior=final.prior)


def posterior_draws(posterior: Posterior, count: int, seed: int) -> Floats:
    """Return working coefficients drawn from the posterior, a row for each draw."""
    normal = np.random.default_rng(seed).standard_normal((count, posterior.design.n_terms))
    return posterior.working + normal @ posterior.root.T


@dataclass(frozen=True, eq=False)
class Bands:
    """The predictions along a profile. The margins are half-widths of 95% intervals."""

    mean: Floats
    curve_margin: Floats  # from doubt about the coefficients alone
    point_margin: Floats  # with the noise of a new observation too
    curves: Floats  # one for each draw
    coefficient_share: float  # of the predictive variance, on average


def predictive_bands(posterior: Posterior, along: Profile, drawn: Floats) -> Bands:
    design, z = posterior.design, critical_value(0.95, posterior.inference.df)
    mean, spread = linear_at(posterior, along.inputs, len(along.x))
    total = np.hypot(spread, posterior.noise_at(along.inputs, len(along.x)))
    curves = drawn @ design.encode(along.inputs, len(along.x)).T + design.target_shift
    return Bands(mean, z * spread, z * total, curves, float(np.mean((spread / total) ** 2)))


@dataclass(frozen=True, eq=False)
class Beliefs:
    """Outlines (x, y) of 95% regions for two coefficients, or curves that peak at 1 for one.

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
    """Return the beliefs about the chosen coefficients, in the coordinates of the prior.

    Without `zoom`, the picture stays put as rows arrive.
    """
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
    widening = _widening(now.inference.df)
    posterior = shape(mean, root, np.full(len(chosen), has_rows / widening ** (len(chosen) - 1)))
    points = coordinates.from_working(drawn)[:, chosen].T
    return Beliefs(prior, likelihood, posterior, points, middle, reach)


def _widening(df: float) -> float:
    """Return the squared radius of Student's 95% region in two dimensions, over the Gaussian's."""
    return df * np.expm1(_HOLDS_95 / df) / _HOLDS_95 if df < np.inf else 1.0


def _window(final: Posterior, chosen: list[int]) -> tuple[Floats, Floats]:
    """Return the middle and half-widths of a picture of the prior and the final posterior."""
    mean = final.prior.coordinates.from_working(final.working)[chosen]
    has_prior, design = np.array(chosen) >= final.prior.n_flat, final.design
    level_spread = max(np.sqrt(design.tss / design.n_cases), final.inference.noise)
    reach = np.maximum(2.8 / np.sqrt(final.prior_precision), 1.3 * np.abs(mean))
    return np.where(has_prior, 0.0, mean), np.where(has_prior, reach, 2.8 * level_spread)


def _shape(
    centre: Floats, directions: Floats, curvatures: Floats, middle: Floats, reach: Floats
) -> Floats:
    """Return the outline of a Gaussian's 95% region, or its bell if there is one coefficient."""
    if len(centre) == 2:
        return ellipse(centre, directions, curvatures / _HOLDS_95, reach)
    spread = np.abs(directions[0]) / np.sqrt(curvatures)
    x = np.union1d(
        middle + reach * np.linspace(-1, 1, 81), centre + spread * np.linspace(-4, 4, 81)
    )
    return np.array([x, np.exp(-(np.minimum(np.abs(x - centre) / spread, 40) ** 2) / 2)])

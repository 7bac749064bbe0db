import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chi2

from core import fit_bayesian
from core.demos.profiles import profile
from core.demos.row_by_row import (
    after_arrivals,
    arrivals,
    coefficient_beliefs,
    posterior_draws,
    predictive_bands,
)

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame({"x": RNG.uniform(-1, 1, 20)})
FRAME["y"] = -0.3 + 0.5 * FRAME.x + RNG.normal(0, 0.2, 20)
X = np.vander(FRAME.x, 2, increasing=True)
FINAL = fit_bayesian(FRAME, "y", ["x"], 1, 2, 25, standardise=False)


def after(count, final=FINAL, chosen=(0, 1)):
    now = after_arrivals(final, arrivals(final.design.points, count, None))
    return now, coefficient_beliefs(
        now, final, list(chosen), posterior_draws(now, 3, 0), zoom=False
    )


def squared_distances(points, centre, precision):
    offsets = points.T - np.asarray(centre)
    return np.einsum("ij,jk,ik->i", offsets, precision, offsets)


@pytest.mark.parametrize("count", [0, 1, 7, 20])
def test_the_first_rows_give_their_own_posterior(count):
    expected = fit_bayesian(FRAME[:count], "y", ["x"], 1, 2, 25, standardise=False)
    assert_allclose(after(count)[0].mean, expected.mean, atol=1e-12)
    assert_allclose(after(count)[0].covariance, expected.covariance, atol=1e-12)


def test_the_three_outlines_hold_95_percent():
    (now, found), x = after(5), X[:5]
    for points, centre, precision in [
        (found.prior, 0, 2 * np.eye(2)),
        (found.likelihood, np.linalg.lstsq(x, FRAME.y[:5])[0], 25 * x.T @ x),
        (found.posterior, now.mean, 2 * np.eye(2) + 25 * x.T @ x),
    ]:
        assert_allclose(squared_distances(points, centre, precision), chi2.ppf(0.95, 2))


def test_the_likelihood_of_one_row_is_a_strip_around_the_lines_through_it():
    strip = after(1)[1].likelihood
    misses = X[0] @ strip - FRAME.y[0]
    assert (misses.min(), misses.max()) == pytest.approx(
        np.sqrt(chi2.ppf(0.95, 2)) * np.array([-0.2, 0.2])
    )
    assert np.ptp(strip, axis=1).max() > 50


def test_one_coefficient_has_densities_that_multiply():
    found = after(4, chosen=[1])[1]
    x = found.posterior[0]
    x = x[np.abs(x - x[found.posterior[1].argmax()]) < 0.2]
    prior, likelihood, posterior = (
        np.interp(x, *each) for each in (found.prior, found.likelihood, found.posterior)
    )
    assert_allclose(prior * likelihood / (prior * likelihood).max(), posterior, atol=0.005)


def test_before_any_row_a_flat_level_is_drawn_around_the_mean():
    now, found = after(0, fit_bayesian(FRAME, "y", ["x"]))
    assert_allclose(now.predict(FRAME), FRAME.y.mean())
    assert (found.likelihood, found.posterior) == (None, None)


def test_draws_and_bands_have_the_posterior_spread():
    along = profile(FINAL.design.observations, "x")
    found = predictive_bands(FINAL, along, posterior_draws(FINAL, 20_000, 1))
    inside = np.abs(found.curves - found.mean) < found.curve_margin
    assert_allclose(inside.mean(axis=0), 0.95, atol=0.006)
    assert_allclose(found.point_margin**2 - found.curve_margin**2, chi2.ppf(0.95, 1) / 25)

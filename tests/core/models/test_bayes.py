from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.linear_model import BayesianRidge

from core import InputError, Spline, fit_bayesian, fit_linear, fit_penalised
from tests.support.data import mixed_frame

BISHOP = {"prior_precision": 2, "noise_precision": 25, "standardise": False}


def made_up(m=30, seed=0):
    rng = np.random.default_rng(seed)
    x, z, group = rng.uniform(0, 2, m), rng.normal(5, 3, m), np.resize(["a", "b"], m)
    y = 4 + np.sin(3 * x) + z / 4 + (group == "b") + rng.normal(0, 0.4, m)
    return pd.DataFrame({"x": x, "z": z, "group": group, "y": y})


def test_a_single_point():
    posterior = fit_bayesian(pd.DataFrame({"x": [0.9], "y": [0.1]}), "y", ["x"], **BISHOP)
    assert_allclose(np.asarray(posterior.mean), [0.0529, 0.0476], atol=5e-5)
    expected = [[0.2354, -0.2381], [-0.2381, 0.2857]]
    assert_allclose(np.asarray(posterior.covariance), expected, atol=5e-5)


@pytest.mark.parametrize("standardise", [False, True])
def test_no_points_give_the_prior(standardise):
    posterior = fit_bayesian(made_up()[:0], "y", ["x"], 2, 2, 25, standardise)
    assert_allclose(posterior.mean, 0)
    assert_allclose(posterior.covariance, np.eye(3) / 2)
    assert posterior.log_evidence == pytest.approx(0)


def test_one_row_on_standardised_terms_settles_only_the_level():
    frame = made_up(1)
    here = fit_bayesian(frame, "y", ["x"], 1, 2, 25).predictive(frame).iloc[0]
    assert (here["mean"], here["coefficient_sd"]) == pytest.approx((frame.y[0], 0.2))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 12), st.integers(1, 6), st.floats(-3, 2), st.floats(-1, 2), st.booleans())
def test_a_raw_prior_gives_the_textbook_formulas(m, degree, log_alpha, log_beta, intercept):
    frame, alpha, beta = made_up(m, m), 10**log_alpha, 10**log_beta
    x = np.vander(frame.x, degree + 1, increasing=True)[:, 1 - intercept :]
    covariance = np.linalg.inv(alpha * np.eye(x.shape[1]) + beta * x.T @ x)
    marginal = multivariate_normal(np.zeros(m), np.eye(m) / beta + x @ x.T / alpha)
    posterior = fit_bayesian(frame, "y", ["x"], degree, alpha, beta, False, intercept=intercept)
    assert_allclose(posterior.mean, beta * covariance @ x.T @ frame.y, rtol=1e-5, atol=1e-6)
    assert_allclose(posterior.covariance, covariance, rtol=1e-5, atol=1e-7)
    assert posterior.log_evidence == pytest.approx(marginal.logpdf(frame.y), rel=1e-6)
    spread = np.sqrt(1 / beta + np.einsum("ij,jk,ik->i", x, covariance, x))
    assert_allclose(posterior.predictive(frame)["sd"], spread, rtol=1e-6)


def test_a_raw_prior_on_powers_of_years_agrees_with_exact_fractions():
    years = np.arange(1990, 2020)
    frame = made_up().assign(x=years)
    x = np.array([[Fraction(int(year)) ** power for power in range(6)] for year in years])
    y = np.array([Fraction(value) for value in frame.y])
    system = np.column_stack([25 * x.T @ x + 2 * np.eye(6, dtype=int), 25 * x.T @ y])
    for at in range(6):
        pivot = system[at] / system[at, at]
        system -= np.outer(system[:, at], pivot)
        system[at] = pivot
    posterior = fit_bayesian(frame, "y", ["x"], 5, **BISHOP)
    assert_allclose(posterior.fitted, (x @ system[:, -1]).astype(float), rtol=1e-6)


def test_point_by_point_updating_equals_the_batch():
    frame = made_up(12)
    frame.loc[5, "x"] = np.nan
    posterior = fit_bayesian(frame[:0], "y", ["x", "z"], 2, **BISHOP)
    for row in np.random.default_rng(0).permutation(12):
        posterior = posterior.update(frame.iloc[[row]])
    batch = fit_bayesian(frame, "y", ["x", "z"], 2, **BISHOP)
    assert_allclose(posterior.mean, batch.mean)
    assert_allclose(posterior.covariance, batch.covariance)
    assert posterior.log_evidence == pytest.approx(batch.log_evidence)


@pytest.mark.parametrize("standardise", [False, True])
@pytest.mark.parametrize("alpha", [0, 1e-14])
def test_a_flat_prior_gives_least_squares(standardise, alpha):
    frame, features = made_up(), ["x", "z", "group"]
    posterior = fit_bayesian(frame, "y", features, 2, alpha, None, standardise)
    columns = ["estimate", "std_error"]
    exact = fit_linear(frame, "y", features, 2).coefficients[columns]
    assert_allclose(posterior.coefficients[columns], exact, rtol=1e-6)


@pytest.mark.parametrize("m", [30, 6])
def test_the_mean_is_ridge(m):
    frame, terms = made_up(m), {"forms": {"x": Spline(6)}, "interactions": [("z", "group")]}
    posterior = fit_bayesian(frame, "y", ["x", "z", "group"], 1, 3, 7, **terms)
    ridge = fit_penalised(frame, "y", ["x", "z", "group"], "ridge", 3 / 7 / m, **terms)
    assert_allclose(posterior.mean, ridge.estimates, rtol=1e-8)
    assert posterior.ridge_strength == pytest.approx(3 / 7 / m)


def test_a_flat_intercept_is_the_limit_of_a_wide_prior():
    frame, width = made_up(), 1e3
    z = ((frame[["x", "z"]] - frame[["x", "z"]].mean()) / frame[["x", "z"]].std(ddof=0)).to_numpy()
    marginal = multivariate_normal(
        np.full(30, frame.y.mean()), np.eye(30) / 7 + z @ z.T / 3 + width**2
    )
    expected = marginal.logpdf(frame.y) + np.log(width * np.sqrt(2 * np.pi))
    assert fit_bayesian(frame, "y", ["x", "z"], 1, 3, 7).log_evidence == pytest.approx(expected)


def test_the_best_precisions_agree_with_scikit_learn():
    frame = made_up()
    vague = dict.fromkeys(["alpha_1", "alpha_2", "lambda_1", "lambda_2"], 0.0)
    peer = BayesianRidge(fit_intercept=False, tol=1e-12, **vague)
    peer.fit(np.vander(frame.x, 4, increasing=True), frame.y)
    posterior = fit_bayesian(frame, "y", ["x"], 3, standardise=False)
    found = posterior.prior_precision, posterior.noise_precision
    assert found == pytest.approx((peer.lambda_, peer.alpha_), rel=1e-5)


@pytest.mark.parametrize("given", [(None, None), (0.3, None), (None, 2.0)])
def test_no_nearby_precision_has_more_evidence(given):
    frame = made_up()
    best = fit_bayesian(frame, "y", ["x", "z"], 3, *given)
    found = np.array([best.prior_precision, best.noise_precision])
    assert all(value in (None, kept) for value, kept in zip(given, found, strict=True))
    for nudge in (0.99, 1.01):
        for free in np.eye(2)[[value is None for value in given]]:
            other = fit_bayesian(frame, "y", ["x", "z"], 3, *(found * nudge**free))
            assert other.log_evidence < best.log_evidence


@pytest.mark.parametrize("unit", [1e-100, 0.37, 1e100])
def test_units_and_origins_do_not_matter(unit):
    frame = made_up()
    other = frame.assign(x=frame.x * 77 + 2000, z=frame.z * unit, y=(frame.y + 50) * unit)
    plain, moved = (fit_bayesian(each, "y", ["x", "z"], 2) for each in (frame, other))
    assert_allclose(moved.predict(other) / unit - 50, plain.predict(frame), rtol=1e-6)
    assert_allclose(moved.predictive(other)["sd"] / unit, plain.predictive(frame)["sd"], rtol=1e-5)


def test_degenerate_evidence_is_explained():
    frame = made_up()
    assert "no noise" in fit_bayesian(frame.assign(y=2 * frame.x), "y", ["x"]).notes[-1]
    useless = frame.assign(y=fit_linear(frame, "y", ["x"]).residuals)
    assert "held at zero" in fit_bayesian(useless, "y", ["x"]).notes[-1]
    assert fit_bayesian(frame, "y", ["x", "z"]).notes == ()


@pytest.mark.parametrize(
    ("m", "options", "message"),
    [
        (1, {}, "set both precisions"),
        (9, {"prior_precision": -1}, "zero or more"),
        (9, {"prior_precision": 1e300}, "too far from the data"),
        (9, {"noise_precision": 0}, "above zero"),
        (9, {"noise_precision": np.nan}, "above zero"),
        (2, {"prior_precision": 0}, "cannot tell the noise"),
        (9, {"family": "logistic", "target": "group"}, "no logistic counterpart"),
    ],
)
def test_refusals(m, options, message):
    with pytest.raises(InputError, match=message):
        fit_bayesian(made_up(m), **{"target": "y", "features": ["x"], **options})


def test_its_rows_have_the_leverages_of_the_ridge_fit_that_it_is():
    frame = mixed_frame()
    posterior = fit_bayesian(frame, "y", [*"ab"], 1, 2.0, 0.5, standardise=False)
    x = np.column_stack([np.ones(len(frame)), frame[[*"ab"]]])
    hat = x @ np.linalg.solve(x.T @ x + 2.0 / 0.5 * np.eye(3), x.T)
    np.testing.assert_allclose(posterior.rows["leverage"], np.diag(hat))
    assert posterior.summary.effective_df == pytest.approx(np.trace(hat))
    assert posterior.summary.rss == pytest.approx(np.sum((frame["y"] - hat @ frame["y"]) ** 2))

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, LogisticRegression, Ridge

from core import InputError, fit_linear, fit_penalised
from tests.support.data import mixed_frame


def made_up(m, p, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(m, p)) + rng.normal(size=(m, 1))
    y = 3 + x[:, : min(p, 3)].sum(axis=1) + rng.normal(size=m)
    names = [f"x{at}" for at in range(p)]
    return pd.DataFrame(x * 10.0 ** rng.integers(-3, 4, p) + 5, columns=names).assign(y=y), names


def standard(frame):
    return ((frame - frame.mean()) / frame.std(ddof=0)).to_numpy()


def peer(kind, strength, m, **options):
    if kind == "ridge":
        return Ridge(alpha=m * strength, solver="svd", **options)
    return Lasso(alpha=strength, tol=1e-13, max_iter=1_000_000, **options)


@pytest.mark.parametrize("kind", ["ridge", "lasso"])
@pytest.mark.parametrize("strength", [0.01, 0.3, 50])
@pytest.mark.parametrize("shape", [(60, 6), (12, 30)])
def test_agrees_with_scikit_learn(kind, strength, shape):
    frame, names = made_up(*shape)
    fit = fit_penalised(frame, "y", names, kind, strength)
    expected = peer(kind, strength, len(frame)).fit(standard(frame[names]), frame.y)
    assert_allclose(fit.standardised, [expected.intercept_, *expected.coef_], atol=1e-8)
    assert_allclose(fit.estimates[1:] * frame[names].std(ddof=0), expected.coef_, atol=1e-8)
    assert_allclose(fit.predict(frame), expected.predict(standard(frame[names])), atol=1e-7)
    assert fit.summary.r_squared == pytest.approx(expected.score(standard(frame[names]), frame.y))


@pytest.mark.parametrize("kind", ["ridge", "lasso"])
def test_without_an_intercept_terms_are_scaled_but_not_centred(kind):
    frame, names = made_up(40, 3)
    sizes = np.sqrt((frame[names] ** 2).mean())
    fit = fit_penalised(frame, "y", names, kind, 0.05, intercept=False)
    expected = peer(kind, 0.05, 40, fit_intercept=False).fit(frame[names] / sizes, frame.y)
    assert_allclose(fit.estimates * sizes, expected.coef_, atol=1e-7)


def test_powers_are_of_the_centred_feature():
    frame, _ = made_up(30, 1)
    powers = pd.DataFrame({k: (frame.x0 - frame.x0.mean()) ** k for k in (1, 2, 3)})
    expected = peer("ridge", 0.1, 30).fit(standard(powers), frame.y).predict(standard(powers))
    assert_allclose(fit_penalised(frame, "y", ["x0"], "ridge", 0.1, degree=3).fitted, expected)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.integers(2, 25), st.integers(1, 12), st.integers(1, 6), st.floats(-7, 0.5))
def test_the_lasso_meets_its_optimality_conditions_on_dependent_columns(m, p, degree, exponent):
    frame, names = made_up(m, p, seed=m * p)
    frame = frame.assign(twin=frame.x0, both=frame.x0 / frame.x0.std() + (np.arange(m) % 2))
    names, strength = [*names, "twin", "both"], 10**exponent
    fit = fit_penalised(frame, "y", names, "lasso", strength, degree=degree)
    varies = np.ptp(fit.design.matrix, axis=0) > 1e-9
    pull = standard(pd.DataFrame(fit.design.matrix[:, varies])).T @ fit.residuals / m
    theta = fit.standardised[varies]
    assert np.all(np.abs(pull) <= strength + 1e-9)
    assert_allclose(pull[theta != 0], strength * np.sign(theta[theta != 0]), atol=1e-9)


def test_effective_degrees_of_freedom():
    frame, names = made_up(25, 5)
    z = standard(frame[names])
    trace = 1 + np.trace(z @ np.linalg.solve(z.T @ z + 25 * 0.4 * np.eye(5), z.T))
    ridge, lasso = (fit_penalised(frame, "y", names, kind, 0.4) for kind in ("ridge", "lasso"))
    assert ridge.summary.effective_df == pytest.approx(trace)
    assert ridge.summary.sigma == pytest.approx(np.sqrt((ridge.residuals**2).sum() / (25 - trace)))
    assert lasso.summary.effective_df == np.count_nonzero(lasso.estimates) < 6


def test_shows_no_standard_errors_or_p_values_and_says_so():
    frame, names = made_up(30, 3)
    fit = fit_penalised(frame, "y", names, "ridge", 0.1)
    assert fit.coefficients.drop(columns="estimate").isna().all(axis=None)
    assert "p-values do not apply" in " ".join(fit.notes)


@pytest.mark.parametrize("kind", ["ridge", "lasso"])
def test_a_faint_penalty_gives_least_squares(kind):
    frame, names = made_up(30, 4)
    faint = fit_penalised(frame, "y", names, kind, 1e-12)
    assert_allclose(faint.estimates, fit_linear(frame, "y", names).estimates, rtol=1e-8)


@pytest.mark.parametrize("kind", ["ridge", "lasso"])
def test_a_square_that_never_changes_gets_no_weight(kind):
    frame = pd.DataFrame({"x": [0.1, 0.7] * 7, "flat": 3.0, "y": np.arange(14.0) ** 2})
    fit = fit_penalised(frame, "y", ["x", "flat"], kind, 0.01, degree=2)
    assert_allclose(fit.estimates[:2], fit_penalised(frame, "y", ["x"], kind, 0.01).estimates)
    assert list(fit.estimates[2:]) == [0, 0, 0]
    assert "never change" in fit.notes[-1]


@pytest.mark.parametrize("kind", ["ridge", "lasso"])
@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_units_do_not_matter_even_to_the_choice_of_strength(kind, unit):
    frame, names = made_up(40, 4)
    plain = fit_penalised(frame, "y", names, kind)
    scaled = fit_penalised(frame.assign(y=frame.y * unit, x0=frame.x0 / unit), "y", names, kind)
    assert_allclose(scaled.fitted / unit, plain.fitted, rtol=1e-8)


@pytest.mark.parametrize("is_separated", [False, True])
def test_logistic_ridge_agrees_with_scikit_learn(is_separated):
    frame, names = made_up(80, 3)
    frame["y"] = (frame.x0 > frame.x0.median()) if is_separated else frame.y > 3
    fit = fit_penalised(frame, "y", names, "ridge", 0.002, family="logistic")
    z = standard(frame[names])
    expected = LogisticRegression(C=1 / (80 * 0.002), solver="newton-cholesky", tol=1e-12)
    chances = expected.fit(z, frame.y).predict_proba(z)[:, 1]
    assert_allclose(fit.standardised[1:], expected.coef_[0], atol=1e-7)
    assert_allclose(fit.fitted, chances, atol=1e-8)
    deviance = -2 * np.log(np.where(frame.y, chances, 1 - chances)).sum()
    assert fit.summary.deviance == pytest.approx(deviance)


@pytest.mark.parametrize("kind", ["ridge", "lasso"])
def test_no_features_leaves_the_mean(kind):
    frame, _ = made_up(9, 1)
    assert fit_penalised(frame, "y", [], kind).estimates == pytest.approx([frame.y.mean()])


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"y": 2.0}, {}, "nothing to explain"),
        ({"y": [0, 1] * 5}, {"family": "logistic", "penalty": "lasso"}, "use ridge"),
        ({}, {"strength": 0}, "above zero"),
        ({}, {"penalty": "elastic"}, "ridge or lasso"),
    ],
)
def test_refusals(change, options, message):
    frame, names = made_up(10, 2)
    with pytest.raises(InputError, match=message):
        fit_penalised(frame.assign(**change), "y", names, **options)


def test_what_a_penalty_leaves_undefined_is_nan():
    fit = fit_penalised(mixed_frame(), "y", [*"ab"], strength=0.1)
    assert fit.rows[["leverage", "standardised", "cooks_distance"]].isna().all(axis=None)
    assert np.isnan([fit.summary.aic, fit.summary.f_statistic]).all()

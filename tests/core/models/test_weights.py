"""Weighted least squares, wherever a model is fitted or judged."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Lasso, Ridge
from sklearn.preprocessing import StandardScaler

from core import fit_bayesian, fit_linear, fit_penalised
from core.explain import predict_rows
from core.validation import cross_validated_r_squared
from tests.support.data import mixed_frame

FRAME = mixed_frame().assign(w=lambda f: 50 * f.c + 0.2)
X = sm.add_constant(FRAME[["a", "b"]])


def weighted(frame=FRAME, **options):
    return fit_linear(frame, "y", ["a", "b"], weights="w", **options)


def test_the_tables_are_those_of_statsmodels():
    fit, theirs = weighted(), sm.WLS(FRAME.y, X, FRAME.w).fit()
    np.testing.assert_allclose(fit.coefficients.iloc[:, :2], np.c_[theirs.params, theirs.bse])
    ours = fit.summary
    assert (ours.r_squared, ours.rss, ours.f_statistic, ours.log_likelihood) == pytest.approx(
        (theirs.rsquared, theirs.ssr, theirs.fvalue, theirs.llf)
    )
    root = np.sqrt(FRAME.w)
    rows = sm.OLS(FRAME.y * root, X.mul(root, axis=0)).fit().get_influence()
    expected = np.c_[rows.hat_matrix_diag, rows.resid_studentized_external, rows.cooks_distance[0]]
    np.testing.assert_allclose(fit.rows[["leverage", "studentised", "cooks_distance"]], expected)
    limits = theirs.get_prediction(X, weights=FRAME.w).conf_int(obs=True)
    np.testing.assert_allclose(predict_rows(fit, FRAME).filter(like="prediction_"), limits)


@pytest.mark.parametrize("solver", ["svd", "normal", "gd", "adam", "minibatch"])
def test_every_solver_reaches_the_weighted_answer(solver):
    reached = weighted(solver=solver).solver_check.solution.original
    assert reached == pytest.approx(sm.WLS(FRAME.y, X, FRAME.w).fit().params.to_numpy(), rel=1e-7)


def test_validation_refits_and_scores_with_the_weights():
    def miss(row):
        rest = FRAME.index != row
        refit = sm.WLS(FRAME.y[rest], X[rest], FRAME.w[rest]).fit()
        return FRAME.y[row] - refit.params @ X.loc[row]

    press = FRAME.w @ np.array([*map(miss, FRAME.index)]) ** 2
    value, method = cross_validated_r_squared(weighted())
    assert "one" in method
    assert value == pytest.approx(1 - press / sm.WLS(FRAME.y, X, FRAME.w).fit().centered_tss)


@pytest.mark.parametrize(
    ("kind", "peer"), [("ridge", Ridge(0.1 * FRAME.w.sum())), ("lasso", Lasso(0.1, tol=1e-12))]
)
def test_penalties_are_scikit_learns(kind, peer):
    z = StandardScaler().fit_transform(FRAME[["a", "b"]], sample_weight=FRAME.w)
    fit = fit_penalised(FRAME, "y", ["a", "b"], kind, 0.1, weights="w")
    np.testing.assert_allclose(fit.fitted, peer.fit(z, FRAME.y, FRAME.w).predict(z))


def test_a_flat_prior_gives_the_weighted_fit():
    posterior = fit_bayesian(FRAME, "y", ["a", "b"], prior_precision=0, weights="w")
    theirs = sm.WLS(FRAME.y, X, FRAME.w).fit()
    np.testing.assert_allclose(posterior.coefficients[["lower", "upper"]], theirs.conf_int())


@settings(max_examples=20)
@given(st.integers(-40, 40), st.sets(st.integers(0, 79), max_size=20))
def test_the_unit_does_not_matter_and_a_weight_of_zero_is_no_row(power, zeros):
    scaled = FRAME.assign(w=FRAME.w * 10.0**power * ~FRAME.index.isin(zeros))
    np.testing.assert_allclose(
        weighted(scaled).coefficients, weighted(FRAME.drop(zeros)).coefficients, rtol=1e-8
    )

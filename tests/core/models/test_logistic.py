"""Logistic fits against statsmodels; separation against a linear programme."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from core import InputError, Polynomial, fit_logistic
from core.models.prediction import intervals
from core.solvers.separation import Separation
from tests.support.data import example, mixed_frame

MODELS = {
    "won ~ 1": ([], {}),
    "won ~ a + b + c + g": ([*"abcg"], {}),
    "won ~ 0 + a + c": ([*"ac"], {"intercept": False}),
    "won ~ (a + I(a**2)) * h": ([*"ah"], {"degree": 2, "interactions": [("a", "h")]}),
}


@pytest.mark.parametrize("formula", MODELS)
def test_agrees_with_statsmodels(formula):
    frame, (features, options) = mixed_frame(rows=300), MODELS[formula]
    fit = fit_logistic(frame, "won", features, **options)
    oracle = smf.logit(formula, frame).fit(disp=0, tol=1e-13)
    theirs = np.column_stack(
        [oracle.params, oracle.bse, oracle.tvalues, oracle.pvalues, oracle.conf_int()]
    )[np.argsort(oracle.params)]
    np.testing.assert_allclose(fit.coefficients.sort_values("estimate"), theirs, rtol=1e-7)
    np.testing.assert_allclose(
        np.sort(fit.odds_ratios["estimate"]), np.exp(theirs[:, 0]), rtol=1e-7
    )
    summary = fit.summary
    np.testing.assert_allclose(
        [summary.deviance, summary.aic, summary.bic], [-2 * oracle.llf, oracle.aic, oracle.bic]
    )
    ours = intervals(fit, fit.design.observations.inputs, len(frame))
    np.testing.assert_allclose(ours, oracle.get_prediction().summary_frame().drop(columns="se"))
    if features and "intercept" not in options:
        np.testing.assert_allclose(
            [summary.null_deviance, summary.mcfadden_r_squared, summary.model_p_value],
            [-2 * oracle.llnull, oracle.prsquared, oracle.llr_pvalue],
            rtol=1e-5,
        )


@pytest.mark.parametrize(
    ("no", "yes"), [(0, 1), (1, 2), (9, 10), (0.0, 1.0), (False, True), ("no", "Yes"), ("a", "B")]
)
def test_the_last_class_in_sorted_order_is_modelled_and_can_be_swapped(no, yes):
    frame = mixed_frame()
    expected = smf.logit("won ~ a", frame).fit(disp=0).params
    frame["won"] = [yes if won else no for won in frame.won]
    np.testing.assert_allclose(fit_logistic(frame, "won", ["a"]).estimates, expected)
    np.testing.assert_allclose(fit_logistic(frame, "won", ["a"], positive=no).estimates, -expected)


def test_one_class_against_the_rest():
    frame = mixed_frame()
    with pytest.raises(InputError, match="g has 3 different values"):
        fit_logistic(frame, "g", ["y"])
    expected = smf.logit("I(1 * (g == 'top')) ~ y", frame).fit(disp=0).params
    np.testing.assert_allclose(fit_logistic(frame, "g", ["y"], positive="top").estimates, expected)


def is_separated(x, y):
    """Is there a direction that lowers no row's margin and raises some?"""
    margins = x * (2 * y - 1)[:, None]
    return -linprog(-margins.sum(axis=0), -margins, np.zeros(len(y)), bounds=(-1, 1)).fun > 1e-7


@settings(max_examples=300)
@given(st.integers(0, 10_000), st.integers(5, 40), st.integers(1, 3), st.sampled_from([2, 4, 50]))
def test_refuses_exactly_the_separated_tables(seed, rows, n_features, n_values):
    random = np.random.default_rng(seed)
    x = random.integers(0, n_values, (rows, n_features))
    y = 1 * ((x / n_values - 0.4) @ random.normal(0, 8, n_features) > random.logistic(size=rows))
    assume(0 < y.sum() < rows)
    frame = pd.DataFrame(x * 0.1 + 2000).add_prefix("x").assign(y=y)
    if is_separated(np.column_stack([np.ones(rows), x]), y):
        with pytest.raises(Separation):
            fit_logistic(frame, "y", frame.columns[:-1])
    else:
        residuals = fit_logistic(frame, "y", frame.columns[:-1]).residuals
        np.testing.assert_allclose([residuals.sum(), *(residuals @ x)], 0, atol=1e-7)


@pytest.mark.parametrize("overlap", [1e-1, 1e-4, 1e-7])
def test_the_slightest_overlap_is_fitted(overlap):
    x = np.concatenate([np.linspace(-100, -1, 500), [overlap, -overlap], np.linspace(1, 100, 500)])
    fit = fit_logistic(pd.DataFrame({"x": x, "y": np.arange(1002) > 500}), "y", ["x"])
    assert abs(fit.residuals @ x) < 1e-4 * overlap
    assert fit.summary.deviance < 5


def test_a_far_outlier_on_its_own_side_changes_nothing():
    frame = mixed_frame()[["a", "won"]]
    expected = smf.logit("won ~ a", frame).fit(disp=0).params
    frame.loc[len(frame)] = [1e7, 1]
    np.testing.assert_allclose(fit_logistic(frame, "won", ["a"]).estimates, expected, rtol=1e-6)


@pytest.mark.parametrize("rows", [60, 100_000])
@pytest.mark.parametrize("level", ["a rare one", "unusual"])
def test_a_category_with_one_outcome_is_named(level, rows):
    frame = mixed_frame(rows=rows)
    frame.loc[:1, ["g", "won"]] = [level, 0]
    with pytest.raises(Separation, match=f"won is always 0 where g is {level},"):
        fit_logistic(frame, "won", [*"abg"])


def test_only_the_features_that_separate_are_named():
    frame = mixed_frame(rows=200).assign(won=lambda f: 40 * f.a + f.b > 700)
    with pytest.raises(Separation, match="^a and b together split"):
        fit_logistic(frame, "won", [*"acbh"])


def test_all_thirty_cancer_measurements_separate_but_ten_do_not():
    frame = example("breast_cancer")
    with pytest.raises(Separation):
        fit_logistic(frame, "Diagnosis", frame.columns[:30])
    assert fit_logistic(frame, "Diagnosis", frame.columns[:10]).summary.deviance == pytest.approx(
        146.13, abs=0.01
    )


def test_a_wild_polynomial_over_overlapping_classes_is_never_called_separated():
    frame, features = example("breast_cancer"), ["Mean radius", "Mean texture"]
    fit = fit_logistic(frame, "Diagnosis", features, forms={"Mean radius": Polynomial(11)})
    np.testing.assert_allclose(fit.residuals @ fit.design.matrix, 0, atol=1e-5)
    with pytest.raises(InputError, match="too large to compute"):
        fit_logistic(frame, "Diagnosis", features, forms={"Mean radius": Polynomial(18)})


def test_many_rows_agree_with_statsmodels_too():
    frame = mixed_frame(rows=30_000)
    fit, oracle = (
        fit_logistic(frame, "won", [*"abc"]),
        smf.logit("won ~ a + b + c", frame).fit(disp=0),
    )
    ours = fit.coefficients[["estimate", "std_error"]].T
    np.testing.assert_allclose(ours, [oracle.params, oracle.bse], rtol=1e-9)

"""Linear fits against statsmodels, and what holds of any fit."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st

from core import Fourier, InputError, Log, Polynomial, Power, Spline, SquareRoot, fit_linear
from core.design import read_inputs
from core.models.prediction import intervals
from tests.support.data import example, mixed_frame

MODELS = {
    "y ~ a": (["a"], {}),
    "y ~ 1": ([], {}),
    "y ~ a + b + c + g + h": ([*"abcgh"], {}),
    "y ~ 0 + a + b": ([*"ab"], {"intercept": False}),
    "y ~ a + I(a**2) + I(a**3)": (["a"], {"degree": 3}),
    "y ~ 0 + a + I(a**2)": (["a"], {"degree": 2, "intercept": False}),
    "y ~ np.log(a) + np.sqrt(c)": ([*"ac"], {"forms": {"a": Log(), "c": SquareRoot()}}),
    "y ~ b + I(a**2) + I(c**3)": ([*"bac"], {"forms": {"a": Power(2), "c": Power(3)}}),
    "y ~ a * b": ([*"ab"], {"interactions": [("a", "b")]}),
    "y ~ 0 + a * b": ([*"ab"], {"interactions": [("b", "a")], "intercept": False}),
    "y ~ g * a + g * h": ([*"gah"], {"interactions": [("g", "a"), ("g", "h")]}),
    "y ~ (a + I(a**2)) * h": ([*"ah"], {"degree": 2, "interactions": [("a", "h")]}),
    "y ~ a * c + I(a**2) + I(c**2)": ([*"ac"], {"degree": 2, "cross_terms": True}),
    "y ~ a * c + I(a**2) + I(a**3) + I(a**2 * c)": (
        [*"ac"],
        {"forms": {"a": Polynomial(3)}, "cross_terms": True},
    ),
    "np.log(y) ~ a + g": ([*"ag"], {"log_target": True}),
    "y ~ a + np.sin(np.pi * a / 2) + np.cos(np.pi * a / 2)": (
        ["a"],
        {"forms": {"a": Fourier(harmonics=1, period=4, trend=1)}},
    ),
}


@pytest.mark.parametrize("formula", MODELS)
def test_agrees_with_statsmodels(formula):
    frame, (features, options) = mixed_frame(), MODELS[formula]
    fit, oracle = fit_linear(frame, "y", features, **options), smf.ols(formula, frame).fit("qr")
    ours = fit.coefficients.sort_values("estimate").to_numpy()
    theirs = np.column_stack(
        [oracle.params, oracle.bse, oracle.tvalues, oracle.pvalues, oracle.conf_int()]
    )
    np.testing.assert_allclose(ours, theirs[np.argsort(oracle.params)], rtol=1e-8)
    np.testing.assert_allclose(fit.residuals, oracle.resid, atol=1e-10)
    summary = fit.summary
    np.testing.assert_allclose(
        [summary.r_squared, summary.adj_r_squared, summary.rss, summary.sigma**2],
        [oracle.rsquared, oracle.rsquared_adj, oracle.ssr, oracle.scale],
        atol=1e-10,
    )
    np.testing.assert_allclose(  # σ counts as a parameter, as in R
        [summary.log_likelihood, summary.aic, summary.bic],
        [oracle.llf, oracle.aic + 2, oracle.bic + np.log(len(frame))],
    )
    if features:
        np.testing.assert_allclose(
            [summary.f_statistic, summary.f_p_value], [oracle.fvalue, oracle.f_pvalue]
        )


@pytest.mark.parametrize("formula", MODELS)
def test_predictions_and_intervals_agree_with_statsmodels(formula):
    frame, new, (features, options) = mixed_frame(), mixed_frame(1, 7), MODELS[formula]
    fit = fit_linear(frame, "y", features, **options)
    oracle = smf.ols(formula, frame).fit("qr").get_prediction(new).summary_frame(0.1)
    ours = intervals(fit, read_inputs(fit.design.observations, new)[0], len(new), level=0.9)
    np.testing.assert_allclose(ours, oracle.drop(columns="mean_se"))
    np.testing.assert_allclose(fit.predict(new), oracle["mean"])


def test_a_spline_spans_what_a_truncated_power_basis_does():
    frame = mixed_frame()
    knots = np.quantile(frame.a, [1 / 3, 2 / 3])
    pieces = " + ".join(f"I(np.maximum(a - {knot:.17g}, 0) ** 3)" for knot in knots)
    oracle = smf.ols(f"y ~ a + I(a**2) + I(a**3) + {pieces}", frame).fit()
    fit = fit_linear(frame, "y", ["a"], forms={"a": Spline(5)})
    np.testing.assert_allclose(fit.fitted, oracle.fittedvalues)


def test_with_no_intercept_the_first_category_keeps_every_level():
    frame = mixed_frame()
    fit = fit_linear(frame, "y", [*"agh"], intercept=False, interactions=[("a", "g")])
    np.testing.assert_allclose(fit.fitted, smf.ols("y ~ g * a + h", frame).fit().fittedvalues)
    assert fit.design.labels[:5] == ["a", "g = low", "g = mid", "g = top", "h = yes"]


def test_the_penguins_slope_turns_once_species_is_added():
    penguins, length = example("penguins"), "Bill length (mm)"
    fits = [fit_linear(penguins, "Bill depth (mm)", [length, *more]) for more in ([], ["Species"])]
    assert [round(fit.coefficients["estimate"][length], 3) for fit in fits] == [-0.085, 0.2]


def test_rows_beyond_one_block_are_all_counted():
    frame = mixed_frame(rows=300_001)
    fit, oracle = fit_linear(frame, "y", [*"abg"]), smf.ols("y ~ a + b + g", frame).fit()
    np.testing.assert_allclose(np.sort(fit.estimates), np.sort(oracle.params), rtol=1e-8)
    np.testing.assert_allclose(fit.residuals, oracle.resid, atol=1e-9)


@given(
    seed=st.integers(0, 99),
    powers=st.tuples(*[st.integers(-30, 30)] * 3),
    shift=st.sampled_from([0, 2000, 1e6]),
    degree=st.integers(1, 4),
)
def test_units_never_matter(seed, powers, shift, degree):
    frame = mixed_frame(seed, 30)[[*"aby"]]
    rescaled = (frame + np.array([shift, 0, shift])) * 10.0 ** np.array(powers)
    before, after = (fit_linear(each, "y", [*"ab"], degree) for each in (frame, rescaled))
    assert after.summary.r_squared == pytest.approx(before.summary.r_squared, rel=1e-7)
    assert after.notes == before.notes


@given(seed=st.integers(0, 999), rows=st.integers(8, 40))
def test_residuals_are_orthogonal_to_the_features_and_r_squared_never_falls(seed, rows):
    frame = mixed_frame(seed, rows)
    small, large = fit_linear(frame, "y", ["a"]), fit_linear(frame, "y", [*"abc"])
    np.testing.assert_allclose(large.residuals @ frame[[*"abc"]].assign(one=1), 0, atol=1e-9)
    assert 0 <= small.summary.r_squared <= large.summary.r_squared <= 1


def test_as_many_coefficients_as_rows_says_what_is_undefined():
    fit = fit_linear(pd.DataFrame({"x": [0, 1, 3], "y": [1, 4, 2]}), "y", ["x"], degree=2)
    np.testing.assert_allclose(fit.estimates, np.polyfit([0, 1, 3], [1, 4, 2], 2)[::-1])
    assert fit.summary.r_squared == 1
    assert np.isnan([fit.summary.sigma, fit.summary.adj_r_squared, fit.summary.f_statistic]).all()
    assert fit.coefficients.drop(columns="estimate").isna().all().all()
    assert "undefined" in fit.notes[0]


def test_tiny_but_real_noise_is_not_taken_for_an_exact_fit():
    frame = mixed_frame().assign(y=lambda f: 3 * f.a + 1e-11 * (f.y - f.y.mean()))
    fit = fit_linear(frame, "y", ["a"])
    assert fit.summary.sigma == pytest.approx(smf.ols("y ~ a", frame).fit().scale ** 0.5, rel=1e-3)


def test_prediction_leaves_a_gap_for_a_missing_value_and_names_other_faults():
    fit = fit_linear(mixed_frame(), "y", [*"ag"], forms={"a": Log()})
    new = pd.DataFrame({"a": [2, np.nan, 3], "g": ["top", "mid", None]})
    assert fit.predict(new).isna().tolist() == [False, True, True]
    for broken, said in [
        (new.assign(g="vast"), "never seen vast in g"),
        (new.drop(columns="a"), "no column a"),
        (new.assign(a="two"), "a must hold numbers"),
        (new.assign(a=-1), r"log\(a\) cannot be taken in rows 1 and 2"),
    ]:
        with pytest.raises(InputError, match=said):
            fit.predict(broken)


def test_changing_the_frame_afterwards_does_not_change_the_fit():
    frame = mixed_frame()
    expected = smf.ols("y ~ a", frame.copy()).fit().resid
    fit = fit_linear(frame, "y", ["a"])
    frame.loc[0, ["a", "y"]] = 1e6
    np.testing.assert_allclose(fit.residuals, expected)

"""Tests of terms, effects and their pictures, against statsmodels."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from core import Log, fit_linear, fit_logistic
from core.demos import added_variable, effect_plot
from core.explain import slope_sentences
from core.models import lack_of_fit, standardised_coefficients
from tests.support.data import HOSTILE_NAMES, mixed_frame

FRAME = mixed_frame()
MODEL = {"features": [*"abg"], "interactions": [("a", "g")]}
THEIRS = smf.ols("y ~ a + b + g + a:g", FRAME)


@pytest.mark.parametrize(("errors", "robust"), [("classical", None), ("hc3", "hc3")])
def test_type_two(errors, robust):
    fit = fit_linear(FRAME, "y", **MODEL, errors=errors)
    theirs = anova_lm(THEIRS.fit(), typ=2, robust=robust).loc[["a", "b", "g", "a:g"]]
    np.testing.assert_allclose(fit.anova()[["df", "statistic", "p_value"]], theirs.iloc[:, 1:])
    whole = THEIRS.fit(cov_type="HC3" if robust else "nonrobust", use_t=True)
    assert (fit.summary.f_statistic, fit.summary.f_p_value) == pytest.approx(
        (whole.fvalue, whole.f_pvalue)
    )


def test_sequential_and_weighted():
    ours = fit_linear(FRAME, "y", [*"gab"], weights="c").anova(sequential=True)
    fits = [smf.wls(f"y ~ {x}", FRAME, weights=FRAME.c).fit() for x in ("1", "g", "g+a", "g+a+b")]
    drops = -np.diff([fit.ssr for fit in fits])
    np.testing.assert_allclose(ours["sum_of_squares"], drops)
    np.testing.assert_allclose(ours["statistic"], drops / [2, 1, 1] / fits[-1].scale)


def test_too_few_clusters_leave_a_wide_term_untested():
    table = fit_linear(FRAME, "y", [*"ag"], errors="cluster", cluster="h").anova()
    assert [*table["p_value"].isna()] == [False, True]


def test_lack_of_fit_is_the_test_against_a_mean_for_each_value():
    frame = FRAME.assign(a=FRAME.a.round())
    theirs = anova_lm(*(smf.ols(f"y ~ {x}", frame).fit() for x in ("a", "C(a)"))).iloc[1]
    ours = lack_of_fit(fit_linear(frame, "y", ["a"]))
    assert [ours.statistic, ours.df, ours.p_value] == pytest.approx(
        [*theirs[["F", "df_diff", "Pr(>F)"]]]
    )
    assert lack_of_fit(fit_linear(FRAME, "y", ["a"])) is None


def test_standardised_coefficients_are_those_of_z_scores():
    z = (FRAME[[*"aby"]] - FRAME[[*"aby"]].mean()) / FRAME[[*"aby"]].std()
    ours = standardised_coefficients(fit_linear(FRAME, "y", [*"ab"]))
    np.testing.assert_allclose(
        ours[["lower", "upper"]], smf.ols("y ~ a + b", z).fit().conf_int()[1:]
    )


def test_average_effects():
    theirs = smf.logit("won ~ h + a + b", FRAME).fit(disp=0).get_margeff(dummy=True)
    ours = fit_logistic(FRAME, "won", [*"hab"]).effects()
    np.testing.assert_allclose(ours.iloc[:, :2], np.c_[theirs.margeff, theirs.margeff_se], 1e-6)
    logged = fit_linear(FRAME, "y", ["c"], forms={"c": Log()})
    expected = logged.coefficients.iloc[1, :2] * np.mean(1 / FRAME.c)
    np.testing.assert_allclose(logged.effects().iloc[0, :2], expected, 1e-6)


def test_a_number_that_is_0_or_1_has_the_effect_of_a_category():
    coded = fit_logistic(FRAME.assign(h=1 * (FRAME.h == "yes")), "won", [*"ha"]).effects()
    np.testing.assert_allclose(coded, fit_logistic(FRAME, "won", [*"ha"]).effects())


def test_the_slope_in_each_group_is_said_and_drawn():
    fit, nested = fit_linear(FRAME, "y", **MODEL), smf.ols("y ~ b + g + g:a", FRAME).fit()
    slope, (low, high) = nested.params["g[mid]:a"], nested.conf_int().loc["g[mid]:a"]
    said = f"Where g is mid, each extra 1 of a goes with a change of {slope:+.3g} in y"
    assert f"{said} (95% interval {low:+.3g} to {high:+.3g})." in slope_sentences(fit)
    strand = effect_plot(fit, "a", {"b": 450.0}).strands[1]
    rows = FRAME[FRAME.g == "mid"]
    np.testing.assert_allclose(strand.points.y, rows.y + nested.params["b"] * (450 - rows.b))
    np.testing.assert_allclose(np.polyfit(strand.curve.index, strand.curve.prediction, 1)[0], slope)


def test_an_added_variable_plot_holds_both_sets_of_residuals():
    ours = added_variable(fit_linear(FRAME, "y", [*"abg"]), 1)
    theirs = [smf.ols(f"{name} ~ b + g", FRAME).fit().resid for name in "ay"]
    np.testing.assert_allclose(ours[["x", "y"]].T, theirs, atol=1e-10)


def test_a_fit_prints_as_a_summary():
    fit, theirs = (
        fit_linear(FRAME.rename(columns={"a": HOSTILE_NAMES[1]}), "y", [HOSTILE_NAMES[1]]),
        smf.ols("y ~ a", FRAME).fit(),
    )
    for figure in (
        f"{theirs.params['a']:.6g}",
        f"R² {theirs.rsquared:.4f}",
        f"F = {theirs.fvalue:.4g} on 1 and 78",
    ):
        assert figure in str(fit) and figure in fit._repr_html_()
    assert len(repr(fit)) < 700 and HOSTILE_NAMES[1] not in fit._repr_html_()

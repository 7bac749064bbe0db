"""Residual checks against statsmodels and scipy."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset

from core import fit_linear, fit_logistic
from core.diagnostics.assumptions import check_assumptions
from core.diagnostics.influence import cooks_contour, influential_rows
from core.explain.checks import overall_verdict
from core.explain.influence import influence_sentence
from core.models import Projection, Series
from tests.support.data import example, mixed_frame


def statuses(frame, *model, **options):
    return [each.status for each in check_assumptions(fit_linear(frame, *model, **options))[:3]]


def test_p_values():
    frame = mixed_frame()
    oracle = smf.ols("y ~ a + b + g", frame).fit()
    expected = [
        stats.shapiro(oracle.resid).pvalue,
        het_breuschpagan(oracle.resid, oracle.model.exog)[1],
        linear_reset(oracle, 3, use_f=True).pvalue,
    ]
    verdicts = check_assumptions(fit_linear(frame, "y", [*"abg"]))
    np.testing.assert_allclose([verdict.p_value for verdict in verdicts[:3]], expected, rtol=1e-6)


def test_the_variance_test_brings_its_own_constant():
    frame = mixed_frame()
    residuals = smf.ols("y ~ 0 + a", frame).fit().resid
    verdict = check_assumptions(fit_linear(frame, "y", ["a"], intercept=False))[1]
    assert verdict.p_value == pytest.approx(
        het_breuschpagan(residuals, sm.add_constant(frame.a))[1]
    )


def test_normality_uses_every_row_of_a_large_table():
    frame = mixed_frame(rows=20_000)
    expected = stats.normaltest(smf.ols("y ~ a", frame).fit().resid).pvalue
    assert check_assumptions(fit_linear(frame, "y", ["a"]))[0].p_value == pytest.approx(expected)


def test_each_broken_assumption_is_caught_and_is_no_all_clear():
    random = np.random.default_rng(3)
    x, noise = random.uniform(3, 10, 200), random.normal(size=200)
    broken = [x + random.exponential(size=200), x + x * noise, x**2 + noise]
    assert statuses(pd.DataFrame({"x": x, "y": x + noise}), "y", ["x"]) == ["passes"] * 3
    for position, y in enumerate(broken):
        fit = fit_linear(pd.DataFrame({"x": x, "y": y}), "y", ["x"])
        verdicts = check_assumptions(fit)
        assert verdicts[position].status == "fails"
        subject = ("shape", "spread", "trend", "order")[position]
    assert subject in overall_verdict(fit, verdicts).split(".")[0]


def test_what_cannot_be_checked_is_not_passed():
    assert statuses(example("loans"), "Loan Limit", ["Age"]) == ["unknown"] * 3
    assert statuses(mixed_frame().eval("y = 2 * a"), "y", ["a"]) == ["unknown"] * 3
    assert statuses(mixed_frame(), "y", [])[1:] == ["unknown"] * 2
    assert statuses(mixed_frame(), "y", ["g"])[2] == "unknown"


@pytest.mark.parametrize(("errors", "verb"), [("auto", "use allow"), ("hc3", "use do not allow")])
def test_errors_that_follow_each_other_are_pointed_out(errors, verb):
    fit = fit_linear(example("nile"), "Flow", ["Year"], errors=errors)
    assert f"{verb} for the runs" in overall_verdict(fit, check_assumptions(fit))


def test_durbin_watson_fails_one_sound_series_in_twenty():
    x = np.arange(30.0)
    series = Series(Projection.onto(np.vander(x, 3)), np.arange(30))
    errors = np.random.default_rng(0).standard_normal((30, 4_000))
    p_values = [series.neighbours(e).p_value for e in (errors - series.span.part_of(errors)).T]
    assert np.mean(np.array(p_values) < 0.05) == pytest.approx(0.05, abs=0.01)


def test_leverage_and_influence():
    frame = mixed_frame()
    oracle = smf.ols("y ~ a + c + g", frame).fit().get_influence()
    expected = [oracle.hat_matrix_diag, oracle.resid_studentized_internal, oracle.cooks_distance[0]]
    rows = fit_linear(frame, "y", [*"acg"]).rows
    np.testing.assert_allclose(rows[["leverage", "standardised", "cooks_distance"]].T, expected)


def test_logistic_leverage_and_influence():
    frame = mixed_frame()
    oracle = smf.glm("won ~ a + g", frame, family=sm.families.Binomial()).fit(tol=1e-14)
    oracle = oracle.get_influence()
    expected = [oracle.hat_matrix_diag, oracle.resid_studentized, oracle.cooks_distance[0]]
    rows = fit_logistic(frame, "won", [*"ag"]).rows
    np.testing.assert_allclose(
        rows[["leverage", "standardised", "cooks_distance"]].T, expected, rtol=1e-6
    )


def test_anscombes_odd_rows_are_named():
    anscombe = example("anscombe")
    outlier, lever = (fit_linear(anscombe, f"y{n}", [f"x{n}"]).rows for n in (3, 4))
    assert influence_sentence(outlier).startswith("Row 3 is influential")
    assert list(influential_rows(lever).index) == [7]
    assert lever["cooks_distance"].isna().tolist() == [row == 7 for row in range(11)]


def test_the_contour_is_where_cooks_distance_is_reached():
    leverage, residual = cooks_contour(3, 0.8, distance=0.5)
    np.testing.assert_allclose(residual**2 / 3 * leverage / (1 - leverage), 0.5)


def test_a_fit_that_hangs_on_one_row_gets_no_all_clear():
    fit = fit_linear(example("anscombe"), "y4", ["x4"])
    verdicts = check_assumptions(fit)
    assert verdicts[1].status == "unknown"
    assert "row 8 has great influence" in overall_verdict(fit, verdicts)

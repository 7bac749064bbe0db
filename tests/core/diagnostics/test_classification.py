import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core import fit_logistic
from core.demos.runaway import runaway
from core.design.spec import model_spec
from core.diagnostics.classification import (
    Scores,
    calibration,
    impossible_counts,
    straight_line_fit,
)
from core.diagnostics.logistic_checks import check_logistic
from tests.support.data import build_design, mixed_frame


@given(st.integers(0, 999), st.sampled_from([1, 2, 8]), st.sampled_from([0.1, 0.5, 0.73]))
def test_counts_and_auc_with_ties(seed, decimals, threshold):
    random = np.random.default_rng(seed)
    p = random.uniform(size=60).round(decimals)
    y = np.r_[0, 1, random.uniform(size=58) < p[2:]]
    scores, called = Scores.of(y, p), p > threshold
    confusion = scores.confusion(threshold)
    assert list(vars(confusion).values()) == np.bincount(2 * y + called, minlength=4).tolist()
    assert confusion.accuracy == np.mean(called == y)
    assert (confusion.precision, confusion.recall) == (y[called].mean(), called[y == 1].mean())
    assert confusion.common_class_accuracy == pytest.approx(max(y.mean(), 1 - y.mean()))
    auc = stats.mannwhitneyu(p[y == 1], p[y == 0]).statistic / y.sum() / (1 - y).sum()
    assert scores.auc == pytest.approx(auc)
    assert np.trapezoid(*scores.roc[::-1]) == pytest.approx(auc)


def test_right_probabilities_stay_in_the_calibration_band():
    random = np.random.default_rng(0)
    p = random.uniform(size=2000)
    tables = [calibration(1.0 * (random.uniform(size=2000) < p), p) for _ in range(60)]
    inside = [table["observed"].between(table["lower"], table["upper"]) for table in tables]
    assert 0.93 < np.mean(inside) < 0.99
    np.testing.assert_allclose(tables[0]["predicted"], np.sort(p).reshape(10, -1).mean(axis=1))


def test_the_straight_lines_impossible_probabilities():
    frame = mixed_frame(rows=500).assign(won=lambda f: 1 * (f.y > f.y.median()))
    fitted = smf.ols("won ~ a + c", frame).fit().fittedvalues
    line = straight_line_fit(fit_logistic(frame, "won", [*"ac"]).design)
    assert impossible_counts(line) == ((fitted < 0).sum(), (fitted > 1).sum()) > (0, 0)


def test_the_link_test_is_the_score_test_for_the_squared_log_odds():
    frame = mixed_frame(rows=400)
    oracle = smf.glm("won ~ a + b", frame, family=sm.families.Binomial()).fit(tol=1e-14)
    square = (oracle.model.exog @ oracle.params.to_numpy())[:, None] ** 2
    expected = oracle.score_test(exog_extra=square)[1]
    assert check_logistic(fit_logistic(frame, "won", [*"ab"]))[1].p_value == pytest.approx(expected)


def test_a_missed_bend_fails_both_checks_until_the_model_has_it():
    frame = mixed_frame(rows=3000)
    frame["won"] = (frame.a - 4) ** 2 - 4 > np.random.default_rng(1).logistic(size=3000)
    for degree, status in [(1, "fails"), (2, "passes")]:
        verdicts = check_logistic(fit_logistic(frame, "won", ["a"], degree))
        assert [verdict.status for verdict in verdicts] == [status] * 2


def test_under_separation_the_loss_falls_and_the_slope_grows_at_every_step():
    frame = mixed_frame().assign(won=lambda f: f.a > 5)
    trace = runaway(build_design(frame, model_spec("won", ["a"], family="logistic")))
    assert np.all(np.diff(trace.losses) < 0)
    assert np.all(np.diff(trace.path[:, 1]) > 0)

"""What exercises ask for, read off the pages and held to statsmodels and scikit-learn."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_score

from core import fit_linear
from core.wording import decimals, number, p_value
from tests.support.data import as_csv, mixed_frame
from tests.support.pages import open_page, rerun, traces, widget, words

FRAME = mixed_frame()
LAST_20 = {"test": "last", "test_last": 20}
TRAINING, TEST = FRAME[:-20], FRAME[-20:]


def opened(page, panel=None, frame=FRAME, **choices):
    app = open_page(page, as_csv(frame), **{"errors": "classical", "target": "y"} | choices)
    if panel:
        app.session_state[panel] = True
    return rerun(app)


@pytest.mark.parametrize(("sequential", "before"), [(False, "a + g"), (True, "a")])
def test_partial_r_squared_is_the_share_of_what_was_left(sequential, before):
    small, large = (smf.ols(f"y ~ {each}", FRAME).fit().ssr for each in (before, f"{before} + b"))
    found = fit_linear(FRAME, "y", ["a", "b", "g"]).anova(sequential).partial_r_squared["b"]
    assert found == pytest.approx(1 - large / small)


def test_fit_has_one_sided_tests_of_coefficients_and_of_formulas():
    said = words(opened("fit", "more tests", features=["a", "c"], combination="a - 0.7"))
    fit = smf.ols("y ~ a + c", FRAME).fit()
    for t in (fit.tvalues.c, (fit.params.a - 0.7) / fit.bse.a):
        assert f"{p_value(stats.t.sf(t, 77))} {p_value(stats.t.cdf(t, 77))}" in said
    assert "Partial R²" in said


def test_compare_has_rss_and_test_accuracy():
    small, large = (smf.ols(f"y ~ {each}", FRAME).fit().ssr for each in ("a", "a + b"))
    said = words(opened("compare", features=["a", "b"]))
    assert f"RSS {number(small, 6)} {number(large, 6)}" in said
    said = words(opened("compare", target="won", family="logistic", features=["a", "b"], **LAST_20))
    fits = (smf.logit(f"won ~ {each}", TRAINING).fit(disp=0) for each in ("a", "a + b"))
    shares = (decimals(np.mean((fit.predict(TEST) > 0.5) == TEST.won)) for fit in fits)
    assert f"Test accuracy {' '.join(shares)}" in said


@pytest.mark.parametrize("target", ["y", "won"])
def test_a_search_gives_the_test_error_of_each_size(target):
    search = {"compare": "select", "candidates": ["a", "b"], "features": ["a", "b"]}
    said = words(opened("compare", target=target, **search, **LAST_20))
    for terms in ("1", "a", "a + b"):
        if target == "y":
            error = np.mean((smf.ols(f"y ~ {terms}", TRAINING).fit().predict(TEST) - TEST.y) ** 2)
        else:
            chances = smf.logit(f"won ~ {terms}", TRAINING).fit(disp=0).predict(TEST)
            error = -stats.bernoulli(chances).logpmf(TEST.won).mean()
        assert number(error, 5) in said


@pytest.mark.parametrize("target", ["won", "g"])
def test_a_classifier_has_its_leave_one_out_error_rate(target):
    model = LogisticRegression(C=np.inf, solver="newton-cholesky")
    right = cross_val_score(model, FRAME[["a"]], FRAME[target], cv=LeaveOneOut()).sum()
    said = words(opened("logistic", "left out", target=target, features="a"))
    assert f"By leave-one-out, {80 - right:.0f} of 80 rows get the wrong class" in said


def test_lambda_can_be_typed_as_its_log():
    app = opened("fit", features="a", penalty="ridge")
    app = rerun(widget(app, "number_input", "Or ln λ").set_value(-18.0))
    assert float(app.session_state["choices"]["lambda"][0]) == pytest.approx(np.exp(-18))


def test_twelve_features_are_fitted_alone_and_drawn_in_pairs():
    more = {f"x{at}": np.random.default_rng(at).normal(size=80) for at in range(12)}
    frame = FRAME.assign(**more)
    said = words(opened("compare", frame=frame, compare="features", features=[*more]))
    alone = smf.ols("y ~ x11", frame).fit()
    assert f"x11 {number(alone.params.x11)} ({number(alone.bse.x11, 3)})" in said
    app = opened("data", frame=frame, data_view="explore", explore="matrix", explored=[*more])
    assert len(traces(app)) == 66

"""The numbers in the sentences, read back and held against statsmodels."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

from core import Log, Polynomial, fit_linear, fit_logistic, fit_model, fit_penalised
from core.diagnostics.logistic_checks import check_logistic
from core.explain.effects import overall_sentence, term_sentences
from core.explain.slopes import slope_sentences
from tests.support.data import example, mixed_frame

NUMBER = r"[\d,.]*\d(?:e−?\d+)?"
AMOUNT = rf"{NUMBER}(?: more| less)?"
EFFECT = re.compile(rf"(?:with|by) ({AMOUNT})(?: y)? \(95% interval ({AMOUNT}) to ({AMOUNT})(.*)\)")
KINDS = st.sampled_from(["linear", "log target", "logistic"])
quick = settings(derandomize=True, deadline=None, max_examples=40)


def value(text):
    size = float(re.match(NUMBER, text)[0].replace(",", "").replace("−", "-"))
    return -size if text.endswith("less") else size


def fit_of(kind, frame, features, **terms):
    if kind == "logistic":
        return fit_logistic(frame, "won", features, **terms)
    return fit_linear(frame, "y", features, log_target=kind == "log target", **terms)


def oracle_of(kind, frame, terms):
    if kind == "logistic":
        return smf.logit(f"won ~ {terms}", frame).fit(disp=0)
    return smf.ols(f"{'y' if kind == 'linear' else 'np.log(y)'} ~ {terms}", frame).fit()


def check(sentence, kind, oracle, term, step):
    """A factor is held to its logarithm, so that one rounded to 1 fails."""
    *amounts, doubt = EFFECT.search(sentence).groups()
    said = np.array([value(amount) for amount in amounts])
    expected = step * np.array([oracle.params[term], *oracle.conf_int().loc[term]])
    if kind == "linear":
        np.testing.assert_allclose(said, expected, rtol=0.0051)
    else:
        np.testing.assert_allclose(said, np.exp(expected), rtol=0.0051)
        np.testing.assert_allclose(np.log(said), expected, rtol=0.051)
    assert len(set(amounts)) == 3
    assert bool(doubt) == (oracle.pvalues[term] > 0.05)


@quick
@given(st.integers(0, 999), KINDS, st.floats(-9, 9), st.sampled_from([0, 20, 2_000]))
def test_every_effect_is_true_and_visible_in_any_units(seed, kind, exponent, offset):
    frame, unit = mixed_frame(seed, rows=200), 10**exponent
    frame["c"] += offset / 1_000
    fit = fit_of(kind, frame.assign(a=frame.a * unit), [*"acg"], forms={"c": Log()})
    oracle = oracle_of(kind, frame, "a + np.log(c) + g")
    a, c, mid, top, _ = term_sentences(fit)
    step = value(a.removeprefix("Each extra ")) / unit
    assert np.ptp(frame.a) / 50 < step <= np.ptp(frame.a)
    check(a, kind, oracle, "a", step)
    rise = 100 if "doubling" in c else value(c.removeprefix("Each "))
    assert frame.c.min() * (1 + rise / 100) < frame.c.max()
    check(c, kind, oracle, "np.log(c)", np.log1p(rise / 100))
    check(mid, kind, oracle, "g[T.mid]", 1)
    check(top, kind, oracle, "g[T.top]", 1)


@quick
@given(st.integers(0, 999), KINDS)
def test_the_overall_sentence(seed, kind):
    frame = mixed_frame(seed)
    oracle = oracle_of(kind, frame, "a + b")
    share, *miss = map(value, re.findall(NUMBER, overall_sentence(fit_of(kind, frame, [*"ab"]))))
    expected = oracle.prsquared if kind == "logistic" else oracle.rsquared
    assert share == pytest.approx(100 * expected, abs=0.051)
    sigma = np.sqrt(oracle.scale)
    in_percent = [np.exp(sigma), 100 * np.expm1(sigma), -100 * np.expm1(-sigma)]
    expected = {"linear": [sigma], "log target": in_percent, "logistic": []}[kind]
    assert miss == pytest.approx(expected, rel=0.02)


def test_a_test_score_is_read_by_the_hundred_despite_a_wild_value_and_a_flag_by_one():
    frame = mixed_frame(rows=400).assign(flag=lambda f: 1 * (f.index % 40 == 0))
    frame["b"] = (1.5 * frame.b).round().mask(frame.index == 0, 50_000)
    score, flag, _ = term_sentences(fit_logistic(frame, "won", ["b", "flag"]))
    assert score.startswith("Each extra 100 of b multiplies the odds that won is 1 by ")
    assert flag.startswith("Each extra 1 of flag")


def test_shortening_the_list_hides_no_warning():
    names = [f"x{at}" for at in range(20)]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(99, 21)), columns=[*names, "y"])
    terms = {"forms": dict.fromkeys(names[10:18], Polynomial(2)), "interactions": [names[18:]]}
    *effects, rest, curves, interactions, _ = term_sentences(fit_linear(frame, "y", names, **terms))
    assert len(effects) + value(rest.removeprefix("The table has ")) == 10
    assert re.findall(r"x\d+", curves) == names[10:18]
    assert interactions.startswith("x18 and x19 are in interactions")


def test_an_interaction_that_the_lasso_removes_is_not_warned_of():
    frame = mixed_frame(rows=400)
    fit = fit_penalised(frame, "y", [*"ab"], "lasso", 0.3, interactions=[("a", "b")])
    assert fit.estimates[-1] == 0
    assert [each.split()[4] for each in term_sentences(fit)[:2]] == ["a", "b"]


def test_a_precise_interval_keeps_its_ends_apart():
    frame = mixed_frame().eval("y = 2 * a + y / 1e6")
    (sentence,) = term_sentences(fit_of("linear", frame, ["a"]))
    check(sentence, "linear", oracle_of("linear", frame, "a"), "a", 1)


def test_what_would_be_empty_is_not_said():
    frame = mixed_frame()
    assert f"{frame.won.mean():.1%} in every row" in overall_sentence(fit_logistic(frame, "won"))
    assert check_logistic(fit_logistic(mixed_frame(rows=300), "won", ["g"]))[0].status == "unknown"
    exact = fit_linear(frame.eval("y = 0.3 * a + 0.1"), "y", [*"ab"])
    assert term_sentences(exact)[1].endswith("b changes nothing in this model.")


def test_anscombes_first_set_is_as_in_r():
    fit = fit_linear(example("anscombe"), "y1", ["x1"])
    assert [*fit.estimates, fit.summary.r_squared] == pytest.approx(
        [3.0001, 0.5001, 0.6665], abs=5e-5
    )


def test_a_median_fits_effects_are_said_to_be_on_the_median():
    frame = pd.DataFrame({"x": [0.0, 1, 2, 3, 4, 5, 6], "y": [0.0, 2, 4, 6, 8, 10, 90]})
    line = fit_model(frame, "y", "x", family="laplace")
    assert "goes with 2 more y at the median" in term_sentences(line)[0]
    paired = fit_model(mixed_frame(), "y", [*"ab"], interactions=[("a", "b")], family="laplace")
    assert "in the median of y" in slope_sentences(paired)[0]

"""A column made by a step moves with its source, as the same term of a model would."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from core import Polynomial, fit_model
from core.demos import effect_plot
from core.design import model_spec, observe
from core.explain import slope_sentences, term_sentences
from core.models import Model
from core.steps import Cut, Derive, HoldBack, prepare
from core.tables import table_from_frame
from tests.support.data import mixed_frame

FRAME = mixed_frame().assign(
    a=lambda f: f.a.round(), day=pd.date_range("2020-01-01", periods=80, freq="10D")
)


def fitted(steps, features, target="y", **terms):
    found = prepare(table_from_frame(FRAME), steps, HoldBack(), len(FRAME))
    assert not found.failure
    spec = model_spec(target, features, **terms)
    return Model(spec).fit(replace(observe(found.table.frame, spec), plan=found.plan))


@pytest.mark.parametrize(
    ("formula", "own_terms"),
    [
        ("a^2", {"forms": {"a": Polynomial(2)}}),
        ("a * b", {"interactions": [("a", "b")]}),
        ("a * (h == 'yes')", {"interactions": [("a", "h")]}),
    ],
)
@pytest.mark.parametrize("model", [{"target": "y"}, {"target": "won", "family": "logistic"}])
def test_effects_and_plots_are_those_of_the_like_term(formula, own_terms, model):
    ours = fitted([Derive("made", formula)], [*"abh", "made"], **model)
    theirs = fit_model(FRAME, features=[*"abh"], **model, **own_terms)
    pd.testing.assert_frame_equal(ours.effects(), theirs.effects(), rtol=1e-5)
    strands = (effect_plot(fit, "a", {"b": 450.0}).strands for fit in (ours, theirs))
    for mine, other in zip(*strands, strict=True):
        assert_allclose(mine.curve, other.curve, rtol=1e-7)
        assert_allclose(mine.points, other.points, rtol=1e-7)


def test_a_made_log_has_the_slope_of_a_log():
    ours = fitted([Derive("made", "log(c)")], ["c", "made"]).effects().loc["c"]
    theirs = smf.ols("y ~ c + np.log(c)", FRAME).fit().t_test([0, 1, (1 / FRAME.c).mean()])
    assert_allclose(ours[:2], [theirs.effect.item(), theirs.sd.item()], rtol=1e-6)


@pytest.mark.parametrize("step", [Derive("made", "a >= 5"), Cut("a", "made", edges=(5,))])
def test_a_jump_counts_for_the_rows_that_a_step_takes_over_it(step):
    theirs = smf.ols("y ~ a + I(1 * (a >= 5))", FRAME).fit().t_test([0, 1, (FRAME.a == 4).mean()])
    ours = fitted([step], ["a", "made"]).effects().loc["a"]
    assert_allclose(ours[:2], [theirs.effect.item(), theirs.sd.item()])


def test_what_is_made_from_a_date_follows_it():
    fit = fitted([Derive("made", "year(day)")], ["day", "made"])
    curve = effect_plot(fit, "day", {}).strands[0].curve["prediction"]
    assert_allclose(curve.iloc[[0, -1]], fit.fitted.iloc[[0, -1]])


def test_no_coefficient_is_read_alone():
    fit = fitted([Derive("sq", "a^2")], ["a", "sq"])
    slope = smf.ols("y ~ a + I(a**2)", FRAME).fit().params @ [0, 1, 2 * FRAME.a.mean()]
    (warning,), (effect,) = term_sentences(fit), slope_sentences(fit)
    assert "effect of a: sq is made from it" in warning
    assert f"counting sq, each extra 1 of a goes with a change of {slope:+.3g} in y" in effect


def test_an_overwritten_source_has_no_effect_and_says_why():
    fit = fitted([Derive("sq", "a^2"), Derive("a", "a / 10")], ["a", "sq", "b"])
    assert [*fit.effects().index] == ["b"]
    assert any("a new name" in each for each in term_sentences(fit))
    assert np.isfinite(effect_plot(fit, "b", {}).strands[0].curve).all(axis=None)

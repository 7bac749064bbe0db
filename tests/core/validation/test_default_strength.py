"""λ for a user who names none, and what is said about it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from core import fit_penalised
from core.explain.effects import overall_sentence, term_sentences
from core.validation.strength import strength_grid
from tests.support.data import mixed_frame


def said(fit):
    return " ".join([overall_sentence(fit), *term_sentences(fit), *fit.notes])


@pytest.mark.parametrize("positives", [1, 10])
def test_separated_classes_get_a_unit_gaussian_prior(positives):
    frame = pd.DataFrame({"x": np.r_[0:20] + 5.0 * (np.r_[0:20] >= 20 - positives)})
    frame["y"] = frame.index >= 20 - positives
    fit = fit_penalised(frame, "y", ["x"], family="logistic")
    z = ((frame.x - frame.x.mean()) / frame.x.std(ddof=0)).to_frame()
    expected = LogisticRegression(C=1, tol=1e-10).fit(z, frame.y)
    assert fit.standardised[1] == pytest.approx(expected.coef_.item(), rel=1e-5)
    assert "chosen by" not in said(fit)
    assert "λ = 0.05" in said(fit)


@pytest.mark.parametrize("strength", [None, 1e-5, 3.0])
@pytest.mark.parametrize("rule", ["a > 5", "won == 1 or g == 'top'"])
def test_no_odds_ratio_is_a_finding_on_separated_classes(strength, rule):
    frame = mixed_frame().assign(won=lambda f: f.eval(rule), twin=lambda f: f.a)
    fit = fit_penalised(frame, "won", ["a", "twin", "g"], "ridge", strength, family="logistic")
    assert "set by λ, not by the data" in said(fit)
    assert "multiplies" not in said(fit)


def test_overlapping_classes_keep_their_odds_ratios():
    fit = fit_penalised(mixed_frame(), "won", ["a"], family="logistic")
    assert f"by {np.exp(fit.estimates[1]):.3g}" in said(fit)
    assert "separated" not in said(fit)


@pytest.mark.parametrize("kind", ["ridge", "lasso"])
def test_only_a_minimum_inside_the_search_is_called_a_choice(kind):
    places = set()
    for seed, signal in enumerate([0, 0, 0, 0.5, 0.5, 1e6]):
        frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(40, 4)), columns=[*"abcy"])
        fit = fit_penalised(frame.assign(y=frame.y + signal * frame.a), "y", [*"abc"], kind)
        grid = strength_grid(fit.design, kind)
        place = {grid[0]: "strongest tried", grid[-1]: "weakest tried"}.get(
            fit.model.penalty.strength
        )
        assert (place or "was chosen by") in fit.notes[-1]
        assert ("chosen" in said(fit)) == (place is None)
        places.add(place)
    assert len(places) == 3

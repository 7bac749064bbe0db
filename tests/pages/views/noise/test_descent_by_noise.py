"""Descent and the Playground under noise that is not Gaussian."""

import numpy as np
import pandas as pd
import pytest

from core import descent, fit_model
from core.demos import anscombe_sheet, best_line, outline_of
from core.explain import verdict
from tests.support.data import example
from tests.support.descent import posed
from tests.support.pages import components, open_page, words

BILL, FLIPPER = "Bill length (mm)", "Flipper length (mm)"


def test_a_creased_loss_is_given_no_stable_rate_and_newton_no_step():
    app = open_page("descent", example="anscombe", family="laplace", optimiser="newton")
    (player,) = components(app, "player")
    assert player["verdict"]["title"] == "No step."
    assert "crease" in player["views"][0]["hint"]
    assert "no curvature" in words(app) and "Largest stable rate" not in words(app)


def test_each_crease_is_where_the_line_passes_through_a_row():
    frame = example("anscombe")
    problem = posed(frame, "y1", ["x1"], scaled=False, family="laplace")
    plane = descent.coefficient_plane(problem.optimum, (0, 1))
    window = descent.window_on(problem, plane, problem.optimum, [], to_scale=False)
    creases = descent.survey(problem, window).creases
    assert len(creases) > 5
    for crease in creases:
        misses = frame["y1"].to_numpy() - crease[:, :1] - crease[:, 1:] * frame["x1"].to_numpy()
        assert np.abs(misses).max(axis=0).min() < 1e-9


def test_any_place_on_a_level_floor_has_converged():
    problem = posed(pd.DataFrame({"y": [1.0, 2, 6, 9]}), "y", [], family="laplace")
    run = descent.Run(descent.GradientDescent(0.1), 10)
    assert "level" in verdict(problem, run, descent.descend(problem, run, np.array([4.0]))).text


def test_a_region_is_where_its_class_is_likeliest():
    frame = example("penguins")
    problem = posed(frame, "Species", [BILL, FLIPPER], family="softmax")
    (regions,) = outline_of(problem.design).regions(problem, problem.optimum[None])
    middles = pd.DataFrame([each.mean(axis=0) for each in regions], columns=[BILL, FLIPPER])
    fit = fit_model(frame, "Species", [BILL, FLIPPER], family="softmax")
    assert fit.predict(middles).to_numpy().argmax(axis=1).tolist() == [0, 1, 2]


def test_descent_solves_a_softmax_model():
    fit = fit_model(example("penguins"), "Species", [BILL], family="softmax", solver="momentum")
    assert fit.solver_check.digits >= 7


def test_the_median_line_stays_while_least_squares_follows():
    start = anscombe_sheet(1)
    before, after = (best_line(each, True) for each in (start, start.changed({3: (13.0, 0.5)})))
    assert after.line.slope < before.line.slope - 0.2
    assert vars(after.median) == pytest.approx(vars(before.median))


def test_a_laplace_model_opens_the_playground_with_its_median_line():
    app = open_page("playground", example="anscombe", target="y3", features="x3", family="laplace")
    (sent,) = components(app, "playground")
    assert sent["best"]["median"]["slope"] == pytest.approx(0.345, abs=1e-3)

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.descent import landscape
from core.descent.loop import Run, descend
from core.descent.rules import GradientDescent
from tests.support.data import mixed_frame
from tests.support.descent import posed, textbook_matrix

FRAME = mixed_frame()


def window_for(problem, terms, rate=0.1, start=None):
    walk = descend(problem, Run(GradientDescent(rate), 40), start)
    plane = landscape.coefficient_plane(problem.optimum, terms)
    return landscape.window_on(problem, plane, problem.optimum, [walk], to_scale=False), walk


def test_a_slice_is_the_loss_with_the_other_coefficients_at_their_exact_values():
    problem = posed(FRAME, "y", list("abc"), scaled=False)
    found = landscape.survey(problem, window_for(problem, (3, 1), 1e-7)[0], points=5)
    x, y = textbook_matrix(FRAME, "abc", scaled=False), FRAME.y.to_numpy()
    theta = np.linalg.lstsq(x, y)[0]
    for row, column in np.ndindex(5, 5):
        theta[[3, 1]] = found.axes[0][column], found.axes[1][row]
        assert found.losses[row, column] == pytest.approx(np.mean((x @ theta - y) ** 2) / 2)


@given(st.lists(st.floats(-1e4, 1e4), min_size=2, max_size=2), st.floats(0.001, 50))
def test_the_window_holds_the_start_and_the_optimum(start, rate):
    problem = posed(FRAME, "y", "a")
    low, high = np.transpose(window_for(problem, (0, 1), rate, start)[0].limits)
    for point in (start, problem.optimum):
        assert np.all((low <= point) & (point <= high))


def test_the_window_stays_put_for_stable_rates_and_starts_inside_it():
    problem = posed(FRAME, "y", "a")
    usual, _ = window_for(problem, (0, 1))
    assert window_for(problem, (0, 1), 1.5, [30, 0.5])[0] == usual
    assert window_for(problem, (0, 1), 2.5)[0].widths == pytest.approx(4 * usual.widths)


def test_the_principal_plane_is_the_plane_of_a_flat_path():
    random = np.random.default_rng(0)
    anchor = random.normal(size=6)
    path = anchor + random.normal(size=(20, 2)) @ random.normal(size=(2, 6))
    plane = landscape.principal_plane(anchor, path)
    assert plane.theta_at(plane.position_of(path)) == pytest.approx(path)
    assert np.shape(landscape.principal_plane(anchor, path[:1]).directions) == (2, 6)


def test_arrows_point_against_the_gradient():
    problem = posed(FRAME, "y", "a", scaled=False)
    window, walk = window_for(problem, (0, 1), 0.01)
    arrows = landscape.downhill_arrows(window, walk) - walk.path
    x = textbook_matrix(FRAME, "a", scaled=False)
    downhill = (FRAME.y.to_numpy() - walk.path @ x.T) @ x
    assert np.arctan2(*arrows.T) == pytest.approx(np.arctan2(*downhill.T))


def test_a_surface_from_a_sample_is_lowest_at_the_true_optimum():
    problem = posed(mixed_frame(rows=20_000), "won", "a", family="logistic")
    found = landscape.survey(problem, window_for(problem, (0, 1))[0])
    assert found.n_sampled == landscape.MOST_ROWS
    assert found.losses.argmin() == found.losses.size // 2
    assert found.losses.min() == pytest.approx(problem.least_loss)
    corner = np.array([axis[0] for axis in found.axes])
    assert found.losses[0, 0] == pytest.approx(problem.loss.value(corner), rel=0.02)


def test_the_plane_drawn_is_that_of_the_two_features_that_go_together():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(400, 4)), columns=[*"abcd"]).eval("d = b + 0.5 * d")
    frame["y"] = (
        500 + 9 * frame.a + 2 * frame.b + 8 * frame.c + 3 * frame.d + random.normal(size=400)
    )
    problem = posed(frame, "y", [*"abcd"])
    assert landscape.pair_to_draw(problem, problem.optimum) == (2, 4)


@given(st.lists(st.floats(-1e3, 1e3), min_size=2, max_size=2))
def test_the_rim_is_above_the_start(start):
    problem = posed(FRAME, "y", "a", scaled=False)
    window, walk = window_for(problem, (0, 1), 1e-5, start)
    assert landscape.survey(problem, window).rim(walk.losses[0]) >= walk.losses[0] * (1 - 1e-9)

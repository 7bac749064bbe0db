from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge

from core.descent import defaults as tuning
from core.descent.loop import Run, descend
from core.descent.rules import OPTIMISERS, GradientDescent, Momentum, Nesterov
from core.solvers import pose_with_ridge
from tests.support.data import mixed_frame
from tests.support.descent import posed, textbook_matrix

FRAME = mixed_frame()


@pytest.mark.parametrize(("convention", "divisor"), [("RSS/2m", 160), ("RSS/m", 80), ("RSS/2", 2)])
@pytest.mark.parametrize("scaled", [True, False])
def test_the_path_is_that_of_the_loop_on_the_board(convention, divisor, scaled):
    x, y = textbook_matrix(FRAME, "ac", scaled=scaled), FRAME.y.to_numpy()
    problem = posed(FRAME, "y", list("ac"), scaled=scaled, convention=convention)
    walk = descend(problem, Run(GradientDescent(1e-4), 30))
    theta = np.zeros(3)
    for step in range(31):
        assert walk.path[step] == pytest.approx(theta)
        assert walk.losses[step] == pytest.approx(np.sum((x @ theta - y) ** 2) / divisor)
        theta = theta - 1e-4 * 2 * x.T @ (x @ theta - y) / divisor
    assert walk.outcome == "out of steps"


def test_log_loss_descends_by_the_same_loop():
    x, y = textbook_matrix(FRAME, "ab"), FRAME.won.to_numpy()
    walk = descend(posed(FRAME, "won", list("ab"), family="logistic"), Run(GradientDescent(1), 9))
    theta = np.zeros(3)
    for _ in range(9):
        theta = theta - x.T @ (expit(x @ theta) - y) / len(y)
    assert walk.path[-1] == pytest.approx(theta)


@pytest.mark.parametrize("rule", [GradientDescent, Momentum, Nesterov])
def test_the_stable_rate_divides_convergence_from_divergence(rule):
    problem = posed(FRAME, "y", list("abc"))
    limit = rule(1).stable_rate(problem.terrain.steepest)
    assert descend(problem, Run(rule(0.99 * limit), 5000)).outcome == "converged"
    assert descend(problem, Run(rule(1.01 * limit), 5000)).outcome == "diverged"


def test_slow_divergence_is_not_mistaken_for_too_few_steps():
    assert descend(posed(FRAME, "y", "a"), Run(GradientDescent(2.001), 20)).outcome == "diverged"


def test_a_step_that_overflows_leaves_a_finite_path():
    walk = descend(posed(FRAME, "y", "a"), Run(GradientDescent(1e300), 20))
    assert walk.outcome == "diverged"
    assert np.isfinite(walk.path).all()


def test_recording_fewer_steps_changes_none_of_them():
    problem, run = posed(FRAME, "y", list("ab")), Run(Momentum(0.001), 50, batch_size=7)
    whole, part = descend(problem, run), descend(problem, run, record={10, 20})
    assert part.steps.tolist() == [0, 10, 20, 50]
    assert np.array_equal(part.path, whole.path[part.steps])


@pytest.mark.parametrize("rule", OPTIMISERS.values())
@pytest.mark.parametrize(("target", "family"), [("y", "linear"), ("won", "logistic")])
def test_default_settings_converge_and_take_long_enough_to_watch(rule, target, family):
    problem = posed(FRAME, target, list("abcg"), family=family)
    walk = descend(problem, Run(tuning.watchable(problem, rule), 1000))
    assert walk.outcome == "converged"
    assert walk.steps[-1] >= 15 or rule.name == "newton"


def test_a_decaying_rate_brings_small_batches_closer():
    problem, run = posed(FRAME, "y", list("ab")), Run(GradientDescent(0.1), 1000, batch_size=3)
    steady, decaying = (
        np.mean([descend(problem, replace(each, seed=seed)).share_off for seed in range(8)])
        for each in (run, tuning.with_decay(run))
    )
    assert decaying < steady / 2


@given(st.integers(1, tuning.MOST_STEPS))
def test_the_steps_kept_are_few_and_start_with_every_one(last):
    kept = tuning.steps_to_keep(last)
    assert kept[:100] == list(range(min(last + 1, 100)))
    assert kept[-1] == last
    assert len(kept) < 450
    assert all(gap > 0 and gap % 2 for gap in np.diff(kept[:-1]))


def test_round_numbers_survive_rounding_down():
    values = [0.09999999999999998, 0.0243, 3.28e-8, 19.9]
    assert list(map(tuning.round_down, values)) == [0.1, 0.02, 3e-8, 10]


@pytest.mark.parametrize("convention", ["RSS/2m", "RSS/2"])
def test_ridge_has_the_minimum_that_scikit_learn_finds(convention):
    problem = pose_with_ridge(posed(FRAME, "y", list("abc")).design, 0.3, convention)
    peer = Ridge(0.3 * len(FRAME)).fit(textbook_matrix(FRAME, "abc")[:, 1:], FRAME.y)
    assert problem.optimum == pytest.approx([peer.intercept_, *peer.coef_])
    gradient, theta = problem.loss.gradient, np.arange(4.0)
    assert gradient(theta, np.arange(len(FRAME))) == pytest.approx(gradient(theta))


def test_ridge_gives_separated_classes_a_minimum():
    frame = FRAME.assign(won=1 * (FRAME.a > 5))
    separated = posed(frame, "won", list("ab"), family="logistic")
    assert separated.optimum is None
    peer = LogisticRegression(C=1 / (0.01 * len(frame)), tol=1e-10)
    peer.fit(textbook_matrix(frame, "ab")[:, 1:], frame.won)
    expected = [*peer.intercept_, *peer.coef_[0]]
    assert pose_with_ridge(separated.design, 0.01).optimum == pytest.approx(expected, rel=1e-5)

"""What is said of a descent holds for its coefficients, and what is offered does as it says."""

import re
import sys
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import assume, given
from hypothesis import strategies as st

from core import fit_linear
from core.descent import defaults as tuning
from core.descent.convergence import steps_to_expect
from core.descent.loop import Run, descend
from core.descent.remedies import remedies
from core.descent.rules import OPTIMISERS, GradientDescent, Newton
from core.explain.descent import remedy_sentence, verdict
from tests.support.data import mixed_frame
from tests.support.descent import posed, textbook_matrix
from tests.support.uneven import uneven_frame

STEPS = 300


@st.composite
def descents(draw):
    """A problem, a run, a start, and a function from θ to each coefficient's share off."""
    frame = uneven_frame(draw(st.integers(0, 999)))
    features, scaled = list("abc"[: draw(st.integers(1, 3))]), draw(st.integers(0, 3)) > 0
    x = textbook_matrix(frame, features, scaled=False)
    if draw(st.booleans()):
        problem, exact = posed(frame, "y", features, scaled=scaled), np.linalg.lstsq(x, frame.y)[0]
    else:
        problem = posed(frame, "won", features, scaled=scaled, family="logistic")
        exact = sm.Logit(frame.won.to_numpy(), x).fit(disp=0, tol=1e-12).params
    batch = draw(st.sampled_from([None, None, None, 1, 16]))
    optimiser = tuning.watchable(problem, draw(st.sampled_from([*OPTIMISERS.values()])), batch)
    if hasattr(optimiser, "momentum"):
        optimiser = replace(optimiser, momentum=draw(st.sampled_from([0.5, 0.9, 0.99])))
    rate = optimiser.rate * draw(st.sampled_from([1, 2, 0.01, 5, 100]))
    run = tuning.at_rate(Run(optimiser, STEPS, batch), rate)
    start = draw(st.sampled_from([0.0, -3.0])) * problem.optimum
    to_original = np.linalg.lstsq(x, textbook_matrix(frame, features, scaled=scaled))[0]
    run = tuning.with_decay(run) if draw(st.booleans()) else run
    return problem, run, start, lambda theta: np.abs(to_original @ theta / exact - 1)


def quoted_share(text):
    return float(re.search(r"([\d.,e]+)%", text)[1].replace(",", "")) / 100


@given(descents())
def test_the_verdict_is_true_of_every_coefficient(descent):
    problem, run, start, shares_off = descent
    walk = descend(problem, run, start)
    found, shares = verdict(problem, run, walk), shares_off(walk.path[-1])
    assert (found.title == "Converged") == (shares.max() <= 0.001)
    assert all(shares_off(theta).max() > 0.001 for theta in walk.path[:-1])
    if found.title == "Out of steps":
        assert quoted_share(found.text) == pytest.approx(shares.max(), rel=0.05)
        named = re.search("that of (.+?), is still", found.text)[1]
        assert shares[problem.names.index(named)] == pytest.approx(shares.max())


@given(descents())
def test_a_remedy_changes_one_setting_and_does_what_it_says(descent):
    problem, run, start, shares_off = descent
    walk = descend(problem, run, start, record=())
    for remedy in remedies(problem, run, walk):
        longer = replace(run, steps=remedy.run.steps)
        changed = {
            "rate": tuning.at_rate(run, remedy.run.optimiser.rate),
            "decay": tuning.with_decay(run),
            "steps": tuning.with_decay(longer) if run.decay else longer,
        }[remedy.change]
        again = descend(problem, changed, start, record=())
        share = shares_off(again.path[-1]).max()
        if share <= 0.001:
            assert f"converges in {again.steps[-1]:,} step" in remedy_sentence(remedy)
        else:
            assert quoted_share(remedy_sentence(remedy)) == pytest.approx(share, rel=0.05)
            assert again.losses[-1] < again.losses[0]
            assert walk.outcome == "diverged" or share < shares_off(walk.path[-1]).max()


@given(st.integers(0, 999), st.floats(0.05, 0.98), st.sampled_from([0.0, -3.0]))
def test_the_steps_to_expect_are_the_steps_taken(seed, share_of_limit, away):
    problem = posed(uneven_frame(seed), "y", list("abc"))
    rate, start = share_of_limit * 2 / problem.terrain.steepest, away * problem.optimum
    foretold = steps_to_expect(problem, start, rate, 1e-3)
    assume(foretold < 2_000)
    walk = descend(problem, Run(GradientDescent(rate), 2_000), start, record=())
    assert walk.steps[-1] == foretold


def test_log_loss_that_converges_above_the_safe_rate_is_not_told_never():
    problem = posed(mixed_frame(), "won", list("ab"), family="logistic")
    rate = 1.02 * 2 / problem.terrain.steepest
    walk = descend(problem, Run(GradientDescent(rate), 1_000))
    foretold = steps_to_expect(problem, np.zeros(3), rate, 1e-3)
    assert foretold == pytest.approx(walk.steps[-1], rel=0.5)


def test_a_coefficient_of_zero_is_named_and_does_not_stop_convergence():
    frame = mixed_frame().eval("y = 3 * a + 2")
    problem, run = posed(frame, "y", list("ab")), Run(GradientDescent(0.1), 1_000)
    found = verdict(problem, run, descend(problem, run))
    assert problem.exact.tolist() == [pytest.approx(2), pytest.approx(3), 0]
    assert found.title == "Converged"
    assert "For b the exact value is 0" in found.text


def test_newton_thrown_from_a_far_start_is_given_a_rate_that_brings_it_back():
    problem, run = posed(mixed_frame(), "won", "a", family="logistic"), Run(Newton(1.0), 1_000)
    walk = descend(problem, run, np.array([4.0, -2.0]))
    assert walk.outcome == "diverged"
    (remedy,) = remedies(problem, run, walk)
    assert remedy.run.optimiser.rate < 1
    assert remedy.converges


def test_trials_on_dear_steps_cost_no_more_than_two_runs(monkeypatch):
    taken = []

    def counting(*arguments, **keywords):
        walk = descend(*arguments, **keywords)
        taken.append(walk.steps[-1])
        return walk

    monkeypatch.setattr(sys.modules[remedies.__module__], "descend", counting)
    monkeypatch.setattr(tuning, "_MOST_CELL_VISITS", 1)
    problem = posed(mixed_frame(), "won", list("ab"), family="logistic", scaled=False)
    run = Run(GradientDescent(1e-12), tuning.affordable_steps(problem, GradientDescent))
    remedies(problem, run, descend(problem, run))
    assert run.steps <= sum(taken) <= 2 * run.steps


@pytest.mark.parametrize("solver", ["gd", "adam", "svd", "minibatch"])
def test_a_fit_says_how_far_its_solver_is_from_least_squares(solver):
    frame = uneven_frame(0)
    fit = fit_linear(frame, "y", list("abc"), solver=solver)
    exact = sm.OLS(frame.y, sm.add_constant(frame[list("abc")])).fit().params
    shares = np.abs(fit.solver_check.solution.original / exact.to_numpy() - 1)
    digits = int(re.search(r"to (\d+) digits", fit.notes[-1])[1])
    assert shares.max() <= max(10.0**-digits, 1e-10)

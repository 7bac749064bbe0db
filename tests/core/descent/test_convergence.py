import numpy as np
import pytest

from core.demos.outline import outline_of, zero_line
from core.descent.convergence import outlook, passes, steps_to_expect
from core.descent.defaults import watchable
from core.descent.loop import Run, descend
from core.descent.rules import OPTIMISERS, GradientDescent
from core.explain.descent import verdict
from tests.support.data import example, mixed_frame
from tests.support.descent import posed, textbook_matrix

FRAME = mixed_frame()
LOANS = example("loans"), "Loan Limit", ["Age", "Monthly Income"]


def ending(problem, rate, steps=1000, **more):
    run = Run(GradientDescent(rate), steps, **more)
    return verdict(problem, run, descend(problem, run))


def test_the_outlook_comes_from_the_eigenvalues_of_the_hessian():
    x = textbook_matrix(FRAME, "ab", scaled=False)
    low, _, high = np.linalg.eigvalsh(x.T @ x / len(x))
    ahead = outlook(posed(FRAME, "y", list("ab"), scaled=False))
    found = ahead.stable_rate, ahead.best_rate, ahead.condition
    assert found == pytest.approx((2 / high, 2 / (low + high), high / low))


@pytest.mark.parametrize("rate", [0.05, 0.3, 0.9, 1.01])
def test_the_steps_foretold_are_the_steps_taken(rate):
    problem = posed(*LOANS)
    walk = descend(problem, Run(GradientDescent(rate), 10_000))
    foretold = steps_to_expect(problem, np.zeros(3), rate, 1e-3)
    assert walk.steps[-1] == foretold


def test_a_flat_loss_far_from_exact_is_exposed():
    found = ending(posed(*LOANS, scaled=False), 1e-8)
    assert found.title == "Out of steps"
    assert "gone flat" in found.text
    assert "1.16e10 times" in found.text


def test_divergence_names_the_limit():
    found = ending(posed(*LOANS), 1.1)
    assert found.title == "Diverged"
    assert "1.0181" in found.text


@pytest.mark.parametrize(
    ("rate", "more", "cause"),
    [
        (2.0, {}, "swings from side to side"),
        (0.1, {"batch_size": 1, "tolerance": 1e-9}, "jitters"),
        (1.9, {"batch_size": 1}, "a batch of 1 can be far steeper"),
    ],
)
def test_each_way_of_falling_short_is_told_apart(rate, more, cause):
    assert cause in ending(posed(FRAME, "y", list("a")), rate, **more).text


def test_log_loss_at_too_high_a_rate_swings_without_running_away():
    assert "swings" in ending(posed(FRAME, "won", "a", family="logistic"), 50).text


def test_separated_classes_have_no_minimum_whatever_the_run():
    found = ending(posed(FRAME.assign(won=FRAME.a > 5), "won", "a", family="logistic"), 1)
    assert found.title == "No minimum"
    assert "a splits the two outcomes" in found.text


def test_passes_count_the_rows_read():
    problem, run = posed(FRAME, "y", "a"), Run(GradientDescent(0.001), 30, batch_size=8)
    assert passes(problem, run, descend(problem, run)) == 30 * 8 / 80


@pytest.mark.parametrize("rule", OPTIMISERS.values())
@pytest.mark.parametrize("batch_size", [None, 5])
def test_the_written_arithmetic_gives_the_next_step(rule, batch_size):
    problem = posed(FRAME, "y", list("ab"))
    optimiser = watchable(problem, rule, batch_size)
    walk = descend(problem, Run(optimiser, 4, batch_size, decay=0.1))
    python = optimiser.arithmetic.replace("−", "-").replace("×", "*").replace("{}", "({})")
    for update, following in zip(walk.updates, walk.path[1:], strict=False):
        for (*numbers, result), expected in zip(
            optimiser.worked([update])[0], following, strict=True
        ):
            assert eval(python.format(*numbers)) == pytest.approx(expected)
            assert result == expected


def test_a_sketch_is_the_model_at_each_theta():
    problem = posed(FRAME, "y", "a", degree=2, scaled=False)
    outline = outline_of(problem.design)
    (x,) = outline.places
    found = outline.predictions(problem, np.array([[1.0, 2, 3], [0, -1, 0]]))
    assert found == pytest.approx(np.array([1 + 2 * x + 3 * x**2, -x]))


def test_a_boundary_is_where_the_odds_are_even():
    problem = posed(FRAME, "won", list("ab"), family="logistic", scaled=False)
    theta = np.array([0.0, 100, -1])
    (ends,) = outline_of(problem.design).boundaries(problem, theta[None])
    assert len(ends) == 2
    assert ends[:, 1] == pytest.approx(100 * ends[:, 0])


def test_the_zero_line_of_a_cone_is_a_whole_circle():
    grid = np.stack(np.meshgrid(*[np.linspace(-2, 2, 40)] * 2), axis=-1)
    ends = zero_line(grid, np.linalg.norm(grid, axis=-1) - 1)
    assert np.linalg.norm(ends, axis=1) == pytest.approx(1, abs=0.01)
    assert np.linalg.norm(ends[::2] - ends[1::2], axis=1).sum() == pytest.approx(2 * np.pi, 0.01)

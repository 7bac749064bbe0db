"""Descent needs no design: any loss with two derivatives will do."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import optimize

from core import descent
from core.descent import OPTIMISERS, GradientDescent, Loss, Problem, Run, Units, descend, watchable
from core.explain import verdict
from tests.support.descent import posed
from tests.support.gamma import Gamma, claims

DOSE = np.array([0.2, 0.4, 0.8, 1.5, 3, 5, 8])
SPEED = np.array([0.36, 0.53, 0.92, 1.17, 1.54, 1.62, 1.80])


def speed_at(dose, most, half):
    return most * dose / (half + dose)


class MichaelisMenten(Loss):
    n_cases = len(DOSE)

    def value(self, theta):
        return np.mean((speed_at(DOSE, theta[..., :1], theta[..., 1:]) - SPEED) ** 2, axis=-1) / 2

    def gradient(self, theta, cases=None):
        cases = slice(None) if cases is None else cases
        misses = (speed_at(DOSE, *theta) - SPEED)[cases]
        return misses @ self.jacobian(*theta)[cases] / len(misses)

    def hessian(self, theta):
        """Gauss and Newton's."""
        return self.jacobian(*theta).T @ self.jacobian(*theta) / len(DOSE)

    def jacobian(self, most, half):
        return np.column_stack([DOSE / (half + DOSE), -most * DOSE / (half + DOSE) ** 2])


BEST = optimize.curve_fit(speed_at, DOSE, SPEED, xtol=1e-14, ftol=1e-14)[0]
START = np.array([1.0, 1.5])
CURVE = Problem(MichaelisMenten(), ("Vmax", "Km"), START, BEST, Units.plain(2))


@pytest.mark.parametrize("rule", OPTIMISERS.values())
def test_every_optimiser_fits_a_curve_that_is_written_by_hand(rule):
    run = Run(rule(0.1) if rule.uses_hessian else watchable(CURVE, rule), 5_000)
    walk = descend(CURVE, run)
    assert walk.path[0].tolist() == START.tolist()
    assert_allclose(walk.path[-1], BEST, rtol=1e-3)
    assert verdict(CURVE, run, walk).title == "Converged"


def test_it_descends_on_batches_and_with_no_known_optimum():
    unknown = Problem(CURVE.loss, CURVE.names, START, None, CURVE.units)
    run = descent.with_decay(Run(watchable(unknown, GradientDescent, 2), 2_000, batch_size=2))
    assert_allclose(descend(unknown, run, record=()).path[-1], BEST, rtol=0.02)


def test_its_landscape_is_drawn_and_its_scenes_are_found():
    walk = descend(CURVE, descent.just_right(CURVE).run)
    plane = descent.coefficient_plane(BEST, descent.pair_to_draw(CURVE, BEST))
    found = descent.survey(CURVE, descent.window_on(CURVE, plane, BEST, [walk], to_scale=False))
    low, high = np.transpose(found.window.limits)
    assert np.all((low < START) & (high > START))
    assert found.losses.argmin() == found.losses.size // 2
    misses = speed_at(DOSE, found.axes[0][10], found.axes[1][20]) - SPEED
    assert found.losses[20, 10] == pytest.approx(np.mean(misses**2) / 2)
    assert found.rim(walk.losses[0]) >= walk.losses[0]
    slow = descent.too_slow(CURVE).run
    assert "that of Km" in verdict(CURVE, slow, descend(CURVE, slow)).text


@pytest.mark.parametrize("rule", OPTIMISERS.values())
@pytest.mark.parametrize("level", [1e-4, 1_500])
def test_a_log_link_converges_at_the_default_rate_in_any_units(rule, level):
    frame = claims(level)
    problem = posed(frame, "cost", ["age"], family=Gamma(), offset="size")
    walk = descend(problem, Run(watchable(problem, rule), 1_000))
    family, x = sm.families.Gamma(sm.families.links.Log()), sm.add_constant(frame["age"])
    exact = sm.GLM(frame["cost"], x, family, offset=frame["size"]).fit(tol=1e-12).params
    assert_allclose(problem.in_original_units(walk.path[-1]), exact, rtol=1.001e-3)


def test_a_small_counted_table_has_the_batches_of_the_full_one():
    counted = claims(rows=12)
    full = counted.loc[counted.index.repeat(counted["n"])]
    run = Run(GradientDescent(0.05), 40, batch_size=4)
    found = descend(posed(counted, "cost", ["age"], counts="n"), run)
    assert_allclose(found.path, descend(posed(full, "cost", ["age"]), run).path, atol=1e-9)


@pytest.mark.parametrize("size", [1, 32, 6_000_000])
def test_batches_of_millions_of_cases_are_fair_and_take_no_room(size):
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "y": [2, 3, 7, 8], "n": [1e6, 6e6, 2e6, 3e6]})
    problem = posed(frame, "y", ["x"], counts="n")
    tracemalloc.start()
    batches = problem.loss.batches(size, np.random.default_rng(0))
    gradients = np.array([next(batches)(np.zeros(2)) for _ in range(500)])
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert most < 1e6
    y = frame["y"]
    mean = np.average(y, weights=frame["n"])
    spread = np.sqrt(np.average((y - mean) ** 2, weights=frame["n"]) / size)
    assert -gradients[:, 0].mean() == pytest.approx(mean, abs=4 * spread / 500**0.5)
    assert gradients[:, 0].std() == pytest.approx(spread, rel=0.15)


def test_an_exponential_wall_does_not_hide_the_bowl():
    frame = claims().eval("year = age + 1950")
    problem = posed(frame, "cost", ["year"], family=Gamma(), scaled=False)
    plane = descent.coefficient_plane(problem.optimum, (0, 1))
    window = descent.window_on(problem, plane, problem.optimum, [], to_scale=False)
    found = descent.survey(problem, window)
    assert problem.loss.value(np.array(window.limits)[:, 0]) > 1e50
    assert found.losses.min() == pytest.approx(problem.least_loss)
    assert np.mean((found.depths > 0.1) & (found.depths < 0.9)) > 0.3

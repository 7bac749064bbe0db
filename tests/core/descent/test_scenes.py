"""Each scene shows what its name says, or is refused, on every example and on textbook shapes.

Paths are worked out again here by the textbook's update, and judged where the page draws them.
"""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from core import InputError, descent
from core.design import Fourier
from core.tables import examples
from tests.support.data import example, mixed_frame
from tests.support.descent import posed

LOGISTIC = {"family": "logistic"}


def _houses(random):
    """A size in thousands beside a count of rooms: only the first coefficient moves, if raw."""
    size = random.lognormal(7.5, 0.37, 47)
    rooms = np.round(1.2 + size / 1000 + random.normal(0, 0.6, 47))
    price = 9e4 + 140 * size - 9e3 * rooms + random.normal(0, 6e4, 47)
    return pd.DataFrame({"size": size, "rooms": rooms, "y": price}), "y", ["size", "rooms"], {}


def _exams(random):
    """Classes that are nearly separated, so that the loss is far flatter at its minimum."""
    first, second = random.uniform(30, 100, (2, 100))
    passed = 1 * (0.2 * (first + second) - 25 > random.logistic(size=100))
    return pd.DataFrame({"a": first, "b": second, "y": passed}), "y", ["a", "b"], LOGISTIC


def _rare(random):
    balance = random.normal(830, 480, 1500)
    failed = 1 * (0.0055 * balance - 10.6 > random.logistic(size=1500))
    return pd.DataFrame({"x": balance, "y": failed}), "y", ["x"], LOGISTIC


def _twins(random):
    limit = random.gamma(4, 1200, 400)
    frame = pd.DataFrame({"a": limit, "b": 38 + limit / 15 + random.normal(0, 12, 400)})
    return frame.assign(y=2.5 * frame.b - 380 + random.normal(0, 230, 400)), "y", ["a", "b"], {}


def _curve(random):
    power = random.uniform(46, 230, 390)
    economy = 57 - 0.47 * power + 0.0012 * power**2 + random.normal(0, 4, 390)
    return pd.DataFrame({"x": power, "y": economy}), "y", ["x"], {"degree": 2}


def _example(name):
    terms = {"breast_cancer": LOGISTIC, "co2": {"forms": {"Date": Fourier(2, 1, 2)}}}
    found = examples()[name]
    return example(name), found.target, found.features, terms.get(name, {})


TABLES = {
    **{name: _example(name) for name in examples() if name != "synthetic"},
    **{
        f"{make.__name__[1:]} {seed}": make(np.random.default_rng(seed))
        for make in (_houses, _exams, _rare, _twins, _curve)
        for seed in range(2)
    },
    "mixed": (mixed_frame(), "y", [*"abcgh"], {}),
    "mixed classes": (mixed_frame(rows=200), "won", [*"abg"], LOGISTIC),
    "categories": (mixed_frame(), "y", ["g"], {}),
}
REFUSED = {
    ("longley", descent.just_right),
    ("categories", descent.valley),
    ("grunfeld", descent.valley),
    ("votes", descent.valley),
}


class Played:
    def __init__(self, table, staging):
        frame, target, features, terms = TABLES[table]
        self.problem = posed(frame, target, features, scaled=staging is not descent.valley, **terms)
        self.scene, design = staging(self.problem), self.problem.design
        self.x, self.y = design.matrix @ self.problem.coordinates.matrix, design.y
        self.is_linear = design.family.is_least_squares
        start = np.array(self.scene.start or np.zeros(design.n_terms))
        self.walk = descent.descend(self.problem, self.scene.run, start)
        self.path = [start]
        for _ in range(min(self.scene.run.steps, 100)):
            linear = self.x @ self.path[-1]
            misses = (linear if self.is_linear else expit(linear)) - self.y
            self.path.append(self.path[-1] - self.rate * misses @ self.x / len(self.x))
        self.path = np.array(self.path)
        optimum = self.problem.optimum
        self.plane = self.scene.plane or descent.coefficient_plane(
            optimum, descent.pair_to_draw(self.problem, optimum)
        )
        self.window = descent.window_on(
            self.problem, self.plane, optimum, [self.walk], to_scale=staging is not descent.valley
        )
        self.middle = self.plane.position_of(optimum)
        self.drawn = (self.plane.position_of(self.path) - self.middle) / self.window.widths

    @property
    def rate(self):
        return self.scene.run.optimiser.rate

    def loss(self, thetas):
        linear = thetas @ self.x.T
        rows = (
            (linear - self.y) ** 2 if self.is_linear else np.logaddexp(0, linear) - self.y * linear
        )
        return rows.mean(axis=-1)


played = cache(Played)


def tables_for(staging):
    return pytest.mark.parametrize("table", [t for t in TABLES if (t, staging) not in REFUSED])


def turns_back(path):
    moves = np.diff(path, axis=0)
    return np.sum(moves[:-1] * moves[1:], axis=1) < 0


@tables_for(descent.too_slow)
def test_too_slow_goes_down_and_is_left_far_off(table):
    slow = played(table, descent.too_slow)
    assert np.all(np.diff(slow.loss(slow.path)) < 0)
    assert slow.walk.outcome == "out of steps" and slow.walk.share_off > 0.1


@tables_for(descent.just_right)
def test_just_right_arrives_without_turning_back(table):
    right = played(table, descent.just_right)
    assert right.walk.outcome == "converged" and not turns_back(right.path).any()


@tables_for(descent.zigzag)
def test_zigzag_is_seen_to_swing_and_never_beats_just_right(table):
    zigzag = played(table, descent.zigzag)
    is_long = np.linalg.norm(np.diff(zigzag.drawn, axis=0), axis=1)[1:] > 0.01
    is_on_the_chart = np.abs(zigzag.drawn[2:]).max(axis=1) <= 0.5
    assert np.sum(turns_back(zigzag.drawn) & is_long & is_on_the_chart) >= 6
    assert zigzag.walk.outcome != "diverged"
    assert zigzag.loss(zigzag.path[-1]) < zigzag.loss(zigzag.path[0])
    if zigzag.walk.outcome == "converged":
        assert zigzag.walk.steps[-1] > played(table, descent.just_right).walk.steps[-1]


@tables_for(descent.diverge)
def test_diverge_ends_above_its_start(table):
    wild = played(table, descent.diverge)
    assert wild.loss(wild.path[-1]) > wild.loss(wild.path[0])
    assert wild.walk.outcome == ("diverged" if wild.is_linear else "out of steps")


@tables_for(descent.valley)
def test_valley_is_seen_to_drop_to_the_floor_and_stay_far_from_the_minimum(table):
    valley = played(table, descent.valley)
    assert np.linalg.norm(valley.drawn - valley.drawn[0], axis=1).max() > 0.04
    assert np.linalg.norm(valley.drawn[-1]) > 0.07
    # The floor: a ring through the marker, about the minimum, is mostly far higher than the marker.
    angles = np.linspace(0, 2 * np.pi, 24)[:, None]
    ring = np.linalg.norm(valley.drawn[-1]) * np.hstack([np.cos(angles), np.sin(angles)])
    places = valley.middle + np.vstack([valley.drawn[-1], ring]) * valley.window.widths
    marker, *around = valley.loss(valley.plane.theta_at(places)) - valley.loss(
        valley.problem.optimum
    )
    assert marker < np.median(around) / 2


@pytest.mark.parametrize("table", ["houses 0", "houses 1"])
def test_the_usual_plane_of_raw_terms_holds_the_coefficient_that_moves(table):
    problem = played(table, descent.valley).problem
    assert 1 in descent.pair_to_draw(problem, problem.optimum)


def test_a_scene_that_cannot_be_true_says_why():
    with pytest.raises(InputError, match="needs more than the 100,000 steps"):
        Played("longley", descent.just_right)
    with pytest.raises(InputError, match="make no valley"):
        Played("categories", descent.valley)
    flat = posed(pd.DataFrame({"x": [-1, 0, 1], "y": [1, -2, 1]}), "y", ["x"])
    with pytest.raises(InputError, match="starts at the minimum"):
        descent.zigzag(flat)

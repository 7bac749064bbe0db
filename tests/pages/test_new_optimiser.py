"""An optimiser that exists only in this file converges, races and shows its formula."""

import re
import runpy
from dataclasses import dataclass, replace

import numpy as np
import pytest
import statsmodels.formula.api as smf

from core import fit_linear
from core.arrays import round_down
from core.controls import setting
from core.descent.optimiser import Optimiser
from core.descent.rules import OPTIMISERS
from pages._ui.state import settings
from tests.support.data import mixed_frame
from tests.support.pages import components, open_page, widget, words


@dataclass(frozen=True)
class RMSProp(Optimiser):
    name = "rmsprop"
    title = "RMSProp"
    formula = "θ ← θ − α ∇J(θ) / (√v + ε), where v is a running mean of ∇J²"
    arithmetic = "{} − {} × {} / {}"
    smoothing: float = setting(0.9, "Smoothing ρ", 0.0, 0.999)
    epsilon: float = 1e-8

    def init(self, theta):
        return np.zeros_like(theta)

    def step(self, theta, memory, rate, gradient, hessian):
        g = gradient(theta)
        v = self.smoothing * memory + (1 - self.smoothing) * g**2
        return theta - rate * g / (np.sqrt(v) + self.epsilon), v

    def numbers(self, update):
        return (
            update.theta,
            update.rate,
            update.gradient,
            np.sqrt(update.next_memory) + self.epsilon,
        )

    def stable_rate(self, steepest):
        return np.inf

    @classmethod
    def watchable(cls, terrain):
        rate = round_down(terrain.reach / 10)
        return cls(rate, epsilon=rate * terrain.steepest)

    fastest = watchable


@pytest.fixture(autouse=True)
def listed(monkeypatch):
    """List it and declare its one setting, as if both had been so when the app started."""
    monkeypatch.setitem(OPTIMISERS, RMSProp.name, RMSProp)
    afresh = runpy.run_path(settings.__file__, run_name=f"{settings.__name__}_afresh")["SETTINGS"]
    for name, declared in settings.SETTINGS.items():
        if declared.options != afresh[name].options:
            for part in ("options", "parse"):
                monkeypatch.setitem(vars(declared), part, getattr(afresh[name], part))
    smoothing = replace(settings.MOMENTUM, name="smoothing", words="the smoothing")
    monkeypatch.setitem(settings.SETTINGS, smoothing.name, smoothing)


def shown(app):
    (player,) = components(app, "player")
    return player


def test_it_is_a_solver():
    fit = fit_linear(mixed_frame(), "y", [*"ab"], solver="rmsprop")
    np.testing.assert_allclose(fit.estimates, smf.ols("y ~ a + b", mixed_frame()).fit().params)
    assert "RMSProp took" in words(open_page("fit", solver="rmsprop"))


def test_it_converges_at_its_own_rate_and_shows_its_formula_and_arithmetic():
    app = open_page("descent", optimiser="rmsprop", smoothing=0.5, lead="all")
    assert "every coefficient is within 0.1% of its exact value" in words(app)
    assert widget(app, "slider", "Smoothing ρ").value == 0.5
    heading, intercept, _ = shown(app)["rule"]
    assert RMSProp.formula in heading["parts"][0]
    for frame in zip(*intercept["columns"], strict=True):
        theta, rate, g, scale, moved = (
            float(text.strip("()").replace("−", "-").replace(",", "")) for text in frame
        )
        assert theta - rate * g / scale == pytest.approx(moved, rel=1e-3)


def test_it_races_at_its_own_rate():
    app = open_page("descent", race="optimisers", rivals="rmsprop")
    assert [line["parts"][0].split(":")[0] for line in shown(app)["status"]] == [
        "Gradient descent",
        "RMSProp",
    ]
    assert re.search(r"Gradient descent 0\.1 converged .* RMSProp 20 converged", words(app))


def test_a_rule_cannot_inherit_rates_that_are_not_its_own():
    class Bare(Optimiser):
        step, numbers, stable_rate = RMSProp.step, RMSProp.numbers, RMSProp.stable_rate

    with pytest.raises(TypeError, match="fastest.*watchable"):
        Bare(0.1)

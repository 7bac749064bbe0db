"""Update rules. Each is pure: `init` makes its memory and `step` returns the next θ and memory.

A new optimiser is a class here and a line in OPTIMISERS.
"""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..arrays import Floats, round_down
from ..controls import setting
from .loss import Derivative, Loss
from .optimiser import Operands, Optimiser, Terrain, Update

_FIRST_DAMPING, _MOST_DAMPING = 1.0, 1e12


@dataclass(frozen=True)
class GradientDescent(Optimiser):
    """Cauchy, 1847."""

    name = "gd"
    title = "Gradient descent"
    formula = "⟦θ⟧ ← ⟦θ⟧ − α ∇J(⟦θ⟧)"
    arithmetic = "{} − {} × {}"
    rate_scales_gradient = True

    def step(
        self, theta: Floats, memory: Any, rate: float, gradient: Derivative, hessian: Derivative
    ) -> tuple[Floats, Any]:
        return theta - rate * gradient(theta), memory

    def numbers(self, update: Update) -> Operands:
        return update.theta, update.rate, update.gradient

    def stable_rate(self, steepest: float) -> float:
        return 2 / steepest

    @classmethod
    def fastest(cls, terrain: Terrain) -> Self:
        return cls(2 / (terrain.flattest + terrain.steepest))

    @classmethod
    def watchable(cls, terrain: Terrain) -> Self:
        # A step covers α·λ of the way along a direction of curvature λ: a tenth of the flattest,
        # unless that would be most of the steepest.
        safe = 1 / (terrain.steepest + terrain.jolt)
        return cls(round_down(min(0.1 / terrain.flattest, 0.6 / terrain.steepest, safe)))

    @classmethod
    def promising_rate(cls, terrain: Terrain) -> float:
        if terrain.jolt:
            return cls.watchable(terrain).rate
        return min(cls.fastest(terrain).rate, 1.8 / terrain.steepest)


@dataclass(frozen=True)
class Momentum(Optimiser):
    """Polyak, 1964."""

    name = "momentum"
    title = "Momentum"
    formula = "⟦θ⟧ ← ⟦θ⟧ + ⟦β⟧ v − α ∇J(⟦θ⟧), where v is the last move"
    arithmetic = "{} + {} × {} − {} × {}"
    rate_scales_gradient = True
    momentum: float = setting(0.9, "Momentum ⟦β⟧", 0.0, 0.99)

    def init(self, theta: Floats) -> Floats:
        return np.zeros_like(theta)

    def step(
        self, theta: Floats, memory: Any, rate: float, gradient: Derivative, hessian: Derivative
    ) -> tuple[Floats, Any]:
        velocity = self.momentum * memory - rate * gradient(theta)
        return theta + velocity, velocity

    def numbers(self, update: Update) -> Operands:
        return update.theta, self.momentum, update.memory, update.rate, update.gradient

    def stable_rate(self, steepest: float) -> float:
        return 2 * (1 + self.momentum) / steepest

    @classmethod
    def fastest(cls, terrain: Terrain) -> Self:
        low, high = np.sqrt(terrain.flattest), np.sqrt(terrain.steepest)
        return cls(1 / terrain.steepest, float((high - low) / (high + low)))

    @classmethod
    def watchable(cls, terrain: Terrain) -> Self:
        rate = GradientDescent.watchable(terrain).rate
        # Critical damping: the most momentum that does not swing past the minimum.
        momentum = min((1 - math.sqrt(rate * terrain.flattest)) ** 2, 0.95)
        if terrain.jolt:
            rate = round_down(rate * (1 - momentum))  # momentum adds up the noise too
        return cls(rate, round(momentum, 2))


@dataclass(frozen=True)
class Nesterov(Momentum):
    """Nesterov, 1983."""

    name = "nesterov"
    title = "Nesterov"
    formula = "⟦θ⟧ ← ⟦θ⟧ + ⟦β⟧ v − α ∇J(⟦θ⟧ + ⟦β⟧ v), where v is the last move"

    def step(
        self, theta: Floats, memory: Any, rate: float, gradient: Derivative, hessian: Derivative
    ) -> tuple[Floats, Any]:
        velocity = self.momentum * memory - rate * gradient(theta + self.momentum * memory)
        return theta + velocity, velocity

    def stable_rate(self, steepest: float) -> float:
        return 2 * (1 + self.momentum) / (1 + 2 * self.momentum) / steepest


@dataclass(frozen=True)
class Adam(Optimiser):
    """Kingma and Ba, 2015."""

    name = "adam"
    title = "Adam"
    formula = "⟦θ⟧ ← ⟦θ⟧ − α m̂ / (√v̂ + ε), where m̂ and v̂ are running means of ∇J and its square"
    arithmetic = "{} − {} × {} / {}"
    momentum: float = setting(0.9, "Momentum ⟦β⟧", 0.0, 0.99)
    smoothing: float = 0.999
    epsilon: float = 1e-8

    def init(self, theta: Floats) -> tuple[int, Floats, Floats]:
        return 0, np.zeros_like(theta), np.zeros_like(theta)

    def step(
        self, theta: Floats, memory: Any, rate: float, gradient: Derivative, hessian: Derivative
    ) -> tuple[Floats, Any]:
        t, m, v = memory
        t, g = t + 1, gradient(theta)
        m = self.momentum * m + (1 - self.momentum) * g
        v = self.smoothing * v + (1 - self.smoothing) * g**2
        m_hat, v_hat = m / (1 - self.momentum**t), v / (1 - self.smoothing**t)
        return theta - rate * m_hat / (np.sqrt(v_hat) + self.epsilon), (t, m, v)

    def numbers(self, update: Update) -> Operands:
        t, m, v = update.next_memory
        m_hat, v_hat = m / (1 - self.momentum**t), v / (1 - self.smoothing**t)
        return update.theta, update.rate, m_hat, np.sqrt(v_hat) + self.epsilon

    def stable_rate(self, steepest: float) -> float:
        return np.inf  # its steps are bounded, so it hovers but never runs away

    @classmethod
    def fastest(cls, terrain: Terrain) -> Self:
        # Adam's steps are about α long whatever the slope, so α has the units of θ. An ε of the
        # size of the first gradients lets it settle as momentum does, once v has faded.
        rate = terrain.reach / 10
        momentum = max(Momentum.fastest(terrain).momentum, 0.9)
        return cls(rate, momentum, epsilon=rate * terrain.steepest * (1 - momentum))

    @classmethod
    def watchable(cls, terrain: Terrain) -> Self:
        return cls(round_down(terrain.reach / 10))


@dataclass(frozen=True)
class Newton(Optimiser):
    """With α = 1 it lands on the minimum of a quadratic in one step."""

    name = "newton"
    title = "Newton"
    formula = "⟦θ⟧ ← ⟦θ⟧ − α H⁻¹∇J(⟦θ⟧), where H is the Hessian"
    arithmetic = "{} − {} × {}"
    uses_hessian = True
    patience = 100

    def step(
        self, theta: Floats, memory: Any, rate: float, gradient: Derivative, hessian: Derivative
    ) -> tuple[Floats, Any]:
        return theta - rate * np.linalg.solve(hessian(theta), gradient(theta)), memory

    def numbers(self, update: Update) -> Operands:
        return update.theta, update.rate, (update.theta - update.moved) / update.rate

    def stable_rate(self, steepest: float) -> float:
        return 2.0

    @classmethod
    def fastest(cls, terrain: Terrain) -> Self:
        return cls(1.0)

    @classmethod
    def watchable(cls, terrain: Terrain) -> Self:
        return cls(0.1 if terrain.jolt else 1.0)


@dataclass(frozen=True)
class GaussNewton(Newton):
    """It takes the curve for its tangent, and steps to the least-squares fit of that."""

    name = "gauss_newton"
    title = "Gauss–Newton"
    formula = "⟦θ⟧ ← ⟦θ⟧ − α G⁻¹∇J(⟦θ⟧), where G is the Hessian as if the curve were straight"

    def step_on(
        self, loss: Loss, theta: Floats, memory: Any, rate: float, gradient: Derivative
    ) -> tuple[Floats, Any]:
        return self.step(theta, memory, rate, gradient, loss.bowl)


@dataclass(frozen=True)
class LevenbergMarquardt(Newton):
    """Levenberg, 1944, and Marquardt, 1963. Its memory is the damping μ.

    A small μ gives Gauss–Newton's step, and a large one a short step downhill.
    """

    name = "levenberg_marquardt"
    title = "Levenberg–Marquardt"
    formula = (
        "⟦θ⟧ ← ⟦θ⟧ − α (G + μ diag G)⁻¹∇J(⟦θ⟧), where G is Gauss–Newton’s, "
        "and μ is raised until the loss falls"
    )

    def init(self, theta: Floats) -> float:
        return _FIRST_DAMPING

    def step(
        self, theta: Floats, memory: Any, rate: float, gradient: Derivative, hessian: Derivative
    ) -> tuple[Floats, Any]:
        bowl = hessian(theta)
        # A parameter that moves nothing has no gradient either, and so stays where it is.
        damped = bowl + memory * np.diag(np.where(np.diag(bowl) > 0, np.diag(bowl), 1.0))
        return theta - rate * np.linalg.solve(damped, gradient(theta)), memory

    def step_on(
        self, loss: Loss, theta: Floats, memory: Any, rate: float, gradient: Derivative
    ) -> tuple[Floats, Any]:
        here, slope, bowl = loss.value(theta), gradient(theta), loss.bowl(theta)
        damping = memory
        while damping < _MOST_DAMPING:
            moved, _ = self.step(theta, damping, rate, lambda _: slope, lambda _: bowl)
            if loss.value(moved) <= here:
                return moved, max(damping / 10, 1 / _MOST_DAMPING)
            damping *= 10
        return (theta if np.isfinite(here) else theta * np.nan), memory

    def stable_rate(self, steepest: float) -> float:
        return np.inf  # it takes no step that climbs


OPTIMISERS: dict[str, type[Optimiser]] = {
    optimiser.name: optimiser for optimiser in (GradientDescent, Momentum, Nesterov, Adam, Newton)
}


def optimisers_for(is_curve: bool) -> dict[str, type[Optimiser]]:
    """Return the rules on offer. Two are for curves alone: on a line their G is Newton's H."""
    for_curves = (GaussNewton, LevenbergMarquardt) if is_curve else ()
    return OPTIMISERS | {optimiser.name: optimiser for optimiser in for_curves}

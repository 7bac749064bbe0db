"""Update rules. Each is pure: `init` makes its memory and `step` returns the next θ and memory.

A new optimiser is a class here and a line in OPTIMISERS.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from ..arrays import Floats

Derivative = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Terrain:
    """What default settings are chosen from."""

    flattest: float  # the Hessian's least eigenvalue
    steepest: float  # and its greatest
    reach: float  # how far the coefficients have to travel


@dataclass(frozen=True)
class GradientDescent:
    """θ ← θ − α∇J(θ) (Cauchy, 1847)."""

    name: ClassVar[str] = "gd"
    title: ClassVar[str] = "Gradient descent"
    patience: ClassVar[int] = 200_000  # steps after which more are not worth the wait
    rate: float

    def init(self, theta: Floats) -> Any:
        return None

    def step(
        self, theta: Floats, memory: Any, rate: float, gradient: Derivative, hessian: Derivative
    ) -> tuple[Floats, Any]:
        """`rate` is α for this step: the optimiser's own, after any decay."""
        return theta - rate * gradient(theta), memory

    def stable_rate(self, steepest: float) -> float:
        """The rate above which the rule diverges on a quadratic."""
        return 2 / steepest

    @classmethod
    def fastest(cls, terrain: Terrain) -> Self:
        return cls(2 / (terrain.flattest + terrain.steepest))


Optimiser = GradientDescent  # every other rule is a variation on it


@dataclass(frozen=True)
class Momentum(Optimiser):
    """v ← βv − α∇J(θ), θ ← θ + v (Polyak, 1964)."""

    name = "momentum"
    title = "Momentum"
    momentum: float = 0.9

    def init(self, theta: Floats) -> Floats:
        return np.zeros_like(theta)

    def step(
        self, theta: Floats, memory: Any, rate: float, gradient: Derivative, hessian: Derivative
    ) -> tuple[Floats, Any]:
        velocity = self.momentum * memory - rate * gradient(theta)
        return theta + velocity, velocity

    def stable_rate(self, steepest: float) -> float:
        return 2 * (1 + self.momentum) / steepest

    @classmethod
    def fastest(cls, terrain: Terrain) -> Self:
        low, high = np.sqrt(terrain.flattest), np.sqrt(terrain.steepest)
        return cls(1 / terrain.steepest, float((high - low) / (high + low)))


@dataclass(frozen=True)
class Nesterov(Momentum):
    """v ← βv − α∇J(θ + βv), θ ← θ + v (Nesterov, 1983)."""

    name = "nesterov"
    title = "Nesterov"

    def step(
        self, theta: Floats, memory: Any, rate: float, gradient: Derivative, hessian: Derivative
    ) -> tuple[Floats, Any]:
        velocity = self.momentum * memory - rate * gradient(theta + self.momentum * memory)
        return theta + velocity, velocity

    def stable_rate(self, steepest: float) -> float:
        return 2 * (1 + self.momentum) / (1 + 2 * self.momentum) / steepest


@dataclass(frozen=True)
class Adam(Optimiser):
    """θ ← θ − α m̂ / (√v̂ + ε), with running means m of ∇J and v of ∇J² (Kingma and Ba, 2015)."""

    name = "adam"
    title = "Adam"
    momentum: float = 0.9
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

    def stable_rate(self, steepest: float) -> float:
        return np.inf  # its steps are bounded, so it hovers but never runs away

    @classmethod
    def fastest(cls, terrain: Terrain) -> Self:
        # Adam's steps are about α long whatever the slope, so α has the units of θ. An ε of the
        # size of the first gradients lets it settle as momentum does, once v has faded.
        rate = terrain.reach / 10
        momentum = max(Momentum.fastest(terrain).momentum, 0.9)
        return cls(rate, momentum, epsilon=rate * terrain.steepest * (1 - momentum))


@dataclass(frozen=True)
class Newton(Optimiser):
    """θ ← θ − αH⁻¹∇J(θ). With α = 1 it lands on the minimum of a quadratic in one step."""

    name = "newton"
    title = "Newton"
    patience = 100

    def step(
        self, theta: Floats, memory: Any, rate: float, gradient: Derivative, hessian: Derivative
    ) -> tuple[Floats, Any]:
        return theta - rate * np.linalg.solve(hessian(theta), gradient(theta)), memory

    def stable_rate(self, steepest: float) -> float:
        return 2.0

    @classmethod
    def fastest(cls, terrain: Terrain) -> Self:
        return cls(1.0)


OPTIMISERS: dict[str, type[Optimiser]] = {
    optimiser.name: optimiser for optimiser in (GradientDescent, Momentum, Nesterov, Adam, Newton)
}

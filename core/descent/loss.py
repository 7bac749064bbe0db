"""What is descended: a function of θ, with its two derivatives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, Self

import numpy as np

from ..arrays import Floats, Indices

Derivative = Callable[[Floats], Floats]

# How J rises far from its minimum. If "linear", the slope has a limit, and no path can run away.
Growth = Literal["linear", "quadratic", "any"]


class Loss(ABC):
    """J(θ), for θ of shape (p,). A subclass needs to write only the three abstract methods."""

    @abstractmethod
    def value(self, theta: Floats) -> Floats:
        """Return J at θ, or at each θ in a stack of shape (..., p)."""

    @abstractmethod
    def gradient(self, theta: Floats, cases: Indices | None = None) -> Floats:
        """Return ∇J over all the cases, or an unbiased estimate of it from some."""

    @abstractmethod
    def hessian(self, theta: Floats) -> Floats:
        """Return J's second derivatives."""

    @property
    def is_quadratic(self) -> bool:
        """Whether the curvature is the same everywhere, so that what it foretells is exact."""
        return False

    @property
    def creases(self) -> tuple[Floats, Floats] | None:
        """X and y, if J is made of flat facets that meet wherever a row has θᵀx = y."""
        return None

    @property
    def is_creased(self) -> bool:
        """Whether J has corners in place of curvature, so that no rate is a stable one."""
        return self.creases is not None

    @property
    def is_convex(self) -> bool:
        """Whether J is sure to have one valley alone, so that the start cannot change the end."""
        return True

    @property
    def growth(self) -> Growth:
        return "quadratic" if self.is_quadratic else "any"

    @property
    def n_cases(self) -> int:
        """How many cases J adds up. Batches are drawn from them."""
        return 1

    @property
    def rows_per_step(self) -> int:
        """How many rows a gradient on all the cases has to visit, which is what a step costs."""
        return self.n_cases

    def batches(self, size: int, random: np.random.Generator) -> Iterator[Derivative]:
        """Yield the gradient of batch after batch. Each pass takes the cases in a new order."""
        waiting = np.empty(0, dtype=np.intp)
        while True:
            # Cases left over open the next pass, so that every case weighs the same.
            if len(waiting) < size:
                waiting = np.append(waiting, random.permutation(self.n_cases))
            yield partial(self.gradient, cases=waiting[:size])
            waiting = waiting[size:]

    def lowest(self, optimum: Floats) -> float:
        """Return J at its minimum."""
        return float(self.value(optimum))

    def bowl(self, theta: Floats) -> Floats:
        """Return the Hessian, or that of a bowl of about J's shape where J is no bowl itself.

        Default rates and the plane to draw are chosen by it.
        """
        return self.hessian(theta)

    def flattest(self, theta: Floats) -> float:
        """Return the bowl's least eigenvalue."""
        return float(np.linalg.eigvalsh(self.bowl(theta))[0])

    def steepest(self, theta: Floats) -> float:
        """Return the bowl's greatest eigenvalue."""
        return float(np.linalg.eigvalsh(self.bowl(theta))[-1])

    def steepest_case(self, theta: Floats) -> float:
        """Return the highest curvature that a batch of one can have. Here one case has it all."""
        return self.n_cases * self.steepest(theta)

    def on_sample(self, most_rows: int) -> Self:
        """Return the loss of a sample, if that is possible and J visits more rows than this."""
        return self

"""What an update rule has to say for itself. The loop, the race and the pages do the rest."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ..arrays import Floats
from .loss import Derivative, Loss

Operands = tuple[Floats | float, ...]


@dataclass(frozen=True)
class Terrain:
    """What default settings are chosen from."""

    flattest: float  # the Hessian's least eigenvalue
    steepest: float  # and its greatest
    reach: float  # how far the coefficients have to travel
    jolt: float = 0.0  # how much steeper than all the rows a batch can be


class Update(NamedTuple):
    """One step, with what went into it."""

    theta: Floats
    memory: Any
    rate: float
    gradient: Floats  # as the rule asked for it: on this step's batch, and perhaps ahead of θ
    moved: Floats
    next_memory: Any


@dataclass(frozen=True)
class Optimiser(ABC):
    """An update rule. A field made with `setting` gets a slider, and a name in links."""

    name: ClassVar[str]
    title: ClassVar[str]
    formula: ClassVar[str]
    arithmetic: ClassVar[str]  # what follows `θ ←`, with {} for each of `numbers`
    rate_scales_gradient: ClassVar[bool] = False  # so α means what it does in plain descent
    uses_hessian: ClassVar[bool] = False
    patience: ClassVar[int] = 200_000  # steps after which more are not worth the wait
    rate: float

    def init(self, theta: Floats) -> Any:
        """Return the memory that the first step starts with."""
        return None

    @abstractmethod
    def step(
        self, theta: Floats, memory: Any, rate: float, gradient: Derivative, hessian: Derivative
    ) -> tuple[Floats, Any]:
        """Return the next θ and memory. `rate` is α for this step, after any decay."""

    def step_on(
        self, loss: Loss, theta: Floats, memory: Any, rate: float, gradient: Derivative
    ) -> tuple[Floats, Any]:
        """Return `step` on this loss. A rule that asks more of it than a Hessian does so here."""
        return self.step(theta, memory, rate, gradient, loss.hessian)

    @abstractmethod
    def numbers(self, update: Update) -> Operands:
        """Return the numbers that fill in `arithmetic` for this step."""

    @abstractmethod
    def stable_rate(self, steepest: float) -> float:
        """Return the rate above which the rule diverges on a quadratic."""

    @classmethod
    @abstractmethod
    def fastest(cls, terrain: Terrain) -> Self:
        """Return the settings for a solver, which must reach the exact answer."""

    @classmethod
    @abstractmethod
    def watchable(cls, terrain: Terrain) -> Self:
        """Return round settings that are stable and unhurried: tens of steps, not one jump."""

    @classmethod
    def promising_rate(cls, terrain: Terrain) -> float:
        """Return the first rate to try in place of one that diverged or crawled."""
        return cls.watchable(terrain).rate

    def worked(self, updates: Sequence[Update]) -> Floats:
        """Return, for each update and coefficient, the arithmetic's numbers and its result."""
        with np.errstate(all="ignore"):
            operands = zip(*((*self.numbers(each), each.moved) for each in updates), strict=True)
        columns = (np.reshape(each, (len(updates), -1)) for each in operands)
        return np.stack(np.broadcast_arrays(*columns), axis=-1)

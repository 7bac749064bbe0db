"""Each update rule as it is written on the board, and with one step's numbers put in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from .loop import Update
from .optimisers import Optimiser


@dataclass(frozen=True)
class Rule:
    formula: str
    sum: str  # what follows `θ ←`, with {} for each of `numbers`
    numbers: Callable[[Any, Update], tuple[Floats | float, ...]]


def _with_momentum(optimiser: Any, step: Update) -> tuple[Floats | float, ...]:
    return step.theta, optimiser.momentum, step.memory, step.rate, step.gradient


def _adam(optimiser: Any, step: Update) -> tuple[Floats | float, ...]:
    t, m, v = step.next_memory
    m_hat, v_hat = m / (1 - optimiser.momentum**t), v / (1 - optimiser.smoothing**t)
    return step.theta, step.rate, m_hat, np.sqrt(v_hat) + optimiser.epsilon


_RULES = {
    "gd": Rule(
        "θ ← θ − α ∇J(θ)", "{} − {} × {}", lambda _, step: (step.theta, step.rate, step.gradient)
    ),
    "momentum": Rule(
        "θ ← θ + β v − α ∇J(θ), where v is the last move", "{} + {} × {} − {} × {}", _with_momentum
    ),
    "nesterov": Rule(
        "θ ← θ + β v − α ∇J(θ + β v), where v is the last move",
        "{} + {} × {} − {} × {}",
        _with_momentum,
    ),
    "adam": Rule(
        "θ ← θ − α m̂ / (√v̂ + ε), where m̂ and v̂ are running means of ∇J and its square",
        "{} − {} × {} / {}",
        _adam,
    ),
    "newton": Rule(
        "θ ← θ − α H⁻¹∇J(θ), where H is the Hessian",
        "{} − {} × {}",
        lambda _, step: (step.theta, step.rate, (step.theta - step.moved) / step.rate),
    ),
}
_ANY_RULE = Rule("θ ← θ + its move", "{} + {}", lambda _, s: (s.theta, s.moved - s.theta))


def rule_of(optimiser: Optimiser) -> Rule:
    return _RULES.get(optimiser.name, _ANY_RULE)


def worked(optimiser: Optimiser, update: Update) -> Floats:
    """A row for each coefficient: the numbers of the rule's sum, then what they come to."""
    with np.errstate(all="ignore"):
        numbers = rule_of(optimiser).numbers(optimiser, update)
    return np.column_stack(np.broadcast_arrays(*numbers, update.moved))

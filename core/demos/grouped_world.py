"""Many samples from a known line, whose rows come in groups that share a part of their error."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices
from ..errors import InputError
from ..models import Projection
from ..structure import Grouping
from .coverage import FixedColumns
from .sampling import INTERCEPT, SLOPE, WIDTH, Intervals

_SIGMA = 2.0
_FILLED = 0.7  # of each group's stretch of x, so that there is a gap before the next


@dataclass(frozen=True)
class GroupedWorld:
    """Schools, say: each lies in its own stretch of x, and its pupils miss the line alike."""

    groups: int = 20
    rows: int = 25  # in each group
    likeness: float = 0.3  # the share of an error's variance that its whole group has in common
    samples: int = 400
    seed: int = 0

    def __post_init__(self) -> None:
        if self.groups < 3 or self.rows < 2:
            raise InputError("A sample needs at least 3 groups of 2 rows.")
        if not 0 <= self.likeness < 1:
            raise InputError("The share that a group has in common runs from 0 to just under 1.")

    @property
    def codes(self) -> Indices:
        """Each row's group."""
        return np.repeat(np.arange(self.groups), self.rows)

    @property
    def x(self) -> Floats:
        places = np.add.outer(np.arange(self.groups), np.linspace(0, _FILLED, self.rows))
        return places.ravel() * WIDTH / self.groups

    @property
    def worth(self) -> float:
        """How many independent rows would fix the slope as well as all of these do."""
        centred = self.x - self.x.mean()
        shared = np.sum(np.bincount(self.codes, centred) ** 2) / np.sum(centred**2)
        return float(len(centred) / (1 - self.likeness + self.likeness * shared))


@dataclass(frozen=True, eq=False)
class GroupedSamples:
    world: GroupedWorld
    first: Floats  # y in the first sample
    first_line: Floats  # and its fitted values
    textbook: Intervals
    automatic: Intervals

    @property
    def first_means(self) -> Floats:
        """Each group's mean of y in the first sample."""
        return self.first.reshape(self.world.groups, -1).mean(axis=1)

    @property
    def widening(self) -> float:
        """How many times as wide as the textbook's the automatic intervals are, on average."""
        return float(self.automatic.margins.mean() / self.textbook.margins.mean())


def sample_groups(world: GroupedWorld) -> GroupedSamples:
    """Return each sample's slope, with the textbook's 95% interval and the automatic one."""
    random, x, codes = np.random.default_rng(world.seed), world.x, world.codes
    shared = random.standard_normal((world.samples, world.groups))[:, codes]
    own = random.standard_normal(shared.shape)
    errors = _SIGMA * (math.sqrt(world.likeness) * shared + math.sqrt(1 - world.likeness) * own)
    span, centred = Projection.onto(np.vander(x, 2)), x - x.mean()
    mix = span.matrix.T @ centred / (centred @ centred)
    fixed = FixedColumns(span, mix, SLOPE, [x], [Grouping("group", codes)], tests_groups=True)
    textbook, automatic = fixed.intervals(errors)
    first = INTERCEPT + SLOPE * x + errors[0]
    return GroupedSamples(world, first, span.part_of(first), textbook, automatic)

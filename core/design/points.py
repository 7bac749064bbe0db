"""A model's rows as a picture sees them."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from ..arrays import Floats, Indices, Mask
from ..lazy import cached_property
from ..steps import Plan
from ..structure import Structure, group_codes
from .columns import column_of
from .rows import MOST_POINTS, sample_rows
from .spec import ModelSpec
from .target import Target
from .variables import Variable

Inputs = dict[str, Floats]  # each feature's values, by its name


@dataclass(frozen=True, eq=False)
class Points:
    """Each row's features and target, as numbers. `Observations` adds how the rows count."""

    spec: ModelSpec
    target: Target
    variables: dict[str, Variable]
    inputs: Inputs
    y: Floats  # the target as it is modelled; 1 for the positive class and 0 otherwise

    # Where the rows came from. While the frame is held, pandas copies it before any write.
    frame: pd.DataFrame = field(repr=False)
    positions: pd.Index

    counts: Floats | None = None  # how many cases each row stands for, if not one
    plan: Plan = field(default_factory=Plan, repr=False)  # the steps that made the frame
    structure: Structure = field(default_factory=Structure)

    _PER_ROW: ClassVar[tuple[str, ...]] = ("y", "positions", "counts")

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def index(self) -> pd.Index:
        """The frame's labels of these rows."""
        return self.frame.index[self.positions]

    def column(self, name: str) -> pd.Series:
        """Return any column of the frame, for these rows."""
        return column_of(self.frame, name).iloc[self.positions]

    @property
    def error_bars(self) -> Floats | None:
        """Each row's known σ, on the scale of `y`, if the model has error bars."""
        if self.spec.error_bars is None:
            return None
        bars = self.column(self.spec.error_bars).to_numpy(float)
        return bars * np.exp(self.target.log_stretch(self.y))

    @cached_property
    def groups(self) -> Indices | None:
        """Each row's group, counted from 0, if the rows come in groups."""
        names = self.structure.groups
        return group_codes(self.column(names[0])) if names else None

    @property
    def numeric(self) -> list[Variable]:
        """The features that are not categories."""
        return [each for each in self.variables.values() if not each.is_category]

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """The lowest and highest value of each numeric feature."""
        names = [variable.name for variable in self.numeric]
        return {name: (self.inputs[name].min(), self.inputs[name].max()) for name in names}

    def take(self, rows: Indices | Mask | slice) -> Self:
        """Return some of the rows, by position: a fold, a sample or a block."""
        arrays = {name: getattr(self, name) for name in self._PER_ROW}
        taken = {name: each[rows] for name, each in arrays.items() if each is not None}
        inputs = {name: values[rows] for name, values in self.inputs.items()}
        return replace(self, inputs=inputs, **taken)

    def sample(self, most: int = MOST_POINTS) -> Self:
        """Return every row, or the same random sample of them each time."""
        return self.take(sample_rows(len(self), most))

    def as_rates(self) -> Self:
        """Return the rows with each count divided by its exposure, as a fitted curve has it.

        An exposure that is a feature too has its own axis, and the curve is then of the count.
        """
        exposure = self.spec.exposure
        if exposure is None or exposure in self.inputs or self.target.is_rate:
            return self
        rates = self.y / self.column(exposure).to_numpy(float)
        return replace(self, target=replace(self.target, is_rate=True), y=rates)

    def in_units(self) -> Self:
        """Return the rows with the target as it was before any transformation."""
        if not self.target.is_transformed:
            return self
        spec, target = replace(self.spec, target_power=1.0), replace(self.target, power=1.0)
        return replace(self, spec=spec, target=target, y=self.target.in_units(self.y))

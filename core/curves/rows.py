"""What a curve is fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices
from ..lazy import cached_property


@dataclass(frozen=True, eq=False)
class CurveRows:
    inputs: Mapping[str, Floats]
    y: Floats
    shares: Floats | None = None  # what each row's squared miss is multiplied by

    @cached_property
    def roots(self) -> Floats:
        """What each row's miss is multiplied by. The largest target then counts as 1."""
        roots = np.ones(len(self.y)) if self.shares is None else np.sqrt(self.shares)
        return roots / (np.abs(roots * self.y).max() or 1.0)

    def take(self, rows: Indices) -> "CurveRows":
        inputs = {name: values[rows] for name, values in self.inputs.items()}
        return CurveRows(inputs, self.y[rows], None if self.shares is None else self.shares[rows])

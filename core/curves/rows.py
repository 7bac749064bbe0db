"""What a curve is fitted to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask
from ..lazy import cached_property
from ..wording import counted


def _how_many(rows: Mask) -> str:
    return counted(int(rows.sum()), "row")


@dataclass(frozen=True, eq=False)
class CurveRows:
    inputs: Mapping[str, Floats]
    y: Floats
    shares: Floats | None = None  # what each row's squared miss is multiplied by
    named: Callable[[Mask], str] = _how_many  # says which rows these are, for a message

    @cached_property
    def roots(self) -> Floats:
        """What each row's miss is multiplied by. The largest target then counts as 1."""
        roots = np.ones(len(self.y)) if self.shares is None else np.sqrt(self.shares)
        return roots / (np.abs(roots * self.y).max() or 1.0)

    @cached_property
    def rounding(self) -> float:
        """A sum of squared misses, on the scale of `roots`, that rounding alone could leave."""
        return 1e-28 * len(self.y)

    def sample(self, most: int) -> "CurveRows":
        """Return all the rows, or a fixed random sample that has the ends of every column."""
        if len(self.y) <= most:
            return self
        ends = [end(x) for x in (*self.inputs.values(), self.y) for end in (np.argmin, np.argmax)]
        rows = np.union1d(np.random.default_rng(0).choice(len(self.y), most, replace=False), ends)
        inputs = {name: values[rows] for name, values in self.inputs.items()}
        return CurveRows(inputs, self.y[rows], None if self.shares is None else self.shares[rows])

"""A column on its way from text to values."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ...lazy import cached_property
from ...tables import Note, Weight
from ..grid import pick

SAMPLE = 200


class Doubt(NamedTuple):
    words: str  # follow “In NAME,”
    choices: tuple[tuple[object, str], ...]
    field: str = "column_types"
    kind: str = ""


@dataclass(eq=False)
class Column:
    name: str
    cells: pa.ChunkedArray
    chosen: str | None  # the user's type for it
    missing: tuple[str, ...] | None  # what the user says counts as missing
    values: pd.api.extensions.ExtensionArray | np.ndarray | None = None
    markers: tuple[str, ...] = ()  # the cells that did count as missing
    order: list[str] | None = None  # of its categories, if the file declares one
    unit: str = ""  # the symbol that was removed from its numbers
    doubt: Doubt | None = None
    notes: list[Note] = field(default_factory=list)

    @cached_property
    def sample(self) -> list[str]:
        """Return some of the filled cells, in order from top to bottom."""
        is_sparse = 2 * self.cells.null_count > len(self.cells)
        cells = self.cells.drop_null() if is_sparse else self.cells
        cells = pick(cells, _places(len(cells))) if len(cells) > SAMPLE else cells
        return list(filter(None, cells.to_pylist()))

    def say(self, *sentences: str, weight: Weight = Weight.CHANGED, kind: str = "") -> None:
        self.notes += [Note(words, weight, self.name, kind) for words in sentences]

    def only(self, rows: np.ndarray) -> "Column":
        """Return the cells at these positions, as a column that has not been read yet."""
        return Column(self.name, pick(self.cells, rows), self.chosen, self.missing)


@lru_cache(8)
def _places(count: int) -> np.ndarray:
    """Return random positions for a sample, since every n-th cell could follow a pattern."""
    return np.random.default_rng(0).choice(count, SAMPLE, replace=False)

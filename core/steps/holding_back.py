"""Which rows are the test set."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Mask
from ..tables import Table
from ..wording import percentage
from .formula import Scope


@dataclass(frozen=True)
class HoldBack:
    method: Literal["none", "share", "last", "rule", "file"] = "none"
    share: float = 0.25
    seed: int = 0
    last: int | None = None  # rows; by default the share of them
    rule: str = ""
    file: Table | None = None  # read as the table's own file was

    @property
    def words(self) -> str:
        return {
            "share": f"a random {percentage(self.share, 2)}, with seed {self.seed}",
            "last": "the last ones",
            "rule": f"those where {self.rule}",
            "file": "from a second file",
        }.get(self.method, "")

    def rows_in(self, frame: pd.DataFrame, is_free: Mask) -> Mask:
        """Return which rows are held back, of those that `is_free` allows.

        Each row's random draw goes by its label, so leaving one out does not reshuffle the others.
        """
        held, free = np.zeros(len(frame), bool), np.flatnonzero(is_free)
        count = max(round(self.share * len(free)), 1)
        if self.method == "share":
            lots = np.random.default_rng(self.seed).random(frame.index.max() + 1)[frame.index[free]]
            held[free[np.argsort(lots)[:count]]] = True
        elif self.method == "last":
            held[free[-(self.last or count) :]] = True
        elif self.method == "rule":
            held = is_free & (Scope(frame).condition(self.rule).series(frame).to_numpy() == 1)
        return held

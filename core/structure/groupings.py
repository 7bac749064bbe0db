"""The columns by which rows could be grouped."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from ..arrays import Indices
from ..tables import column_kind


def possible_groupings(frame: pd.DataFrame, but: Collection[str] = ()) -> list[str]:
    """Return the columns whose values could each name a group of rows."""
    named = [name for name, column in frame.items() if column_kind(column) == "category"]
    return [name for name in named if name not in but and frame[name].nunique() <= len(frame) / 2]


def group_codes(column: pd.Series) -> Indices:
    """Return each row's group, counted from 0. A row with no label is a group of its own."""
    codes = pd.factorize(column)[0]
    codes[codes < 0] = codes.max(initial=-1) + 1 + np.arange(np.sum(codes < 0))
    return codes

"""Rows as users count and name them, and samples of them."""

import numpy as np
import pandas as pd

from ..arrays import Indices
from ..wording import listing

MOST_POINTS = 5_000  # that a picture draws


def sample_rows(n_rows: int, most: int = MOST_POINTS) -> Indices:
    """Return every position, or the same random sample of them each time, in order."""
    if n_rows <= most:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, most, replace=False))


def row_numbers(index: pd.Index) -> pd.Index:
    """Return the rows counted from 1. Labels that are not positions stay as they are."""
    return index + 1 if index.dtype.kind in "iu" else index


def named_rows(index: pd.Index) -> str:
    """Return `row 4`, or `rows 2, 5 and 9`. A row that comes twice is named once."""
    index = index.unique()
    return f"{'row' if len(index) == 1 else 'rows'} {listing(row_numbers(index))}"

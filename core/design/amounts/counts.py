"""A table of frequencies, in which a row stands for several cases."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...errors import InputError
from ...tables import are_counts, column_kind
from ..rows import named_rows

MOST_CASES = 10**15  # every whole number up to here is exact as a float


def read_counts(column: pd.Series) -> Floats:
    """Return the column as counts, or refuse it."""
    name = column.name
    if column_kind(column) != "number":
        raise InputError(f"{name} does not hold numbers, so it cannot count rows.")
    if (unfit := ~are_counts(column)).any():
        raise InputError(
            f"{name} is no whole number from 0 up in {named_rows(column.index[unfit])}."
        )
    counts = column.to_numpy(float)
    if counts.sum() > MOST_CASES:
        raise InputError(f"{name} adds up to more than {MOST_CASES:,} rows.")
    return counts


def cases_at_each_place(*coordinates: ArrayLike, counts: ArrayLike | None = None) -> Floats:
    """Return, for each row, how many cases have exactly its coordinates, its own included."""
    place = np.zeros(np.shape(coordinates[0]), dtype=np.intp)
    for values in coordinates:
        codes, distinct = pd.factorize(np.asarray(values), use_na_sentinel=False)
        place = pd.factorize(place * len(distinct) + codes)[0]
    weights = None if counts is None else np.asarray(counts)
    return np.bincount(place, weights).astype(float)[place]

"""What a count is out of: how long or how widely it was watched for, or how many trials it had."""

import numpy as np
import pandas as pd

from ...arrays import Floats, Mask
from ...errors import InputError
from ..rows import named_rows


def are_exposures(values: Floats) -> Mask:
    return np.isfinite(values) & (values > 0)


def are_trials(values: Floats) -> Mask:
    return are_exposures(values) & (values == np.round(values))


def read_exposure(column: pd.Series) -> Floats:
    """Return the column as exposures, or refuse it."""
    values = _numbers(column, "exposure")
    if (unfit := ~are_exposures(values)).any():
        fault = "zero or less" if values.min() < 0 else "zero"
        raise InputError(
            f"The exposure, {column.name}, is {fault} in {named_rows(column.index[unfit])}. "
            "A rate needs an exposure above zero: correct or exclude those rows."
        )
    return values


def read_trials(column: pd.Series) -> Floats:
    """Return the column as numbers of trials, or refuse it."""
    values = _numbers(column, "number of trials")
    faults = {"zero": values == 0, "negative": values < 0, "a fraction": ~are_trials(values)}
    for fault, unfit in faults.items():
        if unfit.any():
            raise InputError(
                f"The number of trials, {column.name}, is {fault} in "
                f"{named_rows(column.index[unfit])}. It must be a whole number from 1 up: "
                "correct or exclude those rows."
            )
    return values


def _numbers(column: pd.Series, role: str) -> Floats:
    if column.dtype.kind not in "fiu":
        raise InputError(f"{column.name} does not hold numbers, so it cannot be the {role}.")
    return column.to_numpy(float)

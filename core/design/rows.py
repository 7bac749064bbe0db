"""Rows as users count and name them."""

import pandas as pd

from ..wording import listing


def row_numbers(index: pd.Index) -> pd.Index:
    """From 1. Labels that are not positions stay as they are."""
    return index + 1 if index.dtype.kind in "iu" else index


def named_rows(index: pd.Index) -> str:
    """`row 4`, `rows 2, 5 and 9`. A row that stands for several is named once."""
    index = index.unique()
    return f"row{'s' * (len(index) != 1)} {listing(row_numbers(index))}"

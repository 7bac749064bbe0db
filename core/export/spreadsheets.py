"""CSV files in which users' text cannot become a spreadsheet formula."""

import csv

import numpy as np
import pandas as pd

from ..design import row_numbers
from ..design.spec import level_name
from ..model import Fit

# The apostrophe is here too, so that two different texts never become the same one.
_LIVE_STARTS = tuple("=+-@'＝＋－＠")


def inert(text: str) -> str:
    """A leading apostrophe tells a spreadsheet that what follows is text."""
    return f"'{text}" if text.lstrip().startswith(_LIVE_STARTS) or text[:1].isspace() else text


def to_csv(frame: pd.DataFrame) -> bytes:
    """Every digit, all text quoted, and the mark by which Excel knows UTF-8."""
    columns = [
        column
        if column.dtype.kind in "fiuM"
        else column.astype("category").map(lambda value: inert(level_name(value)), "ignore")
        for _, column in frame.items()
    ]
    safe = pd.concat(columns, axis=1, keys=[inert(str(name)) for name in frame.columns])
    return safe.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC).encode("utf-8-sig")


def coefficients_csv(fit: Fit) -> bytes:
    """Columns that this fit does not have, such as a penalised fit's p-values, are left out."""
    return to_csv(fit.coefficients.dropna(axis=1, how="all").reset_index())


def rows_csv(fit: Fit) -> bytes:
    observations = fit.design.observations
    name = observations.target_label
    observed = f"{name} = {observations.classes[1]}" if observations.classes else name
    columns = [row_numbers(observations.index), observations.y, fit.fitted, fit.residuals]
    table = pd.DataFrame(dict(enumerate(map(np.asarray, columns))))
    return to_csv(table.set_axis(["row", observed, "fitted", "residual"], axis=1))

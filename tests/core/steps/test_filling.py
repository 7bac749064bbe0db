"""A row whose target was filled is not fitted."""

import numpy as np
import pandas as pd
import pytest

from core import fit_linear
from core.steps import Derive, Fill, HoldBack, Rename, prepare
from core.tables import table_from_frame

X = np.arange(12.0)
Y = np.where(np.isin(X, [0, 5, 11]), np.nan, 1 + 2 * X)
TABLE = table_from_frame(pd.DataFrame({"x": X, "y": Y, "w": np.where(X == 3, np.nan, X)}))
FILL = Fill("y", "mean(y)")


@pytest.mark.parametrize(
    ("steps", "target", "slope", "rows"),
    [
        ([FILL], "y", 2, 9),
        ([FILL, FILL], "y", 2, 9),
        ([FILL, Rename("y", "z")], "z", 2, 9),
        ([FILL, Derive("z", "3y"), Derive("z", "z + x")], "z", 7, 9),
        ([FILL, Derive("z", "lag(y)")], "z", 2, 9),
        ([Derive("z", "ifelse(missing(y), median(y), y)")], "z", 2, 9),
        ([Fill("w", "0"), Fill("y", "w")], "y", 2, 9),
        ([FILL, Derive("y", "5x")], "y", 5, 12),
    ],
)
def test_a_filled_target_does_not_flatten_the_slope(steps, target, slope, rows):
    table = prepare(TABLE, steps, HoldBack(), 12).table_of(target)
    fit = fit_linear(table.frame, target, ["x"])
    assert (fit.coefficients["estimate"].iloc[1], fit.summary.n_used) == (
        pytest.approx(slope),
        rows,
    )
    assert any("neither fitted nor scored" in note for note in table.notes) == (rows < 12)


def test_a_filled_feature_keeps_its_rows():
    frame = prepare(TABLE, [FILL], HoldBack(), 12).table_of("x").frame
    assert fit_linear(frame, "x", ["y"]).summary.n_used == 12

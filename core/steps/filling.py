"""Which values the steps made up, by filling a gap or by working from a filled one."""

from collections.abc import Mapping

import pandas as pd

from . import operations as op
from .expression import Expression


def filled_rows(
    expression: Expression, frame: pd.DataFrame, filled: Mapping[str, pd.Index], is_fill: bool
) -> pd.Index:
    """Return the rows in which the expression has a value only because a gap was filled.

    `filled` holds such rows for the columns of `frame`. Working the expression out again with
    those gaps reopened follows a filled value wherever it goes, even into the next row's lag.
    """
    if is_fill:
        _, _, source = expression.parts  # of ifelse(missing(source), value, source)
    else:
        source = _column_filled_by(expression) or expression
    names = [name for name in source.columns if name in filled]
    if source is expression and not names:
        return frame.index[:0]
    observed = frame
    for name in names:
        observed = without_filled(observed, name, filled[name])
    return frame.index[source.series(observed).isna() & expression.series(frame).notna()]


def without_filled(frame: pd.DataFrame, name: str, rows: pd.Index) -> pd.DataFrame:
    """Return the frame with this column's gaps open again in these rows."""
    frame = frame.copy(deep=False)
    frame[name] = frame[name].mask(frame.index.isin(rows))
    return frame


def _column_filled_by(expression: Expression) -> Expression | None:
    """Return y, for `ifelse(missing(y), mean(y), y)` and the like."""
    if expression.run not in (op.ifelse, op.ifelse_text):
        return None
    test, *branches = expression.parts
    asked = {part.parts[0].column for part in test.within() if part.run is op.missing} - {None}
    is_estimate = any(branch.is_learnt for branch in branches)
    return next((each for each in branches if is_estimate and each.column in asked), None)

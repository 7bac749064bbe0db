"""Which rows of a table are not independent."""

from dataclasses import dataclass

ROW_ORDER, NO_TIME = "(row order)", "(none)"  # in place of a column's name


@dataclass(frozen=True)
class Structure:
    """The columns that tie rows together. The errors, the folds and the bootstrap all read it."""

    groups: tuple[str, ...] = ()  # rows that share a value miss alike; folds keep the first whole
    time: str | None = None  # a column, or ROW_ORDER
    series: str | None = None  # in a panel, the column that tells apart the rows of one time
    has_runs: bool = False  # neighbours in time miss alike, or the user says that they may

"""Rows that belong together, as a table alone shows them: its groupings, times and series."""

from .calendar import as_numbers
from .groupings import (
    FEWEST_GROUPS,
    Grouping,
    Likeness,
    group_codes,
    groupings_in,
    likely_grouping,
    possible_groupings,
)
from .misses import Misses
from .structure import NO_TIME, ROW_ORDER, Structure
from .times import periods, time_and_series, time_columns, times_in

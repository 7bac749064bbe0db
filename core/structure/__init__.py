"""Rows that belong together, as a table alone shows them: its groupings, times and series."""

from .groupings import Grouping, group_codes, likely_grouping, possible_groupings
from .structure import NO_TIME, ROW_ORDER, Structure
from .times import time_and_series

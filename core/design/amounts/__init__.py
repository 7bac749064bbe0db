"""Columns that say how much a row stands for: its cases, its exposure or its trials."""

from .counts import cases_at_each_place, read_counts
from .sizes import are_exposures, are_trials, read_exposure, read_trials
from .successes import ALL_SUCCEED, Writing, could_be_percentages, read_successes, successes_of
from .error_bars import columns_behind_bars, read_error_bars, weights_of_bars, with_error_bars

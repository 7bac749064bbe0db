"""A student's own number against ours, and a small problem worked by hand."""

from .by_hand import refuse_unless_by_hand, worked_by_hand
from .judging import Judgement, Match, judge, slip_values
from .slips import SLIPS
from .calculation import ALL_FEATURES, ENDS, QUANTITIES, Descent, Calculation
from .calculation import quantities_for, subjects_of

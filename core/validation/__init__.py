"""Judging a model on rows that it has not seen, and choosing λ by that."""

from .folds import Fold, deal_for_refits, each_fold, which_folds_teach
from .held_out import HeldOut, cross_validated_r_squared, held_out_predictions
from .resampling import Blocks, blocks_of, resting_on_one, tallies
from .splits import METHODS, NEVER, Split, usual_split
from .strength import Choice, Tuning, choice_from, choose_strength, strength_grid, tune
from .units import SamplingUnits, unit_kind, units_of, with_shared_units
from .one_feature import OtherTerms

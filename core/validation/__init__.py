"""Judging a model on rows that it has not seen, and choosing λ by that."""

from .folds import Fold, each_fold, encoded_blocks
from .held_out import HeldOut, cross_validated_r_squared, held_out_predictions, losses
from .splits import METHODS, Split, usual_split
from .strength import Choice, Tuning, choice_from, choose_strength, strength_grid, tune

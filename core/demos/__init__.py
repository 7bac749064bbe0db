"""What one teaching page computes."""

from .bias_variance import REFITS, Refits, Sine, penalised_refits, refit, strengths_to_sweep
from .bias_variance import trade_off
from .budget import Budget, budget, halving_strength, largest_pair
from .curve_parts import CurveParts, curve_parts
from .evidence import evidence_by_size, growing_form
from .likelihood import Trial, as_power_of_ten, baseline, density, design_rows, normal_equation
from .likelihood import Noisy, likely_range, rows_of_cases, under_each_noise, usual_sigma
from .outline import Outline, outline_of
from .playground import MOST_POINTS, Best, Changes, Line, Point, Sheet, Viewport, anscombe_sheet
from .playground import best_line, blank_sheet, data_sheet
from .profiles import Profile, held_values, profile
from .row_by_row import Bands, Beliefs, after_arrivals, arrivals, coefficient_beliefs
from .row_by_row import posterior_draws, predictive_bands
from .runaway import runaway
from .sampling import FEWEST_ROWS, FEWEST_SAMPLES, INTERCEPT, MIDDLE, MOST_ROWS, MOST_SAMPLES, SLOPE
from .sampling import VIOLATIONS, WIDTH, Experiment, Intervals, Simulation, simulate
from .coverage import AS_IN_THE_DATA, SCENARIOS, Coverage, own_coverage
from .effect_plots import EffectPlot, added_variable, effect_plot, partner_of, partner_values
from .effect_plots import has_added_variables
from .falling import Piles, piles
from .squares import Shrinking, has_squares, shrinking
from .group_slopes import GroupSlopes, group_slopes_of, groups_to_draw
from .grouped_world import GroupedSamples, GroupedWorld, sample_groups
from .classes.calls import Calls, ClassScores, score_classes
from .classes.regions import Regions, class_curves, class_regions, probabilities_at, slice_note
from .classes.regions import impossible_shares, straight_shares, telling_features
from .smoothing.local import MOST_SPOTS, Smoother, tricube
from .smoothing.spans import SpanSweep, sweep_spans
from .lines import fit_lines

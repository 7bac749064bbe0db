"""Optimisers, the loop that runs them, and the landscape that they cross."""

from .convergence import distances, loss_hides_the_distance, outlook, passes, settling_rate
from .convergence import rate_to_stay_below, steps_to_expect
from .defaults import affordable_steps, at_rate, steps_to_keep, watchable, with_decay
from .landscape import Landscape, Plane, Window, anchor_of, coefficient_plane, downhill_arrows
from .landscape import principal_plane, survey, pair_to_draw, valley_plane, window_on
from .loop import Run, Walk, descend
from .loss import Derivative, Growth, Loss
from .optimiser import Optimiser
from .problem import Problem, Units
from .remedies import Remedy, remedies
from .rules import OPTIMISERS, GradientDescent, LevenbergMarquardt, optimisers_for
from .scenes import StagedRun, Start, diverge, just_right, too_slow, valley, wrong_valley, zigzag
from .valleys import bottom_below, is_on_a_pass

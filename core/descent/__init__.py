"""Optimisers, the loop that runs them, and the landscape that they cross."""

from .convergence import distances, loss_hides_the_distance, outlook, passes, settling_rate
from .convergence import steps_to_expect
from .defaults import affordable_steps, at_rate, steps_to_keep, watchable, with_decay
from .iterative import Finished, NotConverged, batch_within, solve_by_descent
from .landscape import Landscape, Plane, Window, anchor_of, coefficient_plane, downhill_arrows
from .landscape import principal_plane, survey, telling_terms, valley_plane, window_on
from .loop import Run, Trace, descend
from .optimiser import Optimiser
from .problem import Problem, pose, pose_with_ridge
from .remedies import Remedy, remedies
from .rules import OPTIMISERS, GradientDescent
from .scenes import Scene, Start, diverge, just_right, too_slow, valley, zigzag

"""What one teaching page computes."""

from .bias_variance import REFITS, Refits, Sine, refit, trade_off
from .budget import Budget, budget, telling_view
from .curve_parts import CurveParts, curve_parts
from .evidence import evidence_by_size, growing_form
from .likelihood import (
    Trial,
    Variation,
    as_power_of_ten,
    density,
    design_rows,
    normal_equation,
    usual_sigma,
    variation,
)
from .outline import Outline, outline_of
from .playground import (
    MOST_POINTS,
    Best,
    Changes,
    Line,
    Point,
    Sheet,
    Viewport,
    anscombe_sheet,
    best_line,
    blank_sheet,
    data_sheet,
)
from .profiles import Profile, profile
from .row_by_row import (
    Bands,
    Beliefs,
    after_rows,
    arrival_order,
    coefficient_beliefs,
    posterior_draws,
    predictive_bands,
)
from .runaway import runaway
from .sampling import (
    FEWEST_ROWS,
    FEWEST_SAMPLES,
    INTERCEPT,
    MIDDLE,
    MOST_ROWS,
    MOST_SAMPLES,
    SLOPE,
    VIOLATIONS,
    WIDTH,
    Experiment,
    Simulation,
    simulate,
)

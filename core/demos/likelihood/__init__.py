"""From a noise to its loss: the Gaussian argument step by step, and other noises beside it."""

from .noises import Noisy, likely_range, under_each_noise
from .trial import Trial, as_power_of_ten, baseline, density, design_rows, normal_equation
from .trial import rows_of_cases, usual_sigma

"""Many samples from a known line, with the assumptions kept or broken one at a time."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy
from numpy.random import Generator

from ..arrays import Floats, Mask
from ..errors import InputError
from ..models import Projection, critical_value
from .lines import fit_lines

INTERCEPT, SLOPE = 4.0, 0.5
WIDTH = 10.0  # x is evenly spaced from 0 to this
MIDDLE = WIDTH / 2
FEWEST_ROWS, MOST_ROWS = 5, 1_000
FEWEST_SAMPLES, MOST_SAMPLES = 20, 5_000

Shape = tuple[int, int]  # samples, rows


def _gaussian(random: Generator, shape: Shape) -> Floats:
    return random.standard_normal(shape)


def _heavy_tailed(random: Generator, shape: Shape) -> Floats:
    return random.standard_t(3, shape) / math.sqrt(3)


def _fanning(random: Generator, shape: Shape) -> Floats:
    spread = 0.1 + np.linspace(0, 1, shape[1]) ** 2
    return random.standard_normal(shape) * spread / np.sqrt(np.mean(spread**2))


def _with_outlier(random: Generator, shape: Shape) -> Floats:
    errors = random.standard_normal(shape)
    errors[:, -1] += 8
    return errors


def _correlated(random: Generator, shape: Shape, memory: float = 0.8) -> Floats:
    errors = random.standard_normal(shape)
    for row in range(1, shape[1]):
        errors[:, row] = memory * errors[:, row - 1] + math.sqrt(1 - memory**2) * errors[:, row]
    return errors


@dataclass(frozen=True)
class Violation:
    title: str
    effect: str
    draw: Callable[[Generator, Shape], Floats] = _gaussian  # errors, in units of σ
    bend: float = 0.0  # how far the truth's ends rise above its middle, in units of σ


VIOLATIONS = {
    "none": Violation(
        "Nothing",
        "The errors are independent, Gaussian and equally spread, just as the formulas assume.",
    ),
    "heavy_tails": Violation(
        "Heavy tails",
        "Errors from Student’s t with 3 degrees of freedom bend the ends of the Q-Q plot, yet "
        "coverage hardly changes: a slope averages over many errors.",
        _heavy_tailed,
    ),
    "unequal_variance": Violation(
        "Uneven spread",
        "The errors grow with x, so the residuals fan out. The slope is still right on average, "
        "but its interval is too narrow.",
        _fanning,
    ),
    "curvature": Violation(
        "Curvature",
        "The truth bends, so the residuals form a U. The line finds the curve’s average slope, "
        "with too wide an interval, and is too high in the middle.",
        bend=5.0,
    ),
    "outlier": Violation(
        "An outlier",
        "The last row is always 8σ too high. It stands out among the residuals, pulls the slope "
        "upwards and widens the intervals.",
        _with_outlier,
    ),
    "correlated": Violation(
        "Correlated errors",
        "Each error keeps 0.8 of the one before, so the residuals wander in runs. The slope "
        "varies far more than its interval admits.",
        _correlated,
    ),
}


@dataclass(frozen=True)
class Experiment:
    rows: int = 25
    sigma: float = 2.0
    violation: str = "none"
    samples: int = 1_000
    level: float = 0.95
    seed: int = 0

    def __post_init__(self) -> None:
        if not FEWEST_ROWS <= self.rows <= MOST_ROWS:
            raise InputError(f"A sample has from {FEWEST_ROWS} to {MOST_ROWS:,} rows.")
        if not FEWEST_SAMPLES <= self.samples <= MOST_SAMPLES:
            raise InputError(f"Draw from {FEWEST_SAMPLES} to {MOST_SAMPLES:,} samples.")
        if not 0 < self.sigma < math.inf:
            raise InputError("The errors need a standard deviation above zero.")

    @property
    def x(self) -> Floats:
        return np.linspace(0, WIDTH, self.rows)

    @property
    def projection(self) -> Projection:
        return Projection.onto(np.vander(self.x, 2))

    def truth(self, x: Floats) -> Floats:
        """Return the mean of y. Any bend is symmetric, so the average slope stays SLOPE."""
        bend = VIOLATIONS[self.violation].bend * self.sigma
        return INTERCEPT + SLOPE * x + bend * ((x / MIDDLE - 1) ** 2 - 1 / 3)


@dataclass(frozen=True, eq=False)
class Intervals:
    """An estimate and its interval's half-width from each sample, and what they should hold."""

    estimates: Floats
    margins: Floats
    truth: float

    @property
    def covers(self) -> Mask:
        return np.abs(self.estimates - self.truth) <= self.margins

    @property
    def coverage(self) -> float:
        return float(self.covers.mean())

    @property
    def spread(self) -> float:
        return float(np.std(self.estimates, ddof=1))


@dataclass(frozen=True, eq=False)
class Simulation:
    experiment: Experiment
    first: pd.DataFrame  # one sample: x, y, truth, fitted, error, residual, standardised
    intercepts: Floats
    slopes: Intervals
    middles: Intervals  # for the mean of y at x = MIDDLE
    slope_sd: float  # σ / √Σ(x − x̄)², which holds if the assumptions do

    @property
    def chance(self) -> float:
        """How far luck alone can move coverage from the level, in all but 3 runs of 1,000."""
        level = self.experiment.level
        return 3 * math.sqrt(level * (1 - level) / self.experiment.samples)

    def slope_density(self, slopes: Floats) -> Floats:
        return scipy.stats.norm.pdf(slopes, SLOPE, self.slope_sd)


def simulate(experiment: Experiment) -> Simulation:
    """Return a line fitted to each sample. They are rows of one matrix, and solved together."""
    x, shape = experiment.x, (experiment.samples, experiment.rows)
    draw = VIOLATIONS[experiment.violation].draw
    errors = experiment.sigma * draw(np.random.default_rng(experiment.seed), shape)
    truth = experiment.truth(x)
    y = truth + errors
    lines = fit_lines(x, y)
    sigmas, residuals = lines.sigma, lines.residuals[0]
    reach = critical_value(experiment.level, lines.df) * sigmas
    first = {
        "x": x,
        "y": y[0],
        "truth": truth,
        "fitted": y[0] - residuals,
        "error": errors[0],
        "residual": residuals,
        "standardised": residuals / (sigmas[0] * np.sqrt(1 - lines.leverage)),
    }
    true_middle = float(experiment.truth(np.array(MIDDLE)))
    return Simulation(
        experiment,
        pd.DataFrame(first),
        lines.at(0),
        Intervals(lines.slope, reach / math.sqrt(lines.sxx), SLOPE),
        Intervals(lines.y_mean, reach / math.sqrt(experiment.rows), true_middle),
        experiment.sigma / math.sqrt(lines.sxx),
    )

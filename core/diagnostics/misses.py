"""The residuals that a fit is judged by, and what fitting has taken out of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Indices
from ..models import Fit, Projection
from .chance import Independent
from .noise.quantiles import is_discrete, middle_residuals, quantile_residuals

_MOST_DRAWS = 20_000  # beyond one for each row


@dataclass(frozen=True, eq=False)
class ScaledMisses:
    """A fit's misses on a scale where they are Gaussian, with one spread, if the model is right.

    Those of least squares are its weighted residuals, and any others are quantile residuals. The
    cases of a counted row each have their own random draw, so a row may come several times.
    """

    values: pd.Series  # under the labels of their rows
    rows: Indices  # the position of each one's row
    counts: Floats | None  # how many cases each stands for
    spread: float  # of the bell
    origin: Projection | Independent  # which says how far chance moves them

    @property
    def one_for_each_row(self) -> pd.Series:
        """The middle one of each row's misses."""
        sizes = np.bincount(self.rows)
        return self.values.iloc[np.cumsum(sizes) - 1 - sizes // 2]

    def beside(self, by_row: Floats | pd.Series) -> pd.Series:
        """Return a value for each row as one for each miss."""
        return pd.Series(np.asarray(by_row)[self.rows], self.values.index)


def misses_of(fit: Fit, seed: int = 0) -> ScaledMisses:
    """Return the fit's misses. The seed matters only for a target that goes in steps."""
    points = fit.design.points
    rows, counts, places = np.arange(len(points)), points.counts, np.full(len(points), 0.5)
    if fit.family.is_least_squares:
        spread = fit.summary.sigma_ml
        return ScaledMisses(fit.weighted_residuals, rows, counts, spread, projection_of(fit))
    if is_discrete(fit):
        rows, counts, places = _draws(len(points), counts, seed)
    values = pd.Series(quantile_residuals(fit, rows, places), points.index[rows], name="residual")
    return ScaledMisses(values, rows, counts, 1.0, Independent(fit.design.n_cases, counts))


def _draws(n_rows: int, counts: Floats | None, seed: int) -> tuple[Indices, Floats | None, Floats]:
    """Return each draw's row, its cases, and its place within the row's step.

    A counted row's draws share its step evenly, so that a few can stand for very many cases.
    """
    cases = np.ones(n_rows) if counts is None else counts
    parts = np.ceil(cases * min(_MOST_DRAWS / cases.sum(), 1)).astype(int)
    rows = np.repeat(np.arange(n_rows), parts)
    turns = np.arange(len(rows)) - (np.cumsum(parts) - parts)[rows]
    before, after = ((turns + end) * cases[rows] // parts[rows] for end in (0, 1))
    # A stream of its own, so that data simulated with the same seed cannot steer the draws.
    shares = np.random.default_rng([1996, seed]).uniform(1e-12, 1 - 1e-12, len(rows))
    places = np.minimum((before + shares * (after - before)) / cases[rows], 1 - 1e-12)
    return rows, None if counts is None else after - before, places


def fitted_values(fit: Fit) -> Floats:
    """Return what the misses are drawn against. Of several classes, it is the top probability."""
    fitted = np.asarray(fit.fitted)
    return fitted.max(axis=1) if fit.family.is_multiclass else fitted


def steady_residuals(fit: Fit) -> Floats:
    """Return residuals with nothing random in them, in a column, or in one for each class."""
    if fit.family.is_least_squares or fit.family.has_classes:
        return np.asarray(fit.weighted_residuals).reshape(len(fit.design.y), -1)
    return middle_residuals(fit)[:, None]


def standardised_residuals(fit: Fit, misses: ScaledMisses) -> pd.Series:
    """Return the misses over their own SDs. A penalty has no leverages to allow for."""
    if not fit.family.is_least_squares:
        return misses.values
    if not fit.inference.is_plain:
        return misses.values / np.sqrt(fit.summary.deviance / fit.design.n_cases)
    room = 1 - fit.rows["leverage"]
    return misses.values / np.sqrt(fit.summary.scale * room.where(room > 0))


def root_sizes(fit: Fit, misses: ScaledMisses) -> pd.Series:
    """Return √|standardised residual|, for a plot of scale against location."""
    return standardised_residuals(fit, misses).abs() ** 0.5


def projection_of(fit: Fit) -> Projection:
    """Return the fit's columns, each row scaled by the root of its weight and its information.

    A penalty has no exact projection, so such a fit is taken to remove only the mean, if that.
    """
    design, rows = fit.design, fit.design.observations
    if fit.inference.hat_root is None:
        level = rows.weighted(np.ones((len(rows), int(design.spec.intercept))))
        return Projection(level, np.eye(level.shape[1]) / np.sqrt(rows.n_cases), rows.counts)
    if fit.family.is_least_squares:  # every row's information is 1, so no copy is needed
        return Projection.of(design)
    roots = np.sqrt(fit.family.information(fit.linear_predictor))
    return Projection(design.weighted_matrix * roots[:, None], fit.inference.hat_root, rows.counts)


def explained_by(columns: Floats, span: Projection, residuals: Floats) -> tuple[float, int]:
    """Return how much of the residuals' sum of squares more columns would remove.

    With it comes the number of those columns that the span does not already hold.
    """
    roots = np.ones(len(residuals)) if span.counts is None else np.sqrt(span.counts)
    new_part = roots[:, None] * (columns - span.part_of(columns))
    directions, sizes, _ = np.linalg.svd(new_part, full_matrices=False)
    directions = directions[:, sizes > 1e-7 * (np.sqrt(span.total(columns**2)) + 1)]
    return float(np.sum(((roots * residuals) @ directions) ** 2)), directions.shape[1]


def centred_prediction(fit: Fit) -> Floats:
    """Return θᵀx without any offset, and about its mean if an intercept can make up for that."""
    design = fit.design
    linear = design.heights(fit.working, design.points.inputs, design.matrix)
    return linear - design.observations.average(linear) if design.spec.intercept else linear

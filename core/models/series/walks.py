"""Series that wander like random walks, and so look related whether or not they are.

No standard errors hold for a regression of one on another (Granger and Newbold, 1974), unless the
two wander together, which leaves residuals that keep coming back to zero.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Indices, Mask
from ...structure import time_columns
from ..errors.glimpses import LEVEL, can_be_checked
from ..errors.independence import Series
from ..errors.projection import Projection
from ..fit import Fit
from ..uncertainty import Errors

_MOST_SERIES = 5  # more are groups enough for clustered errors, which hold however each wanders
_FEWEST_CHANGES = 10
_CLEAR, _CLOSE = 3.0, 2.0  # standard errors


def wandering_columns(fit: Fit) -> tuple[str, ...]:
    """Return the target and the features that wander, if they may be unrelated, or else nothing."""
    timeline, rows = fit.inference.timeline, fit.design.observations
    if timeline is None or timeline.steps is None or rows.counts is not None:
        return ()
    is_next = timeline.steps[1:] == 1
    if not can_be_checked(fit) or is_next.sum() < _FEWEST_CHANGES + fit.design.n_terms:
        return ()
    names = timeline.columns[1:]
    series = rows.column(names[0]).factorize(use_na_sentinel=False)[0] if names else None
    if series is not None and series.max() >= _MOST_SERIES:
        return ()
    path = _Path(timeline.order, is_next, np.zeros(len(rows), int) if series is None else series)
    e = fit.weighted_residuals.to_numpy()
    if path.comes_back(rows.y_less_offset) or path.comes_back(e, len(rows.numeric)):
        return ()
    features = [name for name in moving_features(fit) if path.wanders(rows.inputs[name])]
    runs = Series.of(Projection.of(fit.design), timeline).neighbours(e)
    if not (features and runs.p_value < LEVEL) or _changes_agree(fit, path, features):
        return ()
    return (rows.spec.target, *features)


def moving_features(fit: Fit) -> list[str]:
    """Return the numeric features, but for the time itself."""
    timeline, rows = fit.inference.timeline, fit.design.observations
    clock = time_columns(rows.frame, timeline.columns[0]) if timeline and timeline.columns else []
    return [each.name for each in rows.numeric if each.name not in clock]


def without_errors(fit: Fit, wandering: tuple[str, ...]) -> Fit:
    """Return the fit with no standard errors, intervals or p-values."""
    errors = Errors("withheld", is_automatic=True, wandering=wandering)
    inference = replace(fit.inference, covariance_factor=None, errors=errors, noise_factor=np.nan)
    summary = replace(fit.summary, f_statistic=np.nan, f_p_value=np.nan)
    return replace(fit, inference=inference, summary=summary)


def unit_root_limit(n_rows: int, n_fitted: int) -> float:
    """Return the t that a random walk falls below 5% of the time, once columns are fitted to it.

    It is a curve through MacKinnon's tables for Dickey and Fuller's and Engle and Granger's tests.
    """
    return -float(np.sqrt(8.3 + 3 * n_fitted)) * (1 + (1 + n_fitted / 2) / n_rows)


@dataclass(frozen=True, eq=False)
class _Path:
    """The rows in time order, with the series of each."""

    order: Indices
    is_next: Mask  # whether each but the first follows on from the one before
    series: Indices

    def changes(self, values: Floats) -> Floats:
        return np.diff(values[self.order], axis=0)[self.is_next]

    def comes_back(self, values: Floats, n_fitted: int = 0) -> bool:
        """Whether values are pulled back to their mean, by the augmented Dickey–Fuller test.

        It regresses each change on the level before it, and on the few changes before that.
        """
        means = np.bincount(self.series, values) / np.bincount(self.series)
        levels = (values - means[self.series])[self.order][:-1][self.is_next]
        changes, lags = self.changes(values), min(int(np.cbrt(len(levels)) / 2), 4)
        earlier = [np.pad(changes, (lag, 0))[:-lag] for lag in range(1, lags + 1)]
        slopes, errors = _regress(changes, np.column_stack([levels, *earlier]))
        return bool(slopes[0] < unit_root_limit(len(levels), n_fitted + len(means) - 1) * errors[0])

    def wanders(self, values: Floats) -> bool:
        """Whether values move by chance and do not come back. A trend, cycle or switch does not."""
        changes = self.changes(values)
        if np.mean(changes != 0) < 0.2 or changes.std() < 0.02 * np.abs(changes).mean():
            return False
        before = np.column_stack([changes[1:-1], changes[:-2], np.ones(len(changes) - 2)])
        surprises = changes[2:] - before @ np.linalg.lstsq(before, changes[2:])[0]
        return bool(surprises.std() > 0.02 * changes.std()) and not self.comes_back(values)


def _changes_agree(fit: Fit, path: _Path, features: list[str]) -> bool:
    """Whether the changes from one time to the next clearly show these features' effects too."""
    design, rows = fit.design, fit.design.observations
    if design.spec.curve:  # which agrees if the target moves as far as the curve does
        heights = path.changes(design.linear_at(fit.working, rows.inputs, len(rows)))
        (slope,), (error,) = _regress(path.changes(rows.y_less_offset), heights[:, None])
        return bool(slope > _CLEAR * error and abs(slope - 1) <= _CLOSE * error)
    matrix = path.changes(design.matrix)
    slopes, errors = _regress(path.changes(rows.y_less_offset), matrix)
    own = [design.encoding.terms.get((name,), []) for name in features]
    is_clear = np.abs(slopes) > _CLEAR * errors
    is_close = np.abs(slopes - fit.working) <= _CLOSE * errors
    return all(is_clear[terms].any() and is_close[terms].all() for terms in own)


def _regress(y: Floats, columns: Floats) -> tuple[Floats, Floats]:
    """Return the slopes of a fit with an intercept, and their textbook errors."""
    y, columns = y - y.mean(), columns - columns.mean(axis=0)
    sizes = np.linalg.norm(columns, axis=0)
    sizes[sizes == 0] = 1
    inverse = np.linalg.pinv((columns / sizes).T @ (columns / sizes)) / np.outer(sizes, sizes)
    slopes = inverse @ (columns.T @ y)
    variance = np.sum((y - columns @ slopes) ** 2) / max(len(y) - len(slopes) - 1, 1)
    return slopes, np.sqrt(variance * np.diag(inverse))

"""What can be checked of a fit to several classes, by score tests for terms that it lacks."""

import numpy as np
import pandas as pd
from scipy import special

from ...arrays import Floats, Indices
from ...models import Fit
from ..assumptions import BEND, CURVATURE, Check
from ..classification import calibration, like_groups
from ..logistic_checks import CALIBRATION, FEWEST_PER_CLASS, GAP

_GROUPS = 10
_LEAST_VARIANCE = 0.5  # in cases; a score that varies less is far from Gaussian
_FURTHEST = 8.0  # in log-odds from a row's average, past which a class is as good as settled


def check_classes(fit: Fit) -> list[Check]:
    """Return the checks of calibration and of curvature."""
    rows = fit.design.observations
    outside = int(rows.n_cases - np.bincount(rows.y.astype(int), rows.counts).max())
    if outside < FEWEST_PER_CLASS:
        topics = CALIBRATION, CURVATURE
        return [Check(topic, "unknown", "few of other classes", size=outside) for topic in topics]
    return [_calibration(fit), _curvature(fit)]


def class_calibration(fit: Fit, most_groups: int) -> tuple[pd.DataFrame, Indices]:
    """Return `calibration` of every class's probabilities together, and the group of each."""
    chances, counts = np.asarray(fit.fitted), fit.design.observations.counts
    happened = fit.design.y[:, None] == np.arange(chances.shape[1])
    counts = None if counts is None else np.repeat(counts, chances.shape[1])
    table = calibration(1.0 * happened.ravel(), chances.ravel(), most_groups, counts)
    return table, like_groups(chances.ravel(), most_groups, counts).reshape(chances.shape)


def _calibration(fit: Fit) -> Check:
    """Test whether the classes of some level of probability happen more often than that."""
    table, groups = class_calibration(fit, _GROUPS)
    score, df = _score_test(fit, [1.0 * (groups == each) for each in range(len(table))])
    if not df:
        return Check(CALIBRATION, "unknown", "few groups")
    gap = float(np.average(np.abs(table["observed"] - table["predicted"]), weights=table["rows"]))
    p = float(special.chdtrc(df, score))
    return Check.of(CALIBRATION, "Score test of groups", p, gap, GAP, "calibrated", "miscalibrated")


def _curvature(fit: Fit) -> Check:
    """Test for the square of each class's θᵀx, about the row's average, as a term of that class."""
    scores = np.column_stack([np.zeros(len(fit.design.y)), fit.linear_predictor])
    squares = np.clip(scores - scores.mean(axis=1, keepdims=True), -_FURTHEST, _FURTHEST) ** 2
    squares /= np.maximum(fit.design.observations.average(squares.T), np.finfo(float).tiny)
    score, df = _score_test(fit, [4 * squares * own for own in np.eye(squares.shape[1])])
    if not df:
        return Check(CURVATURE, "unknown", "few levels")
    p, share = float(special.chdtrc(df, score)), min(score / fit.summary.deviance, 1)
    return Check.of(CURVATURE, "Link test", p, share, BEND / 2, "straight", "bent link")


def _score_test(fit: Fit, terms: list[Floats]) -> tuple[float, int]:
    """Return χ² and its degrees of freedom. A term has a value for each row and class."""
    rows, chances = fit.design.observations, np.asarray(fit.fitted)
    shares = np.ones((len(rows), 1)) if rows.shares is None else rows.shares[:, None]
    centred = np.array([each - np.sum(each * chances, axis=1, keepdims=True) for each in terms])
    weighted = centred * chances * shares
    scores = np.tensordot(centred, shares * np.asarray(fit.residuals))
    # The coefficients have been fitted, which takes this much of the scores' variance.
    with_own = np.array([(each[:, 1:].T @ fit.design.matrix).ravel() for each in weighted])
    taken = with_own @ np.asarray(fit.inference.hat_root)
    variance = np.tensordot(weighted, centred, ([1, 2], [1, 2])) - taken @ taken.T
    sizes, directions = np.linalg.eigh(variance)
    varies = sizes > _LEAST_VARIANCE
    return float(np.sum((scores @ directions[:, varies]) ** 2 / sizes[varies])), int(varies.sum())

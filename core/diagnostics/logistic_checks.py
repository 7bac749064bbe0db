"""What can be checked of a logistic fit, whose errors are neither Gaussian nor equally spread."""

import numpy as np
from scipy import special

from ..models import Fit
from .assumptions import BEND, CURVATURE, Check
from .classification import calibration, is_saturated

FEWEST_PER_CLASS = 15
_GAP = 0.02  # in probability, from which it matters


def check_logistic(fit: Fit) -> list[Check]:
    checks = {"Calibration": _calibration, CURVATURE: _curvature}
    rarer = int(min(fit.design.y.sum(), fit.design.n_cases - fit.design.y.sum()))
    if rarer < FEWEST_PER_CLASS:
        return [Check(topic, "unknown", "few of a class", size=rarer) for topic in checks]
    return [check(topic, fit) for topic, check in checks.items()]


def _calibration(topic: str, fit: Fit) -> Check:
    """Hosmer and Lemeshow: observed against expected counts, in groups of like probability."""
    groups = calibration(fit.design.y, fit.fitted.to_numpy())
    if is_saturated(fit):
        return Check(topic, "unknown", "saturated")
    if len(groups) < 3:
        return Check(topic, "unknown", "few groups")
    variances = (groups["predicted"] * (1 - groups["predicted"])).clip(lower=1e-300)
    statistic = np.sum(groups["rows"] * (groups["observed"] - groups["predicted"]) ** 2 / variances)
    p = float(special.chdtrc(len(groups) - 2, statistic))
    gap = np.average(np.abs(groups["observed"] - groups["predicted"]), weights=groups["rows"])
    return Check.of(topic, "Hosmer–Lemeshow", p, float(gap), _GAP, "calibrated", "miscalibrated")


def _curvature(topic: str, fit: Fit) -> Check:
    """The score test for adding the square of the log-odds as a term."""
    assert fit.inference.covariance_factor is not None
    linear, matrix = fit.linear_predictor, fit.design.matrix
    square, weights = linear**2, fit.family.information(linear)
    known = fit.inference.covariance_factor.T @ (matrix.T @ (weights * square))
    information = weights @ square**2 - known @ known
    if information <= 1e-9 * (weights @ square**2) + 1e-20:
        return Check(topic, "unknown", "few levels")
    new_part = square - matrix @ (fit.inference.covariance_factor @ known)
    score = float((fit.residuals @ new_part) ** 2 / information)
    p, share = float(special.chdtrc(1, score)), min(score / fit.summary.deviance, 1)
    return Check.of(topic, "Link test", p, share, BEND / 2, "straight", "bent odds")

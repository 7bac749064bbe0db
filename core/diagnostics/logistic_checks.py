"""What can be checked of a fit to classes, whose errors are neither Gaussian nor equally spread."""

import numpy as np
from scipy import special

from ..models import Fit
from .assumptions import CURVATURE, Check
from .classification import fitted_calibration, is_saturated
from .noise.link_test import link_test

FEWEST_PER_CLASS = 15
CALIBRATION = "Calibration"
GAP = 0.02  # in probability, from which it matters


def check_logistic(fit: Fit) -> list[Check]:
    """Return the checks of calibration and of curvature."""
    rows = fit.design.observations
    rarer = int(min(rows.total(rows.y), rows.total(1 - rows.y)))
    if rarer < FEWEST_PER_CLASS:
        topics = CALIBRATION, CURVATURE
        return [Check(topic, "unknown", "few of a class", size=rarer) for topic in topics]
    return [_calibration(fit), link_test(fit)]


def _calibration(fit: Fit) -> Check:
    """Return Hosmer and Lemeshow's test of observed against expected counts, in like groups."""
    if is_saturated(fit):
        return Check(CALIBRATION, "unknown", "saturated")
    groups = fitted_calibration(fit)
    if len(groups) < 3:
        return Check(CALIBRATION, "unknown", "few groups")
    misses = groups["observed"] - groups["predicted"]
    variances = (groups["predicted"] * (1 - groups["predicted"])).clip(lower=1e-300)
    p = float(special.chdtrc(len(groups) - 2, np.sum(groups["rows"] * misses**2 / variances)))
    gap = float(np.average(np.abs(misses), weights=groups["rows"]))
    return Check.of(CALIBRATION, "Hosmer–Lemeshow", p, gap, GAP, "calibrated", "miscalibrated")

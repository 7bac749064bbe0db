"""What can be checked of a logistic fit, whose errors are neither Gaussian nor equally spread."""

import numpy as np
from scipy import special

from ..models import LogisticFit
from ..wording import listing
from .assumptions import LEVEL, Check
from .classification import calibration, is_saturated

_FEWEST_PER_CLASS = 15


def check_logistic(fit: LogisticFit) -> list[Check]:
    checks = {"Calibration": _calibration, "Curvature": _curvature}
    rarer = int(min(fit.design.y.sum(), fit.design.n_rows - fit.design.y.sum()))
    if rarer < _FEWEST_PER_CLASS:
        why = f"A check needs {_FEWEST_PER_CLASS} rows of the rarer class; this has {rarer}."
        return [Check(topic, "unknown", "Too few rows to tell", why) for topic in checks]
    return [check(topic, fit) for topic, check in checks.items()]


def logistic_verdict(verdicts: list[Check]) -> str:
    failed = [verdict.topic.lower() for verdict in verdicts if verdict.status == "fails"]
    if failed:
        outcome = (
            f"The fit fails on {listing(failed)}: try a higher degree, a log or an interaction."
        )
    elif any(verdict.status == "passes" for verdict in verdicts):
        outcome = "The checks that apply find nothing against the model."
    else:
        outcome = "These rows can neither support the model nor refute it."
    return f"{outcome} A yes-or-no target assumes neither normality nor constant variance."


def _calibration(topic: str, fit: LogisticFit) -> Check:
    """Hosmer and Lemeshow: observed against expected counts, in groups of like probability."""
    groups = calibration(fit.design.y, fit.fitted.to_numpy())
    if is_saturated(fit):
        why = "The model matches the share in every group, whatever the data."
        return Check(topic, "unknown", "Does not apply", why)
    if len(groups) < 3:
        return Check(topic, "unknown", "Does not apply", "The fit gives too few probabilities.")
    variances = (groups["predicted"] * (1 - groups["predicted"])).clip(lower=1e-300)
    statistic = np.sum(groups["rows"] * (groups["observed"] - groups["predicted"]) ** 2 / variances)
    test, p = "Hosmer–Lemeshow", float(special.chdtrc(len(groups) - 2, statistic))
    if p >= LEVEL:
        return Check(
            topic, "passes", "Holds", "Things happen about as often as predicted.", test, p
        )
    return Check(topic, "fails", "Is off", "Some probabilities are too high or too low.", test, p)


def _curvature(topic: str, fit: LogisticFit) -> Check:
    """The score test for adding the square of the log-odds as a term."""
    linear, matrix = fit.linear_predictor, fit.design.matrix
    square, weights = linear**2, fit.response(linear) * fit.response(-linear)
    known = fit.covariance_factor.T @ (matrix.T @ (weights * square))
    information = weights @ square**2 - known @ known
    if information <= 1e-9 * (weights @ square**2) + 1e-20:
        return Check(topic, "unknown", "Does not apply", "The fit has too few levels to bend.")
    new_part = square - matrix @ (fit.covariance_factor @ known)
    test, p = "Link test", float(special.chdtrc(1, (fit.residuals @ new_part) ** 2 / information))
    if p >= LEVEL:
        return Check(topic, "passes", "No missed curve", "No bend is left over.", test, p)
    return Check(
        topic, "fails", "A curve is missed", "The log-odds bend with the features.", test, p
    )

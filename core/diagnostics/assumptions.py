"""Tests of what least squares assumes, each ending in a plain verdict."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special, stats

from ..arrays import Floats
from ..design import named_rows
from ..models import LinearFit
from ..wording import decimals, listing, number, p_value, percentage
from .influence import influential_rows, row_table

_FEWEST_SPARE_ROWS = 8
_SHAPIRO_ROWS = 5_000  # past this its p-value is not reliable
LEVEL = 0.05

Status = Literal["passes", "fails", "unknown"]


@dataclass(frozen=True)
class Check:
    topic: str
    status: Status
    headline: str
    explanation: str
    test: str = ""
    p_value: float = np.nan

    @property
    def evidence(self) -> str:
        return f"{self.test} p {p_value(self.p_value)}" if self.test else ""


def check_assumptions(fit: LinearFit) -> list[Check]:
    """Normality, constant variance and curvature, in that order."""
    checks = {"Normality": _normality, "Constant variance": _variance, "Curvature": _curvature}
    spare = fit.summary.df_residual
    if fit.design.is_exact:
        headline, why = "Does not apply", "The fit is exact, so there are no residuals to check."
    elif spare < _FEWEST_SPARE_ROWS:
        headline = "Too few rows to tell"
        why = f"A check needs {_FEWEST_SPARE_ROWS} more rows than coefficients; this has {spare}."
    else:
        residuals = fit.residuals.to_numpy() / fit.summary.sigma
        return [check(topic, fit, residuals) for topic, check in checks.items()]
    return [Check(topic, "unknown", headline, why) for topic in checks]


def overall_verdict(fit: LinearFit, verdicts: list[Check]) -> str:
    """Never an all-clear unless every check was made and passed, and no row steers the fit."""
    failed = [verdict.topic.lower() for verdict in verdicts if verdict.status == "fails"]
    if failed:
        verdict = (
            f"The residuals fail on {listing(failed)}, so treat the standard errors, p-values and "
            "intervals with caution."
        )
    elif all(verdict.status == "passes" for verdict in verdicts):
        verdict = "These three checks find nothing against the model."
    elif any(verdict.status == "passes" for verdict in verdicts):
        verdict = "The checks that apply to this model find nothing against it."
    else:
        return "These residuals can neither support the model's assumptions nor refute them."
    if len(steering := influential_rows(row_table(fit)).index):
        link, verb = "Also," if failed else "But", "has" if len(steering) == 1 else "each have"
        verdict += f" {link} {named_rows(steering)} {verb} great influence on the fit: see below."
    residuals = fit.residuals.to_numpy() / fit.summary.sigma
    neighbours = residuals[1:] @ residuals[:-1] / (residuals @ residuals)
    if neighbours > max(0.3, 3 / np.sqrt(len(residuals))):
        verdict += (
            f" Neighbouring rows miss alike (correlation {decimals(neighbours, 2)}): if the rows "
            "are in time order, the errors are not independent and the intervals are too narrow."
        )
    return verdict


def _normality(topic: str, fit: LinearFit, residuals: Floats) -> Check:
    if np.ptp(residuals) < 1e-9:
        return Check(topic, "fails", "Not Gaussian", "Every row is missed by the same amount.")
    if len(residuals) <= _SHAPIRO_ROWS:
        test, p = "Shapiro–Wilk", float(stats.shapiro(residuals).pvalue)
    else:
        test, p = "D’Agostino–Pearson", float(stats.normaltest(residuals).pvalue)
    if p >= LEVEL:
        return Check(topic, "passes", "Looks Gaussian", "The shape is within chance.", test, p)
    skew, kurtosis = stats.skew(residuals), stats.kurtosis(residuals)
    if abs(skew) < 0.1 and abs(kurtosis) < 0.2:
        shape = "differs from a bell, though skew and tails are close"
    elif abs(skew) > abs(kurtosis) / 2:
        shape = f"has a long tail to the {'right' if skew > 0 else 'left'}"
    else:
        shape = f"has {'heavier' if kurtosis > 0 else 'lighter'} tails than a bell"
    return Check(topic, "fails", "Not Gaussian", f"The shape {shape}.", test, p)


def _variance(topic: str, fit: LinearFit, residuals: Floats) -> Check:
    """Koenker's form of Breusch–Pagan: m·R² of the squared residuals on the terms."""
    free = fit.design.leverages < 1  # the others are matched exactly, whatever their spread
    squares = np.where(free, residuals**2 - np.mean(residuals[free] ** 2), 0.0)
    explained = _projection(fit, squares)
    df = fit.design.n_terms - 1 - int(np.sum(~free))
    constant = 1 - _projection(fit, np.ones(len(squares)))
    if constant @ constant > 1e-12 * len(squares):  # the test needs one, even if the model has none
        explained += constant * (constant @ squares) / (constant @ constant)
        df += 1
    if df <= 0:
        return Check(topic, "unknown", "Does not apply", "No feature varies among the missed rows.")
    share = explained @ explained / (squares @ squares + 1e-12)
    test, p = "Breusch–Pagan", float(special.chdtrc(df, free.sum() * share))
    if p >= LEVEL:
        return Check(topic, "passes", "Even spread", "The spread stays about level.", test, p)
    narrow, wide = np.array_split(residuals[np.argsort(explained)] ** 2, 2)
    ratio = np.sqrt(wide.mean() / (narrow.mean() + 1e-12))
    why = f"Misses are {number(ratio, 2)} times as large in one half of the data."
    if not 1.05 < ratio < 1e4:  # halves are too coarse to show it, or one has no misses
        why = "The size of the misses changes with the features."
    return Check(topic, "fails", "Uneven spread", why, test, p)


def _curvature(topic: str, fit: LinearFit, residuals: Floats) -> Check:
    """Ramsey's RESET: do the square and cube of the fitted values explain what is left?"""
    fitted = fit.design.matrix @ fit.working
    fitted -= fitted.mean() * fit.design.spec.intercept
    fitted /= max(np.abs(fitted).max(), 1e-9 * fit.summary.sigma)
    powers = np.column_stack([fitted**2, fitted**3])
    directions, sizes, _ = np.linalg.svd(powers - _projection(fit, powers), full_matrices=False)
    directions = directions[:, sizes > 1e-7 * (np.linalg.norm(powers) + 1)]
    if not (extra := directions.shape[1]):
        return Check(topic, "unknown", "Does not apply", "The fit has too few levels to bend.")
    share = min(np.sum((residuals @ directions) ** 2) / (residuals @ residuals), 1.0)
    spare = fit.summary.df_residual - extra
    test, p = "RESET", float(special.betaincc(extra / 2, spare / 2, share))
    if p >= LEVEL:
        return Check(topic, "passes", "No missed curve", "No bend is left over.", test, p)
    why = f"A bend would remove {percentage(share)} of the RSS."
    return Check(topic, "fails", "A curve is missed", why, test, p)


def _projection(fit: LinearFit, values: Floats) -> Floats:
    """The part of `values` that the model's columns can reproduce: H·values."""
    matrix, r_inverse = fit.design.matrix, fit.design.r_inverse
    return matrix @ (r_inverse @ (r_inverse.T @ (matrix.T @ values)))


def local_means(x: Floats, values: Floats, most: int = 12) -> tuple[Floats, Floats]:
    """Means of both within equal-count slices of x: the trend that a cloud of points hides."""
    slices = np.array_split(np.argsort(x, kind="stable"), np.clip(len(x) // 15, 1, most))
    return np.array([x[rows].mean() for rows in slices]), np.array(
        [values[rows].mean() for rows in slices]
    )

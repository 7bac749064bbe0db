"""The passages of the reproducing script that hold none of the user's text."""

from ..design import ModelSpec, Penalty

OPENING = '''\
"""Reproduces a fit made in Slopewise, from the data.csv beside this file.

Needs numpy, pandas and, if it is imported below, scipy.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
'''

READING = """\
path = Path(__file__).with_name("data.csv")
data = pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig")"""

_PRINTING = """\
table = coefficients.to_string(float_format="{:.10g}".format)
encoding = sys.stdout.encoding or "utf-8"  # which may lack some letters of the terms
print(table.encode(encoding, "backslashreplace").decode(encoding))"""

_LEAST_SQUARES = """\
# Least squares, by QR.
m, p = X.shape
Q, R = np.linalg.qr(X)
theta = np.linalg.solve(R, Q.T @ y)
fitted = X @ theta
sigma = np.sqrt(np.sum((y - fitted) ** 2) / (m - p)) if m > p else np.nan
spread = sigma * np.linalg.inv(R)  # spread @ spread.T is the covariance of theta
"""

_LIKELIHOOD = """\
# Maximum likelihood, by Newton's method.
theta = np.zeros(X.shape[1])
for _ in range(100):
    fitted = expit(X @ theta)
    R = np.linalg.qr(X * np.sqrt(fitted * (1 - fitted))[:, None], mode="r")
    spread = np.linalg.inv(R)  # spread @ spread.T is the covariance of theta
    theta += spread @ (spread.T @ (X.T @ (y - fitted)))
"""

_WEIGHTING = """\
# Weighted least squares is least squares on rows that are multiplied by √w.
root = np.sqrt(w / w.mean())
{x}, y = {x} * root[:, None], y * root
"""

_UNPENALISED = {"linear": _LEAST_SQUARES, "logistic": _LIKELIHOOD}

_HEADLINES = {
    "linear": 'print("R squared:", 1 - np.sum((y - fitted) ** 2) / np.sum({total}))',
    "logistic": 'print("Deviance:", -2 * np.log(np.where(y, fitted, 1 - fitted)).sum())',
}

_PENALISED = {
    ("linear", "ridge"): """\
# Ridge: minimise RSS / 2m + penalty * b**2 / 2, as least squares with p extra rows.
b = np.linalg.lstsq(np.vstack([Z, np.diag(np.sqrt(m * penalty))]), np.r_[y, np.zeros(p)])[0]
fitted = Z @ b
""",
    ("linear", "lasso"): """\
# Lasso: minimise RSS / 2m + penalty * |b|, one coefficient at a time.
gram, slopes, b = Z.T @ Z / m, Z.T @ y / m, np.zeros(p)
for _ in range(1_000_000):
    before = b.copy()
    for j in range(p):
        pull = slopes[j] - gram[j] @ b + gram[j, j] * b[j]
        b[j] = np.sign(pull) * max(abs(pull) - penalty[j], 0) / (gram[j, j] or 1)
    if np.allclose(b, before, rtol=1e-14, atol=1e-13 * y.std()):
        break
fitted = Z @ b
""",
    ("logistic", "ridge"): """\
# Ridge: minimise the mean log-loss + penalty * b**2 / 2, by Newton's method.
b = np.zeros(p)
for _ in range(100):
    fitted = expit(Z @ b)
    hessian = Z.T @ (Z * (fitted * (1 - fitted))[:, None]) / m + np.diag(penalty)
    b -= np.linalg.solve(hessian, Z.T @ (fitted - y) / m + penalty * b)
""",
}


def solver(spec: ModelSpec, penalty: Penalty | None) -> str:
    """The penalty's strength is as it stands beside the mean loss."""
    is_weighted = spec.weights is not None
    if penalty is None:
        return _WEIGHTING.format(x="X") * is_weighted + _UNPENALISED[spec.family.name]
    standardising = (
        _charged_terms(spec, float(penalty.strength)) + _WEIGHTING.format(x="Z") * is_weighted
    )
    back = "theta = b / scale\n" + "theta[0] -= mean @ theta\n" * spec.intercept
    return f"{standardising}\n{_PENALISED[spec.family.name, penalty.kind]}{back}"


def _charged_terms(spec: ModelSpec, strength: float) -> str:
    convention, weights = spec.convention, ", weights=w" * (spec.weights is not None)
    is_free = spec.intercept and not convention.penalises_intercept
    is_centred = spec.intercept and (is_free or convention.standardise)
    squares = f"np.average((X - mean) ** 2, axis=0{weights})" + " * m / (m - 1)" * convention.ddof
    varies = "np.ptp(X, axis=0) > 0" if spec.intercept else "X.any(axis=0)"
    lines = [
        f"# The penalty is charged on {'standardised' if convention.standardise else 'raw'} terms"
        + ", and not on the intercept" * is_free
        + ".",
        "m, p = X.shape",
        f"mean = np.r_[0, np.average(X, axis=0{weights})[1:]]"
        if is_centred
        else "mean = np.zeros(p)",
        f"scale = np.where({varies}, ({squares}) ** 0.5, 1)"
        if convention.standardise
        else "scale = 1",
        "Z = (X - mean) / scale",
        f"penalty = np.r_[0, np.full(p - 1, {strength})]"
        if is_free
        else f"penalty = np.full(p, {strength})",
    ]
    return "\n".join(lines) + "\n"


def results(spec: ModelSpec, has_errors: bool) -> str:
    lines = ['coefficients = pd.DataFrame({"estimate": theta}, index=terms)']
    if has_errors:
        lines.append('coefficients["std_error"] = np.linalg.norm(spread, axis=1)')
    lines.append(_PRINTING)
    mean = "y.mean()" if spec.weights is None else "root * np.mean(root * y)"
    total = f"(y - {mean}) ** 2" if spec.intercept else "y**2"
    lines.append(_HEADLINES[spec.family.name].format(total=total))
    return "\n".join(lines) + "\n"

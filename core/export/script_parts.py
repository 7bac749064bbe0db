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
# The largest columns go first, and the extra rows last, which keeps the small columns' digits.
order, b = np.argsort(-np.linalg.norm(Z, axis=0)), np.zeros(p)
Q, R = np.linalg.qr(np.vstack([Z[:, order], np.diag(np.sqrt(m * penalty[order]))]))
b[order] = np.linalg.solve(R, y @ Q[:m])
fitted = Z @ b
""",
    ("linear", "lasso"): """\
# Lasso: minimise RSS / 2m + penalty * |b|. Given the signs of b, one solve finds it. So terms are
# let in one at a time, and dropped when they reach zero. Of two equal terms the first is kept.
rows = np.linalg.qr(np.vstack([np.c_[Z, y] / m**0.5, np.zeros((p, p + 1))]), mode="r")
size = np.where(Z.any(axis=0), np.linalg.norm(rows[:, :p], axis=0), 1)
A, target, charge = rows[:, :p] / size, rows[:, p], penalty / size
b, signs, kept, tried, residual = np.zeros(p), np.zeros(p), [], set(), target
while tuple(signs) not in tried:
    tried.add(tuple(signs))
    pull = residual @ A
    excess = np.abs(pull) - charge * (1 + 1e-10) - 1e-14 * np.linalg.norm(target)
    excess[kept] = 0
    if excess.max() <= 0:
        break
    kept.append(np.argmax(excess >= excess.max() / 2))
    signs[kept[-1]] = np.sign(pull[kept[-1]])
    while True:
        Q, R = np.linalg.qr(A[:, kept])
        np.fill_diagonal(R, np.where(np.abs(np.diag(R)) < 1e-16, 1e-16, np.diag(R)))
        reach = target @ Q - np.linalg.solve(R.T, (charge * signs)[kept])
        goal = np.linalg.solve(R, reach)
        crossing = np.flatnonzero(goal * signs[kept] < 0)
        if not len(crossing):
            break
        shares = b[kept][crossing] / (b[kept] - goal)[crossing]
        b[kept] += shares.min() * (goal - b[kept])
        dropped = kept.pop(crossing[shares.argmin()])
        b[dropped] = signs[dropped] = 0
    b[kept], residual = goal, target - Q @ reach
b /= size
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
    convention, weights = spec.convention, "" if spec.weights is None else ", weights=w"
    is_free = spec.intercept and not convention.penalises_intercept
    is_centred = spec.intercept and (is_free or convention.standardise)
    takes_sd = is_centred or (convention.always_takes_sd and not spec.intercept)
    average, scale = f"np.average(X, axis=0{weights})", "1"
    if convention.standardise:
        deviations = f"(X - {average})" if takes_sd else "X"
        divisor = " * m / (m - 1)" if convention.ddof else ""
        spread = f"(np.average({deviations} ** 2, axis=0{weights}){divisor}) ** 0.5"
        scale = f"np.where(varies, {spread}, 1)"
    terms = "standardised" if convention.standardise else "raw"
    but = ", and not on the intercept" if is_free else ""
    lines = [
        f"# The penalty is charged on {terms} terms{but}.",
        "m, p = X.shape",
        "varies = np.ptp(X, axis=0) > 1e-13 * np.abs(X).max(axis=0)"
        if takes_sd
        else "varies = X.any(axis=0)",
        f"mean = np.r_[0, {average}[1:]]" if is_centred else "mean = np.zeros(p)",
        f"scale = {scale}",
        "Z = np.where(varies, (X - mean) / scale, 0)  # a term that never changes gets 0",
        *(["Z[:, 0] = 1"] if is_centred else []),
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

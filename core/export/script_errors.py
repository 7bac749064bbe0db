"""The passage of the reproducing script that replaces textbook errors by the fit's own kind."""

from ..models import Fit

_OPENING = """\
# Each row of `scores` is a part of the covariance of Q's coefficients: scores.T @ scores.
e, h = y - fitted, np.sum(Q**2, axis=1)
"""
_CLOSING = "spread = np.linalg.inv(R) @ scores.T\n"
_SCORES = {
    "hc1": """\
# HC1: each row's own squared residual.
scores = Q * e[:, None] * np.sqrt(m / (m - p))
""",
    "hc3": """\
# HC3: each row's residual, had it been left out. One of leverage 1 has none, and gets sigma.
scores = Q * np.where(h < 1 - 1e-10, e / np.maximum(1 - h, 1e-10), sigma)[:, None]
""",
    "cluster": """\
# Clustered (CR1): a cluster's rows are summed.
scores = pd.DataFrame(Q * e[:, None]).groupby(clusters).sum().to_numpy()
scores = scores * np.sqrt(len(scores) / (len(scores) - 1) * (m - 1) / (m - p))
""",
    "newey_west": """\
# Newey-West: moving sums give Bartlett's weights. The rows of data.csv are in time order.
lags = {errors.lags}
scores = np.column_stack([np.convolve(q * e, np.ones(lags + 1)) for q in Q.T])
scores *= np.sqrt(m / (m - p) / (lags + 1))
""",
    "ar1": """\
# AR(1): errors k rows apart have correlation rho**k. The rows of data.csv are in time order.
r = e[1:] @ e[:-1] / (e @ e)
rho = np.clip(r + (p + (p + 2) * r) / m, 0, 0.99)  # residuals are less alike than errors
{uneven}scores = lfilter([1], [1, -rho], {columns}[::-1], axis=0)
scores[:-1] *= np.sqrt(1 - rho**2)
scores *= np.sqrt(e @ e / max(m - np.sum(scores**2), 1))
""",
}
_UNEVEN = """\
# Their spread follows a straight fit to the squared residuals.
free, terms_and_one = h < 1 - 1e-10, np.column_stack([Q, np.ones(m)])
excess = np.where(free, e**2 / np.mean(e[free] ** 2) - 1, 0)
variances = np.maximum(1 + terms_and_one @ np.linalg.lstsq(terms_and_one, excess, 1e-6)[0], 0.1)
scaled = Q * np.sqrt(variances / variances.mean())[:, None]
"""


def covariance(fit: Fit) -> str:
    errors = fit.errors
    if errors.is_textbook:
        return ""
    uneven, columns = (_UNEVEN, "scaled") if errors.is_uneven else ("", "Q")
    scores = _SCORES[errors.kind].format(errors=errors, uneven=uneven, columns=columns)
    return _OPENING + scores + _CLOSING


def needs_order(fit: Fit) -> bool:
    return fit.errors.kind in ("newey_west", "ar1")

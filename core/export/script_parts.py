"""The passages of fit.py that fit the model and print it. They hold none of the user's text.

Each solver sets `theta` and `fitted`. With no penalty it also sets `covariance`, which is that of
the coefficients of an orthonormal Q, and `back`, which turns those coefficients into theta.
"""

from math import inf

import numpy as np

from ..design import ModelSpec, Penalty
from ..families import LOGIT
from . import script_families
from .recipe import Recipe
from .script_curve import curve_passage
from .script_errors import has_own_source, has_weights

_LEAST_SQUARES = """\
# Least squares, by QR. `back` turns the coefficients of Q's columns into theta.
Q, R = np.linalg.qr({X})
{solution}
fitted = {heights}{plus_offset}
sigma = {sigma}
covariance = sigma**2 * np.eye(p)  # of Q's coefficients, by the textbook
"""

_LIKELIHOOD = """\
# Maximum likelihood. Q spans the same as X, and fitting it in X's place keeps more digits.
# `back` turns its coefficients into theta.
Q, R = np.linalg.qr(X)
model = sm.GLM(y, Q, family=family{glm_weights}{glm_offset})
result = model.fit(scale={glm_scale}, tol=1e-10, tol_criterion="params")
theta, back = np.linalg.solve(R, result.params), np.linalg.inv(R)
fitted, covariance = result.fittedvalues, result.cov_params()
"""

_RIDGE = """\
# Ridge: minimise RSS / 2m + penalty * b**2 / 2, as least squares with p extra rows.
# The largest columns go first, and the extra rows last, which keeps the small columns' digits.
order, b = np.argsort(-np.linalg.norm({Z}, axis=0)), np.zeros(p)
Q, R = np.linalg.qr(np.vstack([{Z}[:, order], np.diag(np.sqrt(m * penalty[order]))]))
b[order] = np.linalg.solve(R, {y} @ Q[:-p])
fitted = Z @ b{plus_offset}
"""

_LASSO = """\
# Lasso: minimise RSS / 2m + penalty * |b|. Given the signs of b, one solve finds it. So terms are
# let in one at a time, and dropped when they reach zero. Of two equal terms the first is kept.
rows = np.linalg.qr(np.vstack([np.c_[{Z}, {y}] / m**0.5, np.zeros((p, p + 1))]), mode="r")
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
        ways = b[kept][crossing] / (b[kept] - goal)[crossing]
        b[kept] += ways.min() * (goal - b[kept])
        dropped = kept.pop(crossing[ways.argmin()])
        b[dropped] = signs[dropped] = 0
    b[kept], residual = goal, target - Q @ reach
b /= size
fitted = Z @ b{plus_offset}
"""

_RIDGE_BY_LIKELIHOOD = """\
# Ridge: minimise the mean {loss} + penalty * b**2 / 2, by Newton's method.
model = sm.GLM(y, Z, family=family{glm_shares}{glm_offset})


@np.errstate(all="ignore")
def loss(b):
    return family.deviance(y, model.predict(b){glm_shares}) / (2 * m) + penalty @ b**2 / 2


b = np.zeros(p)
for _ in range(100):
    gradient = penalty * b - model.score(b, scale=1) / m
    hessian = np.diag(penalty) - model.hessian(b, scale=1, observed={is_observed}) / m
    step = np.linalg.solve(hessian, gradient)
    while np.abs(step).max() > 0 and not loss(b - step) <= loss(b) * (1 + 1e-6):
        step /= 2  # it went too far
    b -= step
fitted = model.predict(b)
"""

_STANDARD_ERRORS = """\
errors = np.sqrt(np.maximum(np.diag(back @ covariance @ back.T), 0))"""

_WIDEST_ERRORS = """\
# Each error comes with its own df. What rests on one group has neither.
errors, df = widest(covariances, sigma * back)"""

_PRINTING = """\
table = coefficients.to_string(float_format="{:.10g}".format)
encoding = sys.stdout.encoding or "utf-8"  # which may lack some letters of the terms
print(table.encode(encoding, "backslashreplace").decode(encoding))"""


def solver(recipe: Recipe) -> str:
    """Return the passage that fits the model."""
    spec, penalty = recipe.spec, recipe.penalty
    if spec.family.is_least_squares:
        preparing = [_shares(spec), _curve(recipe), _charged_terms(spec, penalty)]
        preparing.append(_ordinary_rows(spec, penalty))
        fitting = {"ridge": _RIDGE, "lasso": _LASSO}[penalty.kind] if penalty else _LEAST_SQUARES
    elif spec.family.is_multiclass or not spec.family.has_curvature:
        preparing = [_shares(spec), _charged_terms(spec, penalty)]
        passage = script_families.softmax if spec.family.is_multiclass else script_families.median
        fitting = passage(recipe)
    else:
        has_shares = penalty or recipe.shape < inf
        preparing = [_shares(spec) if has_shares else "", _charged_terms(spec, penalty)]
        fitting = _RIDGE_BY_LIKELIHOOD if penalty else _LIKELIHOOD
        if recipe.shape < inf:
            fitting = script_families.in_turns_with_shape(fitting, recipe.shape)
        else:
            preparing.append(_family(spec))
    fitting = fitting.format_map(_blanks(spec))
    if penalty:
        fitting += (
            "theta = (b.T / scale).T\n" if spec.family.is_multiclass else "theta = b / scale\n"
        )
    if penalty and spec.intercept:
        fitting += "theta[0] -= mean @ theta\n"
    return "\n".join(filter(None, [*preparing, fitting]))


def results(recipe: Recipe) -> str:
    """Return the passage that prints the coefficients, and one figure of how well they fit."""
    lines, columns = [], '"estimate": theta'
    if not recipe.penalty:
        lines.append(_WIDEST_ERRORS if has_own_source(recipe) else _STANDARD_ERRORS)
        columns += ', "std_error": errors'
    if not recipe.errors.is_textbook:
        columns += ', "df": df'
    if recipe.tangent and recipe.tangent.is_on_bound.any():
        held = np.flatnonzero(recipe.tangent.is_on_bound).tolist()
        lines.append(f"errors[{held}] = np.nan  # a parameter on its bound has none")
    lines.append(f"coefficients = pd.DataFrame({{{columns}}}, index=terms)")
    return "\n".join([*lines, _PRINTING, _headline(recipe.spec)]) + "\n"


def _curve(recipe: Recipe) -> str:
    if not recipe.tangent:
        return ""
    spec = recipe.spec
    blanks = {
        "m": "len(y)" if spec.counts is None else "counts.sum()",
        "roots": "np.sqrt(shares) * " if _has_shares(spec) else "",
        "plus_offset": _blanks(spec)["plus_offset"],
    }
    return curve_passage(recipe.tangent, recipe.y_range, blanks)


def _has_shares(spec: ModelSpec) -> bool:
    return has_weights(spec) or spec.counts is not None


def _blanks(spec: ModelSpec) -> dict[str, str]:
    """Return the code for each blank in the passages above. A plain model leaves most empty."""
    has_shares, has_offset = _has_shares(spec), spec.has_offset
    y = "y_w" if has_shares else _less_offset(spec)
    solution = f"theta, back = np.linalg.solve(R, Q.T @ {y}), np.linalg.inv(R)"
    times = "shares * " if has_shares else ""
    sigma = f"np.sqrt(np.sum({times}(y - fitted) ** 2) / (m - p)) if m > p else np.nan"
    if spec.has_error_bars:
        sigma = f"np.sqrt(m / np.sum({_times_cases(spec)}1))  # known from the error bars"
    return {
        "sigma": sigma,
        "solution": "back = np.linalg.inv(R)" if spec.curve else solution,
        "heights": "curve(theta)" if spec.curve else "X @ theta",
        "X": "X_w" if has_shares else "X",
        "Z": "Z_w" if has_shares else "Z",
        "y": y,
        "times_shares": times,
        "times_cases": _times_cases(spec),
        "less_offset": _less_offset(spec),
        "plus_offset": " + offset" if has_offset else "",
        "glm_weights": _glm_weights(spec),
        "glm_shares": ", var_weights=shares" if has_shares else "",
        "glm_offset": ", offset=offset" if has_offset else "",
        "glm_scale": '"X2"' if spec.family.estimates_scale else "1.0",
        # A logit's expected curvature is the same, and is safe where a probability rounds to 1.
        "is_observed": str(spec.family.link != LOGIT),
        "loss": spec.family.loss_title,
    }


def _times_cases(spec: ModelSpec) -> str:
    """Return code that multiplies by the rows' counts, and by their weights as they were given."""
    weights = "weights * " if has_weights(spec) else ""
    return weights if spec.counts is None else f"{weights}counts * "


def _less_offset(spec: ModelSpec) -> str:
    return "(y - offset)" if spec.has_offset else "y"


def _shares(spec: ModelSpec) -> str:
    if not _has_shares(spec):
        return ""
    if not has_weights(spec):
        shares = "counts"
    elif spec.counts is None:
        shares = "weights / weights.mean()"
    else:
        shares = "counts * weights / np.average(weights, weights=counts)"
    return f"shares = {shares}  # what each row's loss is multiplied by\n"


def _ordinary_rows(spec: ModelSpec, penalty: Penalty | None) -> str:
    if not _has_shares(spec):
        return ""
    x = "Z" if penalty else "X"
    return (
        "# Weighted least squares is least squares on rows multiplied by the root of their share.\n"
        f"{x}_w, y_w = {x} * np.sqrt(shares)[:, None], {_less_offset(spec)} * np.sqrt(shares)\n"
    )


def _family(spec: ModelSpec) -> str:
    if spec.family.has_shape:
        return "family = sm.families.Poisson()  # the likeliest shape is infinite, which is this\n"
    family, link = spec.family.statsmodels_name, spec.family.link.statsmodels_name
    return f"family = sm.families.{family}(sm.families.links.{link}())\n"


def _glm_weights(spec: ModelSpec) -> str:
    """Return the arguments by which statsmodels takes the weights and the counts."""
    weights = ", var_weights=weights" if has_weights(spec) else ""
    return weights if spec.counts is None else f"{weights}, freq_weights=counts"


def _average(values: str, spec: ModelSpec) -> str:
    weights = ", weights=shares" if _has_shares(spec) else ""
    return f"np.average({values}, axis=0{weights})"


def _charged_terms(spec: ModelSpec, penalty: Penalty | None) -> str:
    """Return the passage that makes Z, the terms as the course's convention charges them."""
    if penalty is None:
        return ""
    convention = spec.convention
    is_free = spec.intercept and not convention.penalises_intercept
    is_centred = spec.intercept and (is_free or convention.standardise)
    takes_sd = is_centred or (convention.always_takes_sd and not spec.intercept)
    average, scale = _average("X", spec), "1"
    if convention.standardise:
        deviations = f"(X - {average})" if takes_sd else "X"
        divisor = " * m / (m - 1)" if convention.ddof else ""
        scale = f"np.where(varies, ({_average(f'{deviations} ** 2', spec)}{divisor}) ** 0.5, 1)"
    terms = "standardised" if convention.standardise else "raw"
    but = ", and not on the intercept" if is_free else ""
    varies = "np.ptp(X, axis=0) > 1e-13 * np.abs(X).max(axis=0)" if takes_sd else "X.any(axis=0)"
    lines = [
        f"# The penalty is charged on {terms} terms{but}.",
        f"varies = {varies}",
        f"mean = np.r_[0, {average}[1:]]" if is_centred else "mean = np.zeros(p)",
        f"scale = {scale}",
        "Z = np.where(varies, (X - mean) / scale, 0)  # a term that never changes gets 0",
    ]
    if is_centred:
        lines.append("Z[:, 0] = 1")
    if is_free:
        lines.append(f"penalty = np.r_[0, np.full(p - 1, {penalty.strength})]")
    else:
        lines.append(f"penalty = np.full(p, {penalty.strength})")
    return "\n".join(lines) + "\n"


def _headline(spec: ModelSpec) -> str:
    if spec.family.is_multiclass or not spec.family.has_curvature:
        return 'print("Deviance:", deviance)'
    if not spec.family.is_least_squares:
        return f'print("Deviance:", family.deviance(y, fitted{_glm_weights(spec)}))'
    y, times = _less_offset(spec), _blanks(spec)["times_shares"]
    spread = f"({y} - {_average(y, spec)})" if spec.intercept else y
    chi_squared = f'print("Chi squared:", np.sum({_times_cases(spec)}(y - fitted) ** 2))\n'
    return (chi_squared if spec.has_error_bars else "") + (
        f"rss, tss = np.sum({times}(y - fitted) ** 2), np.sum({times}{spread} ** 2)\n"
        'print("R squared:", 1 - rss / tss)'
    )

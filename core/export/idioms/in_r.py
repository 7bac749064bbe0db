"""A Recipe in R: lm, glm and nls, and the packages that courses use for the rest."""

import math
import re
from collections.abc import Iterable

from ..recipe import Recipe
from ..spreadsheets import inert
from .outline import CodeOutline, comments

_FROM_PYTHON = {
    r" \*\* ": "^",
    r"\bnp\.arc": "a",
    r"\bnp\.(min|max)imum": r"p\1",
    r"\bnp\.inf": "Inf",
    r"\b(np|special)\.": "",
    r"\bexpit\(": "plogis(",
    r", knots=\[\]": "",
    r"knots=\[(.*?)\]": r"knots = c(\1)",
    r"\bbs\(": "splines::bs(",
}
_COVARIANCES = {
    **{kind: f'vcovHC(fit, type = "{kind.upper()}")' for kind in ("hc1", "hc2", "hc3")},
    "cluster": 'vcovCL(fit, cluster = data${groups}, type = "HC1")',
    "newey_west": "NeweyWest(fit, lag = {lags}, prewhite = FALSE, adjust = TRUE)",
    "ar1": "NeweyWest(fit)",
}
_GLMS = {"logistic": "binomial", "binomial": "binomial", "poisson": "poisson"}


def r_lines(recipe: Recipe) -> str | None:
    """Return a script that fits the model to data.csv, or None if no usual package can."""
    plan = CodeOutline(recipe)
    if not plan.is_possible:
        return None
    fitting = _penalised(plan) if recipe.penalty else [_fit(plan), *_summary(plan)]
    caveats = comments(plan.caveats(_has_the_errors(plan)))
    return "\n".join([*_reading(plan), "", *caveats, *map(_translated, fitting)]) + "\n"


def _translated(code: str) -> str:
    for python, r in _FROM_PYTHON.items():
        code = re.sub(python, r, code)
    return code


def _string(text: str) -> str:
    """Return a literal in plain ASCII, which means the same whatever R's locale."""
    escaped = re.sub(r'["\\]', r"\\\g<0>", inert(text))
    return '"' + re.sub("[^ -~]", lambda letter: f"\\U{{{ord(letter[0]):x}}}", escaped) + '"'


def _strings(texts: Iterable[str]) -> str:
    return f"c({', '.join(map(_string, texts))})"


def _reading(plan: CodeOutline) -> list[str]:
    options = f"col.names = {_strings(plan.names.values())}"
    if plan.text_columns:
        classes = ", ".join(f'{name} = "character"' for name in plan.text_columns)
        options += f',\n  colClasses = c({classes}), na.strings = character(), encoding = "UTF-8"'
    lines = [f'data <- read.csv("data.csv", {options})']
    for name, levels in plan.levels.items():
        if name == plan.target and not plan.family.is_multiclass:
            lines.append(f"data${name} <- data${name} == {_string(levels[1])}")
        else:
            lines.append(f"data${name} <- factor(data${name}, {_strings(levels)})")
    for name, date in plan.dates.items():
        seconds = (
            f'as.numeric(as.POSIXct(data${name}, tz = "UTC")) - {date.origin.timestamp():.15g}'
        )
        lines.append(f"data${name} <- ({seconds}) / {date.seconds:.0f}  # {date.unit}")
    if plan.spec.counts:
        counts = f"data${plan.names[plan.spec.counts]}"
        lines.append(f"data <- data[rep(seq_len(nrow(data)), {counts}), ]  # a row for each case")
    return lines


def _fit(plan: CodeOutline) -> str:
    recipe, family, left = plan.recipe, plan.family, plan.response
    more = f", weights = {plan.weights}" if plan.weights else ""
    if recipe.tangent:
        return _curve(plan, more)
    right = plan.right_side + (f" + offset({plan.offset})" if plan.offset else "")
    if plan.spec.trials:
        left = f"cbind({plan.successes}, {plan.names[plan.spec.trials]} - {plan.successes})"
    if not family.has_curvature:
        left, right = f"I({left} - {plan.offset})" if plan.offset else left, plan.right_side
        return f"fit <- quantreg::rq({left} ~ {right}, data = data)"
    if family.is_multiclass:
        limits = "maxit = 1000, reltol = 1e-14, trace = FALSE"
        return f"fit <- nnet::multinom({left} ~ {right}, data, {limits})"
    if family.is_least_squares:
        return (
            f"fit <- lm({left} ~ {right}, data{more}{', tol = 1e-14' if recipe.expansion else ''})"
        )
    if recipe.shape < math.inf:
        return f"fit <- MASS::glm.nb({left} ~ {right}, data{more})"
    noise = ("quasi" if recipe.errors.kind == "quasi" else "") + _GLMS.get(family.name, "poisson")
    return f"fit <- glm({left} ~ {right}, {noise}, data{more})"


def _curve(plan: CodeOutline, more: str) -> str:
    tangent = plan.recipe.tangent
    assert tangent
    pairs = zip(tangent.curve.names, tangent.values, strict=True)
    start = ", ".join(f"{plan.parameters[name]} = {value:.10g}" for name, value in pairs)
    if tangent.curve.is_bounded:
        low, high = (
            str(each.tolist())[1:-1].replace("inf", "Inf") for each in tangent.curve.bounds
        )
        more += f', algorithm = "port", lower = c({low}), upper = c({high})'
    erf = "erf <- function(x) 2 * pnorm(x * sqrt(2)) - 1\n" if "erf(" in plan.curve else ""
    return (
        f"{erf}# nls needs a start. This is the one that Slopewise's search found.\n"
        f"fit <- nls({plan.response} ~ {plan.curve}, data,\n"
        f"  start = list({start}), control = list(warnOnly = TRUE){more})"
    )


def _has_the_errors(plan: CodeOutline) -> bool:
    kind, is_plain = (
        plan.recipe.errors.kind,
        plan.family.is_least_squares and not plan.recipe.tangent,
    )
    if not plan.family.has_curvature or kind == "ar1":
        return False
    if kind == "cr2":
        return is_plain and not plan.weights
    if kind == "quasi":
        return not plan.family.is_multiclass and plan.recipe.shape == math.inf
    return kind == "classical" or not (plan.recipe.tangent or plan.family.is_multiclass)


def _summary(plan: CodeOutline) -> list[str]:
    errors, has_sandwich = plan.recipe.errors, not plan.family.is_multiclass
    if not plan.family.has_curvature:
        return ['summary(fit, se = "ker")']
    if errors.is_textbook and plan.spec.has_error_bars:
        known = "vcov(fit) / sigma(fit)^2, df = Inf)  # the error bars give the scale"
        return [f"lmtest::coeftest(fit, {known}"]
    has_sandwich = has_sandwich and not (plan.recipe.tangent or errors.wandering)
    if errors.kind in ("classical", "quasi") or not has_sandwich:
        return ["summary(fit)"]
    if errors.kind == "cr2":
        return [f'clubSandwich::coef_test(fit, "CR2", cluster = data${plan.groups})']
    covariance = _COVARIANCES[errors.kind].format(groups=plan.groups, lags=errors.lags)
    df = errors.clusters[0].n_groups - 1 if errors.clusters else "df.residual(fit)"
    return [f"lmtest::coeftest(fit, sandwich::{covariance}, df = {df})"]


def _penalised(plan: CodeOutline) -> list[str]:
    is_ridge = plan.recipe.penalty and plan.recipe.penalty.kind == "ridge"
    lines = [f"X <- model.matrix(~ {plan.right_side}, data)", f"y <- with(data, {plan.response})"]
    strength = f"{plan.strength:.10g}"
    if is_ridge and plan.family.is_least_squares:
        lines.append("spread <- sqrt(mean((y - mean(y))^2))  # glmnet divides ridge's lambda by it")
        strength += " * spread"
    standardise = "TRUE" if plan.spec.convention.standardise else "FALSE"
    return [
        *lines,
        f'fit <- glmnet::glmnet(X, y, "{_GLMS.get(plan.family.name, "gaussian")}", '
        f"alpha = {int(not is_ridge)}, lambda = {strength},\n"
        f"  standardize = {standardise}, thresh = 1e-16, maxit = 1e7)",
        "coef(fit)[-2, ]  # less X's own column of ones",
    ]

"""A fit read out in plain words."""

import math

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import Basis, Feature, Log, Polynomial
from ..models import Fit, is_held_by_penalty
from ..wording import factor, listing, number, percentage, told_apart

_MOST_EFFECTS = 8
_RISES = {1.0: "doubling of", 0.1: "10% rise in", 0.01: "1% rise in", 0.001: "0.1% rise in"}


def overall_sentence(fit: Fit) -> str:
    design = fit.design
    target, is_blind = design.target.label, design.labels == ["(Intercept)"]
    if not fit.family.is_least_squares:
        return _deviance_sentence(fit, is_blind)
    if design.is_exact:
        return f"The model matches {target} exactly in every row."
    if is_blind:
        return f"With nothing to go on, the best guess of {target} is its mean.{_miss(fit)}"
    share, around = (
        percentage(fit.summary.r_squared),
        "" if design.spec.intercept else " around zero",
    )
    return f"The model explains {share} of the variation in {target}{around}.{_miss(fit)}"


def term_sentences(fit: Fit) -> list[str]:
    """A sentence for each coefficient that means something alone, and a warning of the rest."""
    encoding = fit.design.encoding
    effects, constants, curved, interacting = [], [], [], []
    for feature in encoding.features:
        variable = feature.variable
        columns = {
            at: product
            for at, product in enumerate(encoding.products)
            if variable in encoding.variables(product)
        }
        # A product that the lasso has removed neither bends nor interacts.
        columns = {at: each for at, each in columns.items() if len(each) == 1 or fit.estimates[at]}
        if not columns:
            continue
        if any(len(encoding.variables(product)) > 1 for product in columns.values()):
            interacting.append(variable.name)
        elif not feature.first_level:
            constants.append(f"Each level of {variable.name} has an intercept of its own.")
        elif not fit.estimates[list(columns)].any():
            effects.append(f"{variable.name} changes nothing in this model.")
        elif variable.levels is not None:
            for at, product in columns.items():
                change = f"{encoding.label(product)}, rather than {variable.levels[0]},"
                effects.append(f"{change} {_effect(fit, at, 1)}")
        elif sum(map(len, columns.values())) == 1 and (step := _step(fit, feature)):
            (at,), (change, size) = columns, step
            effects.append(f"Each {change} {variable.label} {_effect(fit, at, size)}")
        else:
            curved.append(variable.name)
    sentences = [*_shortened(effects), *constants, *_warnings(curved, interacting)]
    if effects and len(encoding.features) > 1:
        sentences.append("Each effect holds the other features fixed, and none shows a cause.")
    if is_held_by_penalty(fit):
        sentences.append("No odds ratios are given: on separated classes, λ sets their size.")
    return sentences


def _deviance_sentence(fit: Fit, is_blind: bool) -> str:
    design = fit.design
    if is_blind and (classes := design.target.classes):
        return (
            f"With nothing to go on, the chance that {design.spec.target} is {classes[1]} is "
            f"{percentage(design.y.mean())} in every row."
        )
    if is_held_by_penalty(fit):
        return (
            f"The outcomes of {design.spec.target} are separated, so how sure this model is "
            "depends on λ: a weaker penalty would always fit these rows better."
        )
    guess = "one probability for every row" if design.spec.intercept else "by the toss of a coin"
    share = percentage(fit.summary.mcfadden_r_squared)
    return f"The model removes {share} of the deviance left by guessing {guess}."


def _miss(fit: Fit) -> str:
    sigma = fit.inference.noise
    if np.isnan(sigma):
        return ""
    if not fit.design.spec.response.is_logged:
        weighted = ", for a row of average weight" * (fit.design.spec.weights is not None)
        return f" A typical miss is {number(sigma, 3)}{weighted}."
    miss = f" A typical miss is a factor of {factor(sigma)} in {fit.design.spec.target}"
    if sigma > math.log(2):  # past a doubling, percentages are harder to read than the factor
        return f"{miss}."
    above, below = (number(100 * abs(math.expm1(each)), 2) for each in (sigma, -sigma))
    return f"{miss}: about {above}% above the fit, or {below}% below."


def _shortened(effects: list[str]) -> list[str]:
    if len(effects) <= _MOST_EFFECTS:
        return effects
    shown = effects[: _MOST_EFFECTS - 1]
    rest = len(effects) - len(shown)
    return [*shown, f"The table has {rest} more such effects, each for one unit of its term."]


def _warnings(curved: list[str], interacting: list[str]) -> list[str]:
    """Every feature is named, since a reader would take any other's coefficient for a slope."""
    warnings = []
    if curved:
        names = listing(curved, most=len(curved))
        warnings.append(
            f"{names} {'enters' if len(curved) == 1 else 'each enter'} as a curve: its effect "
            "changes along its range, so no one coefficient is its slope."
        )
    if interacting:
        warnings.append(
            f"{listing(interacting, most=len(interacting))} are in interactions: the effect of "
            "each depends on another feature, so no one coefficient gives it."
        )
    return warnings


def _step(fit: Fit, feature: Feature) -> tuple[str, float] | None:
    """A round change that the data shows, in words and in units of its term. A curve has none."""
    values = fit.design.observations.inputs[feature.variable.name]
    if isinstance(feature.form, Log):
        span = _usual_span(np.log(values))
        rise = next((rise for rise in _RISES if math.log1p(rise) <= span), min(_RISES))
        return _RISES[rise], math.log1p(rise)
    if type(feature.form) not in (Basis, Polynomial):
        return None
    step = round_step(values)
    return f"extra {number(step)} of", step


def round_step(values: Floats) -> float:
    span = _usual_span(values)
    return 1.0 if span == 0 or 1 <= span < 3 else 10.0 ** math.floor(math.log10(span / 3))


def _usual_span(values: Floats) -> float:
    """Of the middle nine tenths, so that one wild value does not set the step."""
    lowest, highest = np.quantile(values, [0.05, 0.95], method="nearest")
    return float(highest - lowest or np.ptp(values))


def _effect(fit: Fit, at: int, step: float) -> str:
    design, row = fit.design, fit.coefficients.iloc[at]
    changes = step * row[["estimate", "lower", "upper"]].to_numpy()
    if abs(changes[0]) <= design.is_exact * 1e-13 * np.ptp(design.y):
        return "changes nothing in this model."
    what = design.target.say(fit.family.link.multiplied)
    if is_held_by_penalty(fit):
        return f"{'raises' if changes[0] > 0 else 'lowers'} {what}."
    if fit.family.link.ratio_title or design.spec.response.is_logged:
        size, lower, upper = told_apart(changes, factor)
        effect = f"multiplies {what} by {size}"
    else:
        size, lower, upper = told_apart(changes, _more_or_less)
        effect = f"goes with {size} {design.spec.target}"
    if pd.isna(row["p_value"]):
        return f"{effect}."
    doubt = ", so it could be chance" if row["p_value"] > 0.05 else ""
    return f"{effect} (95% interval {lower} to {upper}{doubt})."


def _more_or_less(change: float, digits: int) -> str:
    return f"{number(abs(change), digits)} {'less' if change < 0 else 'more'}"

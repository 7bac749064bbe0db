"""A fit read out in plain words."""

import math

import numpy as np
import pandas as pd

from ..design import Basis, Feature, Log, Points, Polynomial
from ..models import Fit, followers_of, is_held_by_penalty, round_step, usual_span, why_stuck
from ..wording import factor, listing, number, percentage, told_apart

_MOST_EFFECTS = 8
_STRAIGHT_FORMS = (Basis, Polynomial, Log)  # with one term, a like step has a like effect anywhere
_RISES = {1.0: "doubling of", 0.1: "10% rise in", 0.01: "1% rise in", 0.001: "0.1% rise in"}


def overall_sentence(fit: Fit) -> str:
    """Return how much of the target the model explains."""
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
    """Return a sentence for each coefficient that means something alone, and warn of the rest."""
    if fit.design.spec.curve:
        return []
    encoding, rows = fit.design.encoding, fit.design.points
    sources = {name: made for name in rows.variables if (made := followers_of(rows, name))}
    tied = {*sources, *(each for made in sources.values() for each in made)}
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
        if not columns or variable.name in tied:
            continue
        if any(len(encoding.variables(product)) > 1 for product in columns.values()):
            interacting.append(variable.name)
        elif not feature.first_level:
            constants.append(f"Each level of {variable.name} has an intercept of its own.")
        elif not fit.estimates[fit.design.coefficients_of([*columns])].any():
            effects.append(f"{variable.name} changes nothing in this model.")
        elif variable.levels is not None:
            for at, product in columns.items():
                change = f"{encoding.label(product)}, rather than {variable.levels[0]},"
                effects += [f"{change} {said}" for said in _effects(fit, at, 1)]
        elif sum(map(len, columns.values())) == 1 and type(feature.form) in _STRAIGHT_FORMS:
            (at,) = columns
            change, size = _step(rows, feature)
            effects += [
                f"Each {change} {variable.label} {each}" for each in _effects(fit, at, size)
            ]
        else:
            curved.append(variable.name)
    sentences = [*_shortened(effects), *constants, *_warnings(curved, interacting)]
    sentences += [_on_followers(rows, name, made) for name, made in sources.items()]
    if effects and fit.target.power < 0:
        sentences.append(f"Less {fit.target.label} means more {fit.target.name}.")
    if effects and len(encoding.features) > 1:
        sentences.append("Each effect holds the other features fixed, and none shows a cause.")
    if is_held_by_penalty(fit):
        ratios = f"{fit.family.link.ratio_title.lower()}s"
        where = "on separated classes" if fit.family.has_classes else "with no finite best fit"
        sentences.append(f"No {ratios} are given: {where}, λ sets their size.")
    return sentences


def _on_followers(rows: Points, name: str, made: list[str]) -> str:
    is_made = "is made from it, and changes" if len(made) == 1 else "are made from it, and change"
    said = f"No one coefficient gives the effect of {name}: {listing(made)} {is_made} with it."
    return f"{said} {why_stuck(rows, name)}".strip()


def _deviance_sentence(fit: Fit, is_blind: bool) -> str:
    design, classes = fit.design, fit.target.classes
    if is_blind and fit.family.is_multiclass:
        return "With nothing to go on, each class’s probability is its share of the rows."
    if is_blind and classes:
        return (
            f"With nothing to go on, the chance that {design.spec.target} is {classes[1]} is "
            f"{percentage(design.observations.mean)} in every row."
        )
    if is_blind:
        return _blind_sentence(fit)
    if is_held_by_penalty(fit) and not classes:
        return (
            f"{design.spec.target} is as low or as high as it can be in some kind of row, so the "
            "fit there depends on λ: a weaker penalty would always fit those rows better."
        )
    if is_held_by_penalty(fit):
        return (
            f"The outcomes of {design.spec.target} are separated, so how sure this model is "
            "depends on λ: a weaker penalty would always fit these rows better."
        )
    if fit.family.is_multiclass:
        guess = "the same probabilities for every row" if design.spec.intercept else "at random"
    elif design.spec.intercept:
        guess = f"one {fit.target.quantity} for every row"
    else:
        at_zero = number(float(fit.family.mean(np.zeros(1))[0]))
        guess = "by the toss of a coin" if classes else f"{at_zero} for every row"
    share = percentage(fit.summary.deviance_share)
    measure = "deviance" if fit.family.has_curvature else "total miss"
    return f"The model removes {share} of the {measure} left by guessing {guess}."


def _blind_sentence(fit: Fit) -> str:
    target = fit.target
    if target.exposure is None and target.trials is None:
        return f"With nothing to go on, the best guess of {target.label} is its {target.centre}."
    what = target.share_label if target.trials else target.rate_label
    guess = number(float(fit.family.mean(fit.estimates)[0]))
    return f"With nothing to go on, the best guess of {what} is {guess} in every row."


def _miss(fit: Fit) -> str:
    """Return the sentence on a typical miss, after a space, or "" if σ is unknown."""
    sigma, target = fit.inference.noise, fit.target
    if np.isnan(sigma) or fit.design.spec.has_error_bars:
        return ""
    if not target.is_logged:
        scale = f" in {target.label}" if target.is_transformed else ""
        weighted = "" if fit.design.spec.weights is None else ", for a row of average weight"
        return f" A typical miss is {number(sigma, 3)}{scale}{weighted}."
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
    """Return sentences that name every such feature, so that no coefficient passes for a slope."""
    warnings = []
    if curved:
        names = listing(curved, most=len(curved))
        warnings.append(
            f"{names} {'enters' if len(curved) == 1 else 'each enter'} as a curve: its effect "
            "changes along its range, so no one coefficient is its slope."
        )
    if len(interacting) == 1:  # the other party is a made column
        warnings.append(
            f"{interacting[0]} is in an interaction, so no one coefficient gives its effect."
        )
    elif interacting:
        warnings.append(
            f"{listing(interacting, most=len(interacting))} are in interactions: the effect of "
            "each depends on another feature, so no one coefficient gives it."
        )
    return warnings


def _step(rows: Points, feature: Feature) -> tuple[str, float]:
    """Return a round change that the data shows, in words and in units of the feature's term."""
    name = feature.variable.name
    if isinstance(feature.form, Log):
        span = usual_span(np.log(rows.inputs[name]), rows.counts)
        rise = next((rise for rise in _RISES if math.log1p(rise) <= span), min(_RISES))
        return _RISES[rise], math.log1p(rise)
    step = round_step(rows, name)
    return f"extra {number(step)} of", step


def _effects(fit: Fit, column: int, step: float) -> list[str]:
    """Return what a step in one term does: once, or to each class against the baseline."""
    target = fit.target
    multiplied = [target.say(fit.family.link.multiplied)]
    if fit.family.is_multiclass:
        baseline, *others = target.classes or ()
        multiplied = [f"the odds of {name} against {baseline}" for name in others]
    places = fit.design.coefficients_of([column])
    return [_effect(fit, at, step, what) for at, what in zip(places, multiplied, strict=True)]


def _effect(fit: Fit, at: int, step: float, what: str) -> str:
    """Return the end of a sentence: what this step in one term does to the target."""
    design, row = fit.design, fit.coefficients.iloc[at]
    changes = step * row[["estimate", "lower", "upper"]].to_numpy()
    rounding = 1e-13 * np.ptp(design.y) if design.is_exact else 0.0
    if abs(changes[0]) <= rounding or abs(row["statistic"]) < 1e-12:
        return "changes nothing in this model."
    if is_held_by_penalty(fit):
        return f"{'raises' if changes[0] > 0 else 'lowers'} {what}."
    if fit.family.link.ratio_title or fit.target.is_logged:
        size, lower, upper = told_apart(changes, factor)
        effect = f"multiplies {what} by {size}"
    else:
        size, lower, upper = told_apart(changes, _more_or_less)
        effect = f"goes with {size} {fit.target.label}"
        if fit.family.centre != "mean":
            effect += f" at the {fit.family.centre}"
    in_short = _as_a_percentage(changes[0]) if fit.family.outcome == "count" else ""
    if pd.isna(row["p_value"]) and fit.errors.clusters:
        return f"{effect} (it rests on one group, so it has no interval and could be chance)."
    if pd.isna(row["p_value"]):
        return f"{effect}{in_short}."
    doubt = ", so it could be chance" if row["p_value"] > 0.05 else ""
    return f"{effect} (95% interval {lower} to {upper}{doubt}){in_short}."


def _as_a_percentage(log_ratio: float) -> str:
    """Return the likes of “: a rise of 7.1%”, or "" for a ratio that is clearer as it is."""
    if not -math.log(100) < log_ratio < math.log(2):
        return ""
    change = "rise" if log_ratio > 0 else "fall"
    return f": a {change} of {number(100 * abs(math.expm1(log_ratio)), 2)}%"


def _more_or_less(change: float, digits: int) -> str:
    return f"{number(abs(change), digits)} {'less' if change < 0 else 'more'}"

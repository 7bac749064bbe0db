"""A fit's figures as text, the same on the pages and in the report."""

import math
from dataclasses import asdict

import numpy as np
import pandas as pd

from core.models import Fit, is_held_by_penalty
from core.validation import cross_validated_r_squared
from core.wording import decimals, factor, number, p_value, told_apart

from ..state import derived

_EXPLANATIONS = {
    "R²": "1 − RSS/TSS: the share of the target’s variation that the model explains.",
    "R² (uncentred)": "With no intercept, variation is measured from zero, not from the mean.",
    "Adjusted R²": "R² with a charge for each coefficient.",
    "Effective coefficients": "How many free coefficients the fit is worth, after the penalty.",
    "RSS": "The residual sum of squares, Σ(⟦y⟧ − ⟦y⟧̂)², which least squares makes smallest.",
    "F": "How far the features, taken together, beat a model without them.",
    "McFadden’s R²": "1 − deviance / null deviance. It is not a share of variance.",
    "Deviance": "−2 log L: the counterpart of RSS.",
    "Null deviance": "The deviance of a model with no features.",
    "AIC": "Deviance plus 2 for each coefficient. Lower is better.",
}


# Each summary field that is a headline, with its label and significant digits; 0 is four decimals.
_HEADLINES = {
    "r_squared": ("R²", 0),
    "mcfadden_r_squared": ("McFadden’s R²", 0),
    "deviance_share": ("Deviance explained", 0),
    "adj_r_squared": ("Adjusted R²", 0),
    "rss": ("RSS", 4),
    "sigma": ("Residual std. error", 4),
    "f_statistic": ("F", 4),
    "effective_df": ("Effective coefficients", 3),
    "deviance": ("Deviance", 5),
    "null_deviance": ("Null deviance", 5),
    "aic": ("AIC", 5),
}
_ONLY_UNPENALISED, _ONLY_PENALISED = ("adj_r_squared", "f_statistic", "aic"), ("effective_df",)


def explanations(fit: Fit) -> dict[str, str]:
    """What each headline means for this fit."""
    spec, meanings = fit.design.spec, dict(_EXPLANATIONS)
    spent = "effective coefficients" if fit.model.penalty else "p"
    units = "in the target’s units"
    if spec.response.is_logged:
        units = "in the log of the target, where 0.1 is a miss of about 10%"
        meanings["R²"] = "1 − RSS/TSS: the share of variation explained, in the log of the target."
    meanings["Residual std. error"] = f"√(RSS / (⟦m⟧ − {spent})): a typical miss, {units}."
    if fit.model.penalty:
        meanings["RSS"] = "The residual sum of squares, Σ(⟦y⟧ − ⟦y⟧̂)². The penalty lets it rise."
    if fit.textbook:
        meanings["Wald’s F"] = f"{meanings['F']} This one is by {fit.errors.title} errors."
        meanings["Textbook F"] = (
            "Explained variation for each feature’s coefficient, over RSS / (⟦m⟧ − p). It takes "
            "the "
            "errors to be even and independent."
        )
    if spec.weights is not None:
        meanings["RSS"] = (
            "The weighted sum of squares, Σw(⟦y⟧ − ⟦y⟧̂)², which the fit makes smallest."
        )
        meanings["Residual std. error"] = (
            f"√(RSS / (⟦m⟧ − {spent})): a typical miss at a weight of 1."
        )
    if not spec.intercept:
        meanings["Null deviance"] = "The deviance of giving every row a probability of ½."
    return meanings


def headline_numbers(fit: Fit, validated: float | None = None) -> dict[str, str]:
    """What this kind of fit has, with the cross-validated R² beside R² if it is given."""
    summary, absent = (
        asdict(fit.summary),
        _ONLY_UNPENALISED if fit.model.penalty else _ONLY_PENALISED,
    )
    shown = [
        (label, number(summary[field], digits) if digits else decimals(summary[field]))
        for field, (label, digits) in _HEADLINES.items()
        if field in fit.family.headlines and field not in absent
    ]
    if not fit.design.spec.intercept and "r_squared" in fit.family.headlines:
        shown[0] = ("R² (uncentred)", shown[0][1])
    if fit.textbook:
        shown = [("Wald’s F" if label == "F" else label, value) for label, value in shown]
        shown.append(("Textbook F", number(fit.textbook.summary.f_statistic, 5)))
    if validated is not None:
        shown.insert(1, ("Cross-validated R²", decimals(validated)))
    if test := fit.test_score:
        label, value = (
            ("R²", test.r_squared)
            if fit.family.is_least_squares
            else ("accuracy at 0.5", test.accuracy)
        )
        shown.insert(1, (f"Test {label}", decimals(value)))
    return dict(shown) | {"Rows used": f"{fit.design.n_cases:,}"}


def coefficient_rows(fit: Fit) -> pd.DataFrame:
    table = fit.coefficients
    estimates = table["estimate"].map(lambda value: number(value, 6))
    if fit.model.penalty:
        heading = "Estimate, at this λ only" if is_held_by_penalty(fit) else "Estimate"
        penalised = {heading: estimates}
        if fit.design.spec.convention.standardise:
            penalised["On the standardised term"] = fit.standardised
        return pd.DataFrame(penalised).rename_axis("Term")
    kind = " (textbook)" * (fit.family.is_least_squares and not fit.textbook)
    shown = {
        "Estimate": estimates,
        f"Std. error{kind}": table["std_error"].map(number),
        "t" if fit.inference.df < np.inf else "z": table["statistic"].map(lambda v: number(v, 3)),
        "p-value": table["p_value"].map(p_value),
        "95% interval": intervals(table["lower"], table["upper"]),
    }
    if fit.textbook:
        book = coefficient_rows(fit.textbook).assign(Estimate="")
        both = [pd.DataFrame(shown), book.set_axis([*shown], axis=1).set_axis([""] * len(book))]
        for each, errors in zip(both, (fit.errors, fit.textbook.errors), strict=True):
            each.insert(1, "Errors", errors.title)
        in_turn = np.arange(2 * len(book)).reshape(2, -1).T.ravel()
        return pd.concat(both).iloc[in_turn].rename_axis("Term")
    if fit.family.link.ratio_title:
        logs = table[["estimate", "lower", "upper"]].to_numpy()
        odds = [told_apart(row, factor, 4) for row in logs]
        shown[fit.family.link.ratio_title] = [estimate for estimate, _, _ in odds]
        shown["Its 95% interval"] = [f"{lower} to {upper}" for _, lower, upper in odds]
    return pd.DataFrame(shown).rename_axis("Term")


def intervals(lowers: pd.Series, uppers: pd.Series, digits: int = 4) -> list[str]:
    return [_interval(*ends, digits) for ends in zip(lowers, uppers, strict=True)]


def _interval(lower: float, upper: float, digits: int) -> str:
    """With enough digits to tell the ends apart, and to the same place if they are of a size."""
    if np.isnan(lower):
        return "undefined"
    apart = (d for d in range(digits, 15) if number(lower, d - 1) != number(upper, d - 1))
    digits = next(apart, digits)
    smaller, larger = sorted([abs(lower), abs(upper)])
    if 0.01 < larger < 1e5 and smaller > larger / 10:
        places = max(digits - 1 - int(np.floor(np.log10(larger))), 0)
        return f"{decimals(lower, places)} to {decimals(upper, places)}"
    return f"{number(lower, digits)} to {number(upper, digits)}"


@derived()
def headlines(fit: Fit) -> tuple[dict[str, str], dict[str, str]]:
    """The numbers by label, and what each label means."""
    value, method = cross_validated_r_squared(fit)
    meaning = f"The same measure on rows that the fit has not seen, by {method}."
    if math.isnan(value):
        meaning += " It is undefined here: with some rows held out, the rest cannot predict them."
    return headline_numbers(fit, value), explanations(fit) | {"Cross-validated R²": meaning}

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
    "Deviance explained": "1 − deviance / null deviance. It is not a share of variance.",
    "Deviance": "How far −2 log L is above that of a perfect fit: the counterpart of RSS.",
    "Null deviance": "The deviance of a model with no features.",
    "Dispersion": "Pearson’s χ² over its degrees of freedom: about 1 if the counts vary as this "
    "noise says, and 2 if they have twice that variance.",
    "Shape": "A count’s variance is mean + mean² / shape, so a small shape means much more spread "
    "than Poisson’s. R calls it theta.",
    "On the test set": "The same share, in rows that were held back, against their own best guess.",
    "Misses removed": "1 − Σ|miss| / the same about the plain median: the counterpart of R².",
    "Sum of misses": "Σ|⟦y⟧ − ⟦y⟧̂|, with any weights, which the median line makes smallest.",
    "χ²": "Σ(miss / error bar)², and its degrees of freedom. The two should be about equal.",
    "Reduced χ²": "χ² over its degrees of freedom: about 1 if the model and the bars are right.",
    "AIC": "−2 log L, plus 2 for each number that is estimated. Lower is better.",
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
    """Return what each headline means for this fit."""
    spec, meanings = fit.design.spec, dict(_EXPLANATIONS)
    spent = "effective coefficients" if fit.model.penalty else "p"
    units = "in the target’s units"
    if fit.target.is_transformed:
        scale = "the log of the target" if fit.target.is_logged else fit.target.label
        meanings["R²"] = f"1 − RSS/TSS: the share of variation explained, in {scale}."
        units = f"in {scale}"
    if fit.target.is_logged:
        units += ", where 0.1 is a miss of about 10%"
    if fit.family.has_classes:  # a perfect fit has a likelihood of 1
        meanings["Deviance"] = "−2 log L: the counterpart of RSS."
        meanings["AIC"] = "Deviance plus 2 for each coefficient. Lower is better."
    meanings["Residual std. error"] = f"√(RSS / (⟦m⟧ − {spent})): a typical miss, {units}."
    if fit.model.penalty:
        meanings["RSS"] = "The residual sum of squares, Σ(⟦y⟧ − ⟦y⟧̂)². The penalty lets it rise."
    if fit.textbook and fit.family.is_least_squares:
        meanings["Wald’s F"] = f"{meanings['F']} This one is by {fit.errors.title} errors."
        meanings["Textbook F"] = (
            "Explained variation for each feature’s coefficient, over RSS / (⟦m⟧ − p). It takes "
            "the errors to be even and independent."
        )
    if spec.weights is not None:
        meanings["RSS"] = (
            "The weighted sum of squares, Σw(⟦y⟧ − ⟦y⟧̂)², which the fit makes smallest."
        )
        meanings["Residual std. error"] = (
            f"√(RSS / (⟦m⟧ − {spent})): a typical miss at a weight of 1."
        )
    if not spec.intercept:
        is_toss = fit.family.has_classes and not fit.family.is_multiclass
        guess = "a probability of ½" if is_toss else "⟦θ⟧ᵀx = 0"
        meanings["Null deviance"] = f"The deviance of giving every row {guess}."
    return meanings


def headline_numbers(fit: Fit, validated: float | None = None) -> dict[str, str]:
    """Return the figures that this kind of fit has, with the cross-validated one if it is given."""
    summary = asdict(fit.summary)
    absent = _ONLY_UNPENALISED if fit.model.penalty else _ONLY_PENALISED
    shown = [
        (label, number(summary[field], digits) if digits else decimals(summary[field]))
        for field, (label, digits) in _HEADLINES.items()
        if field in fit.family.headlines and field not in absent
    ]
    if not fit.design.spec.intercept and "r_squared" in fit.family.headlines:
        shown[0] = ("R² (uncentred)", shown[0][1])
    spec, spread = fit.design.spec, "Dispersion"
    if spec.curve or spec.has_error_bars:
        shown = [each for each in shown if each[0] != "F"]
    if spec.has_error_bars:
        shown, spread = (
            [each for each in shown if each[0] not in ("RSS", "Residual std. error")],
            "Reduced χ²",
        )
        shown.append(
            ("χ²", f"{number(fit.summary.chi_squared, 3)} on {number(summary['df_residual'])}")
            if fit.inference.is_plain
            else ("Sum of (miss / bar)²", number(fit.summary.rss))
        )
    for field, label in (("shape", "Shape"), ("dispersion", spread)):
        if not math.isnan(summary[field]):
            shown.append((label, number(summary[field], 3)))
    if not fit.family.has_curvature:  # its deviance is just twice the sum of the misses
        shown[:3] = [
            ("Misses removed", decimals(fit.summary.deviance_share)),
            ("Sum of misses", number(fit.summary.deviance / 2, 5)),
        ]
    if fit.textbook and "F" in dict(shown):
        shown = [("Wald’s F" if label == "F" else label, value) for label, value in shown]
        shown.append(("Textbook F", number(fit.textbook.summary.f_statistic, 5)))
    if validated is not None:
        shown.insert(1, (_validated_label(fit), decimals(validated)))
    if test := fit.test_score:
        if fit.family.has_classes:
            shown.insert(1, (f"Test {accuracy_label(fit).lower()}", decimals(test.accuracy)))
        elif fit.family.is_least_squares:
            shown.insert(1, ("Test R²", decimals(test.r_squared)))
        else:
            shown.insert(1, ("On the test set", decimals(test.deviance_share)))
    return dict(shown) | {"Rows used": f"{fit.design.n_cases:,}"}


def accuracy_label(fit: Fit) -> str:
    """Return the name of the share of right calls. Only two classes have a threshold."""
    return "Accuracy" if fit.family.is_multiclass else "Accuracy at 0.5"


def _validated_label(fit: Fit) -> str:
    is_share = "deviance_share" in fit.family.headlines
    return "Explained, cross-validated" if is_share else "Cross-validated R²"


def kind_of_errors(fit: Fit) -> str:
    """Return the likes of " (HC3)" for a heading, or "" where no other kind is expected."""
    if fit.design.spec.has_error_bars:
        return f" ({_errors_title(fit)})"
    return f" ({fit.errors.title})" if fit.family.is_least_squares or fit.textbook else ""


def statistic_symbol(fit: Fit) -> str:
    return "z" if np.isinf(fit.degrees_of_freedom).all() else "t"


def standard_units(fit: Fit) -> str:
    """Return the units of a standardised coefficient."""
    link = fit.family.link
    return "SDs of the target" if link.is_identity else fit.target.say(link.units)


def coefficient_rows(fit: Fit) -> pd.DataFrame:
    """Return the table of coefficients as text, with the textbook's errors beneath any others."""
    if fit.model.penalty:
        estimates = fit.coefficients["estimate"].map(lambda value: number(value, 6))
        heading = "Estimate, at this λ only" if is_held_by_penalty(fit) else "Estimate"
        penalised = {heading: estimates}
        if fit.design.spec.convention.standardise:
            penalised["On the standardised term"] = fit.standardised
        return pd.DataFrame(penalised).rename_axis("Term")
    if fit.errors.wandering:
        estimates = fit.coefficients["estimate"].map(lambda value: number(value, 6))
        return pd.DataFrame({"Estimate": estimates, "95% interval": "withheld"}).rename_axis("Term")
    if not fit.textbook:
        return _with_intervals(fit, kind_of_errors(fit)).rename_axis("Term")
    ours, book = _with_intervals(fit), _with_intervals(fit.textbook).assign(Estimate="")
    both = [ours, book.set_axis(ours.columns, axis=1).set_axis([""] * len(book))]
    for each, source in zip(both, (fit, fit.textbook), strict=True):
        each.insert(1, "Errors", _errors_title(source))
        if fit.inference.has_own_df:
            each.insert(4, "Degrees of freedom", [*map(_df_in_words, source.degrees_of_freedom)])
    # The textbook's p-value for what rests on one group would be the very claim that is withheld.
    is_withheld = fit.coefficients["std_error"].isna().to_numpy()
    for each in both:
        each.iloc[is_withheld, 2:] = ""
    both[0].loc[is_withheld, "95% interval"] = "withheld"
    in_turn = np.arange(2 * len(book)).reshape(2, -1).T.ravel()
    return pd.concat(both).iloc[in_turn].rename_axis("Term")


def _errors_title(fit: Fit) -> str:
    of_bars = {"textbook": "from the bars", "quasi-likelihood": "from the scatter"}
    title = fit.errors.title
    return of_bars.get(title, title) if fit.design.spec.has_error_bars else title


def _df_in_words(df: float) -> str:
    return "∞" if np.isinf(df) else number(round(df, 0 if df >= 100 else 1), 9)


def _with_intervals(fit: Fit, kind: str = "") -> pd.DataFrame:
    table = fit.coefficients
    shown = {
        "Estimate": table["estimate"].map(lambda value: number(value, 6)),
        f"Std. error{kind}": table["std_error"].map(number),
        statistic_symbol(fit): table["statistic"].map(lambda v: number(v, 3)),
        "p-value": table["p_value"].map(p_value),
        "95% interval": intervals(table["lower"], table["upper"]),
    }
    if fit.family.link.ratio_title:
        is_rounding = table["statistic"].abs() < 1e-12  # of an effect that is exactly nothing
        logs = np.column_stack([table["estimate"].mask(is_rounding, 0), table[["lower", "upper"]]])
        ratios = [told_apart(row, factor, 4) for row in logs]
        shown[fit.family.link.ratio_title] = [estimate for estimate, _, _ in ratios]
        ends = [f"{lower} to {upper}" for _, lower, upper in ratios]
        shown["Its 95% interval"] = pd.Series(ends, table.index).where(table["lower"].notna(), "–")
    return pd.DataFrame(shown)


def intervals(lowers: pd.Series, uppers: pd.Series, digits: int = 4) -> list[str]:
    return [_interval(*ends, digits) for ends in zip(lowers, uppers, strict=True)]


def _interval(lower: float, upper: float, digits: int) -> str:
    """Return the ends with enough digits to differ, and to one place if they are of like size."""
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
    """Return the numbers by label, and what each label means."""
    value, method = cross_validated_r_squared(fit)
    meaning = f"The same measure on rows that the fit has not seen, by {method}."
    if math.isnan(value):
        meaning += " It is undefined here: with some rows held out, the rest cannot predict them."
    return headline_numbers(fit, value), explanations(fit) | {_validated_label(fit): meaning}

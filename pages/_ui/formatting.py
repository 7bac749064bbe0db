"""A fit's figures as text, the same on the pages and in the report."""

import numpy as np
import pandas as pd

from core.fit import LinearFit
from core.logistic import LogisticFit
from core.model import Fit
from core.penalised import PenalisedFit
from core.wording import decimals, number, p_value

EXPLANATIONS = {
    "R²": "1 − RSS/TSS: the share of the target’s variation that the model explains.",
    "R² (uncentred)": "With no intercept, variation is measured from zero, not from the mean.",
    "Adjusted R²": "R² with a charge for each coefficient.",
    "Effective coefficients": "How many free coefficients the fit is worth, after the penalty.",
    "RSS": "The residual sum of squares, Σ(y − ŷ)², which least squares makes smallest.",
    "Residual std. error": "√(RSS / (m − p)): the size of a typical miss, in the target’s units.",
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
    "adj_r_squared": ("Adjusted R²", 0),
    "rss": ("RSS", 4),
    "sigma": ("Residual std. error", 4),
    "f_statistic": ("F", 4),
    "effective_df": ("Effective coefficients", 3),
    "deviance": ("Deviance", 5),
    "null_deviance": ("Null deviance", 5),
}


def headline_numbers(fit: Fit, validated: float | None = None) -> dict[str, str]:
    """What this kind of fit has, with the cross-validated R² beside R² if it is given."""
    summary = vars(fit.summary)
    shown = [
        (label, number(summary[field], digits) if digits else decimals(summary[field]))
        for field, (label, digits) in _HEADLINES.items()
        if field in summary
    ]
    if not fit.design.spec.intercept and "r_squared" in summary:
        shown[0] = ("R² (uncentred)", shown[0][1])
    if validated is not None:
        shown.insert(1, ("Cross-validated R²", decimals(validated)))
    if isinstance(fit, LogisticFit):
        shown.append(("AIC", number(fit.summary.aic, 5)))
    return dict(shown) | {"Rows used": f"{fit.design.n_rows:,}"}


def coefficient_rows(fit: Fit) -> pd.DataFrame:
    table = fit.coefficients
    estimates = table["estimate"].map(lambda value: number(value, 6))
    if isinstance(fit, PenalisedFit):
        penalised = {"Estimate": estimates, "On the standardised term": fit.standardised}
        return pd.DataFrame(penalised).rename_axis("Term")
    shown = {
        "Estimate": estimates,
        "Std. error": table["std_error"].map(number),
        "t" if isinstance(fit, LinearFit) else "z": table["statistic"].map(lambda v: number(v, 3)),
        "p-value": table["p_value"].map(p_value),
        "95% interval": intervals(table["lower"], table["upper"]),
    }
    if isinstance(fit, LogisticFit):
        odds = fit.odds_ratios
        shown["Odds ratio"] = odds["estimate"].map(number)
        shown["Its 95% interval"] = intervals(odds["lower"], odds["upper"])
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

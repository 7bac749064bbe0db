"""Results as text, HTML and TeX, the same on the pages and in the report. No streamlit here."""

import html
import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd

from core.analysis.equation import Addend, addends
from core.fit import LinearFit
from core.logistic import LogisticFit
from core.model import Fit
from core.penalised import PenalisedFit
from core.wording import decimals, number, p_value, raised

from .text import latex

Columns: TypeAlias = pd.DataFrame | Mapping[str, Iterable[object]]

_MOST_ADDENDS = 14
_NUMBER_LIKE = re.compile(r"[−<> ]*[\d∞].*|undefined|–|")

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


def html_table(frame: Columns) -> str:
    """Floats get four significant digits; numbers align right and words left."""
    named = list(frame.items())
    if isinstance(frame, pd.DataFrame) and frame.index.name:
        named.insert(0, (frame.index.name, frame.index))
    columns = [
        [number(v) if isinstance(v, float) else str(v) for v in values] for _, values in named
    ]
    styles = [
        "" if all(map(_NUMBER_LIKE.fullmatch, each)) else ' class="words"' for each in columns
    ]

    def row(tag: str, texts: Iterable[object]) -> str:
        pairs = zip(styles, texts, strict=True)
        return f"<tr>{''.join(f'<{tag}{s}>{html.escape(str(t))}</{tag}>' for s, t in pairs)}</tr>"

    body = "".join(row("td", texts) for texts in zip(*columns, strict=True))
    head = row("th", (name for name, _ in named))
    return f'<div class="slopewise-table"><table><thead>{head}</thead>{body}</table></div>'


def tex_number(value: float | str, digits: int = 4) -> str:
    """A float, or what `number` made of one, for a formula."""
    text = value if isinstance(value, str) else number(value, digits)
    if text == "undefined":
        return r"\text{undefined}"
    text = text.replace("−", "-").replace(",", "{,}").replace("∞", r"\infty")
    return re.sub(r"e(-?\d+)$", r"{\\times}10^{\1}", text)


def equation_html(fit: Fit) -> str:
    """Whole, and with no need of a typesetter."""
    observations = fit.design.observations
    left = observations.target_label
    if observations.classes:
        left = f"log-odds({left} = {observations.classes[1]})"
    terms = [
        " · ".join([f"{addend.sign} {addend.size}", *(raised(*each) for each in addend.factors)])
        for addend in addends(fit)
    ]
    return " ".join(f"<span>{html.escape(part)}</span>" for part in [f"{left} =", *terms])


def equation_tex(fit: Fit) -> str:
    observations = fit.design.observations
    if observations.classes:
        left = (
            rf"\text{{log-odds}}({latex(f'{fit.design.spec.target} = {observations.classes[1]}')})"
        )
    else:
        left = latex(observations.target_label)
    terms = addends(fit)
    right = " ".join(map(_addend_tex, terms[:_MOST_ADDENDS]))
    rest = len(terms) - _MOST_ADDENDS
    return f"{left} = {right}" + (rf" + \cdots\ \text{{({rest} more)}}" if rest > 0 else "")


def _addend_tex(addend: Addend) -> str:
    factors = [
        latex(label) + (f"^{{{power}}}" if power > 1 else "") for label, power in addend.factors
    ]
    product = r" \cdot ".join([tex_number(addend.size), *factors])
    return f"{addend.sign.replace('−', '-')} {{{product}}}"

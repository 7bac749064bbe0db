"""A fit read out in plain words."""

import numpy as np
import pandas as pd

from ..design.bases import Basis, Log, Polynomial
from ..design.encoding import Feature
from ..model import Fit
from ..wording import counted, decimals, number

_MOST_SENTENCES = 8


def overall_reading(fit: Fit) -> str:
    target = fit.design.observations.target_label
    if fit.design.observations.classes:
        percent = decimals(100 * fit.summary.mcfadden_r_squared, 1)
        return f"The model removes {percent}% of the deviance left by guessing {target} blind."
    if fit.design.is_exact:
        return f"The model matches {target} exactly in every row."
    miss = f"A typical miss is {number(fit.summary.sigma, 3)}."
    if fit.design.labels == ["(Intercept)"]:
        return f"With nothing to go on, the best guess of {target} is its mean. {miss}"
    share = fit.summary.r_squared
    percent = "over 99.9" if share > 0.999 else decimals(100 * share, 1)
    around = "" if fit.design.spec.intercept else " around zero"
    return f"The model explains {percent}% of the variation in {target}{around}. {miss}"


def term_readings(fit: Fit) -> list[str]:
    """A sentence for each coefficient that means something on its own."""
    encoding, sentences = fit.design.encoding, []
    for feature in encoding.features:
        positions = [
            at
            for at, product in enumerate(encoding.products)
            if feature.variable in encoding.variables(product)
        ]
        sentences += _feature_readings(fit, feature, positions) if positions else []
    if len(sentences) > _MOST_SENTENCES:
        rest = len(sentences) - _MOST_SENTENCES + 1
        sentences[-rest:] = [f"The other {rest} read in the same way from the table."]
    if len(encoding.features) > 1:
        sentences.append("Each of these holds the other features fixed, and none shows a cause.")
    return sentences


def _feature_readings(fit: Fit, feature: Feature, positions: list[int]) -> list[str]:
    encoding, variable = fit.design.encoding, feature.variable
    products = [encoding.products[at] for at in positions]
    rows = [fit.coefficients.iloc[at] for at in positions]
    if any(len(encoding.variables(product)) > 1 for product in products):
        return [f"The effect of {variable.name} depends on the features that it interacts with."]
    if variable.levels is not None:
        if not feature.first_level:
            return [f"With no intercept, each level of {variable.name} has a constant of its own."]
        return [
            f"{encoding.label(product)}, rather than {variable.levels[0]}, {_effect(fit, row, 1)}"
            for product, row in zip(products, rows, strict=True)
        ]
    if type(feature.form) in (Basis, Polynomial) and len(rows) == 1:
        step = _natural_step(fit.design.observations.inputs[variable.name])
        return [f"Each extra {number(step)} of {variable.label} {_effect(fit, rows[0], step)}"]
    if isinstance(feature.form, Log):
        return [f"Each doubling of {variable.label} {_effect(fit, rows[0], np.log(2))}"]
    return [
        f"{variable.name} enters as a curve, through {counted(len(rows), 'term')}: its effect "
        "changes along its range, so no one coefficient is its slope."
    ]


def _effect(fit: Fit, row: pd.Series, step: float) -> str:
    observations = fit.design.observations
    if row["estimate"] == 0:
        return "changes nothing in this model."
    change = step * row[["estimate", "lower", "upper"]].to_numpy()
    with np.errstate(over="ignore"):
        factor = np.exp(change)
    ends = [number(each, 4 if fit.design.spec.log_target else 3) for each in factor]
    if observations.classes:
        effect = f"multiplies the odds of {observations.classes[1]} by {ends[0]}"
    elif fit.design.spec.log_target:
        effect = f"multiplies {fit.design.spec.target} by {ends[0]}"
    else:
        ends = [f"{number(abs(each), 3)} {'less' if each < 0 else 'more'}" for each in change]
        effect = f"goes with {ends[0]} {observations.target_label}"
    if np.isnan(row["p_value"]):
        return f"{effect}."
    doubt = ", so it could be chance" if row["p_value"] > 0.05 else ""
    return f"{effect} (95% interval {ends[1]} to {ends[2]}{doubt})."


def _natural_step(values: np.ndarray) -> float:
    """One unit, unless that is far more or far less than the data spans."""
    extent = float(np.ptp(values))
    return 1.0 if extent == 0 or 1 <= extent < 1000 else 10.0 ** np.floor(np.log10(extent / 5))

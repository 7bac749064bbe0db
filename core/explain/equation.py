"""The fitted equation as data, with enough digits for it to reproduce the fit."""

import math
from dataclasses import dataclass

import numpy as np

from ..design import Design
from ..models import Fit
from ..solvers import original_factor
from ..wording import number, subscript

_USUAL_DIGITS = 6


@dataclass(frozen=True)
class Addend:
    """One term of the equation, with its coefficient."""

    sign: str  # "+" or "−"; empty for a positive first term
    size: str  # as `number` writes it, without separators
    factors: list[tuple[str, int]]  # label and power; none for the intercept
    error: str = ""  # the standard error, if it is to stand in brackets under the coefficient


def equations(fit: Fit, with_errors: bool = False) -> dict[str, list[Addend]]:
    """Return each right side by its left: one, or one for each class but the baseline."""
    target = fit.target
    if not fit.family.is_multiclass:
        centre, left = fit.family.centre, target.linear_label
        return {left if centre == "mean" else f"{centre}({left})": addends(fit, 0, with_errors)}
    baseline, *others = target.classes or ()
    return {
        f"log-odds({name} against {baseline})": addends(fit, at, with_errors)
        for at, name in enumerate(others)
    }


def addends(fit: Fit, predictor: int = 0, with_errors: bool = False) -> list[Addend]:
    """Return the terms of θᵀx. With several classes, `predictor` says whose."""
    encoding, digits = fit.design.encoding, digits_needed(fit)
    estimates = fit.estimates.reshape(-1, fit.design.n_terms)[predictor]
    conditions = {curve.label for feature, curve in encoding.curves if feature.variable.is_category}
    found: list[Addend] = []
    errors = np.full(len(estimates), np.nan)
    if with_errors and not fit.penalty:
        errors = fit.coefficients["std_error"].to_numpy().reshape(-1, len(errors))[predictor]
    for estimate, error, product in zip(estimates, errors, encoding.products, strict=True):
        plus = "+" if found else ""
        factors = [
            (f"[{label}]" if label in conditions else label, power)
            for label, power in encoding.factors(product)
        ]
        sign, size = "−" if estimate < 0 else plus, _size(abs(estimate), digits)
        below = number(error).replace(",", "") if np.isfinite(error) else ""
        found.append(Addend(sign, size, factors, below))
    return found


def digits_needed(fit: Fit) -> int:
    """Return the digits for each coefficient: many, if large terms such as years nearly cancel."""
    sizes = np.hypot.reduce(original_factor(fit.design), axis=0, initial=0.0)
    # On the scale of a log link, a change of 1 is a large one whatever the target's units.
    is_unitless = not (fit.family.link.is_identity or fit.family.has_classes)
    spread = np.sqrt(fit.design.n_cases if is_unitless else fit.design.tss)
    cancellation = np.max(np.abs(fit.estimates).reshape(-1, len(sizes)) @ sizes) / spread
    return int(np.clip(math.log10(max(cancellation, 1)) + 5, _USUAL_DIGITS, 17))


def _size(value: float, digits: int) -> str:
    if 1 <= value < 1e5:
        digits = max(digits, math.floor(math.log10(value)) + 3)  # money keeps its cents
    return number(value, digits).replace(",", "")


def theta_symbol(design: Design, term: int) -> str:
    """Return the symbol of a term's coefficient. θ₀ is always the intercept."""
    return f"⟦θ⟧{subscript(term + (not design.spec.intercept))}"

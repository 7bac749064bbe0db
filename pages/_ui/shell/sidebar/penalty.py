"""Choosing a penalty, and its strength as the course writes it."""

import math

from ...kit import widgets
from ...state import Offer, choices, course, settings


def choose_penalty(offer: Offer) -> bool:
    """Offer the penalties, and return whether one is chosen."""
    widgets.heading("Penalty")
    look = {"width": "stretch", "label_visibility": "collapsed"}
    is_penalised = widgets.segments("Penalty", offer.penalties, **look) != "none"
    if is_penalised:
        _choose_strength(course.current().convention.takes_inverse(offer.family))
    return is_penalised


def _choose_strength(is_inverse: bool) -> None:
    def turned(value: float | None) -> float | None:
        if not is_inverse:
            return value
        return float(f"{1 / value:.15g}") if value else None

    def keep(typed: float | None) -> None:
        if is_inverse and typed == 0:
            choices.warn("C = 0 would be an endless penalty, so C is unchanged.")
        else:
            choices.put(settings.LAMBDA, turned(typed))

    strength = choices.get(settings.LAMBDA)
    widgets.optional_number(
        "C, which is 1/λ" if is_inverse else "Penalty λ",
        "lambda",
        turned(strength),
        keep,
        min_value=0.0,
        format="%.4g",
        placeholder="∞, for λ = 0" if is_inverse and strength == 0 else "Automatic",
    )
    widgets.optional_number(
        "Or ln λ",
        "ln lambda",
        round(math.log(strength), 10) if strength else None,
        lambda typed: choices.put(
            settings.LAMBDA, None if typed is None else min(math.exp(typed), 1e300)
        ),
        min_value=-750.0,
        max_value=690.7756,
        step=1.0,
        format="%.4g",
    )

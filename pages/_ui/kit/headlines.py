"""A fit's headline numbers, with its R² on rows that it has not seen."""

import math

from core.models import Fit
from core.validation import cross_validated_r_squared

from ..state.memo import derived
from .formatting import explanations, headline_numbers


@derived()
def headlines(fit: Fit) -> tuple[dict[str, str], dict[str, str]]:
    """The numbers by label, and what each label means."""
    value, method = cross_validated_r_squared(fit.design, fit.penalty)
    meaning = f"The same measure on rows that the fit has not seen, by {method}."
    if math.isnan(value):
        meaning += " It is undefined here: with some rows held out, the rest cannot predict them."
    return headline_numbers(fit, value), explanations(fit) | {"Cross-validated R²": meaning}

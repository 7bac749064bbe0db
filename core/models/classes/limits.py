"""The multiclass models that cannot be fitted, found before any time is spent on them."""

import numpy as np

from ...design import Design
from ...errors import InputError

MOST_COEFFICIENTS = 600  # each step of Newton's method costs the square of their number, per row


def refuse_unfit_classes(design: Design) -> None:
    """Refuse a multiclass model that has an offset, or too many coefficients."""
    if not design.family.is_multiclass:
        return
    if design.observations.offset is not None:
        raise InputError(
            "Softmax takes no offset: adding the same number to every class changes nothing."
        )
    if design.n_coefficients > MOST_COEFFICIENTS:
        raise InputError(
            f"{design.n_terms:,} terms for each class of {design.target.name} but the baseline "
            f"make {design.n_coefficients:,} coefficients, and softmax takes at most "
            f"{MOST_COEFFICIENTS}. Use fewer terms, or merge some classes."
        )


def lacks_a_class(design: Design) -> bool:
    """Whether some class has no row, as in a fold. Its intercept would then fall for ever."""
    return design.family.is_multiclass and len(np.unique(design.y)) <= design.target.n_predictors

"""The multiclass models that cannot be fitted, found before any time is spent on them."""

import numpy as np

from ...design import Design, Observations, learn_encoding
from ...errors import InputError
from ...wording import listing

MOST_COEFFICIENTS = 600  # each step of Newton's method costs the square of their number, per row
_MOST_WORKING_CELLS = 100_000_000  # 800 MB


def refuse_unfit_classes(rows: Observations) -> None:
    """Refuse a multiclass model that has an offset, or too many coefficients."""
    if not rows.spec.family.is_multiclass:
        return
    if rows.offset is not None:
        raise InputError(
            "Softmax takes no offset: adding the same number to every class changes nothing."
        )
    n_terms = len(learn_encoding(rows).products)
    if (count := n_terms * rows.target.n_predictors) > MOST_COEFFICIENTS:
        raise InputError(
            f"{n_terms:,} terms for each class of {rows.target.name} but the baseline make "
            f"{count:,} coefficients, and softmax takes at most {MOST_COEFFICIENTS}. "
            "Use fewer terms, or merge some classes."
        )


def missing_classes(design: Design) -> list[str]:
    """Return the classes that have no row, as in a fold. Their intercepts would fall for ever."""
    if not design.family.is_multiclass:
        return []
    classes = design.target.classes or ()
    sizes = np.bincount(design.y.astype(int), minlength=len(classes))
    return [name for name, size in zip(classes, sizes, strict=True) if not size]


def refuse_missing_classes(design: Design) -> None:
    if missing := missing_classes(design):
        raise InputError(
            f"{design.target.name} is never {listing(missing, 'or')} in these rows, so its "
            "probability cannot be fitted. Merge or exclude the rarest classes."
        )


def refuse_huge_sandwich(design: Design) -> None:
    """Refuse errors that would need more working rows than memory should hold."""
    most = _MOST_WORKING_CELLS // (design.target.n_predictors * design.n_coefficients)
    if len(design.observations) > most:
        raise InputError(
            f"With {design.n_coefficients:,} softmax coefficients, errors that allow for groups or "
            f"an uneven spread take at most {most:,} rows. Use fewer terms, classes or rows."
        )

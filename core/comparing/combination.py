"""A test and an interval for a linear combination of coefficients, as the user writes it."""

import numpy as np
import pandas as pd

from ..errors import InputError
from ..models import Fit
from ..steps import Scope, operations


def coefficient_symbols(fit: Fit) -> dict[str, str]:
    """Return the symbol of each coefficient, by its label. b0 is an intercept, or absent."""
    first = not fit.design.spec.intercept
    return {label: f"b{at + first}" for at, label in enumerate(fit.design.coefficient_labels)}


def combination(fit: Fit, formula: str) -> pd.Series:
    """Return the estimate of `b1 - 2*b2`, or of left less right in `b1 = b2 + 3`, with its test.

    The formula is tried at zero and at each unit vector, and at two more points for linearity.
    """
    p, symbols = fit.design.n_coefficients, coefficient_symbols(fit)
    points = np.vstack(
        [np.zeros(p), np.eye(p), np.random.default_rng(0).normal(size=(2, p)) * [[1], [-9]]]
    )
    by_symbol = dict(zip(symbols.values(), points.T, strict=True))
    by_theta = {f"θ{symbol[1:]}": values for symbol, values in by_symbol.items()}
    frame = pd.DataFrame(by_symbol | by_theta | dict(zip(symbols, points.T, strict=True)))
    found = Scope(frame).bind(formula, "N")
    sides = found.parts if found.run is operations.equal else [found]
    left, *right = (side.series(frame).to_numpy() for side in sides)
    with np.errstate(all="ignore"):
        values = left - sum(right)
        constant, weights = values[0], values[1 : p + 1] - values[0]
        is_linear = np.allclose(
            points @ weights + constant, values, 1e-6, 1e-9 * np.abs(values).max()
        )
    if not (is_linear and np.isfinite(values).all() and weights.any()) or found.is_learnt:
        raise InputError(
            "Write a sum of multiples of coefficients, such as b1 - b2 or b1 + 2*b2 = 3."
        )
    estimate = weights @ fit.estimates + constant
    conversion = fit.design.for_each_class(fit.design.conversion.matrix)
    return fit.inference.row_for(formula, estimate, weights @ conversion)

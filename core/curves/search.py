"""The search for the parameters that make a curve's sum of squared misses least."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import scipy

from ..arrays import Floats
from ..errors import InputError
from .formula import CurveSpec


class NoCurve(InputError):
    """The formula is sound, but it has no one best fit to these rows."""


class CurveRows(NamedTuple):
    """What a curve is fitted to."""

    inputs: Mapping[str, Floats]
    y: Floats
    shares: Floats | None = None  # what each row's squared miss is multiplied by


def best_values(curve: CurveSpec, rows: CurveRows, near: Floats | None = None) -> Floats:
    """Return the best values of the free parameters. `near` holds those of rows like these."""
    roots = np.ones(len(rows.y)) if rows.shares is None else np.sqrt(rows.shares)
    given = np.array([1.0 if each.start is None else each.start for each in curve.free])
    try:
        found = scipy.optimize.least_squares(
            lambda values: roots * (curve.at(rows.inputs, values) - rows.y),
            given if near is None else near,
            lambda values: roots[:, None] * curve.slopes(rows.inputs, values),
            method="lm",
            x_scale="jac",
            ftol=1e-15,
            xtol=1e-15,
            gtol=1e-15,
        )
    except ValueError:
        raise NoCurve("No values of the parameters were found that fit the rows.") from None
    return np.asarray(found.x)

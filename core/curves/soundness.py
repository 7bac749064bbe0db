"""Whether the rows settle every parameter of a curve, and which ones they do not."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..wording import listing
from .calculus import CORNERED, parts_of
from .formula import CurveSpec
from .polishing import misses_at, slopes_at
from .rows import CurveRows

_TANGLED = 1e-9  # of the largest singular value: a direction as flat as this changes nothing
_AT_THE_BOTTOM = 1e-4  # the share of the misses that one more step may still promise to remove


class NoCurve(InputError):
    """The formula is sound, but it has no one best fit to these rows.

    `names` are the parameters at fault. `values` draw the best curve that was seen, if any was.
    """

    def __init__(self, said: str, names: Iterable[str] = (), values: Floats | None = None) -> None:
        super().__init__(said)
        self.names, self.values = tuple(map(str, names)), values


def fault_of(curve: CurveSpec, rows: CurveRows, values: Floats) -> NoCurve | None:
    """Return why these values are no answer, or None. A parameter on its bound is settled."""
    lower, upper = curve.bounds
    is_inside = (values > lower) & (values < upper)
    if not is_inside.any():
        return None
    names, slopes = np.array(curve.names)[is_inside], slopes_at(curve, rows, values)[:, is_inside]
    lengths = np.linalg.norm(slopes, axis=0)
    if (idle := names[~(lengths > 1e-140)]).size:
        return NoCurve(_unsettled(idle), idle, values)
    left, sizes, directions = np.linalg.svd(slopes / lengths, full_matrices=False)
    if (flat := directions[sizes < _TANGLED * sizes[0]]).size:
        tangled = names[np.abs(flat).max(axis=0) > 1e-4]
        said = (
            f"The data cannot tell {listing(tangled)} apart: a change in one can be made up for "
            "exactly. Fix one of them, or write the curve with fewer parameters."
        )
        return NoCurve(said, tangled, values)
    # At a minimum the misses are at right angles to every slope (Bates and Watts, 1981).
    misses = misses_at(curve, rows, values)
    promised = left.T @ misses
    is_lowest = promised @ promised <= _AT_THE_BOTTOM**2 * (misses @ misses) + rows.rounding
    if is_lowest or any(each.parts and each.text in CORNERED for each in parts_of(curve.tree)):
        return None
    moves = np.abs(directions.T @ (promised / sizes) / lengths / values[is_inside])
    adrift = names[~(moves < 0.01 * np.nanmax(moves))]
    return NoCurve(_unsettled(adrift), adrift, values)


def _unsettled(names: Iterable[str]) -> str:
    return (
        f"The data does not settle {listing(names)}: the curve fits as well or better at ever more "
        "extreme values. Fix or bound a parameter, or choose a simpler curve."
    )

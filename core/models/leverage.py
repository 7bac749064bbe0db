"""How hard each row pulls the fit towards itself."""

import numpy as np

from ..arrays import Mask
from ..design import Design, named_rows
from ..wording import listing

_CHEAP_CELLS = 2_000_000


def lone_row_notes(design: Design) -> list[str]:
    """Name the rows that the model matches exactly whatever their target is."""
    lone = np.zeros(design.n_rows, dtype=bool)
    levels: list[str] = []
    for name, variable in design.observations.variables.items():
        if variable.levels is not None:
            codes = design.observations.inputs[name].astype(int)
            alone: Mask = np.bincount(codes) == 1
            levels += [f"{name} = {variable.levels[code]}" for code in np.flatnonzero(alone)]
            lone |= alone[codes]
    if design.n_rows * design.n_terms <= _CHEAP_CELLS:
        lone = design.leverages == 1
    if not lone.any():
        return []
    rows, one = named_rows(design.observations.index[lone]), lone.sum() == 1
    rests = f"{listing(levels)} {'rests' if len(levels) == 1 else 'each rest'} on one row. "
    return [
        f"{rests if levels else ''}R{rows[1:]} {'has' if one else 'have'} leverage 1: the model "
        f"matches {'it' if one else 'them'} whatever the target, so the standardised residual and "
        "influence are undefined there."
    ]

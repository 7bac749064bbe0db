"""Reduce once: fold all the rows of [X y] into one small triangle R with RᵀR = [X y]ᵀ[X y]."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg.lapack import dgeqrt

from ..arrays import Floats
from .encoding import Encoding
from .observations import Observations

_ENCODED_CELLS = (
    2**20
)  # enough to hide Python's overhead, little enough to stay off the heap's peak
_FOLDED_ROWS = 2048  # a block of this height is factored within the processor's cache


def row_blocks(n_rows: int, n_columns: int) -> Iterator[slice]:
    height = max(_ENCODED_CELLS // n_columns // _FOLDED_ROWS, 1) * _FOLDED_ROWS
    return (slice(start, start + height) for start in range(0, n_rows, height))


def reduce_rows(encoding: Encoding, observations: Observations, target_shift: float) -> Floats:
    """The triangular factor of [working columns, y − shift]."""
    width = len(encoding.products) + 1
    factor = np.zeros((width, width))
    for rows in row_blocks(len(observations), width):
        block = observations.take(rows)
        matrix = np.empty((len(block), width), order="F")
        for position, column in enumerate(encoding.columns(block.inputs)):
            matrix[:, position] = column
        matrix[:, -1] = block.y - target_shift
        factor = fold(factor, matrix)
    return factor


def fold(factor: Floats, rows: Floats) -> Floats:
    """The factor after adding these rows, by blocked Householder QR."""
    width = len(factor)
    for start in range(0, len(rows), _FOLDED_ROWS):
        block = rows[start : start + _FOLDED_ROWS]
        stacked = np.empty((width + len(block), width), order="F")
        stacked[:width], stacked[width:] = factor, block
        factor = np.triu(dgeqrt(min(width, max(4, width // 16)), stacked, overwrite_a=1)[0][:width])
    return factor


def triangle(rows: Floats) -> Floats:
    """The square triangular factor of any matrix."""
    return fold(np.zeros((rows.shape[1], rows.shape[1])), rows)

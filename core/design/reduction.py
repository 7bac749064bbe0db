"""Reduce once: fold all the rows of [X y] into one small triangle R with RᵀR = [X y]ᵀ[X y]."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg.blas import dsyrk, dtrmm, dtrsm
from scipy.linalg.lapack import dgeqrt, dpotrf

from ..arrays import Floats, inverted
from ..progress import watched
from .encoding import Encoding
from .observations import Observations

_ENCODED_CELLS = 2**20  # hides Python's overhead, yet stays off the heap's peak
_FOLDED_ROWS = 2048  # a block of this height is factored within the processor's cache
_NEARLY_ORTHOGONAL = 4  # rounding in XᵀX grows by the square of this at most


def row_blocks(n_rows: int, n_columns: int) -> Iterator[slice]:
    height = max(_ENCODED_CELLS // max(n_columns, 1) // _FOLDED_ROWS, 1) * _FOLDED_ROWS
    starts = range(0, n_rows, height)
    return (slice(start, start + height) for start in watched(starts, len(starts)))


def reduce_rows(encoding: Encoding, observations: Observations, target_shift: float) -> Floats:
    """Return the triangular factor of [working columns, y − shift], with weights and counts."""
    factor, n_earlier = np.zeros((len(encoding.products) + 1,) * 2), 0
    for block in _encoded_blocks(encoding, observations, target_shift):
        factor, n_earlier = fold(factor, block, n_earlier), n_earlier + len(block)
    return factor


def reduce_roughly(encoding: Encoding, observations: Observations, target_shift: float) -> Floats:
    """Return that factor to ten digits or more, which is enough where no answer is read off it.

    Cholesky's factor of XᵀX costs half as much, and serves unless the columns nearly repeat.
    """
    if len(observations) > _FOLDED_ROWS:
        blocks = _encoded_blocks(encoding, observations, target_shift)
        gram = np.asarray(sum(block.T @ block for block in blocks))
        sizes = np.sqrt(np.maximum(np.diag(gram), 1e-200))
        spreads = np.linalg.eigvalsh(gram / sizes / sizes[:, None])
        if spreads[0] > 1e-5 * spreads[-1]:
            return np.linalg.cholesky(gram).T
    return reduce_rows(encoding, observations, target_shift)


def _encoded_blocks(encoding: Encoding, rows: Observations, shift: float) -> Iterator[Floats]:
    width = len(encoding.products) + 1
    for place in row_blocks(len(rows), width):
        block = rows.take(place)
        matrix = encoding.fill(np.empty((len(block), width), order="F"), block.inputs)
        matrix[:, -1] = block.y_less_offset - shift
        yield block.pooled(matrix)


def fold(factor: Floats, rows: Floats, n_earlier: int = 0) -> Floats:
    """Return the factor after adding these rows to the earlier ones."""
    done = 0
    while done < len(rows):
        # Doubling keeps each batch like the rows before it, which is when the quick way works.
        batch = rows[done : done + max(n_earlier + done, _FOLDED_ROWS)]
        quick = _fold_familiar(factor, batch) if len(rows) > _FOLDED_ROWS else None
        factor = _fold_any(factor, batch) if quick is None else quick
        done += len(batch)
    return factor


def _fold_any(factor: Floats, rows: Floats) -> Floats:
    """Fold any rows in, by blocked Householder QR."""
    width = len(factor)
    for start in range(0, len(rows), _FOLDED_ROWS):
        block = rows[start : start + _FOLDED_ROWS]
        stacked = np.empty((width + len(block), width), order="F")
        stacked[:width], stacked[width:] = factor, block
        factor = np.triu(dgeqrt(min(width, max(4, width // 16)), stacked, overwrite_a=1)[0][:width])
    return factor


def _fold_familiar(factor: Floats, rows: Floats) -> Floats | None:
    """Fold in rows that are like the earlier ones, by Cholesky QR of Q = rows·R⁻¹.

    That is over twice as fast, and as exact while Q is well conditioned. The old rows are
    orthonormal in these coordinates, so the new R is chol(I + QᵀQ)·R.
    """
    if np.any(np.abs(np.diag(factor)) <= 1e-8 * np.abs(factor).max(axis=0)):
        return None
    gram = np.eye(len(factor)) + _whitened_gram(factor, rows)
    # No eigenvalue is below 1, so this bounds the condition number.
    if not np.abs(gram + np.triu(gram, 1).T).sum(axis=0).max() < 16:
        return None
    return dtrmm(1.0, dpotrf(gram)[0], factor)


def _whitened_gram(factor: Floats, rows: Floats) -> Floats:
    """Return QᵀQ for Q = rows·R⁻¹."""
    inverse = inverted(factor)
    whitening = inverse[:-1, :-1]
    sizes = np.hypot.reduce(factor[:-1, :-1], axis=0, initial=0.0)
    if not (sizes @ np.abs(whitening)).max(initial=0.0) < _NEARLY_ORTHOGONAL:
        starts = range(0, len(rows), _FOLDED_ROWS)
        blocks = (dtrsm(1.0, factor, rows[at : at + _FOLDED_ROWS], side=1) for at in starts)
        return np.asarray(sum(dsyrk(1.0, q, trans=1) for q in blocks))
    # Such columns lose a few bits at most if multiplied first and whitened after: half the cost.
    # The last, a target, is mostly explained by them, so its residual is still taken row by row.
    x, residual = rows[:, :-1], rows @ inverse[:, -1]
    gram = np.zeros_like(factor)
    gram[:-1] = whitening.T @ np.column_stack([x.T @ x @ whitening, x.T @ residual])
    gram[-1, -1] = residual @ residual
    return np.triu(gram)


def triangle(rows: Floats) -> Floats:
    """Return the square triangular factor R of any matrix."""
    return fold(np.zeros((rows.shape[1], rows.shape[1])), rows)

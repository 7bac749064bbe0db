"""Covariances for rows that come in groups. `groups` holds each row's, counted from 0."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats, Indices
from .projection import Projection
from .sandwich import Covariance, textbook
from .satterthwaite import Stack

_WHOLE = 1 - 1e-8  # a leverage above this is 1
_SMALL_LEVERAGE = 0.05
_CELLS_AT_ONCE = 50_000


def clustered(span: Projection, e: Floats, groups: Indices) -> Covariance:
    """CR1: eeᵀ within each of G groups, × G/(G − 1) · (m − 1)/(m − p), with t on G − 1."""
    count = int(groups.max()) + 1
    sums = np.array(
        [np.bincount(groups, span.counted(column * e), count) for column in span.basis.T]
    )
    matrix = sums @ sums.T * count / (count - 1) * (span.n_cases - 1) / span.df
    blind = lone_directions(span, groups, np.bincount(groups, span.counted(span.leverages)))
    return textbook(span, e)._replace(matrix=matrix, df=count - 1, blind=blind)


def cr2(span: Projection, e: Floats, groups: Indices) -> Covariance:
    """CR2: eeᵀ within each group, whose residuals are first multiplied by its own (I − H)^−½.

    That undoes the way in which a fit shrinks them (Bell and McCaffrey, 2002).
    """
    p, count = span.matrix.shape[1], int(groups.max()) + 1
    sums, leverages, stacks = np.zeros((count, p)), np.zeros(count), []
    for members, table in _tables_by_size(span, e, groups):
        rows = np.ascontiguousarray(table[:, :, :p])
        adjusted = np.concatenate([_adjusted(part) for part in _batches(rows, 1)])
        sums[members] = (table[:, None, :, p] @ adjusted)[:, 0]
        leverages[members] = np.einsum("grp,grp->g", rows, rows)
        stacks.append(Stack(rows, adjusted, np.ones(len(members))))
    blind = lone_directions(span, groups, leverages)
    return Covariance(sums.T @ sums, count, textbook(span, e).variance, tuple(stacks), blind)


def lone_directions(span: Projection, groups: Indices, leverages: Floats) -> Floats:
    """Return, as rows, the combinations of Q's columns that are zero outside one group.

    The fit matches that group exactly along them, so no residual shows their error. Only a group
    whose `leverages` add up to 1 can have any.
    """
    found = [np.empty((0, span.matrix.shape[1]))]
    for group in np.flatnonzero(leverages > _WHOLE):
        own = groups == group
        rows = span.matrix[own] @ span.r_inverse
        if span.counts is not None:
            rows *= np.sqrt(span.counts[own])[:, None]
        _, sizes, directions = np.linalg.svd(rows, full_matrices=False)
        found.append(directions[sizes**2 > _WHOLE])
    return np.vstack(found)


def _tables_by_size(
    span: Projection, e: Floats, groups: Indices
) -> Iterator[tuple[Indices, Floats]]:
    """Yield the groups of about one size, with a table [Q, e] of at most p + 1 rows for each."""
    n, p = span.matrix.shape
    table = np.zeros((n + 1, p + 1))  # the last row stays zero, to fill up the shorter groups
    np.matmul(span.matrix, span.r_inverse, out=table[:n, :p])
    table[:n, p] = e
    if span.counts is not None:
        table[:n] *= np.sqrt(span.counts)[:, None]
    sizes = np.bincount(groups)
    order = np.r_[np.argsort(groups.astype(np.min_scalar_type(len(sizes))), kind="stable"), n]
    starts, bands = np.cumsum(sizes) - sizes, np.ceil(np.log2(np.maximum(sizes, 1)))
    for band in np.unique(bands):
        members = np.flatnonzero(bands == band)
        places = np.arange(sizes[members].max())
        rows = order[np.where(places < sizes[members, None], starts[members, None] + places, n)]
        parts = [_condensed(table.take(part, axis=0)) for part in _batches(rows, p)]
        yield members, np.concatenate(parts)


def _batches(items: np.ndarray, width: int) -> list[np.ndarray]:
    """Return the items in parts that fit the processor's cache, if each cell is `width` numbers."""
    return np.array_split(items, min(items.size * width // _CELLS_AT_ONCE + 1, len(items)))


def _condensed(tables: Floats) -> Floats:
    """Return tables with the same sums of squares and products, and no more rows than columns."""
    _, height, width = tables.shape
    if height <= width:
        return tables
    products, diagonal = tables.transpose(0, 2, 1) @ tables, np.arange(width)
    # Within a group one column often repeats another, which Cholesky's method cannot bear.
    products[:, diagonal, diagonal] = products[:, diagonal, diagonal] * (1 + 1e-11) + 1e-100
    return np.asarray(np.linalg.cholesky(products), float).transpose(0, 2, 1)


def _adjusted(rows: Floats) -> Floats:
    """Return each group's rows times (I − H)^−½, leaving out any direction of leverage 1."""
    hats = rows @ rows.transpose(0, 2, 1)
    bounds = np.sqrt(np.einsum("gij,gij->g", hats, hats))  # no eigenvalue is larger
    is_large = bounds > _SMALL_LEVERAGE
    # Most groups have little leverage. For them I + H/2 + 3H²/8 + … is quicker than eigenvalues.
    adjusted, term, power = rows.copy(), rows, 1
    while bounds[~is_large].max(initial=0) ** power > 1e-11:
        term = hats @ term
        term *= 1 - 0.5 / power
        adjusted += term
        power += 1
    leverages, directions = np.linalg.eigh(hats[is_large])
    stretches = np.where(leverages < _WHOLE, 1 - leverages, np.inf)[:, None] ** -0.5
    adjusted[is_large] = directions * stretches @ (directions.transpose(0, 2, 1) @ rows[is_large])
    return adjusted

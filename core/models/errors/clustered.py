"""Covariances for rows that come in groups. `groups` holds each row's, counted from 0."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats, Indices
from .projection import Projection
from .sandwich import Covariance, textbook
from .satterthwaite import Stack

_WHOLE = 1 - 1e-8  # a leverage above this is 1
_SMALL_LEVERAGE = 0.05
_CELLS_AT_ONCE = 100_000


def clustered(span: Projection, e: Floats, groups: Indices) -> Covariance:
    """CR1: eeᵀ within each of G groups, × G/(G − 1) · (m − 1)/(m − p), with t on G − 1."""
    count = int(groups.max()) + 1
    sums = np.array(
        [np.bincount(groups, span.counted(column * e), count) for column in span.basis.T]
    )
    matrix = sums @ sums.T * count / (count - 1) * (span.n_cases - 1) / span.df
    blind = lone_directions(span, groups)
    return textbook(span, e)._replace(matrix=matrix, df=count - 1, blind=blind)


def cr2(span: Projection, e: Floats, groups: Indices) -> Covariance:
    """CR2: eeᵀ within each group, whose residuals are first multiplied by its own (I − H)^−½.

    That undoes the way in which a fit shrinks them (Bell and McCaffrey, 2002).
    """
    p, count = span.matrix.shape[1], int(groups.max()) + 1
    sums, leverages, stacks = np.zeros((count, p)), np.zeros(count), []
    table = _side_by_side(span, e)
    for members, places in _groups_by_size(groups):
        rows, adjusted = np.empty((2, len(members), min(places.shape[1], p + 1), p))
        step = max(_CELLS_AT_ONCE // (places.shape[1] * p), 1)  # few enough to stay in the cache
        for start in range(0, len(members), step):
            batch = slice(start, start + step)
            own = _condensed(table.take(places[batch], axis=0))
            rows[batch] = own[:, :, :p]
            adjusted[batch] = _adjusted(rows[batch])
            sums[members[batch]] = (own[:, None, :, p] @ adjusted[batch])[:, 0]
        leverages[members] = np.einsum("grp,grp->g", rows, rows)
        stacks.append(Stack(rows, adjusted, np.ones(len(members))))
    blind = lone_directions(span, groups, leverages)
    return Covariance(sums.T @ sums, count, textbook(span, e).variance, tuple(stacks), blind)


def lone_directions(span: Projection, groups: Indices, leverages: Floats | None = None) -> Floats:
    """Return, as rows, the combinations of Q's columns that are zero outside one group.

    The fit matches that group exactly along them, so no residual shows their error. Only a group
    whose leverages add up to 1 can have any. `leverages` holds those sums, if they are known.
    """
    if leverages is None:
        leverages = np.asarray(np.bincount(groups, span.counted(span.leverages)), float)
    found = [np.empty((0, span.matrix.shape[1]))]
    for group in np.flatnonzero(leverages > _WHOLE):
        own = groups == group
        rows = span.matrix[own] @ span.r_inverse
        if span.counts is not None:
            rows *= np.sqrt(span.counts[own])[:, None]
        _, sizes, directions = np.linalg.svd(rows, full_matrices=False)
        found.append(directions[sizes**2 > _WHOLE])
    return np.vstack(found)


def _side_by_side(span: Projection, e: Floats) -> Floats:
    """Return [Q, e], with each row times the root of its count, and a last row of zeros."""
    n, p = span.matrix.shape
    table = np.zeros((n + 1, p + 1))
    np.matmul(span.matrix, span.r_inverse, out=table[:n, :p])
    table[:n, p] = e
    if span.counts is not None:
        table[:n] *= np.sqrt(span.counts)[:, None]
    return table


def _groups_by_size(groups: Indices) -> Iterator[tuple[Indices, Indices]]:
    """Yield groups of about one size, and their rows. The shorter are filled up with row n."""
    n, sizes = len(groups), np.bincount(groups)
    order = np.r_[np.argsort(groups.astype(np.min_scalar_type(len(sizes))), kind="stable"), n]
    starts, bands = np.cumsum(sizes) - sizes, np.ceil(2 * np.log2(np.maximum(sizes, 1)))
    for band in np.unique(bands):
        members = np.flatnonzero(bands == band)
        places = np.arange(sizes[members].max())
        is_there = places < sizes[members, None]
        yield members, order[np.where(is_there, starts[members, None] + places, n)]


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

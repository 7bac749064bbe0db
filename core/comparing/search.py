"""The best set of terms of each size, found on the triangular factor: no row is looked at.

Sets of one size can differ in their number of coefficients, since a category has one for each
further level. So they are ranked by BIC, which charges for each, and not by RSS.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import orth
from scipy.linalg.blas import dger

from ..arrays import Floats, Indices
from ..errors import InputError

SEARCHES = {"best": "Best subset", "forward": "Forward", "backward": "Backward"}
MOST_FOR_BEST, _MOST_CELLS = 20, 30_000_000
_REDUNDANT = 1e-11  # of a column's own sum of squares
_EXACT = 1e-14  # of the target's: below this, an RSS is rounding

Name = tuple[str, ...]  # a feature, or the features of an interaction
Terms = Mapping[Name, Sequence[int]]


class TooManyForBest(InputError):
    """There are too many candidates to try every subset, though a stepwise search would work."""


@dataclass(frozen=True)
class Bic:
    """This gives BIC, up to a constant, from a model's RSS and its number of coefficients."""

    rows: int
    forced: int  # coefficients that every model has
    deviance_unit: float | None  # what an RSS of 1 is as a deviance; None if σ is estimated

    def of(self, rss: ArrayLike, coefficients: ArrayLike) -> Floats:
        left, count = np.maximum(rss, 0), np.add(coefficients, self.forced)
        if self.deviance_unit is not None:
            return left * self.deviance_unit + np.log(self.rows) * count
        # A model with a coefficient for every row fits any data, and so comes after all others.
        last = np.where(count >= self.rows, 100.0 * self.rows, 0.0)
        return self.rows * np.log(left + _EXACT) + np.log(self.rows) * count + last


def search(
    factor: Floats,
    terms: Terms,
    forced: Sequence[int],
    method: str,
    *,
    rows: int,
    is_deviance: bool,
) -> list[list[Name]]:
    """Return the chosen terms of each size, from none up. An interaction needs its parts.

    If `is_deviance`, the factor's sums of squares are −2 log L already. Otherwise they estimate σ².
    """
    if method not in SEARCHES:
        raise InputError(f"The method is best, forward or backward, not {method!r}.")
    names = sorted(terms, key=lambda name: -len(terms[name]))
    gram, widths = _gram(factor, [terms[name] for name in names], forced)
    parts = [
        [at for at, part in enumerate(names) if {*part} < {*name}] if name[1:] else []
        for name in names
    ]
    bic = Bic(rows, len(forced), _rss_of(factor, forced) if is_deviance else None)
    chosen = {"best": _best, "forward": _forward, "backward": _backward}[method](
        gram, widths, parts, bic
    )
    places = [(name, names.index(name)) for name in terms]
    return [[name for name, at in places if at in each] for each in chosen]


def _gram(
    factor: Floats, columns: list[Sequence[int]], forced: Sequence[int]
) -> tuple[Floats, list[int]]:
    """Return the matrix of products of the terms' columns and y, and each term's width.

    The forced columns are taken out first. Each term's are then orthonormal, and y has length 1.
    """
    scaled = factor / np.maximum(np.linalg.norm(factor, axis=0), 1e-300)
    fixed = np.linalg.qr(scaled[:, forced]).Q
    free = scaled - fixed @ (fixed.T @ scaled)
    free *= np.linalg.norm(free, axis=0) > 1e-9
    blocks = [orth(free[:, own], 1e-9) for own in columns]
    target = free[:, -1:] / max(np.linalg.norm(free[:, -1]), 1e-300)
    together = np.hstack([*blocks, target])
    return together.T @ together, [block.shape[1] for block in blocks]


def _rss_of(factor: Floats, columns: Sequence[int]) -> float:
    basis = np.linalg.qr(factor[:, columns]).Q
    return float(np.sum((factor[:, -1] - basis @ (basis.T @ factor[:, -1])) ** 2))


def _swept(grams: Floats, width: int) -> tuple[Floats, Floats]:
    """Return what is left of the other columns once the first few are in, and how many those add.

    A term that adds none is charged for one, so that it never displaces a term that adds something.
    """
    added = np.zeros(grams.shape[:-2])
    for _ in range(width):
        pivot, column = grams[..., :1, :1], grams[..., 1:, :1]
        added = added + (pivot[..., 0, 0] > _REDUNDANT)
        share = column / np.where(pivot > _REDUNDANT, pivot, np.inf)
        grams = grams[..., 1:, 1:] - share * np.swapaxes(column, -1, -2)
    return grams, np.maximum(added, 1)


def _best(gram: Floats, widths: list[int], parts: list[list[int]], bic: Bic) -> list[set[int]]:
    """Return the best set of each size, by trying them all.

    Each term doubles a stack of ever smaller matrices: one copy is without it, and one with it.
    """
    left = len(gram) - np.cumsum(widths)
    if len(widths) > MOST_FOR_BEST or np.any(
        2.0 ** np.arange(1, len(widths) + 1) * left**2 > _MOST_CELLS
    ):
        raise TooManyForBest(
            f"Best subset takes up to {MOST_FOR_BEST} features, and fewer if they have many levels."
        )
    grams, counts = gram[None], np.zeros(1)
    for width in widths:
        with_term, added = _swept(grams, width)
        grams = np.concatenate([grams[:, width:, width:], with_term])
        counts = np.concatenate([counts, counts + added])
    scores, subsets = bic.of(grams[:, 0, 0], counts), np.arange(len(grams))
    for at, needed in enumerate(parts):
        if bits := sum(1 << part for part in needed):
            scores[(subsets >> at & 1 == 1) & (subsets & bits != bits)] = np.inf
    sizes = np.bitwise_count(subsets)
    of_size = (np.flatnonzero(sizes == size) for size in range(len(widths) + 1))
    best = (each[scores[each].argmin()] for each in of_size)
    return [{at for at in range(len(widths)) if subset >> at & 1} for subset in best]


def _forward(gram: Floats, widths: list[int], parts: list[list[int]], bic: Bic) -> list[set[int]]:
    """Return the sets that come of adding, again and again, the term that gives the least BIC."""
    columns, path, count = _columns(widths), [set[int]()], 0
    gram, sizes = np.array(gram, order="F"), np.array(widths)
    for _ in widths:
        free = [
            at
            for at, needed in enumerate(parts)
            if at not in path[-1] and path[-1].issuperset(needed)
        ]
        scores = np.zeros(len(free))
        for width in np.unique(sizes[free]):  # terms of one width are scored together
            is_so = sizes[free] == width
            own = _places(sizes, width)[free][is_so]
            own = np.column_stack([own, np.full(len(own), -1)])
            left, added = _swept(gram[own[:, :, None], own[:, None, :]], width)
            scores[is_so] = bic.of(left[:, 0, 0], count + added)
        best = free[scores.argmin()]
        path.append(path[-1] | {best})
        for at in columns[best]:
            if gram[at, at] > _REDUNDANT:  # take it out of all the others, in place
                row = gram[at].copy()
                gram = dger(-1 / row[at], row, row, a=gram, overwrite_a=True)
                count += 1
    return path


def _backward(gram: Floats, widths: list[int], parts: list[list[int]], bic: Bic) -> list[set[int]]:
    """Return the sets that come of dropping terms one by one in the same way, smallest first."""
    columns, path = _columns(widths), [set(range(len(widths)))]
    while kept := sorted(path[-1]):
        used = [column for at in kept for column in columns[at]]
        inverse = np.linalg.inv(gram[np.ix_(used, used)] + _REDUNDANT * np.eye(len(used)))
        coefficients, scores = inverse @ gram[used, -1], np.zeros(len(kept))
        rss = max(gram[-1, -1] - gram[used, -1] @ coefficients, 0)
        # Each direction that the columns cannot tell apart adds 1/_REDUNDANT to the trace.
        count = len(used) - round(_REDUNDANT * np.trace(inverse))
        sizes = np.take(widths, kept)
        for width in np.unique(sizes):  # terms of one width are scored together
            own = _places(sizes, width)[sizes == width]
            blocks, values = inverse[own[:, :, None], own[:, None, :]], coefficients[own][..., None]
            costs = np.sum(values * np.linalg.solve(blocks, values), axis=(1, 2))
            freed = np.count_nonzero(np.linalg.eigvalsh(blocks) * _REDUNDANT < 1e-4, axis=1)
            # Of a term that frees nothing, the charge of `_swept` is given back.
            refunds = np.where(freed, 0.0, np.log(bic.rows))
            scores[sizes == width] = bic.of(rss + costs, count - freed) - refunds
        scores[np.isin(kept, [part for at in kept for part in parts[at]])] = np.inf
        path.append(path[-1] - {kept[scores.argmin()]})
    return path[::-1]


def _places(sizes: Indices, width: int) -> Indices:
    """Return a row for each term, which holds its columns if it has this width."""
    return (np.cumsum(sizes) - width)[:, None] + np.arange(width)


def _columns(widths: list[int]) -> list[np.ndarray]:
    return np.split(np.arange(sum(widths)), np.cumsum(widths)[:-1])

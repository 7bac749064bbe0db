"""The best set of terms of each size, found on the triangular factor: no row is looked at."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.linalg import orth

from ..arrays import Floats
from ..errors import InputError

SEARCHES = {"best": "Best subset", "forward": "Forward", "backward": "Backward"}
MOST_FOR_BEST, _MOST_CELLS = 20, 30_000_000
_REDUNDANT = 1e-11  # of a column's own sum of squares

Name = tuple[str, ...]  # a feature, or the features of an interaction
Terms = Mapping[Name, Sequence[int]]


class TooManyForBest(InputError):
    """Stepwise search would do."""


def search(factor: Floats, terms: Terms, forced: Sequence[int], method: str) -> list[list[Name]]:
    """By size, from none. An interaction comes only with its parts."""
    if method not in SEARCHES:
        raise InputError(f"The method is best, forward or backward, not {method!r}.")
    names = sorted(terms, key=lambda name: -len(terms[name]))
    gram, widths = _gram(factor, [terms[name] for name in names], forced)
    parts = [[at for at, part in enumerate(names) if {*part} < {*name}] for name in names]
    chosen = {"best": _best, "forward": _forward, "backward": _backward}[method](
        gram, widths, parts
    )
    return [[name for name in terms if names.index(name) in each] for each in chosen]


def _gram(
    factor: Floats, columns: list[Sequence[int]], forced: Sequence[int]
) -> tuple[Floats, list[int]]:
    """Of each term's columns made orthonormal, then y, with the forced columns taken out."""
    scaled = factor / np.maximum(np.linalg.norm(factor, axis=0), 1e-300)
    fixed = np.linalg.qr(scaled[:, forced]).Q
    free = scaled - fixed @ (fixed.T @ scaled)
    free *= np.linalg.norm(free, axis=0) > 1e-9
    blocks = [orth(free[:, own], 1e-9) for own in columns]
    together = np.hstack([*blocks, free[:, -1:]])
    return together.T @ together, [block.shape[1] for block in blocks]


def _swept(grams: Floats, width: int) -> Floats:
    """What is left of the other columns, once the first few are in the model."""
    for _ in range(width):
        pivot, column = grams[..., :1, :1], grams[..., 1:, :1]
        share = column / np.where(pivot > _REDUNDANT, pivot, np.inf)
        grams = grams[..., 1:, 1:] - share * np.swapaxes(column, -1, -2)
    return grams


def _best(gram: Floats, widths: list[int], parts: list[list[int]]) -> list[set[int]]:
    """Each term doubles a stack of ever smaller matrices: without it, and with it."""
    left = len(gram) - np.cumsum(widths)
    if len(widths) > MOST_FOR_BEST or np.any(
        2.0 ** np.arange(1, len(widths) + 1) * left**2 > _MOST_CELLS
    ):
        raise TooManyForBest(
            f"Best subset takes up to {MOST_FOR_BEST} features, and fewer if they have many levels."
        )
    grams = gram[None]
    for width in widths:
        grams = np.concatenate([grams[:, width:, width:], _swept(grams, width)])
    rss, subsets = grams[:, 0, 0].copy(), np.arange(len(grams))
    for at, needed in enumerate(parts):
        if bits := sum(1 << part for part in needed):
            rss[(subsets >> at & 1 == 1) & (subsets & bits != bits)] = np.inf
    sizes = np.bitwise_count(subsets)
    of_size = (np.flatnonzero(sizes == size) for size in range(len(widths) + 1))
    best = (each[rss[each].argmin()] for each in of_size)
    return [{at for at in range(len(widths)) if subset >> at & 1} for subset in best]


def _forward(gram: Floats, widths: list[int], parts: list[list[int]]) -> list[set[int]]:
    columns, path, gram = _columns(widths), [set[int]()], gram.copy()

    def gain(at: int) -> float:
        own = [*columns[at], -1]
        return float(-_swept(gram[np.ix_(own, own)], widths[at])[0, 0])

    for _ in widths:
        free = [at for at in range(len(widths)) if at not in path[-1] and {*parts[at]} <= path[-1]]
        path.append(path[-1] | {best := max(free, key=gain)})
        for at in columns[best]:
            if gram[at, at] > _REDUNDANT:
                gram -= np.outer(gram[at], gram[at] / gram[at, at])
    return path


def _backward(gram: Floats, widths: list[int], parts: list[list[int]]) -> list[set[int]]:
    columns, path = _columns(widths), [set(range(len(widths)))]
    while kept := sorted(path[-1]):
        used = [column for at in kept for column in columns[at]]
        inverse = np.linalg.inv(gram[np.ix_(used, used)] + _REDUNDANT * np.eye(len(used)))
        coefficients, costs = inverse @ gram[used, -1], {}
        for at, own in zip(kept, _columns([widths[at] for at in kept]), strict=True):
            if not any(at in parts[other] for other in kept):
                block = inverse[np.ix_(own, own)]
                costs[at] = coefficients[own] @ np.linalg.solve(block, coefficients[own])
        path.append(path[-1] - {min(costs, key=costs.__getitem__)})
    return path[::-1]


def _columns(widths: list[int]) -> list[np.ndarray]:
    return np.split(np.arange(sum(widths)), np.cumsum(widths)[:-1])

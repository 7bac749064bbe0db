"""Satterthwaite's degrees of freedom for CR2, which say how many groups an error really rests on.

CR2's variance of a combination is Σ(pᵀε)², with a vector p for each group. If P holds the inner
products of those vectors, the χ² with the same mean and variance has (tr P)² / tr P² degrees of
freedom (Bell and McCaffrey, 2002).
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats

_MOST_WORK, _MOST_CELLS, _FEWEST_KEPT = 20_000_000, 1_000_000, 50


class Stack(NamedTuple):
    """Groups of about one size. Each is a matrix of rows, filled up with rows of zeros."""

    rows: Floats  # of Q
    adjusted: Floats  # the same, times (I − H)^−½ of their own group
    repeats: Floats  # how many groups each stands for

    def thinned(self, share: float) -> "Stack":
        """Return about this share: the groups of most leverage, and a sample for the others."""
        half = max(int(share * len(self.rows) / 2), _FEWEST_KEPT)
        if 2 * half >= len(self.rows):
            return self
        order = np.argsort(-np.einsum("gij,gij->g", self.rows, self.rows), kind="stable")
        starts = np.r_[:half, np.linspace(half, len(order), half, endpoint=False).astype(int)]
        kept = order[(starts + np.r_[starts[1:], len(order)]) // 2]
        repeats = np.add.reduceat(self.repeats[order], starts)
        return Stack(self.rows[kept], self.adjusted[kept], repeats)


def satterthwaite(stacks: tuple[Stack, ...], mixes: Floats) -> Floats:
    """Return the degrees of freedom of each row of `mixes`, a combination of Q's coefficients.

    They are exact, unless both the groups and the combinations are very many.
    """
    p = mixes.shape[1]
    share = _MOST_WORK / (max(len(mixes), p) * sum(stack.rows.size for stack in stacks))
    stacks = tuple(stack.thinned(share) for stack in stacks)
    step = max(_MOST_CELLS // (p * max(p, sum(len(stack.rows) for stack in stacks))), 8)
    df = np.empty(len(mixes))
    for start in range(0, len(mixes), step):
        df[start : start + step] = _matched_df(stacks, mixes[start : start + step])
    return df


def _matched_df(stacks: tuple[Stack, ...], mixes: Floats) -> Floats:
    """Return (tr P)² / tr P². Off its diagonal, P is minus the products of the groups' `pulls`."""
    count, p = mixes.shape
    trace, squares, together = np.zeros(count), np.zeros(count), np.zeros((count, p, p))
    for rows, adjusted, repeats in stacks:
        weights = (adjusted.reshape(-1, p) @ mixes.T).reshape(len(rows), -1, count)
        pulls = weights.transpose(0, 2, 1) @ rows
        taken = np.einsum("gcp,gcp->gc", pulls, pulls)
        diagonal = np.einsum("grc,grc->gc", weights, weights) - taken
        trace += repeats @ diagonal
        squares += repeats @ (diagonal**2 - taken**2)
        pulls *= np.sqrt(repeats)[:, None, None]
        together += pulls.transpose(1, 2, 0) @ pulls.transpose(1, 0, 2)
    squares += np.sum(together**2, axis=(1, 2))
    # A trace well below 1 is left by rows of leverage 1, whose variance is not estimated this way.
    # Rows that are all but 1 can leave the squares with nothing but rounding.
    is_known = (trace > 0.5) & (squares > 0)
    return np.divide(trace**2, squares, out=np.full(count, np.inf), where=is_known)

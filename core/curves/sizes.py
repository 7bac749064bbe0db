"""What size each parameter is likely to have, worked out from the formula and the data's units.

It is dimensional analysis with numbers in it. Things that are added are of like size, what goes
into exp or sin is about 1, and the whole is about as large as y. In logarithms those are linear
equations, and least squares settles any quarrel between them.
"""

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from ..steps import Tree
from .calculus import CONSTANTS, names_in, worked_out

_KEEP_THE_SIZE = ("+", "-", "min", "max", "abs")
_LOGS = ("log", "log10", "log2")
_HINT = 1e-3  # the weight of an equation that is to count only where no other does


def likely_sizes(
    tree: Tree, names: tuple[str, ...], known: Mapping[str, float], size_of_y: float
) -> Floats:
    """Return a size for each of the `names`, given those of the `known` columns and constants."""
    balance = _Balance(names, known)
    balance.alike(balance.size(tree), balance.fixed(size_of_y))
    equations = np.array(balance.equations)
    return np.exp(np.linalg.lstsq(equations[:, :-1], -equations[:, -1], rcond=1e-9)[0])


class _Balance:
    """A log size is an array: a multiple of each parameter's log size, and then a constant."""

    def __init__(self, names: tuple[str, ...], known: Mapping[str, float]) -> None:
        self.names, self.known = names, CONSTANTS | dict(known)
        self.equations: list[Floats] = []

    def fixed(self, size: float) -> Floats:
        is_usable = np.isfinite(size) and size != 0
        return np.append(np.zeros(len(self.names)), np.log(abs(size)) if is_usable else 0.0)

    def alike(self, one: Floats, other: Floats, weight: float = 1.0) -> None:
        self.equations.append(weight * (one - other))

    def size(self, tree: Tree) -> Floats:
        if tree.kind == "number":
            return self.fixed(float(tree.text))
        if tree.kind != "call" and tree.text in self.names:
            return np.eye(len(self.names) + 1)[self.names.index(tree.text)]
        if tree.kind != "call":
            return self.fixed(self.known[tree.text])
        first, last = (parts := [self.size(part) for part in tree.parts])[0], parts[-1]
        if tree.text in _KEEP_THE_SIZE:
            self.alike(first, last)
            return min(parts, key=lambda size: np.count_nonzero(size[:-1]))
        if tree.text in ("*", "/"):
            return first + last if tree.text == "*" else first - last
        if tree.text == "sqrt":
            return first / 2
        if tree.text == "^" and (power := self._constant(tree.parts[1])) is not None:
            return first * power
        one = self.fixed(1.0)
        self.alike(last, one, _HINT if tree.text in _LOGS else 1.0)
        if tree.text == "^":  # an unknown power is taken for 1, as in xⁿ / (Kⁿ + xⁿ)
            self.alike(first, one, _HINT)
            return first if names_in(tree.parts[0]) else one
        return one

    def _constant(self, tree: Tree) -> float | None:
        if {*names_in(tree)} - {*CONSTANTS}:
            return None
        return float(worked_out(tree, {}).value)

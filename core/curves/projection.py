"""Many starts improved at once, with the linear parameters projected out.

In A·exp(−x/τ) + B, the best A and B for any τ come from linear least squares, so only τ has to be
sought. That is variable projection (Golub and Pereyra, 1973), here with Kaufman's slopes (1975).
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask
from ..lazy import cached_property
from ..progress import watched
from ..steps import Tree
from .calculus import worked_out
from .formula import CurveSpec
from .rows import CurveRows


@dataclass(frozen=True, eq=False)
class Projector:
    """Every array of `values` here is a stack, with a row for each start."""

    curve: CurveSpec
    rows: CurveRows

    @cached_property
    def is_linear(self) -> Mask:
        """Which parameters the curve is linear in, all together."""
        found: set[str] = set()
        for name in self.curve.names:
            if _degree(self.curve.tree, {*found, name}) <= 1:
                found.add(name)
        return np.array([name in found for name in self.curve.names])

    def completed(self, values: Floats) -> tuple[Floats, Floats]:
        """Return the values with their best linear parameters, and each one's RSS, or ∞."""
        values = np.where(self.is_linear, 0.0, values)
        rest, columns = self._worked_out(values, self.is_linear)
        misses = self.rows.roots * self.rows.y - rest
        lower, upper = (each[self.is_linear] for each in self.curve.bounds)
        best = np.clip(_solved(columns, misses[..., None], 1e-14)[..., 0], lower, upper)
        values[:, self.is_linear] = best
        rss = np.sum((misses - (best[:, None] @ columns)[:, 0]) ** 2, axis=1)
        return values, np.where(np.isfinite(rss), rss, np.inf)

    def descended(self, values: Floats, n_steps: int) -> tuple[Floats, Floats]:
        """Return `completed` after steps of Levenberg–Marquardt. A start stops if it stalls."""
        values, rss = self.completed(values)
        damping, moving = np.full(len(values), 1e-2), np.flatnonzero(np.isfinite(rss))
        for _ in watched(range(n_steps * (not self.is_linear.all()))):
            if not len(moving):
                break
            tried = values[moving] + self._steps(values[moving], damping[moving])
            tried, lower = self.completed(np.clip(tried, *self.curve.bounds))
            gain = 1 - lower / rss[moving]
            falls = gain > 0
            values[moving[falls]], rss[moving[falls]] = tried[falls], lower[falls]
            damping[moving] = np.maximum(damping[moving] * np.where(falls, 0.15, 6), 1e-14)
            moving = moving[~(np.abs(gain) < 1e-9) & (damping[moving] < 1e5)]
        return values, rss

    def _steps(self, values: Floats, damping: Floats) -> Floats:
        heights, slopes = self._worked_out(values, np.ones(len(self.is_linear), bool))
        linear, others = slopes[:, self.is_linear], slopes[:, ~self.is_linear]
        others = others - _solved(linear, others.swapaxes(1, 2), 1e-14).swapaxes(1, 2) @ linear
        misses = self.rows.roots * self.rows.y - heights
        steps = np.zeros_like(values)
        steps[:, ~self.is_linear] = _solved(others, misses[..., None], damping)[..., 0]
        return steps

    def _worked_out(self, values: Floats, along: Mask) -> tuple[Floats, Floats]:
        """Return the weighted heights, and the slopes by start, parameter and row."""
        names = tuple(name for name, is_in in zip(self.curve.names, along, strict=True) if is_in)
        known, roots = self.curve.known(self.rows.inputs, values), self.rows.roots
        heights, found = worked_out(self.curve.tree, known, names)
        slopes = np.empty((len(values), len(names), len(roots)))
        for at, name in enumerate(names):
            slopes[:, at] = found[name] * roots
        return heights * roots, slopes


def _solved(columns: Floats, targets: Floats, damping: Floats | float) -> Floats:
    """Return each start's damped least-squares coefficients. Its `columns` lie along rows."""
    sizes = np.abs(columns).max(axis=-1, keepdims=True)
    is_usable = np.isfinite(sizes) & (sizes > 1e-300)
    scaled = np.where(is_usable, columns / sizes, 0.0)
    gram = scaled @ scaled.swapaxes(1, 2)
    diagonal = np.einsum("sii->si", gram)
    diagonal += np.reshape(damping, (-1, 1)) * diagonal + (diagonal == 0)
    return np.asarray(np.linalg.solve(gram, scaled @ targets) / np.where(is_usable, sizes, 1.0))


def _degree(tree: Tree, names: set[str]) -> float:
    """Return the formula's degree as a polynomial in these names, or ∞ if it is none."""
    if tree.kind != "call":
        return float(tree.kind != "number" and tree.text in names)
    degrees = [_degree(part, names) for part in tree.parts]
    if tree.text in ("+", "-"):
        return max(degrees)
    if tree.text == "*" or (tree.text == "/" and not degrees[1]):
        return sum(degrees)
    return np.inf if any(degrees) else 0.0

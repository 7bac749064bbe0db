"""Random values of a curve's parameters to start from, at sizes that suit the data."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats
from ..steps import Tree
from .calculus import names_in, worked_out
from .formula import CurveSpec
from .rows import CurveRows
from .sizes import likely_sizes

_WAVES = ("sin", "cos", "tan")
_SPREADS = (0.7, 1.5, 3.0)  # of a draw's logarithm, about the likely size


def draw_starts(
    curve: CurveSpec, rows: CurveRows, count: int, random: np.random.Generator
) -> Floats:
    """Return `count` rows of values, each within its bounds."""
    sizes = np.array([*_sizes(curve, rows)])
    shape = (count, len(curve.names))
    spreads = random.choice(_SPREADS, (count, 1))
    signs = np.where(random.random(shape) < 0.3, -1, 1)
    starts = sizes[random.integers(len(sizes), size=count)] * signs
    starts *= np.exp(spreads * random.standard_normal(shape))
    with np.errstate(all="ignore"):
        for part in _parts(curve.tree):
            if part.kind == "call" and part.text in _WAVES:
                _set_turns(curve, part.parts[0], rows, starts, random)
            elif part.kind == "call" and part.text in ("+", "-") and len(part.parts) == 2:
                _set_place(curve, part, rows, starts, random)
    lower, upper = curve.bounds
    between = np.where(np.isfinite(upper - lower), upper - lower, 0) * random.random(shape)
    inside = np.where(np.isfinite(lower), lower + between, upper - np.abs(starts))
    inside += np.where(np.isfinite(lower) & np.isinf(upper), np.abs(starts), 0)
    return np.where((starts >= lower) & (starts <= upper), starts, inside)


def _sizes(curve: CurveSpec, rows: CurveRows) -> Iterator[Floats]:
    """Yield the likely sizes by each idea of a column's size, since years have several."""
    fixed = {each.name: each.start or 0.0 for each in curve.parameters if each.is_fixed}
    for measure in (_largest, _typical, _span, _span, _detail):
        known = {name: measure(rows.inputs[column]) for name, column in curve.columns}
        yield likely_sizes(curve.tree, curve.names, known | fixed, _largest(rows.y))


def _largest(values: Floats) -> float:
    return float(np.abs(values).max())


def _typical(values: Floats) -> float:
    return float(np.median(np.abs(values)))


def _span(values: Floats) -> float:
    return float(np.ptp(values)) / 3


def _detail(values: Floats) -> float:
    return float(np.ptp(values)) / 20


def _parts(tree: Tree) -> Iterator[Tree]:
    """Yield every part of the formula, inner ones first."""
    for part in tree.parts:
        yield from _parts(part)
    yield tree


def _set_place(
    curve: CurveSpec, total: Tree, rows: CurveRows, starts: Floats, random: np.random.Generator
) -> None:
    """In half the starts, make a sum such as x − centre zero somewhere among the rows."""
    lone = [part.text for part in total.parts if part.kind != "call" and part.text in curve.names]
    if not lone or not {*names_in(total)} & {name for name, _ in curve.columns}:
        return
    at, count = curve.names.index(lone[-1]), len(starts)
    # Where y is far from usual there may be a peak, so such rows are drawn more often.
    oddness = np.abs(rows.y - np.median(rows.y))
    chances = 1 / len(oddness) + oddness / max(oddness.sum(), 1e-300)
    one, other = random.choice(len(oddness), (2, count), p=chances / chances.sum())
    share = random.random(count) * (random.random(count) < 0.3)
    between = {n: (x[one] + share * (x[other] - x[one]))[:, None] for n, x in rows.inputs.items()}
    value, slopes = worked_out(total, curve.known(between, starts), (lone[-1],))
    moved = starts[:, at] - (value / slopes[lone[-1]])[:, 0]
    starts[:, at] = np.where(
        np.isfinite(moved) & (random.random(count) < 0.5), moved, starts[:, at]
    )


def _set_turns(
    curve: CurveSpec, angle: Tree, rows: CurveRows, starts: Floats, random: np.random.Generator
) -> None:
    """Give a wave any number of turns that the rows could show, each as likely as another."""
    known = curve.known(rows.inputs, starts)
    turned = np.ptp(np.broadcast_to(worked_out(angle, known).value, (len(starts), len(rows.y))), 1)
    wanted = np.pi * len(rows.y) * random.random(len(starts)) ** random.choice([1, 2], len(starts))
    for name in (each for each in names_in(angle) if each in curve.names):
        doubled = worked_out(angle, known | {name: 2 * known[name]}).value
        power = np.round(np.log2(np.ptp(np.atleast_2d(doubled), -1) / turned), 6)
        if abs(np.nanmedian(power)) >= 0.5:  # a frequency or a period, not a phase
            starts[:, curve.names.index(name)] *= (wanted / turned) ** (1 / np.nanmedian(power))
            return

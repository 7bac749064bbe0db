"""The loss over a plane through the space of coefficients, for drawing a path on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .loop import Trace
from .problem import Problem

MOST_ROWS = 5_000  # log-loss has no shortcut: each point of its surface visits every row
_LONG_RUN = 1_000  # steps
_MARGIN = 1.3
_LOWEST_RIM = 0.35  # of the highest corner
_WIDE = 1.4  # a chart is wider than it is tall


@dataclass(frozen=True)
class Plane:
    """θ = origin + position · directions, with orthonormal directions (one, if θ is one number).

    Made of tuples, so that it can be the key of a cache.
    """

    origin: tuple[float, ...]
    directions: tuple[tuple[float, ...], ...]
    terms: tuple[int, ...] = ()  # the coefficients that the directions are, if they are
    names: tuple[str, ...] = ("Direction 1", "Direction 2")  # of the directions, if they are not

    def position_of(self, theta: Floats) -> Floats:
        """The shadow of θ, or of a stack of them, on the plane."""
        return (theta - self.origin) @ np.transpose(self.directions)

    def theta_at(self, position: Floats) -> Floats:
        return position @ np.array(self.directions) + self.origin


@dataclass(frozen=True)
class Window:
    """The part of a plane that is drawn."""

    plane: Plane
    limits: tuple[tuple[float, float], ...]

    @property
    def widths(self) -> Floats:
        return np.ptp(self.limits, axis=1)


@dataclass(frozen=True, eq=False)
class Landscape:
    window: Window
    axes: list[Floats]
    losses: Floats  # with the second axis down the rows
    loss_at: Callable[[Floats], Floats]  # of any positions on the plane
    n_rows: int  # behind `losses`

    @property
    def way_to_zero(self) -> Floats:
        """From the middle to θ = 0, in half-widths of the window."""
        plane, limits = self.window.plane, self.window.limits
        zero = plane.position_of(np.zeros(len(plane.origin)))
        return 2 * (zero - np.mean(limits, axis=1)) / self.window.widths

    def rim(self, highest_start: float) -> float:
        """Where to cut off the walls, which in a valley would dwarf the path.

        It is the loss at the window's edge beyond θ = 0, doubled until every start is below it.
        """
        low, most = self.losses.min(), np.ptp(self.losses)
        way = self.way_to_zero / (np.abs(self.way_to_zero).max() or 1)
        edge = np.mean(self.window.limits, axis=1) + way * self.window.widths / 2
        height = max(self.loss_at(edge[None])[0] - low, _LOWEST_RIM * most) or 1.0
        height *= 2 ** np.ceil(np.log2(max((highest_start - low) / height, 1)))
        return float(low + min(height, most))

    @property
    def depths(self) -> Floats:
        """From 0 at the bottom to 1 at the top, in a way that spaces a bowl's contours evenly."""
        above = self.losses - self.losses.min()
        return np.sqrt(above / (above.max() or 1))


def anchor_of(problem: Problem, trace: Trace) -> Floats:
    """What the picture is centred on: the optimum or, if there is none, where the path ends."""
    return trace.path[-1] if problem.optimum is None else problem.optimum


def coefficient_plane(anchor: Floats, terms: Sequence[int]) -> Plane:
    """These coefficients vary, and the others are held at the anchor's."""
    origin = anchor.copy()
    origin[list(terms)] = 0
    return Plane(tuple(origin), tuple(map(tuple, np.eye(len(anchor))[list(terms)])), tuple(terms))


def principal_plane(anchor: Floats, path: Floats) -> Plane:
    """The plane through the anchor that the path keeps closest to."""
    offsets = path - anchor
    # A path that runs away would drown its own beginning, which is the part on the chart.
    lengths = np.hypot.reduce(offsets, axis=1)
    offsets = offsets / np.maximum(lengths / (lengths[0] or 1), 1)[:, None]
    directions = np.linalg.svd(np.vstack([offsets, 0 * offsets[0]]), full_matrices=False)[2][:2]
    signs = np.where(directions @ offsets[0] > 0, -1, 1)  # the start is at the bottom left
    return Plane(tuple(anchor), tuple(map(tuple, directions * signs[:, None])))


def valley_plane(problem: Problem, anchor: Floats) -> Plane:
    """The plane through zero and the anchor whose second direction is the steepest of all."""
    across = np.linalg.eigh(problem.objective.hessian(anchor)).eigenvectors[:, -1]
    directions = np.linalg.qr(np.column_stack([across, anchor])).Q.T[::-1]
    signs = np.where(directions @ anchor < 0, -1, 1)  # zero is at the bottom left
    names = "Along the valley", "Across the valley"
    return Plane(tuple(anchor), tuple(map(tuple, directions * signs[:, None])), names=names)


def telling_terms(problem: Problem, anchor: Floats) -> tuple[int, ...]:
    """The two coefficients whose plane has most of a valley, and most of a bend in the way down.

    That is where optimisers part company. A pair counts for less if it has not far to go, or if
    descent would hardly move it in the time that anyone watches.
    """
    if len(anchor) <= 2:
        return tuple(range(len(anchor)))
    hessian = problem.objective.hessian(anchor)
    steepness = np.sqrt(np.diag(hessian)) + 1e-150
    valleys = np.abs(hessian / steepness / steepness[:, None])
    left = _way_down(hessian, anchor) * steepness
    spans = np.abs(left).max(axis=0) + 1e-150
    longer, swept = np.maximum.outer(spans, spans), left[:-1].T @ left[1:]
    bends = np.abs(swept - swept.T) / longer / longer
    sizes = np.abs(problem.to_standard @ anchor) / problem.reach
    weights = np.sqrt(np.minimum(np.maximum.outer(sizes, sizes), 1))
    balance = np.minimum.outer(spans, spans) / longer
    moved = _share_moved(hessian, anchor)
    weights *= np.maximum.outer(moved, moved)
    merit = np.triu(weights * (valleys + bends + 0.1 * balance) + 1e-300, 1)
    return tuple(map(int, np.unravel_index(merit.argmax(), merit.shape)))


def _share_moved(hessian: Floats, way: Floats) -> Floats:
    """How much of its `way` each coefficient goes in a long run at a safe rate, up to all of it."""
    curvatures, directions = np.linalg.eigh(hessian)
    covered = -np.expm1(-_LONG_RUN * np.maximum(curvatures / (curvatures[-1] or 1), 0))
    moved = np.abs(directions @ (covered * (way @ directions)))
    return np.minimum(moved / (np.abs(way) + 1e-150), 1)


def _way_down(hessian: Floats, way: Floats) -> Floats:
    """What is left of the `way`, moment by moment, as tiny steps take it over a quadratic loss."""
    curvatures, directions = np.linalg.eigh(hessian)
    curvatures = np.maximum(curvatures / (curvatures[-1] or 1), 1e-16)
    times = np.append(0, np.geomspace(0.03, 10 / curvatures[0], 200))[:, None]
    return (np.exp(-times * curvatures) * (way @ directions)) @ directions.T


def window_on(
    problem: Problem, plane: Plane, anchor: Floats, traces: Sequence[Trace], *, to_scale: bool
) -> Window:
    """Centred on the anchor, and wide enough for θ = 0 and every start.

    It grows only in steps of √2, so that most changes of settings leave it as it is. With
    `to_scale` both axes share their units, and a round bowl looks round.
    """
    centre = plane.position_of(anchor)
    # How far along each direction makes a difference to the fit, for when the anchor is near 0.
    telling = problem.reach / np.hypot.reduce(problem.to_standard @ np.transpose(plane.directions))
    half = _MARGIN * np.maximum(np.abs(plane.position_of(0 * anchor) - centre), telling / 4)
    if to_scale and len(half) == 2:
        half = np.array([_WIDE, 1]) * max(half[0] / _WIDE, half[1])

    def needs(thetas: Floats) -> Floats:
        return np.max(np.abs(plane.position_of(thetas) - centre) / half, axis=0)

    zoom = np.ones(len(half))
    for each in traces:
        # A path that runs away gets room for its first few swings, not for all of them.
        zoom = np.fmax(zoom, np.fmax(needs(each.path[:1]), np.minimum(needs(each.path), 4)))
    half = half * 2 ** (np.ceil(2 * np.log2(zoom.max() if to_scale else zoom)) / 2)
    return Window(plane, tuple(zip(centre - half, centre + half, strict=True)))


def survey(problem: Problem, window: Window, points: int = 37) -> Landscape:
    value, n_rows = _affordable_loss(problem)

    def loss_at(positions: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return value(window.plane.theta_at(positions))

    axes = [np.linspace(low, high, points) for low, high in window.limits]
    return Landscape(window, axes, loss_at(np.stack(np.meshgrid(*axes), axis=-1)), loss_at, n_rows)


def downhill_arrows(window: Window, trace: Trace, length: float = 0.16) -> Floats:
    """Tips of arrows from the path along −∇J, each a share `length` of the window."""
    gradients = np.array([update.gradient for update in trace.updates])
    with np.errstate(all="ignore"):
        downhill = -gradients @ np.transpose(window.plane.directions)
        sizes = np.hypot.reduce(downhill / window.widths, axis=1, keepdims=True, initial=0.0)
        arrows = np.nan_to_num(length * downhill / sizes, posinf=0, neginf=0)
    return window.plane.position_of(trace.path) + arrows


def _affordable_loss(problem: Problem) -> tuple[Callable[[Floats], Floats], int]:
    whole, optimum = problem.objective, problem.optimum
    part = whole.on_sample(MOST_ROWS)
    if part is whole or optimum is None:
        return part.value, part.n_cases
    # Lifted and tilted, so that the sample's lowest point is the true one.
    lift, tilt = whole.value(optimum) - part.value(optimum), part.gradient(optimum)
    return lambda theta: part.value(theta) + lift - (theta - optimum) @ tilt, MOST_ROWS

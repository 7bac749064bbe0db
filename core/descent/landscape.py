"""The loss over a plane through the space of coefficients, for drawing a path on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .loop import Walk
from .problem import Problem
from .valleys import dips_along

MOST_ROWS = 5_000  # most losses have no shortcut: each point of the surface visits every row
_GRID, _FINE_GRID, _MOST_CREASES = 37, 73, 20
_FINE_ROWS = 1_000  # for a loss that is not convex, whose grid is fine and whose rows are dear
_LONG_RUN = 1_000  # steps
_MARGIN = 1.3
_LOWEST_RIM = 0.35  # of the highest corner
_HIGHEST_WALL = 6  # times the median height, which is about where a bowl's corners are
_HIGHEST_RIDGE = 2  # the same among valleys, which higher walls would make look flat
_WIDE = 1.4  # a chart is wider than it is tall


@dataclass(frozen=True)
class Plane:
    """The θ that are origin + position · directions, where the directions are orthonormal.

    With one coefficient it has one direction. It is made of tuples, so that it can key a cache.
    """

    origin: tuple[float, ...]
    directions: tuple[tuple[float, ...], ...]
    terms: tuple[int, ...] = ()  # the coefficients that the directions are, if they are
    names: tuple[str, ...] = ("Direction 1", "Direction 2")  # of the directions, if they are not

    def position_of(self, theta: Floats) -> Floats:
        """Return the shadow of θ, or of each in a stack, on the plane."""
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
    """The loss at a grid of positions in a window."""

    window: Window
    axes: list[Floats]
    losses: Floats  # with the second axis down the rows
    loss_at: Callable[[Floats], Floats]  # of any positions on the plane
    start: Floats  # the position of the problem's own start
    n_sampled: int  # the rows behind `losses`, or 0 if it uses all
    creases: list[Floats]  # for each of some rows, positions along its crease; none if J is smooth
    is_convex: bool

    @property
    def way_to_start(self) -> Floats:
        """The way from the middle to the problem's start, in half-widths of the window."""
        return 2 * (self.start - np.mean(self.window.limits, axis=1)) / self.window.widths

    def rim(self, highest_start: float) -> float:
        """Return the height at which to cut off the walls, which in a valley would dwarf the path.

        It is the loss at the edge behind the start, doubled until every run begins below it.
        """
        low, most = self.losses.min(), np.ptp(self.losses)
        if not self.is_convex:
            return float(low + most)
        way = self.way_to_start / (np.abs(self.way_to_start).max() or 1)
        edge = np.mean(self.window.limits, axis=1) + way * self.window.widths / 2
        height = max(self.loss_at(edge[None])[0] - low, _LOWEST_RIM * most) or 1.0
        height *= 2 ** np.ceil(np.log2(max((highest_start - low) / height, 1)))
        return float(low + min(height, most))

    @property
    def depths(self) -> Floats:
        """The losses from 0 to 1, rescaled so that a bowl's contours are evenly spaced.

        Where there may be shallow valleys too, each band between contours gets the same area.
        """
        if not self.is_convex:
            levels = np.unique(self.losses)
            return np.searchsorted(levels, self.losses) / len(levels)
        above = self.losses - self.losses.min()
        return (above / (above.max() or 1)) ** (0.8 if self.creases else 0.5)


def anchor_of(problem: Problem, walk: Walk) -> Floats:
    """Return what the picture is centred on: the optimum, or else where the path ends."""
    return walk.path[-1] if problem.optimum is None else problem.optimum


def coefficient_plane(anchor: Floats, terms: Sequence[int]) -> Plane:
    """Return the plane in which these coefficients vary, with the others held at the anchor's."""
    origin = anchor.copy()
    origin[list(terms)] = 0
    return Plane(tuple(origin), tuple(map(tuple, np.eye(len(anchor))[list(terms)])), tuple(terms))


def principal_plane(anchor: Floats, path: Floats) -> Plane:
    """Return the plane through the anchor that the path keeps closest to."""
    offsets = path - anchor
    # A path that runs away would drown its own beginning, which is the part on the chart.
    lengths = np.hypot.reduce(offsets, axis=1)
    offsets = offsets / np.maximum(lengths / (lengths[0] or 1), 1)[:, None]
    directions = np.linalg.svd(np.vstack([offsets, 0 * offsets[0]]), full_matrices=False)[2][:2]
    signs = np.where(directions @ offsets[0] > 0, -1, 1)  # the start is at the bottom left
    return Plane(tuple(anchor), tuple(map(tuple, directions * signs[:, None])))


def valley_plane(problem: Problem, anchor: Floats) -> Plane:
    """Return the plane that holds the start, the anchor and the steepest direction."""
    across = np.linalg.eigh(problem.loss.bowl(anchor)).eigenvectors[:, -1]
    way = anchor - problem.start
    directions = np.linalg.qr(np.column_stack([across, way])).Q.T[::-1]
    signs = np.where(directions @ way < 0, -1, 1)  # the start is at the bottom left
    names = "Along the valley", "Across the valley"
    return Plane(tuple(anchor), tuple(map(tuple, directions * signs[:, None])), names=names)


def pair_to_draw(problem: Problem, anchor: Floats) -> tuple[int, ...]:
    """Return the two coefficients in whose plane optimisers differ most.

    That is where the loss has a valley, and where the way down bends. Each measure below is a
    table with an entry for every pair.
    """
    if len(anchor) <= 2:
        return tuple(range(len(anchor)))
    if not problem.loss.is_convex:
        dips = [len(dips_along(problem, term)) for term in range(len(anchor))]
        if max(dips):  # the one with the most valleys, beside the first of the others
            return 0, max(dips.index(max(dips)), 1)
    hessian, way = problem.loss.bowl(anchor), anchor - problem.start
    steepness = np.sqrt(np.diag(hessian)) + 1e-150
    valleys = np.abs(hessian / steepness / steepness[:, None])  # as a correlation, from 0 to 1
    bends, balance = _shapes_of(_way_down(hessian, way) * steepness)
    # A pair counts for less if it has not far to go, or would hardly move while anyone watches.
    sizes = np.abs(problem.units.to_standard @ way) / problem.units.reach
    moved = _share_moved(hessian, way)
    weights = np.sqrt(np.minimum(np.maximum.outer(sizes, sizes), 1))
    weights *= np.maximum.outer(moved, moved)
    merit = np.triu(weights * (valleys + bends + 0.1 * balance) + 1e-300, 1)
    return tuple(map(int, np.unravel_index(merit.argmax(), merit.shape)))


def _shapes_of(path: Floats) -> tuple[Floats, Floats]:
    """Return, for each pair of coefficients, how much the path bends and how alike their moves are.

    The bend is the area between the path and a straight line to zero, by the shoelace formula.
    """
    spans = np.abs(path).max(axis=0) + 1e-150
    longer, swept = np.maximum.outer(spans, spans), path[:-1].T @ path[1:]
    return np.abs(swept - swept.T) / longer / longer, np.minimum.outer(spans, spans) / longer


def _share_moved(hessian: Floats, way: Floats) -> Floats:
    """Return the share of its `way` that each coefficient goes in a long run at a safe rate."""
    curvatures, directions = np.linalg.eigh(hessian)
    covered = -np.expm1(-_LONG_RUN * np.maximum(curvatures / (curvatures[-1] or 1), 0))
    moved = np.abs(directions @ (covered * (way @ directions)))
    return np.minimum(moved / (np.abs(way) + 1e-150), 1)


def _way_down(hessian: Floats, way: Floats) -> Floats:
    """Return what is left of the `way` at each moment, as tiny steps descend a quadratic."""
    curvatures, directions = np.linalg.eigh(hessian)
    curvatures = np.maximum(curvatures / (curvatures[-1] or 1), 1e-16)
    times = np.append(0, np.geomspace(0.03, 10 / curvatures[0], 200))[:, None]
    return (np.exp(-times * curvatures) * (way @ directions)) @ directions.T


def window_on(
    problem: Problem, plane: Plane, anchor: Floats, walks: Sequence[Walk], *, to_scale: bool
) -> Window:
    """Return a window that is centred on the anchor, and wide enough for every start.

    It grows only in steps of √2, so that most changes of settings leave it as it is. With
    `to_scale` both axes share their units, and a round bowl looks round.
    """
    centre = plane.position_of(anchor)
    # How far along each direction makes a difference to the fit, in case the start is very near.
    units = problem.units
    noticeable = units.reach / np.hypot.reduce(units.to_standard @ np.transpose(plane.directions))
    half = _MARGIN * np.maximum(np.abs(plane.position_of(problem.start) - centre), noticeable / 4)
    half = np.maximum(half, np.abs(plane.directions) @ problem.extent)
    if to_scale and len(half) == 2:
        half = np.array([_WIDE, 1]) * max(half[0] / _WIDE, half[1])

    def needs(thetas: Floats) -> Floats:
        return np.max(np.abs(plane.position_of(thetas) - centre) / half, axis=0)

    zoom = np.ones(len(half))
    # A path that runs away gets room for its first few swings, not for all of them. Among
    # valleys it gets none, or the next click would land on a chart too coarse to show them.
    room = 4 if problem.loss.is_convex else 1
    for each in walks:
        zoom = np.fmax(zoom, np.fmax(needs(each.path[:1]), np.minimum(needs(each.path), room)))
    half = half * 2 ** (np.ceil(2 * np.log2(zoom.max() if to_scale else zoom)) / 2)
    return Window(plane, tuple(zip(centre - half, centre + half, strict=True)))


def survey(problem: Problem, window: Window, points: int | None = None) -> Landscape:
    """Return the loss over a grid in the window. A coarse grid would hide creases or valleys."""
    is_convex = problem.loss.is_convex
    points = points or (_GRID if is_convex and not problem.loss.is_creased else _FINE_GRID)
    value, n_sampled = _affordable_loss(problem)

    def loss_at(positions: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return value(window.plane.theta_at(positions))

    axes = [np.linspace(low, high, points) for low, high in window.limits]
    losses = loss_at(np.stack(np.meshgrid(*axes), axis=-1))
    start = window.plane.position_of(problem.start)
    if problem.loss.growth == "any":
        times = _HIGHEST_WALL if is_convex else _HIGHEST_RIDGE
        losses = _with_walls_cut(losses, loss_at(start[None])[0], times)
    creases = _creases(problem, window)
    return Landscape(window, axes, losses, loss_at, start, n_sampled, creases, is_convex)


def downhill_arrows(window: Window, walk: Walk, length: float = 0.16) -> Floats:
    """Return the tips of arrows from the path along −∇J, each a share `length` of the window."""
    gradients = np.array([update.gradient for update in walk.updates])
    with np.errstate(all="ignore"):
        downhill = -gradients @ np.transpose(window.plane.directions)
        sizes = np.hypot.reduce(downhill / window.widths, axis=1, keepdims=True, initial=0.0)
        arrows = np.nan_to_num(length * downhill / sizes, posinf=0, neginf=0)
    return window.plane.position_of(walk.path) + arrows


def _creases(problem: Problem, window: Window) -> list[Floats]:
    """Return the creases that cross the window: two through its middle, and a spread of others."""
    if problem.loss.creases is None or len(window.limits) != 2:
        return []
    # In the window's own units, in which it reaches from −1 to 1, a crease is normal · u = level.
    (x, y), middle, half = problem.loss.creases, np.mean(window.limits, axis=1), window.widths / 2
    normals = x @ np.transpose(window.plane.directions) * half
    levels = y - x @ window.plane.theta_at(middle)
    crossing = np.flatnonzero(np.abs(levels) < np.abs(normals).sum(axis=1))
    lengths = np.linalg.norm(normals[crossing], axis=1)
    normals, levels = normals[crossing] / lengths[:, None], levels[crossing] / lengths
    order = np.argsort(np.abs(levels), kind="stable")
    if len(order) > _MOST_CREASES:
        order = order[[0, *np.linspace(1, len(order) - 1, _MOST_CREASES - 1).astype(int)]]
    return [middle + half * _across_square(normals[row], levels[row]) for row in order]


def _across_square(normal: Floats, level: float) -> Floats:
    """Return points on the line normal · u = level, right across the square from −1 to 1."""
    foot, along = level * normal, np.array([-normal[1], normal[0]])
    with np.errstate(divide="ignore"):
        ends = np.sort((np.array([[-1], [1]]) - foot) / along, axis=0)
    return foot + np.linspace(ends[0].max(), ends[1].min(), _GRID)[:, None] * along


def _affordable_loss(problem: Problem) -> tuple[Callable[[Floats], Floats], int]:
    """Return J or a quick stand-in for it, and the size of the sample behind that, if any."""
    whole, optimum = problem.loss, problem.optimum
    most = MOST_ROWS if whole.is_convex else _FINE_ROWS
    part = whole.on_sample(most)
    if part is whole:
        return whole.value, 0
    if optimum is None:
        return part.value, most
    # Lifted and tilted, so that the sample's lowest point is the true one.
    lift, tilt = whole.value(optimum) - part.value(optimum), part.gradient(optimum)
    return lambda theta: part.value(theta) + lift - (theta - optimum) @ tilt, most


def _with_walls_cut(losses: Floats, at_start: float, times: float) -> Floats:
    """Return the losses, none far above the rest. An exponential wall would hide all the bowl."""
    losses = np.fmin(losses, 1e300)  # which also stands in for NaN
    low, middling = losses.min(), np.median(losses[losses < 1e300] if losses.min() < 1e300 else 0)
    height = np.fmax(times * (middling - low), 2 * (at_start - low))
    return np.minimum(losses, low + height)

"""The player's four views: a still figure each, and the layers that move over it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.arrays import Floats
from core.demos import Outline, outline_of
from core.descent import Landscape, Walk, Window, downhill_arrows, survey
from core.models import padded
from core.solvers import ModelProblem

from ...browser import Still
from ...kit.figures import (
    DASHES,
    EXACT,
    INK,
    RUN_COLOURS,
    Json,
    class_style,
    translucent,
)
from ...state import derived
from . import figures, player
from .backdrop import Backdrop, backdrop
from .figures import Limits
from .misses import levels_of, misses_layer
from .plane import axis_titles

SYMBOLS = {"circle": "●", "square": "■", "up": "▲", "down": "▼"}
_MOST_MOVING_VALUES = 40_000
_CLEARANCE = 0.3  # of the bowl's height, so that the floor shows beneath it
_LONG_RACE = 100
_MODEL_HINTS = dict.fromkeys(["fitted", "log-odds"], "dashed: a perfect prediction")
_OF_CLASSES = {
    "boundary": "the borders on the data, between the regions where each class is likeliest",
    "curve": "a curve of probability for each class. At any place they add up to 1",
    "log-odds": "how sure the model is of each row’s own class. Downhill, most rows move right",
}

landscape_of = derived()(survey)


def run_style(index: int) -> dict[str, Any]:
    return {"colour": RUN_COLOURS[index], "dash": DASHES[index], "symbol": list(SYMBOLS)[index]}


def exact_place(problem: ModelProblem, window: Window) -> Floats | None:
    """Return the optimum's position on the plane, and then its loss."""
    if problem.optimum is None:
        return None
    return np.append(window.plane.position_of(problem.optimum), problem.least_loss or 0.0)


def surface_view(
    problem: ModelProblem, window: Window, walks: list[Walk], names: list[str]
) -> Json:
    landscape = landscape_of(problem, window)
    shadows = [window.plane.position_of(walk.path) for walk in walks]
    is_slice = problem.n_terms > 2
    paths = [
        np.column_stack([shadow, landscape.loss_at(shadow) if is_slice else walk.losses])
        for shadow, walk in zip(shadows, walks, strict=True)
    ]
    heights = _heights(landscape, float(paths[0][0, -1]))
    limits = [*window.limits, heights]
    layers = _trails(paths, limits, names, beads=True, bold=True)
    hint = "other coefficients held still" if is_slice else "lower is a better fit"
    if len(limits) == 3:
        layers.insert(0, player.shadow(layers[-1], heights[0], colour=INK, opacity=0.35, width=3))
        if (exact := exact_place(problem, window)) is not None:  # seen through the near wall too
            place = [*map(player.fixed, exact[:, None], limits)]
            style = {"symbol": "diamond", "colour": "white", "fill": EXACT, "radius": 9}
            layers.insert(1, player.moving(place, shape="symbols", name="minimum", **style))
    if landscape.creases:
        hint = "each line is one row’s crease"
    if landscape.n_sampled:
        hint = f"from a sample of {landscape.n_sampled:,} rows"
    drawn = _surface_chart(problem, window, heights)
    if len(limits) == 2:
        return player.view("surface", "Loss", "a curve, as ⟦θ⟧ is one number", drawn, layers, True)
    title, titles = _titled("Loss surface", problem), axis_titles(problem, window.plane)
    return player.view("surface", title, hint, drawn, layers, titles=[*titles, "Loss J"])


def contour_view(
    problem: ModelProblem, window: Window, walks: list[Walk], names: list[str]
) -> Json:
    paths = [window.plane.position_of(walk.path) for walk in walks]
    arrows = downhill_arrows(window, walks[0])
    arrow = player.link(paths[0], arrows, window.limits, shape="arrow", colour=INK, radius=8)
    layers = _trails(paths, window.limits, names, beads=True)
    drawn = _contour_chart(problem, window)
    title = _titled("Contours", problem)
    return player.view(
        "contours", title, "the arrow points downhill", drawn, [*layers, arrow], True
    )


def slope_view(problem: ModelProblem, window: Window, walks: list[Walk]) -> Json:
    """Return the view that stands in for the contours when there is one coefficient."""
    drawn, limits = _slope_chart(problem, window)
    paths = [np.column_stack([t.path, [step.gradient for step in t.updates]]) for t in walks]
    layers = _trails(paths, limits, beads=True)
    return player.view("contours", "Slope", "", drawn, layers, clickable=True)


def model_view(problem: ModelProblem, walks: list[Walk]) -> Json:
    outline, drawn, behind = _model_chart(problem)
    size = len(outline.matrix) * sum(len(walk.steps) for walk in walks)
    has_room = outline.kind == "boundary" or size < _MOST_MOVING_VALUES
    has_class_curves = outline.kind == "curve" and outline.classes is not None
    is_crowded = has_class_curves or outline.kind in ("plane", "fitted", "log-odds")
    shown = walks if has_room and not is_crowded else walks[:1]
    layers = [
        _model_layer(problem, outline, walk.path, behind.limits) | run_style(index)
        for index, walk in enumerate(shown)
    ]
    if outline.has_straight_borders:
        layers += _region_layers(problem, outline, walks[0].path, behind.limits)
    elif has_class_curves:
        layers = _class_curve_layers(problem, outline, walks[0].path, behind.limits)
    elif outline.kind != "boundary":
        layers.append(misses_layer(problem, outline, behind, walks[0].path))
    dashed = "" if problem.optimum is None or outline.kind == "plane" else "dashed: the exact fit"
    hint = behind.note or _MODEL_HINTS.get(outline.kind, dashed)
    title = "Model on the data" if len(shown) == len(walks) else "First run’s model"
    return player.view("model", title, hint, drawn, layers[::-1], titles=behind.titles)


def loss_view(problem: ModelProblem, walks: list[Walk]) -> Json:
    least, last = problem.least_loss, max(1, *(int(walk.steps[-1]) for walk in walks))
    heights, is_log = figures.loss_limits([walk.losses for walk in walks], least)
    curves = [(t.steps.astype(float), np.maximum(t.losses, heights[0])) for t in walks]
    limits = [padded(np.array([0, last]), 0.03), heights]
    figure = figures.loss_figure(curves, least, limits, is_log)
    paths = [np.column_stack(curve) for curve in curves]
    if len(walks) > 1 and last > _LONG_RACE:
        figures.stretch_early_steps(figure, last)
        paths = [np.column_stack([steps + 1, losses]) for steps, losses in curves]
    layers = _trails(paths, [None, None if is_log else heights], preview=False)
    hints = ["log scale"] if is_log else []
    if least:
        hints.append("dashed: the least possible")
    return player.view("loss", "Loss by step", "; ".join(hints), Still(figure.plain()), layers)


def guide(problem: ModelProblem) -> str:
    """Return how the two views belong together."""
    kind = _model_chart(problem)[0].kind
    if problem.design.family.is_multiclass:
        return f"The moving point sets {_OF_CLASSES[kind]}."
    if kind == "boundary":
        return (
            "The moving point is the solid line on the data, where P = ½. "
            "While it is out of sight, every row is put in one class."
        )
    model = {"curve": "line", "mean": "line", "plane": "plane"}.get(kind, "model")
    if problem.design.spec.curve:
        chart = "on the loss" if problem.n_terms == 1 else "in the Contours view"
        return (
            "The moving point is the curve on the data. This loss need not be a bowl, so the start "
            f"can decide the end: click {chart} to choose one."
        )
    if problem.loss.is_creased:
        return (
            f"The moving point is the {model} on the data. It crosses a crease whenever the "
            f"{model} crosses a row."
        )
    return f"The moving point is the {model} on the data. As it goes downhill, the misses shrink."


def _titled(title: str, problem: ModelProblem) -> str:
    return f"{title} (a slice)" if problem.n_terms > 2 else title


def _trails(
    paths: list[Floats], limits: Sequence[Limits | None], names: Sequence[str] = (), **options: bool
) -> list[Json]:
    """Return a layer for each path, in reverse, so that the first run is drawn on top."""
    options = {"preview": True, **options}
    layers = [player.trail(path, limits, **run_style(i), **options) for i, path in enumerate(paths)]
    for layer, name in zip(layers, names if len(names) > 1 else (), strict=False):
        layer["label"] = name
    return layers[::-1]


@derived()
def _heights(landscape: Landscape, start: float) -> Limits:
    if landscape.losses.ndim == 1:
        return padded(landscape.losses, 0.02)
    low, high = padded([landscape.losses.min(), landscape.rim(start)], 0.01)
    return low - _CLEARANCE * (high - low), high


def _model_layer(
    problem: ModelProblem, outline: Outline, path: Floats, limits: list[Limits]
) -> Json:
    if outline.kind == "boundary":
        ends = outline.boundaries(problem, path)
        axes = [player.changing([each[:, i] for each in ends], limits[i]) for i in range(2)]
        return player.moving(axes, shape="pieces", name="model", width=3, jumps=True)
    predictions = outline.predictions(problem, path)
    if outline.kind in ("fitted", "log-odds"):
        axes = [
            player.changing(predictions, limits[0]),
            player.fixed(levels_of(outline), limits[1]),
        ]
        return player.moving(axes, shape="dots", name="model", width=6, opacity=0.8)
    axes = [*map(player.fixed, outline.places, limits), player.changing(predictions, limits[-1])]
    width = 1.5 if outline.kind == "plane" or len(outline.matrix) > 200 else 4
    return player.moving(axes, shape="line", name="model", width=width, strands=outline.strands)


def _region_layers(
    problem: ModelProblem, outline: Outline, path: Floats, limits: list[Limits]
) -> list[Json]:
    """Return a layer for each class, which shades the region where it is the likeliest."""
    layers = []
    for code, frames in enumerate(zip(*outline.regions(problem, path), strict=True)):
        axes = [player.changing([each[:, i] for each in frames], limits[i]) for i in range(2)]
        fill = translucent(_class_colour(code), 0.16)
        layers.append(
            player.moving(axes, shape="line", name="region", colour="none", fill=fill, jumps=True)
        )
    return layers


def _class_curve_layers(
    problem: ModelProblem, outline: Outline, path: Floats, limits: list[Limits]
) -> list[Json]:
    """Return a layer for each class's curve of probability, in the colour of its rows."""
    layers, predictions = [], outline.predictions(problem, path)
    for code, strand in enumerate(outline.strands):
        across = player.fixed(outline.places[0][strand], limits[0])
        axes = [across, player.changing(predictions[:, strand], limits[1])]
        layers.append(
            player.moving(axes, shape="line", name="model", colour=_class_colour(code), width=3.5)
        )
    return layers


def _class_colour(code: int) -> str:
    return str(class_style(code)["color"])


@derived()
def _surface_chart(problem: ModelProblem, window: Window, heights: Limits) -> Still:
    landscape, exact = landscape_of(problem, window), exact_place(problem, window)
    titles = axis_titles(problem, window.plane)
    if len(titles) == 2:
        eye = figures.viewpoint(landscape)
        return Still(figures.surface_figure(landscape, titles, heights, exact, eye).plain())
    x, limits = landscape.axes[0], [*window.limits, heights]
    figure = figures.profile_figure(x, landscape.losses, [*titles, "Loss J"], limits, exact)
    return Still(figure.plain())


@derived()
def _contour_chart(problem: ModelProblem, window: Window) -> Still:
    landscape, exact = landscape_of(problem, window), exact_place(problem, window)
    titles = axis_titles(problem, window.plane)
    return Still(
        figures.contour_figure(landscape, titles, exact, problem.is_drawn_to_scale).plain()
    )


@derived()
def _slope_chart(problem: ModelProblem, window: Window) -> tuple[Still, list[Limits]]:
    x = landscape_of(problem, window).axes[0]
    slopes = np.concatenate([problem.loss.gradient(theta) for theta in x[:, None]])
    limits = [*window.limits, padded(slopes)]
    titles = [*axis_titles(problem, window.plane), "Slope ∇J"]
    exact = None if problem.optimum is None else np.append(problem.optimum, 0)
    return Still(figures.profile_figure(x, slopes, titles, limits, exact).plain()), limits


@derived()
def _model_chart(problem: ModelProblem) -> tuple[Outline, Still, Backdrop]:
    outline = outline_of(problem.design)
    behind = backdrop(problem, outline)
    return outline, Still(behind.figure.plain()), behind

"""The still parts of the descent views: the loss as a surface, as contours and by step."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from core.arrays import Floats
from core.descent import Landscape
from core.models import padded

from ...kit.figures import (
    DASHES,
    DATA,
    EXACT,
    MUTED,
    RUN_COLOURS,
    Figure,
    Trace,
    axis,
    marks,
    new_figure,
    scene,
    translucent,
)

Limits = tuple[float, float]
Eye = tuple[float, float, float]

_SURFACE_COLOURS = [[0, "#F2F7FF"], [0.12, "#A9D2F5"], [0.5, "#4C8FDB"], [1, "#2B2F8F"]]
_CREASE = "#14205C"
_RINGS = 9
_SLANTS = (0.82, 1.45), (1.18, 1.18), (1.45, 0.82)
_EYES = [(x * a, y * b) for a, b in _SLANTS for x in (1, -1) for y in (-1, 1)]
_EYE_HEIGHT = 1.4
_LOG_FROM = 100  # the ratio of highest to lowest beyond which an axis is logarithmic
_LONGEST_TITLE = 40


def small_figure(x_title: str, y_title: str, limits: Sequence[Limits]) -> Figure:
    """Return a flat chart with fixed axes, for one of the player's views."""
    return Figure(_small_layout(x_title, y_title, limits))


def _small_layout(x_title: str, y_title: str, limits: Sequence[Limits]) -> dict[str, Any]:
    def small_axis(title: str, ends: Limits) -> dict[str, Any]:
        settings = axis(shortened(title, _LONGEST_TITLE), range=list(ends), nticks=6)
        settings["title"] |= {"font": {"size": 14}, "standoff": 4}
        return settings | {"tickfont": {"size": 12}, "exponentformat": "B", "minexponent": 4}

    return {
        "margin": {"l": 54, "r": 12, "t": 6, "b": 40},
        "xaxis": small_axis(x_title, limits[0]),
        "yaxis": small_axis(y_title, limits[1]),
        "legend": {"x": 0, "y": 1, "font": {"size": 12}, "orientation": "h"},
        "hovermode": "closest",
        "uirevision": repr(limits),  # a zoom lasts until the axes change
    }


def small_scene(titles: Sequence[str], limits: Sequence[Limits], eye: Eye) -> Figure:
    """Return a 3-D chart whose own titles are unseen, since the player writes them upright."""
    axes = scene(*titles)
    for settings, ends in zip(axes.values(), limits, strict=True):
        settings["title"]["font"] = {"size": 1, "color": translucent(MUTED, 0)}
        settings |= {"range": list(ends), "nticks": 4, "showspikes": False, "zeroline": False}
        settings |= {"tickfont": {"size": 11}, "exponentformat": "B", "tickangle": 0}
        del settings["gridcolor"]  # left to the theme
    view = {
        "camera": {"eye": dict(zip("xyz", eye, strict=True)), "center": {"z": -0.2}},
        "aspectratio": {"x": 1.07, "y": 1.07, "z": 0.77},
    }
    margin = dict.fromkeys("lrtb", 0)
    return Figure({"margin": margin, "scene": axes | view, "showlegend": False})


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def viewpoint(landscape: Landscape) -> Eye:
    """Return an eye from which the way from the start is seen whole, over a low rim."""
    losses, way = landscape.losses, landscape.way_to_start
    way = way / (np.hypot(*way) or 1)

    def merit(eye: tuple[float, float]) -> float:
        towards = np.array(eye) / np.hypot(*eye)
        column, row = np.rint((1 + towards / np.abs(towards).max()) * (len(losses) - 1) / 2)
        rim = (losses[int(row), int(column)] - losses.min()) / (np.ptp(losses) or 1)
        behind = -way @ towards  # a start on the far wall faces the viewer
        return -abs(behind - 0.5) - 3 * rim**0.5

    return (*max(_EYES, key=merit), _EYE_HEIGHT)


def surface_figure(
    landscape: Landscape, titles: Sequence[str], heights: Limits, exact: Floats | None, eye: Eye
) -> Figure:
    """Draw the loss in 3-D. `exact` is the optimum's position on the plane, then its loss."""
    figure = small_scene([*titles, "Loss J"], [*landscape.window.limits, heights], eye)
    x, y = landscape.axes
    low, high = landscape.losses.min(), heights[1]
    step = (high - low) / _RINGS
    rings = {"show": True, "highlight": False, "color": "#6F9FD8", "project": {"z": True}}
    rings |= {"start": low + step / 4, "end": high, "size": step}
    # The floor is below the least loss, where a tick would name a loss that cannot be.
    figure.update_layout(scene_zaxis_tickvals=_ticks(low, heights[1]))
    figure.add(
        "surface",
        x=x,
        y=y,
        z=landscape.losses,
        colorscale=_SURFACE_COLOURS,
        cmin=low,
        cmax=high,
        opacity=0.9,
        showscale=False,
        lighting={"ambient": 0.85, "diffuse": 0.35, "specular": 0},
        contours={"x": {"highlight": False}, "y": {"highlight": False}, "z": rings},
        hovertemplate="J = %{z:.4~g}<extra></extra>",
    )
    if landscape.creases:
        places = _with_gaps([np.column_stack([c, landscape.loss_at(c)]) for c in landscape.creases])
        line = {"color": _CREASE, "width": 2.5}
        along = dict(zip("xyz", places, strict=True))
        figure.add("scatter3d", **along, mode="lines", line=line, hoverinfo="skip")
    if exact is not None:
        place = dict(zip("xyz", exact[:, None], strict=True))
        figure.add("scatter3d", **place, **_exact_marker(7))
    return figure


def _with_gaps(lines: Sequence[Floats]) -> Floats:
    """Return the lines' coordinates end to end, an axis to a row, with a gap after each line."""
    return np.vstack([np.vstack([line, line[0] * np.nan]) for line in lines]).T


def _ticks(low: float, high: float) -> list[float]:
    """Return three or four round values between these."""
    unit = 10 ** math.floor(math.log10((high - low) / 3))
    step = next(unit * times for times in (1, 2, 5, 10) if (high - low) / (unit * times) < 4.5)
    return (step * np.arange(math.ceil(low / step - 0.25), high / step)).tolist()


def contour_figure(
    landscape: Landscape, titles: Sequence[str], exact: Floats | None, to_scale: bool
) -> Figure:
    figure = small_figure(titles[0], titles[1], landscape.window.limits)
    figure.add(
        "contour",
        x=landscape.axes[0],
        y=landscape.axes[1],
        z=landscape.depths.astype(np.float32),
        contours={"start": 0.08, "end": 0.99, "size": 0.1},
        colorscale=[[0, translucent("#7890AD", 0.02)], [1, translucent("#7890AD", 0.12)]],
        line={"color": translucent(MUTED, 0.8), "width": 1},
        showscale=False,
        hoverinfo="skip",
    )
    if landscape.creases:
        x, y = _with_gaps([crease[[0, -1]] for crease in landscape.creases])
        line = marks.line(x, y, colour=translucent(DATA, 0.55), width=1)
        figure.add_trace(line.update(hoverinfo="skip", hovertemplate=None))
    if exact is not None:
        figure.add("scatter", x=exact[:1], y=exact[1:2], **_exact_marker(15))
    figure.update_xaxes(showgrid=False, constrain="domain")
    return figure.update_yaxes(
        showgrid=False, constrain="domain", scaleanchor="x" if to_scale else None
    )


def profile_figure(
    x: Floats, y: Floats, titles: Sequence[str], limits: Sequence[Limits], exact: Floats | None
) -> Figure:
    """Draw the loss or its slope as a curve, for a model with one coefficient."""
    figure = small_figure(titles[0], titles[1], limits)
    style = {"color": MUTED, "width": 2.5}
    figure.add("scatter", x=x, y=y, mode="lines", line=style, showlegend=False, hoverinfo="skip")
    if exact is not None:
        figure.add("scatter", x=exact[:1], y=exact[1:], cliponaxis=False, **_exact_marker(15))
    return figure


def loss_limits(curves: Sequence[Floats], least: float | None) -> tuple[Limits, bool]:
    """Return the range that holds every loss, and whether it needs a logarithmic axis."""
    losses = np.concatenate([*curves, [] if least is None else [least]])
    losses = losses[losses < 1e290]
    high = float(losses.max(initial=0)) or 1.0
    # An exact fit has a loss of zero, which no logarithmic axis reaches.
    low = float(losses[losses > 1e-12 * min(curves[0][0], high)].min(initial=high))
    if high > _LOG_FROM * low:
        ends = padded(np.log10([low, high]), 0.05)
        return (10 ** ends[0], 10 ** min(ends[1], 300.0)), True
    return padded(np.append(losses, high)), False


def loss_figure(
    curves: Sequence[tuple[Floats, Floats]],
    least: float | None,
    limits: Sequence[Limits],
    log: bool,
) -> Figure:
    """Draw each run's (steps, losses) faintly, and the least loss that any θ can have."""
    layout = _small_layout("Step", "Loss J", limits)
    layout["showlegend"] = False
    lines: list[dict[str, Any]] = [
        {
            "x": steps,
            "y": np.fmax(np.fmin(losses, limits[1][1]), limits[1][0]),
            "line": {"color": translucent(colour, 0.5), "width": 1.5},
            "hovertemplate": "Step %{x}<br>J = %{y:.6~g}<extra></extra>",
        }
        for (steps, losses), colour in zip(curves, RUN_COLOURS, strict=False)
    ]
    if least is not None and least >= limits[1][0]:
        dashed = {"color": EXACT, "width": 2, "dash": "dash"}
        lines.append({"x": limits[0], "y": [least, least], "line": dashed, "hoverinfo": "skip"})
    if limits[0][1] < 6:
        layout["xaxis"]["dtick"] = 1
    if log:
        low, high = np.log10(limits[1])
        ticks = {"dtick": math.ceil((high - low) / 5), "exponentformat": "power", "minexponent": 3}
        layout["yaxis"] |= {"type": "log", "range": [low, high], **ticks}
    return Figure(layout, [Trace("scatter", mode="lines", **line) for line in lines])


def stretch_early_steps(figure: Figure, last: int) -> None:
    """Put step + 1 on a logarithmic axis, so that five steps can be seen beside five hundred."""
    for trace in (each.settings for each in figure.traces):
        steps = np.clip(trace["x"], 0, last)
        trace |= {"x": steps + 1, "customdata": steps}
        if "hovertemplate" in trace:
            trace["hovertemplate"] = trace["hovertemplate"].replace("%{x}", "%{customdata}")
    ticks = [0, *(10**power for power in range(len(str(last))))]
    steps_axis = figure.layout["xaxis"]
    steps_axis["title"]["text"] = "Step (log scale)"
    steps_axis |= {
        "type": "log",
        "range": padded(np.log10([1, last + 1]), 0.03),
        "tickvals": [tick + 1 for tick in ticks],
        "ticktext": [f"{tick:,}" for tick in ticks],
    }


def by_step_figure(curves: Sequence[tuple[str, Floats, Floats]], y_title: str, log: bool) -> Figure:
    """Draw each (name, steps, values) in the colour of its run."""
    figure = new_figure("Step", y_title, height=300)
    for (name, steps, values), colour, dash in zip(curves, RUN_COLOURS, DASHES, strict=False):
        figure.add_trace(marks.line(steps, values, name, colour, dash=dash))
    return figure.update_yaxes(type="log") if log else figure.update_yaxes(rangemode="tozero")


def with_path(contours: Figure, positions: Floats) -> Figure:
    """Return the contours with a whole path on them, to stand alone on the page."""
    path = marks.line(*positions.T, width=2.5).update(mode="lines+markers", marker_size=5)
    contours.add_trace(path.update(hoverinfo="skip", hovertemplate=None))
    return contours.update_layout(height=320)


def _exact_marker(size: int) -> dict[str, Any]:
    return {
        "mode": "markers",
        "marker": {"color": EXACT, "size": size, "symbol": "diamond"},
        "showlegend": False,
        "hovertemplate": "The exact minimum<extra></extra>",
    }

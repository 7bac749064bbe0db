"""Pictures of a model of three or more classes: their probabilities, and their regions."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from core import demos
from core.design import Points, Variable
from core.models import Fit, intervals
from core.wording import listing, percentage

from ..text import plot_text
from . import marks
from .figure import Figure, Json, Trace
from .theme import DASHES, INK, MUTED, class_style, new_figure, translucent

_LANE = 0.05  # the height that each class's rows get, beneath a probability of 0
_MOST_RINGED = 30  # any more rings would hide the rows
_SHARES = [0, 0.25, 0.5, 0.75, 1]


def class_figure(
    fit: Fit,
    height: int = 380,
    level: float = 0.95,
    over: Sequence[str] = (),
    held: Mapping[str, float] | None = None,
) -> Figure:
    """Return the model over one feature or two, which are the most telling unless given."""
    points, held = fit.design.points, held or {}
    names, shown = [*over] or demos.telling_features(fit), points.sample()
    if len(names) == 2:
        figure = _regions(fit, demos.class_regions(fit, names[0], names[1], held), shown)
    elif not names:
        figure = bars_figure(intervals(fit, {}, 1, level).iloc[0], level, height)
    else:
        table = demos.class_curves(fit, names[0], held, level)
        figure = _along(points.variables[names[0]], table, shown, level)
    figure.note = f"{demos.slice_note(points, names, held)} {figure.note}".strip()
    return marks.label_sample(figure.update_layout(height=height), len(shown), len(points))


def bars_figure(row: pd.Series, level: float, height: int) -> Figure:
    """Return one row of `intervals` as a bar for each class."""
    chances, lower, upper = (row[part].astype(float) for part in ("prediction", "lower", "upper"))
    codes, title = np.arange(len(chances)), "Probability"
    bars = Trace(
        "bar", x=chances, y=codes, orientation="h", hovertemplate="%{x:.3f}<extra></extra>"
    )
    bars.update(
        marker_color=[class_style(code)["color"] for code in codes.tolist()], showlegend=False
    )
    if lower.notna().any():
        bars.update(error_x=marks.whiskers(chances, lower, upper, INK) | {"thickness": 2})
        title += f", with its {percentage(level, 2)} interval"
    ticks = marks.category_axis(tuple(chances.index))
    figure = new_figure(title, "", height).add_trace(bars).update_xaxes(range=[0, 1.02])
    return figure.update_yaxes(ticks, range=ticks["range"][::-1], showgrid=False)


def class_lines(x: np.ndarray, chances: np.ndarray, rows: Points, **style: float) -> list[Trace]:
    """Return a line for each column of probabilities, under its class's name."""
    return [
        marks.line(x, chances[:, code], name, _colour(code), len(rows), dash=_dash(code), **style)
        for code, name in enumerate(rows.target.classes or ())
    ]


def lanes_figure(variable: Variable, rows: Points, height: int = 380) -> Figure:
    """Return axes for probabilities along a number, above a lane for the rows of each class."""
    classes = rows.target.classes or ()
    figure = new_figure(variable.name, rows.target.mean_label, height)
    lane = min(_LANE, 0.4 / len(classes))
    for code, name in enumerate(classes):
        some = rows.take(rows.y == code)
        x, y = variable.shown(some.inputs[variable.name]), np.full(len(some), -lane * (code + 1.2))
        look = class_style(code) | {"size": 5}
        dots = marks.points(x, y, some.index, "", len(rows), some.counts, **look)
        hover = f"Row %{{customdata}}<br>%{{x}}: {plot_text(name)}<extra></extra>"
        figure.add_trace(dots.update(name=plot_text(f"Rows of {name}"), hovertemplate=hover))
    return figure.update_yaxes(range=[-lane * (len(classes) + 1), 1.04], tickvals=_SHARES)


def calibration_figure(groups: Mapping[str, pd.DataFrame], height: int) -> Figure:
    """Return each class's observed shares against its predicted probabilities."""
    figure = new_figure("Predicted probability", "Share observed", height)
    figure.add_trace(marks.line([0, 1], [0, 1], colour=MUTED, width=1))
    for code, (name, table) in enumerate(groups.items()):
        x, y = table["predicted"], table["observed"]
        line = marks.line(x, y, name, _colour(code), width=1.5, dash=_dash(code))
        figure.add_trace(line.update(mode="lines+markers", marker=class_style(code) | {"size": 10}))
    return figure


def _along(variable: Variable, table: pd.DataFrame, shown: Points, level: float) -> Figure:
    if variable.is_category:
        return _by_level(variable, table, shown, level)
    figure, x = lanes_figure(variable, shown), variable.shown(table.index.to_numpy())
    has_bands = bool(table["lower"].notna().all(axis=None))
    for code, name in enumerate(table["prediction"] if has_bands else ()):
        ends = table["lower"][name], table["upper"][name]
        figure.add_trace(marks.band(x, *ends, "", _colour(code), 0.2))
    bands = f", with {percentage(level, 2)} bands" if has_bands else ""
    figure.note = f"The curves add up to 1{bands}. Beneath them lie the rows of each class."
    return figure.add_traces(class_lines(x, table["prediction"].to_numpy(), shown))


def _by_level(variable: Variable, table: pd.DataFrame, shown: Points, level: float) -> Figure:
    """Return a bar for each class within each level of a category."""
    figure, classes = new_figure(variable.name, shown.target.mean_label), [*table["prediction"]]
    width = 0.8 / len(classes)
    for code, name in enumerate(classes):
        own, x = table.xs(name, axis=1, level=1), table.index - 0.4 + width * (code + 0.5)
        look = {"marker_color": translucent(_colour(code), 0.4), "hoverinfo": "skip"}
        figure.add("bar", x=x, y=own["prediction"], width=0.9 * width, showlegend=False, **look)
        dots = marks.dots(x, own["prediction"], name, "%{y:.3f}", size=11, **class_style(code))
        bars = marks.whiskers(own["prediction"], own["lower"], own["upper"], _colour(code))
        figure.add_trace(dots.update(error_y=bars))
    if table["lower"].notna().any(axis=None):
        figure.note = f"Each probability has its {percentage(level, 2)} interval."
    figure.update_layout(barmode="overlay").update_yaxes(range=[-0.03, 1.04], tickvals=_SHARES)
    return figure.update_xaxes(marks.small_category_axis(variable.name, variable.levels or ()))


def _regions(fit: Fit, regions: demos.Regions, shown: Points) -> Figure:
    """Return each class's region, which has its name and an outline as well as its colour."""
    across, up, classes = regions.across, regions.up, shown.target.classes or ()
    figure, names = new_figure(across.name, up.name), list[Json]()
    grid = {"x": across.shown(regions.xs), "y": up.shown(regions.ys)}
    for code in np.flatnonzero(regions.shares).tolist():
        figure.add_traces(_region(regions, code, classes[code], grid))
        if place := regions.place_for_name(code, shown):
            x, y = (
                each.shown(np.array([at]))[0] for each, at in zip((across, up), place, strict=True)
            )
            words = {
                "text": f"<b>{plot_text(classes[code])}</b>",
                "font": {"size": 17, "color": INK},
            }
            names.append({"x": x, "y": y, "showarrow": False, **words})
    x, y = (each.shown(shown.inputs[each.name]) for each in (across, up))
    for code, name in enumerate(classes):
        own = shown.y == code
        counts = None if shown.counts is None else shown.counts[own]
        look = class_style(code) | {"opacity": 0.95 if len(shown) < 800 else 0.6}
        figure.add_trace(
            marks.points(x[own], y[own], shown.index[own], name, len(shown), counts, **look)
        )
    is_wrong = demos.probabilities_at(fit, shown.inputs, len(shown)).argmax(axis=1) != shown.y
    if 0 < is_wrong.sum() <= _MOST_RINGED:
        ring: Json = {"symbol": "circle-open", "size": 15, "color": INK, "line_width": 1.2}
        figure.add_trace(marks.dots(x[is_wrong], y[is_wrong], "Called wrongly", "", **ring))
    figure.note = "Each class is the likeliest in its region, and surer where the colour is deeper."
    if len(shown.variables) > 2:
        figure.note += " Rows are judged by all their features, so some lie across a border."
    winners = [f"{classes[k]} in {percentage(s, 2)}" for k, s in enumerate(regions.shares) if s]
    figure.name = f"Map of the likeliest {shown.target.name} over {across.name} and {up.name}"
    figure.summary = f"The likeliest class is {listing(winners, most=8)} of the picture."
    figure.update_xaxes(range=grid["x"][[0, -1]]).update_layout(annotations=names)
    figure.update_layout(legend_itemsizing="constant")
    return figure.update_yaxes(range=grid["y"][[0, -1]], showgrid=False)


def _region(regions: demos.Regions, code: int, name: str, grid: Json) -> list[Trace]:
    colour, quiet = _colour(code), {"showscale": False, "showlegend": False, "hoverinfo": "skip"}
    glow = Trace("heatmap", **grid, **quiet, z=regions.sureness[code].astype("float32"))
    tints = [[0, translucent(colour, 0)], [1, translucent(colour, 0.3)]]
    glow.update(zmin=0, zmax=1, zsmooth="best", colorscale=tints)
    outline = Trace("contour", **grid, **quiet, z=regions.leads[code].astype("float32"))
    outline.update(contours={"type": "constraint", "operation": "<", "value": 0})
    outline.update(fillcolor=translucent(colour, 0.1), line={"color": INK, "width": 1.5})
    return [
        glow.update(name=plot_text(f"Lead of {name}, in probability")),
        outline.update(name=plot_text(f"Lead of {name}, in log-odds")),
    ]


def _colour(code: int) -> str:
    return class_style(code)["color"]


def _dash(code: int) -> str:
    return DASHES[code % len(DASHES)]

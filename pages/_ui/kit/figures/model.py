"""The picture that suits a fitted model."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from core import models
from core.design import Inputs, Points, cases_at_each_place, row_numbers, sample_rows
from core.models import linear_at
from core.wording import percentage

from ..text import plot_text
from . import marks
from .classes import class_figure
from .figure import Figure, Json, Trace
from .theme import DASHES, DATA, MODEL, MUTED, RESIDUAL, group_style, new_figure, scene, translucent

_MOST_STICKS = 400
_MAP_POINTS = 70


@dataclass(frozen=True)
class Drawn:
    """A fit, with the level of its intervals and the scale that it is drawn on."""

    fit: models.Fit
    level: float
    in_units: bool
    most_cases: float  # at any one point, or the largest size, so that all groups are sized alike

    def at(self, inputs: Inputs, n_rows: int) -> pd.DataFrame:
        if not self.in_units:
            return models.intervals(self.fit, inputs, n_rows, self.level)
        table = models.intervals_in_units(self.fit, inputs, n_rows, self.level)
        return models.within_sight(table, self.fit.design.points)

    def through(self, rows: Points) -> np.ndarray:
        return self.at(rows.inputs, len(rows))["prediction"].to_numpy()

    @property
    def band_name(self) -> str:
        return f"{percentage(self.level, 2)} confidence band{self.kind}"

    @property
    def kind(self) -> str:
        return " (robust errors)" if self.fit.textbook else ""

    @property
    def name(self) -> str:
        target = self.fit.target
        centre = target.centre if self.in_units else target.family.centre
        return "Fit" if centre == "mean" else f"Fitted {centre}"

    def targets(self, x: ArrayLike, rows: Points, name: str, **more: Any) -> Trace:
        """Return the rows at the heights of their targets, with any error bars."""
        return marks.with_bars(self.dots(x, rows.y, rows, name, **more), rows.error_bars)

    def dots(self, x: ArrayLike, y: ArrayLike, rows: Points, name: str, **more: Any) -> Trace:
        """Return the marks of these rows, sized by the cases that each stands for."""
        most, sizes = self.most_cases, models.sizes_of(rows)
        if sizes is not None:
            trace = marks.points(x, y, rows.index, name, **more)
            return marks.sized_by(trace, sizes, most, str(rows.spec.size))
        return marks.points(x, y, rows.index, name, counts=rows.counts, most_count=most, **more)


def model_figure(
    fit: models.Fit,
    height: int = 380,
    level: float = 0.95,
    in_units: bool = False,
) -> Figure:
    """Return the model over its data. `in_units` undoes any log or power of the target."""
    if fit.family.is_multiclass:
        return class_figure(fit, height, level)
    points = fit.design.points
    rows = sample_rows(len(points))
    shown = (points.take(rows).in_units() if in_units else points.take(rows)).as_rates()
    pictures: dict[str, Callable[[Drawn, Points], Figure]] = {
        "mean": _mean,
        "levels": _levels,
        "curve": _curves,
        "plane": _plane,
        "boundary": _map,
        "fitted": _against_fitted,
        "log-odds": _against_log_odds,
    }
    draw = pictures[models.picture_for(points)]
    cases = _sizes(shown, shown.y, *shown.inputs.values())
    figure = draw(Drawn(fit, level, in_units, cases.max()), shown).update_layout(height=height)
    if any(map(marks.has_sizes, figure.traces)):
        figure.add_trace(marks.size_key(points.spec.size or "rows"))
    return marks.label_sample(figure, len(rows), len(points))


def _sizes(shown: Points, *places: ArrayLike) -> np.ndarray:
    """Return what each point stands for: its exposure or trials, or else the cases at its place."""
    sizes = models.sizes_of(shown)
    return cases_at_each_place(*places, counts=shown.counts) if sizes is None else sizes


def fitted_at(fit: models.Fit, shown: Points) -> np.ndarray:
    return fit.family.mean(linear_at(fit, shown.inputs, len(shown))[0])


def boundary_at(fit: models.Fit, threshold: float) -> Json:
    """Return a contour of the log-odds. They change smoothly, so a straight one stays straight."""
    level = float(fit.family.link(np.array(threshold)))
    return {"start": level, "end": level, "size": 1, "coloring": "none"}


def _curves(drawn: Drawn, shown: Points) -> Figure:
    """Return a line or curve with its band, for each group of categories."""
    everything = drawn.fit.design.points
    (variable,) = everything.numeric
    figure = new_figure(
        variable.label if not variable.unit else variable.name, shown.target.mean_label
    )
    for index, group in enumerate(models.category_groups(everything)):
        members = shown.take(group.among(shown))
        style = group_style(index) if group.held else {"color": DATA}
        colour = style["color"] if group.held else MODEL
        x = models.sweep_of(
            everything.inputs[variable.name][group.among(everything)], _detail(drawn.fit)
        )
        curve = drawn.at(models.inputs_along(group.held, variable.name, x), len(x))
        x = variable.shown(x)
        observed = variable.shown(members.inputs[variable.name])
        alone = not group.held
        name = "Data" if alone else group.label
        figure.add_trace(drawn.targets(observed, members, name, crowd=len(shown), **style))
        if curve["lower"].notna().all():
            name = drawn.band_name if alone else ""
            figure.add_trace(marks.band(x, curve["lower"], curve["upper"], name, colour))
        width, dash = 3 if len(x) < 1000 else 1.5, DASHES[index % len(DASHES)]
        figure.add_trace(
            marks.line(
                x,
                curve["prediction"],
                drawn.name if alone else "",
                colour,
                len(shown),
                dash=dash,
                width=width,
            )
        )
    return figure


def _detail(fit: models.Fit) -> int:
    """Return how many points a curve needs. A cycle can repeat many times across the plot."""
    spec = fit.design.spec
    if spec.curve:
        return 900 if re.search("sin|cos|tan", spec.curve.formula) else 360
    return 1500 if any(term.form.name == "fourier" for term in spec.terms) else 240


def _plane(drawn: Drawn, shown: Points) -> Figure:
    first, second = shown.numeric
    xs, ys, inputs = models.feature_grid(drawn.fit.design.points, 31)
    surface = drawn.at(inputs, 31 * 31)["prediction"].to_numpy().reshape(31, 31)
    x, y = shown.inputs[first.name], shown.inputs[second.name]
    some = sample_rows(len(shown), _MOST_STICKS)
    sticks = marks.segments(
        (x[some], x[some]), (y[some], y[some]), (shown.y[some], drawn.through(shown)[some])
    )
    sizes, unit = _sizes(shown, x, y, shown.y), shown.spec.size
    growth = marks.relative_widths(sizes, sizes.max()) if unit else marks.growth(sizes)
    figure = new_figure()
    figure.add(
        "surface",
        x=xs,
        y=ys,
        z=surface,
        colorscale=[[0, MODEL], [1, MODEL]],
        opacity=0.45,
        showscale=False,
        name=drawn.name,
        showlegend=True,
        hoverinfo="skip",
    )
    figure.add(
        "scatter3d",
        **dict(zip("xyz", sticks, strict=True)),
        mode="lines",
        line={"color": RESIDUAL, "width": 6 if len(shown) < 40 else 2},
        name="Residuals" if len(some) == len(shown) else f"Residuals of {len(some)} rows",
        hoverinfo="skip",
    )
    figure.add(
        "scatter3d",
        x=x,
        y=y,
        z=shown.y,
        mode="markers",
        marker={
            "color": DATA,
            "size": marks.marker(len(shown))["size"] * growth,
            "line_width": 0,
            "opacity": 1,
        },
        name="Data" if (growth == 1).all() else plot_text(f"Data (larger: more {unit or 'rows'})"),
        customdata=np.asarray(row_numbers(shown.index)),
        hovertemplate="Row %{customdata}<br>%{x}, %{y}, %{z}<extra></extra>",
    )
    axes = scene(first.label, second.label, shown.target.mean_label)
    view = {
        "camera": {"eye": {"x": -1.2, "y": -1.8, "z": 0.4}, "center": {"z": -0.22}},
        "aspectratio": {"x": 1.5, "y": 1.3, "z": 0.85},
    }
    figure.update_layout(margin={"t": 0, "b": 0}, legend={"orientation": "v", "yanchor": "top"})
    return figure.update_layout(scene=axes | view, uirevision=plot_text(first.name + second.name))


def _map(drawn: Drawn, shown: Points) -> Figure:
    """Return the probability over two features, and the boundary where it passes a half."""
    first, second = shown.numeric
    xs, ys, inputs = models.feature_grid(drawn.fit.design.points, _MAP_POINTS)
    linear = linear_at(drawn.fit, inputs, _MAP_POINTS**2)[0].reshape(_MAP_POINTS, -1)
    grid = {"x": first.shown(xs), "y": second.shown(ys)}
    styles = [group_style(outcome) for outcome in (0, 1)]
    shades = [translucent(style["color"], 0.4) for style in styles]
    figure = new_figure(first.name, second.name)
    figure.add(
        "heatmap",
        **grid,
        z=drawn.fit.family.mean(linear).astype("float32"),
        zmin=0,
        zmax=1,
        zsmooth="best",
        colorscale=[[0, shades[0]], [0.5, translucent(MUTED, 0.05)], [1, shades[1]]],
        colorbar={
            "thickness": 12,
            "title": {"text": plot_text(shown.target.mean_label), "side": "right"},
        },
        hovertemplate="Probability %{z:.3f}<extra></extra>",
    )
    for outcome, name in enumerate(shown.target.classes or ()):
        rows = shown.take(shown.y == outcome)
        x, y = (each.shown(rows.inputs[each.name]) for each in (first, second))
        figure.add_trace(drawn.dots(x, y, rows, name, crowd=len(shown), **styles[outcome]))
    figure.update_xaxes(range=first.shown(np.array(models.padded(xs, 0.01))))
    figure.update_yaxes(range=second.shown(np.array(models.padded(ys, 0.02))), showgrid=False)
    return figure.add(
        "contour",
        **grid,
        z=linear.astype("float32"),
        contours=boundary_at(drawn.fit, 0.5),
        line={"color": MODEL, "width": 3},
        name="Boundary",
        showlegend=True,
        hoverinfo="skip",
    )


def _levels(drawn: Drawn, shown: Points) -> Figure:
    (variable,) = shown.variables.values()
    levels = variable.levels or ()
    codes = np.arange(len(levels), dtype=float)
    means = drawn.at({variable.name: codes}, len(codes))
    figure = new_figure(variable.name, shown.target.mean_label)
    figure.add_trace(drawn.targets(marks.jitter(shown.inputs[variable.name]), shown, "Data"))
    fitted, name = (
        means["prediction"],
        f"{drawn.name}, with its {percentage(drawn.level, 2)} interval",
    )
    name += drawn.kind
    diamonds = marks.dots(
        codes + 0.3, fitted, name, "%{y:.6~g}", color=MODEL, size=13, symbol="diamond"
    )
    figure.add_trace(
        diamonds.update(error_y=marks.whiskers(fitted, means["lower"], means["upper"]))
    )
    figure.note = marks.SPREAD_NOTE
    return figure.update_xaxes(marks.category_axis(levels))


def _mean(drawn: Drawn, shown: Points) -> Figure:
    rows = np.asarray(row_numbers(shown.index))
    ends, mean = rows[[0, -1]], drawn.at({}, 2)
    figure = new_figure("Row", shown.target.mean_label)
    figure.add_trace(drawn.targets(rows, shown, "Data"))
    figure.add_trace(marks.band(ends, mean["lower"], mean["upper"], drawn.band_name))
    return figure.add_trace(marks.line(ends, mean["prediction"], drawn.name, crowd=len(shown)))


def _against_fitted(drawn: Drawn, shown: Points) -> Figure:
    x, title = drawn.through(shown), shown.target.mean_label
    figure, guide = (
        new_figure(f"Fitted {title}", f"Observed {title}"),
        models.evenly_spaced(x[~np.isnan(x)], 2),
    )
    curve = marks.line(guide, guide, "Where a perfect fit would lie", crowd=len(shown))
    return figure.add_traces([drawn.targets(x, shown, "Data"), curve])


def _against_log_odds(drawn: Drawn, shown: Points) -> Figure:
    x = linear_at(drawn.fit, shown.inputs, len(shown))[0]
    figure, guide = (
        new_figure("Fitted log-odds, ⟦θ⟧ᵀx", shown.target.mean_label),
        models.evenly_spaced(x, 200),
    )
    curve = marks.line(guide, drawn.fit.family.mean(guide), "Fit", crowd=len(shown))
    return figure.add_traces([drawn.dots(x, shown.y, shown, "Data"), curve])

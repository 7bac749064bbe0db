"""Fit's pictures of a large model: each feature's effect, and added-variable plots."""

import numpy as np
import streamlit as st

from core.demos import EffectPlot, added_variable, effect_plot
from core.models import Fit, picture_for, typical_inputs
from core.wording import listing, number

from ...kit import markdown, show, widgets
from ...kit.figures import DASHES, DATA, MODEL, Figure, Json, group_style, marks, new_figure
from ...state import Workbench, choices, derived, settings
from .unseen import picture

_MOST_PANELS = 6
Held = tuple[tuple[str, float], ...]


def is_too_large_to_draw(fit: Fit) -> bool:
    return picture_for(fit.design.observations) in ("fitted", "log-odds")


def pictures(bench: Workbench) -> None:
    fit, features = bench.fit, bench.spec.features
    if len(features) < 2:
        show.chart(picture(bench), "model")
        return
    views = {
        "whole": "Against fitted" if is_too_large_to_draw(fit) else "The fit",
        "effects": "Effects",
    }
    views |= {} if fit.penalty else {"added": "Added variable"}
    with st.container(horizontal=True, vertical_alignment="center"):
        view = widgets.views(
            settings.FIT_VIEW.among(views, "effects" if is_too_large_to_draw(fit) else None)
        )
        if view != "whole":
            names = (
                features
                if view == "effects"
                else fit.design.labels[int(fit.design.spec.intercept) :]
            )
            shown = _choose_panels(names, view)
        held = _choose_held(fit) if view == "effects" else ()
    if view == "whole":
        show.chart(picture(bench, 340), "model")
        return
    height = 330 if len(shown) <= 3 else 215
    with st.grid(
        3 if len(shown) > 4 else len(shown) if len(shown) < 4 else 2,
        min_column_width=230,
        gap="xsmall",
    ):
        for at, name in enumerate(shown):
            figure = (
                effect_figure(fit, name, held, height)
                if view == "effects"
                else _added_figure(fit, name, height)
            )
            show.chart(figure, f"{view} {at}")
    show.caption(about_effects(fit, held) if view == "effects" else _ABOUT_ADDED)


_ABOUT_ADDED = (
    "Both axes show what the other terms leave unexplained, so the slope is the coefficient, and a "
    "far point is one that steers it. Up to 600 rows are drawn."
)


def about_effects(fit: Fit, held: Held = ()) -> str:
    rows = fit.design.observations
    values = typical_inputs(rows) | dict(held)
    places = listing(
        (f"{name} {rows.variables[name].words(at)}" for name, at in values.items()), most=5
    )
    points = (
        "up to 600 rows’ residuals" if fit.family.has_sigma else "the mean residuals of like rows"
    )
    band = (
        f", with 95% bands{f' by {fit.errors.title} errors' * bool(fit.textbook)}" * fit.has_errors
    )
    return f"One feature moves at a time{band}. Points add {points}. The others are held: {places}."


@derived(entries=2 * _MOST_PANELS)
def effect_figure(fit: Fit, name: str, held: Held, height: int) -> Figure:
    plot = effect_plot(fit, name, dict(held))
    variable, rows = plot.variable, fit.design.observations
    figure = new_figure(name, rows.take(slice(0)).in_units().mean_label, height)
    figure.update_layout(margin_t=30 if plot.strands[0].label else 8, legend_font_size=12)
    for at in range(len(plot.strands)):
        _add_strand(figure, plot, at, fit.family.has_sigma)
    if variable.levels is not None:
        figure.update_xaxes(marks.category_axis(variable.levels))
    return figure


def _add_strand(figure: Figure, plot: EffectPlot, at: int, are_rows: bool) -> None:
    strand, variable, count = plot.strands[at], plot.variable, len(plot.strands)
    style: Json = group_style(at) if strand.label else {"color": DATA}
    colour, curve, points = style["color"] if strand.label else MODEL, strand.curve, strand.points
    x, own = curve.index.to_numpy(), points["x"].to_numpy()
    if variable.is_category:
        shift = 0.6 * ((at + 0.5) / count - 0.5)
        x, own = x + shift, marks.jitter(own + shift, 0.2 / count * are_rows)
    else:
        x, own = variable.shown(x), variable.shown(own)
    if are_rows:
        faint: Json = {"size": 8 if len(points) < 30 else 4, "opacity": 0.45}
        figure.add_trace(marks.points(own, points["y"], points.index, **style, **faint))
    else:
        figure.add_trace(marks.dots(own, points["y"], "", marks.PLACE, **style, size=6))
    fitted = curve["prediction"]
    if variable.is_category:
        dots = marks.dots(
            x, fitted, strand.label, "%{y:.6~g}", color=colour, size=11, symbol="diamond"
        )
        figure.add_trace(
            dots.update(error_y=marks.whiskers(fitted, curve["lower"], curve["upper"], colour))
        )
        return
    if curve["lower"].notna().all():
        figure.add_trace(marks.band(x, curve["lower"], curve["upper"], "", colour))
    figure.add_trace(marks.line(x, fitted, strand.label, colour, dash=DASHES[at % len(DASHES)]))


@derived(entries=2 * _MOST_PANELS)
def _added_figure(fit: Fit, label: str, height: int) -> Figure:
    term = fit.design.labels.index(label)
    table = added_variable(fit, term)
    figure = new_figure(f"{label} | others", f"{fit.design.spec.target} | others", height)
    ends, size = table.sort_values("x").iloc[[0, -1]], 8 if len(table) < 30 else 4
    figure.add_trace(marks.points(table["x"], table["y"], table.index, size=size))
    return figure.add_trace(
        marks.line(ends["x"], ends["line"], f"Slope {number(fit.estimates[term])}")
    )


def _choose_panels(names: list[str], view: str) -> list[str]:
    if len(names) <= _MOST_PANELS:
        return names
    setting = settings.PANELS if view == "effects" else settings.ADDED_PANELS
    with st.popover(f"{_MOST_PANELS} of {len(names)}"):
        chosen = widgets.multiselect(
            f"Draw up to {_MOST_PANELS}", setting.among(names, names[:_MOST_PANELS])
        )
    return chosen[:_MOST_PANELS] or names[:1]


def _choose_held(fit: Fit) -> Held:
    rows = fit.design.observations
    panel = st.popover("Hold the others at", key="held", on_change="rerun")
    held = {}
    for name, usual in _typical(fit).items():
        variable, setting = rows.variables[name], settings.HELD.of(name)
        if variable.levels is not None:
            levels = setting.among(variable.levels, variable.levels[int(usual)])
            if panel.open:
                with panel:
                    widgets.select(markdown(name), levels)
            held[name] = float(variable.levels.index(choices.get(levels)))
        else:
            low, high = map(float, rows.ranges[name])
            within = setting.between(low, high, float(np.clip(float(f"{usual:.6g}"), low, high)))
            if panel.open and low < high:
                with panel:
                    widgets.number(
                        markdown(variable.label), within, step=float(f"{(high - low) / 10:.1g}")
                    )
            held[name] = choices.get(within)
    return tuple(held.items())


@derived()
def _typical(fit: Fit) -> dict[str, float]:
    return typical_inputs(fit.design.observations)

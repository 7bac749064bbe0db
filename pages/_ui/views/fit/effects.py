"""Fit's pictures of a large model: each feature's effect, and added-variable plots."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from core.demos import (
    EffectPlot,
    added_variable,
    effect_plot,
    has_added_variables,
    has_squares,
    telling_features,
)
from core.laboratory import can_be_straightened
from core.models import Fit, followers_of, free_features, picture_for, typical_inputs
from core.wording import counted, listing, number

from ...kit import markdown, show, widgets
from ...kit.figures import (
    DASHES,
    DATA,
    MODEL,
    Figure,
    Json,
    class_figure,
    class_style,
    group_style,
    marks,
    new_figure,
    on_axes,
)
from ...kit.morph import show_morph
from ...state import Setting, Workbench, choices, derived, settings
from .groups import choose_columns, group_picture, groupings
from .parameters import choose_limits, drag
from .squares import squares, suit_own_picture
from .straightened import choose_way, side_by_side
from .unseen import picture

_MOST_PANELS = 6
Held = tuple[tuple[str, float], ...]
_telling = derived()(telling_features)


def is_too_large_to_draw(fit: Fit) -> bool:
    """Whether the effects should come first, since no one picture shows what each feature does."""
    if fit.family.is_multiclass:  # its own picture is a slice, however many features there are
        return False
    has_followers = len(_free(fit)) < len(fit.design.spec.terms)
    return bool(_free(fit)) and (has_followers or _is_against_fitted(fit))


def _is_against_fitted(fit: Fit) -> bool:
    picture = picture_for(fit.design.points)
    return picture in ("fitted", "log-odds") and not fit.family.is_multiclass


def pictures(bench: Workbench) -> None:
    fit = bench.fit
    views = _views(fit, has_groups=bool(groupings(bench)))
    if len(views) == 1:
        _whole(bench, 380, _has_own_squares(fit))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        usual = "effects" if "effects" in views and is_too_large_to_draw(fit) else None
        view = widgets.views(settings.FIT_VIEW.among(views, usual))
        if view in ("effects", "added"):
            _controls(fit, view)
        elif fit.family.is_multiclass:
            slice_controls(fit)
        columns = choose_columns(bench) if view == "groups" else None
        way = choose_way(fit) if view == "straightened" else None
        if view == "parameters" and bench.spec.curve:
            choose_limits(bench.spec.curve)
    if way:
        side_by_side(fit, way)
        return
    if view == "parameters" and bench.spec.curve:
        drag(bench.rows, bench.spec.curve, fit.estimates)
        return
    if columns:
        group_picture(fit, *columns)
        return
    if view in ("whole", "squares"):
        _whole(bench, 340, view == "squares" or _has_own_squares(fit))
        return
    shown, held = chosen_panels(fit, view), chosen_held(fit)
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


def _has_own_squares(fit: Fit) -> bool:
    """Whether the squares are on the fit's picture. They hide bars, and mislead on log axes."""
    spec, is_plain = fit.design.spec, choices.get(settings.AXES) == "plain"
    return suit_own_picture(fit) and is_plain and not (spec.has_error_bars or spec.curve)


def _views(fit: Fit, has_groups: bool) -> dict[str, str]:
    has_several, is_curve = len(fit.design.spec.features) > 1, bool(fit.design.spec.curve)
    is_offered = {
        "whole": True,
        "squares": has_squares(fit) and not _has_own_squares(fit),
        "effects": has_several and bool(_free(fit)),
        "added": has_several and not is_curve and has_added_variables(fit),
        "groups": has_groups and not is_curve,
        "parameters": is_curve,
        "straightened": can_be_straightened(fit),
    }
    titles = dict(settings.FIT_VIEW.options or {})
    if _is_against_fitted(fit):
        titles["whole"] = "R², against fitted" if has_squares(fit) else "Against fitted"
    return {view: title for view, title in titles.items() if is_offered[view]}


def explain_missing_views(fit: Fit) -> None:
    """Say why this noise lacks a picture that other models have."""
    if fit.family.is_multiclass:
        show.caption(
            "There is no Added variable or Groups picture: each draws a line through one number "
            "for each row, and several classes have no such number."
        )
    elif not fit.family.has_curvature and len(fit.design.spec.features) > 1:
        show.caption(
            "There is no Added variable picture: its slope equals the coefficient only in a fit "
            "that ends as least squares, and a median fit does not."
        )


def _whole(bench: Workbench, height: int, with_squares: bool) -> None:
    if with_squares:
        show_morph(squares(bench.fit, bench.truth, height), "model")
    else:
        show.chart(whole_figure(bench, height), "model")


def whole_figure(bench: Workbench, height: int) -> Figure:
    """Return the model's one picture. For several classes, that is the slice that was chosen."""
    return (
        chosen_slice(bench.fit, height)
        if bench.fit.family.is_multiclass
        else on_axes(picture(bench, height), bench.fit.design.points, choices.get(settings.AXES))
    )


def chosen_slice(fit: Fit, height: int) -> Figure:
    over = [*map(choices.get, _axes_settings(fit))] or _telling(fit)
    return _slice(fit, tuple(over), chosen_held(fit), height)


def slice_controls(fit: Fit) -> None:
    """Offer the two features that the regions are drawn over, and where the others are held."""
    axes = _axes_settings(fit)
    for label, setting in zip(("Across", "Up"), axes, strict=False):
        widgets.select(label, setting, width=220, label_visibility="collapsed")
    _hold_door(fit, but=[*map(choices.get, axes)] or _telling(fit))


def _axes_settings(fit: Fit) -> list[Setting[Any]]:
    """Return the settings of the two axes, or none if there is nothing to choose between."""
    ranges = fit.design.points.ranges
    names = [name for name in _free(fit) if name in ranges and np.ptp(ranges[name])]
    if len(names) <= 2:
        return []
    (first, second), (x, y) = _telling(fit), settings.REGION_AXES
    x = x.among({name: f"Across: {name}" for name in names}, first)
    across = choices.get(x)
    others = {name: f"Up: {name}" for name in names if name != across}
    return [x, y.among(others, first if across == second else second)]


@derived(entries=4)
def _slice(fit: Fit, over: tuple[str, ...], held: Held, height: int) -> Figure:
    return class_figure(fit, height, over=over, held=dict(held))


_ABOUT_ADDED = (
    "Both axes show what the other terms leave unexplained, so the slope is the coefficient, and a "
    "far point is one that steers it. Up to 600 rows are drawn."
)


def about_effects(fit: Fit, held: Held = ()) -> str:
    """Return the caption of the effect plots."""
    rows, free, values = fit.design.points, _free(fit), _typical(fit) | dict(held)
    bands = ", with 95% bands" if fit.inference.has_errors else ""
    places = listing(
        (f"{name} {rows.variables[name].words(values[name])}" for name in free), most=5
    )
    said = [f"One feature moves at a time{bands}, and the others are held: {places}."]
    if len(free) == 1:
        said = [f"The curve is the model along {free[0]}{bands}."]
    for name in free:
        if followers := followers_of(rows, name):
            said.append(f"As {name} moves, {listing(followers)} must move with it.")
    if fit.target.centre != "mean":
        said.append(f"A curve is the {fit.target.centre} of {fit.target.name}.")
    points = "the curve plus one row’s residual"
    if fit.family.has_classes:
        points = "the curve plus the mean residual of like rows"
    elif fit.target.is_transformed or not fit.family.link.is_identity:
        points += f", which is added in {fit.target.linear_label}"
    if sample := EffectPlot.sample_for(fit):
        points += f", for a sample of {sample:,}"
    return " ".join([*said, f"Each point is {points}."])


@derived(entries=2 * _MOST_PANELS)
def effect_figure(fit: Fit, name: str, held: Held, height: int) -> Figure:
    plot = effect_plot(fit, name, dict(held))
    variable, rows = plot.variable, fit.design.points
    title = rows.take(slice(0)).in_units().as_rates().target.mean_label
    figure = new_figure(name, "Probability" if fit.family.is_multiclass else title, height)
    figure.update_layout(margin_t=30 if plot.strands[0].label else 8, legend_font_size=12)
    for at in range(len(plot.strands)):
        _add_strand(figure, plot, at, fit)
    partner = plot.partner
    if partner and len(plot.strands) < len(partner.levels or ()):
        levels = counted(len(partner.levels or ()), "level")
        figure.note = f"{partner.name} has {levels}; the {len(plot.strands)} commonest are drawn."
    if variable.levels is not None:
        figure.update_xaxes(marks.small_category_axis(name, variable.levels))
    return figure


def _most_count(fit: Fit) -> float:
    counts = fit.design.points.counts
    return 1.0 if counts is None else counts.max()


def _add_strand(figure: Figure, plot: EffectPlot, at: int, fit: Fit) -> None:
    strand, variable, count = plot.strands[at], plot.variable, len(plot.strands)
    are_rows, most = not fit.family.has_classes, _most_count(fit)
    style_of = class_style if fit.family.is_multiclass else group_style
    style: Json = style_of(at) if strand.label else {"color": DATA}
    colour, curve, points = style["color"] if strand.label else MODEL, strand.curve, strand.points
    x, own = curve.index.to_numpy(), points["x"].to_numpy()
    if variable.is_category:
        shift = 0.6 * ((at + 0.5) / count - 0.5)
        x, own = x + shift, marks.jitter(own + shift, 0.2 / count if are_rows else 0)
    else:
        x, own = variable.shown(x), variable.shown(own)
    if are_rows:
        faint: Json = {"size": 8 if len(points) < 30 else 4, "opacity": 0.45}
        sizes: Json = {"counts": points.get("count"), "most_count": most}
        figure.add_trace(marks.points(own, points["y"], points.index, **style, **faint, **sizes))
    else:
        figure.add_trace(marks.dots(own, points["y"], "", marks.PLACE, **style, size=6))
    fitted = curve["prediction"]
    if variable.is_category:
        dots = marks.dots(
            x,
            fitted,
            strand.label,
            "%{x}: %{y:.6~g}" if count == 1 else "%{y:.6~g}",
            color=colour,
            size=11,
            symbol=style["symbol"] if fit.family.is_multiclass else "diamond",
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
    modelled = fit.target.linear_label
    figure = new_figure(f"{label} | others", f"{modelled} | others", height)
    ends, size = table.sort_values("x").iloc[[0, -1]], 8 if len(table) < 30 else 4
    figure.add_trace(
        marks.points(table["x"], table["y"], table.index, counts=table.get("count"), size=size)
    )
    return figure.add_trace(
        marks.line(ends["x"], ends["line"], f"Slope {number(fit.estimates[term])}")
    )


def chosen_panels(fit: Fit, view: str = "effects") -> list[str]:
    setting = _panels_setting(fit, view)
    return choices.get(setting)[:_MOST_PANELS] or setting.default


def chosen_held(fit: Fit) -> Held:
    def code(name: str, value: Any) -> float:
        levels = fit.design.points.variables[name].levels
        return float(levels.index(value) if levels else value)

    return tuple(
        (name, code(name, choices.get(each))) for name, each in _held_settings(fit).items()
    )


def _panels_setting(fit: Fit, view: str) -> Setting[Any]:
    design, setting = fit.design, settings.PANELS if view == "effects" else settings.ADDED_PANELS
    names = _free(fit) if view == "effects" else design.labels[int(design.spec.intercept) :]
    return setting.among(names, names[:_MOST_PANELS])


def _held_settings(fit: Fit) -> dict[str, Setting[Any]]:
    rows, found = fit.design.points, dict[str, Setting[Any]]()
    for name in _free(fit):
        usual = _typical(fit)[name]
        if levels := rows.variables[name].levels:
            found[name] = settings.HELD.of(name).among(levels, levels[int(usual)])
        else:
            low, high = map(float, rows.ranges[name])
            found[name] = settings.HELD_NUMBER.of(name).between(
                low, high, float(np.clip(float(f"{usual:.6g}"), low, high))
            )
    return found


def _controls(fit: Fit, view: str) -> None:
    panels = _panels_setting(fit, view)
    count = len(panels.options or ())
    if count > _MOST_PANELS:
        with st.popover(f"{len(chosen_panels(fit, view))} of {count}"):
            widgets.multiselect(f"Draw up to {_MOST_PANELS}", panels)
    if view == "effects" and len(_free(fit)) > 1:
        _hold_door(fit)


def _hold_door(fit: Fit, but: Sequence[str] = ()) -> None:
    held = {name: each for name, each in _held_settings(fit).items() if name not in but}
    if not held:
        return
    door = st.popover("Hold the others at", key="held", on_change="rerun")
    if door.open:
        with door:
            for name, setting in held.items():
                label = markdown(fit.design.points.variables[name].label)
                if not setting.limits:
                    widgets.select(label, setting)
                elif width := setting.limits[1] - setting.limits[0]:
                    widgets.number(label, setting, step=float(f"{width / 10:.1g}"))


@derived()
def _free(fit: Fit) -> list[str]:
    return free_features(fit.design.points)


@derived()
def _typical(fit: Fit) -> dict[str, float]:
    return typical_inputs(fit.design.points)

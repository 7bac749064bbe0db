"""A curve's parameters: dragged by hand, started, bounded or fixed."""

from functools import partial

import numpy as np
import streamlit as st

from core.arrays import Floats
from core.curves import CurveSpec, NoCurve, rough_values
from core.design import Observations, curve_rows
from core.laboratory import slider_stops, sum_of_squares
from core.models import padded, sweep_of
from core.wording import number

from ...kit import html_sentence, live, markdown, show, widgets
from ...kit.figures import EXACT, Figure, marks, new_figure, on_axes
from ...state import Setting, Workbench, choices, derived, settings

_MOST_DIALS, _MOST_POINTS, _HEIGHT = 8, 600, 340
_TITLES = ("Start at", "Lowest", "Highest", "Fix at")


def without_a_fit(bench: Workbench, error: NoCurve) -> None:
    """Say why the search has no answer, and let the user take over."""
    curve, rows = bench.spec.curve, bench.rows
    assert curve is not None
    values = _rough(rows, curve) if error.values is None else error.values
    show.warning(str(error))
    with st.container(horizontal=True, vertical_alignment="center"):
        for name in error.names[:3] if len(curve.names) > 1 else ():
            value = float(f"{values[curve.names.index(name)]:.3g}")
            label = markdown(f"Fix {name} at {number(value, 3)}")
            st.button(label, on_click=choices.put, args=(settings.FIX.of(name), value))
        choose_limits(curve)
    starts = [
        value if each.start is None else each.start
        for each, value in zip(curve.free, values, strict=True)
    ]
    drag(rows, curve, np.array(starts, float), is_best=False)


_rough = derived()(lambda rows, curve: rough_values(curve, curve_rows(rows)))


def choose_limits(curve: CurveSpec) -> None:
    with st.container(width=220), widgets.Door("Start, bound or fix", "curve_limits"):
        for name in (each.name for each in curve.parameters):
            with widgets.row(gap="xsmall", wrap=False):
                for title, pattern in zip(_TITLES, settings.OF_A_PARAMETER, strict=True):
                    setting = pattern.of(name)
                    value, keep = choices.get(setting), partial(choices.put, setting)
                    label = f"{markdown(name)}: {title.lower()}"
                    widgets.optional_number(
                        label, setting.name, value, keep, format="%.6g", width=130
                    )


def drag(rows: Observations, curve: CurveSpec, values: Floats, is_best: bool = True) -> None:
    """Draw a slider for each parameter, about these values, with the curve following."""
    picture, controls = st.columns([3, 2], gap="medium", vertical_alignment="center")
    stops = _stops(rows, curve, tuple(values))
    tried = [
        settings.TRY.of(name).usually(own[0]) for name, own in zip(curve.names, stops, strict=True)
    ]
    with controls:
        with st.container(gap=None, key="parameter_dials"):
            dials = [
                live.dial(name, setting, own, partial(number, digits=5))
                for name, setting, own in zip(curve.names[:_MOST_DIALS], tried, stops, strict=False)
            ]
        with st.container(horizontal=True, gap="xsmall"):
            st.button("Search from here", on_click=_start_at, args=(curve, tried))
            st.button(
                "Back to the best fit" if is_best else "Reset", on_click=_reset, args=(tried,)
            )
        if tried[_MOST_DIALS:]:
            show.caption(f"Only the first {_MOST_DIALS} parameters have sliders.")
    best = tuple(values) if is_best else None
    stage = live.Stage(
        _frame, rows, curve, best, choices.get(settings.AXES), *dials, *values[_MOST_DIALS:]
    )
    with picture:
        stage.show("by hand")
    stage.show("its misses")


@derived()
def _stops(rows: Observations, curve: CurveSpec, values: tuple[float, ...]) -> list[list[float]]:
    return slider_stops(rows, curve, np.array(values))


def _start_at(curve: CurveSpec, tried: list[Setting[float]]) -> None:
    values = [*map(live.latest, tried)]
    for name, value in zip(curve.names, values, strict=True):
        choices.put(settings.GUESS.of(name), value)
    choices.forget(*tried)
    choices.name_action("the search from your values")


def _reset(tried: list[Setting[float]]) -> None:
    for setting in tried:
        live.latest(setting)
    choices.forget(*tried)


def _frame(
    rows: Observations, curve: CurveSpec, best: tuple[float, ...] | None, axes: str, *tried: float
) -> live.Frame:
    values, measure = (
        np.array(tried),
        "χ²" if rows.spec.has_error_bars else "The sum of squared misses",
    )
    total = sum_of_squares(rows, curve, values)
    said = (
        f"{measure} is {number(total)}."
        if np.isfinite(total)
        else "Here the curve has no value in some row."
    )
    if best:
        said += f" The least possible is {number(sum_of_squares(rows, curve, np.array(best)))}."
    return {"by hand": _figure(rows, curve, values, best, axes), "its misses": html_sentence(said)}


def _figure(
    rows: Observations, curve: CurveSpec, values: Floats, best: tuple[float, ...] | None, axes: str
) -> Figure:
    shown, title = rows.sample(_MOST_POINTS), rows.target.mean_label
    low, high = padded(shown.y_less_offset, 0.15)
    if len(rows.numeric) > 1:
        figure = new_figure(f"Your curve’s {title}", f"Observed {title}", _HEIGHT)
        figure.add_trace(
            marks.points(curve.at(shown.inputs, values), shown.y_less_offset, shown.index, "Data")
        )
        figure.add_trace(
            marks.line(
                [low, high], [low, high], "Where a perfect fit would lie", EXACT, dash="dash"
            )
        )
        return marks.label_sample(figure.update_xaxes(range=[low, high]), len(shown), len(rows))
    (variable,) = rows.numeric
    figure, x = new_figure(variable.name, title, _HEIGHT), sweep_of(rows.inputs[variable.name], 300)
    dots = marks.points(
        variable.shown(shown.inputs[variable.name]), shown.y_less_offset, shown.index, "Data"
    )
    figure.add_trace(marks.with_bars(dots, shown.error_bars))

    def heights(values: Floats) -> Floats:  # far out of sight, a line would only slow the drawing
        return np.clip(curve.at({variable.name: x}, values), 9 * low - 8 * high, 9 * high - 8 * low)

    if best:
        figure.add_trace(
            marks.line(
                variable.shown(x), heights(np.array(best)), "Best fit", EXACT, dash="dash", width=2
            )
        )
    figure.add_trace(marks.line(variable.shown(x), heights(values), "Your curve"))
    figure = on_axes(figure.update_yaxes(range=[low, high]), shown, axes)
    return marks.label_sample(figure, len(shown), len(rows))

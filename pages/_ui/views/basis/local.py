"""Local regression on the Basis page: the window round a point, and the choice of its width."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.arrays import Floats
from core.demos import Smoother, SpanSweep, sweep_spans, tricube
from core.design import Design
from core.diagnostics import Judge
from core.explain import local_notes, span_sentence, window_sentence
from core.models import padded
from core.rounding import round_places
from core.wording import number

from ...kit import curve_controls, html_sentence, live, show
from ...kit.figures import (
    DATA,
    INK,
    MUTED,
    RESIDUAL,
    TEST,
    Figure,
    Json,
    curves,
    marks,
    new_figure,
    translucent,
)
from ...state import Workbench, derived, settings
from .contest import Contest

_HEIGHT, _MOST_POINTS = 370, 1_000
_ONLY_MEASUREMENTS = (
    "Local regression is least squares in a moving window, so it is for a measurement with "
    "Gaussian noise. For this model, choose a spline."
)


def local_regression(bench: Workbench, contest: Contest, row: DeltaGenerator) -> None:
    design, column = contest.judge.design, contest.judge.column
    if not design.family.is_least_squares:
        show.notes([_ONLY_MEASUREMENTS])
        return
    sweep = _swept(design, column, contest.judge.split)
    spans, variable = sweep.errors.index.tolist(), design.points.variables[column]
    low, high = map(float, design.points.ranges[column])
    places = round_places(low, high)
    with row:
        span = live.dial(
            "Bandwidth", settings.SPAN.among(spans, sweep.advised), spans, "{}%".format
        )
        at = settings.LOCAL_AT.between(low, high, places[len(places) // 3])
        place = live.dial("Point", at, places, variable.words, plays=True)
    stage = live.Stage(_frame, contest.judge, contest.is_sine, span, place)
    stage.side_by_side(window=11, errors=9)
    stage.show("verdict")
    notes = [*design.row_notes, *local_notes(design.points, column), *contest.notes(bench)]
    curve_controls.data_notes(bench, contest.is_sine, notes)
    with st.expander("Errors by bandwidth"):
        table = sweep.errors.map(lambda error: number(error, 5)).rename(index="{}%".format)
        titles = {"std_error": "Its standard error"}
        show.table(
            table.rename(columns=lambda n: titles.get(n, n.title())).rename_axis("Bandwidth")
        )


_swept = derived(doing="Validating each bandwidth")(sweep_spans)


_smoother = derived()(Smoother.along)


@derived(entries=24)
def _whole_curve(design: Design, column: str, span: int) -> tuple[Floats, Floats]:
    x = np.linspace(*design.points.ranges[column], 150)
    return x, _smoother(design, column).heights(x, np.array([span / 100]))[0]


def _frame(judge: Judge, is_sine: bool, span: int, place: float) -> live.Frame:
    design, column, current = judge.design, judge.column, Contest(judge, is_sine).current
    sweep, own_error = (
        _swept(design, column, judge.split),
        current.validation if current else np.nan,
    )
    lines = _smoother(design, column).lines(np.array([place]), np.array([span / 100]))
    height, slope, reach = (each.item() for each in lines)
    figure = _window_figure(design, column, place, reach)
    shown = design.points.variables[column].shown
    if is_sine:
        figure.add_trace(curves.truth_line())
    x, heights = _whole_curve(design, column, span)
    ends = np.clip([place - reach, place + reach], x[0], x[-1])
    figure.add_traces(
        [
            marks.line(shown(x), heights, "Local curve", width=3),
            marks.line(shown(ends), height + slope * (ends - place), "Line at the point", INK),
            marks.dots(
                shown(np.array([place])),
                [height],
                "",
                marks.PLACE,
                color=INK,
                size=13,
                symbol="diamond",
            ),
        ]
    )
    said = window_sentence(design.points.variables[column], place, reach, height)
    return {
        "window": figure,
        "errors": _errors_figure(sweep, span, own_error, design.family.error_title),
        "verdict": html_sentence(f"{said} {span_sentence(sweep, span, own_error)}"),
    }


def _window_figure(design: Design, column: str, place: float, reach: float) -> Figure:
    """Draw the rows, each as large and dark as it counts, over the hill of their weights."""
    rows, shown = design.points.sample(_MOST_POINTS), design.points.variables[column].shown
    x, (bottom, top) = rows.inputs[column], padded(rows.y, 0.12)
    figure = new_figure(column, rows.target.mean_label, _HEIGHT).update_yaxes(range=[bottom, top])
    figure.update_xaxes(range=[*shown(np.array(padded(x, 0.03)))]).update_layout(
        legend_font_size=12
    )
    hill = np.linspace(place - reach, place + reach, 61)
    heights = bottom + 0.25 * (top - bottom) * tricube(hill - place, reach)
    outline = marks.line(shown(hill), heights, "Weight", DATA, width=1)
    figure.add_trace(outline.update(fill="toself", fillcolor=translucent(DATA, 0.18)))
    weights, largest = tricube(x - place, reach), 13 if len(x) < 400 else 8
    style: Json = {
        "size": np.round(4 + (largest - 4) * weights, 1),
        "opacity": np.round(0.3 + 0.6 * weights, 2),
    }
    figure.add_trace(marks.points(shown(x), rows.y, rows.index, line_width=0, **style))
    return marks.label_sample(figure, len(rows), len(design.points))


def _errors_figure(sweep: SpanSweep, span: int, own_error: float, title: str) -> Figure:
    errors, figure = (
        sweep.errors,
        new_figure("Bandwidth: % of the rows in a window", title, _HEIGHT),
    )
    spans, least = errors.index, errors.at[sweep.lowest, "validation"]
    every = np.append(errors.drop(columns="std_error"), own_error)
    top = curves.frame_errors(figure, every, max(errors["training"].max(), least), least)
    figure.add_trace(
        curves.series(spans, errors["training"], "Training", DATA, "circle-open", dash="dot")
    )
    figure.add_trace(curves.series(spans, errors["validation"], "Validation", RESIDUAL, "circle"))
    if "test" in errors:
        figure.add_trace(curves.series(spans, errors["test"], "Test", TEST, "square", dash="dash"))
    if own_error <= top:
        figure.add_trace(
            marks.line([0, 100], [own_error] * 2, "Your model", MUTED, dash="dash", width=2)
        )
    figure.add_trace(
        curves.star((sweep.advised, errors.at[sweep.advised, "validation"]), "Advised")
    )
    return curves.add_cursor(figure, span).update_layout(legend_font_size=12)

"""The data that the model moves over during descent, with the exact fit to aim at."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.demos import Outline
from core.design import Points, row_numbers
from core.models import category_groups, padded
from core.solvers import ModelProblem

from ...kit.figures import DATA, EXACT, Figure, Trace, class_style, group_style, marks
from .figures import Limits, small_figure, small_scene

MOST_POINTS = 400  # each has a residual that moves in every frame


@dataclass(frozen=True, eq=False)
class Backdrop:
    figure: Figure
    limits: list[Limits]
    note: str  # that only a sample is drawn, if so
    places: Sequence[np.ndarray] = ()  # of the rows, by axis, if the model passes above or below
    titles: Sequence[str] = ()  # of the axes, if it is 3-D


def backdrop(problem: ModelProblem, outline: Outline) -> Backdrop:
    shown = problem.design.points.sample(MOST_POINTS)
    draws = {"plane": _plane, "boundary": _classes, "fitted": _diagonal, "log-odds": _diagonal}
    if problem.design.family.is_multiclass:
        draws |= {"curve": _class_curves, "log-odds": _own_class}
    shown = shown if outline.kind == "fitted" else shown.as_rates()
    return draws.get(outline.kind, _lines)(problem, outline, shown)


def _sample_note(drawn: int, total: int) -> str:
    return f"a sample of {drawn:,} of {total:,} rows" if drawn < total else ""


def _heights(problem: ModelProblem, outline: Outline, shown: Points) -> Limits:
    """Return room for the data, the exact fit and, unless that would squash them, zero."""
    exact = shown.y if problem.optimum is None else outline.predictions(problem, problem.optimum)
    values = np.append(shown.y, np.clip(exact, *padded(shown.y, 0.5)))
    with_zero = np.append(values, 0)
    return padded(with_zero if np.ptp(with_zero) < 5 * np.ptp(values) else values)


def _lines(problem: ModelProblem, outline: Outline, shown: Points) -> Backdrop:
    limits = [padded(outline.places[0], 0.04), _heights(problem, outline, shown)]
    figure = small_figure("Row", shown.target.mean_label, limits)
    if outline.kind == "mean":
        across = np.asarray(row_numbers(shown.index))
        figure.add_trace(_points(across, shown.y, shown, shown))
    elif outline.kind == "levels":
        (variable,) = shown.variables.values()
        figure = small_figure(variable.name, shown.target.mean_label, limits)
        across = marks.jitter(shown.inputs[variable.name])
        figure.add_trace(_points(across, shown.y, shown, shown))
        figure.update_xaxes(marks.category_axis(variable.levels or ()))
    else:
        across = shown.inputs[shown.numeric[0].name]
        figure = _groups(problem.design.points, shown, limits)
    _add_exact_curves(figure, problem, outline)
    note = _sample_note(len(shown), len(problem.design.points))
    return Backdrop(figure, limits, note, [across, shown.y])


def _add_exact_curves(figure: Figure, problem: ModelProblem, outline: Outline) -> None:
    if problem.optimum is not None:
        x, y = outline.places[0], outline.predictions(problem, problem.optimum)
        gapped = [
            np.concatenate([[*v[strand], np.nan] for strand in outline.strands]) for v in (x, y)
        ]
        figure.add_trace(_exact_line(*gapped))


def _class_curves(problem: ModelProblem, outline: Outline, shown: Points) -> Backdrop:
    """Return axes for each class's probability, with the rows above them, a class to a line."""
    (variable,), names = shown.numeric, shown.target.classes or ()
    limits = [padded(outline.places[0], 0.04), (-0.03, 1.26)]
    figure = small_figure(variable.label, "Probability", limits)
    figure.update_yaxes(tickvals=[0, 0.25, 0.5, 0.75, 1])
    heights = np.linspace(1.05, 1.21, len(names))
    for code, name in enumerate(names):
        members = shown.take(shown.y == code)
        x, y = members.inputs[variable.name], np.full(len(members), heights[code])
        figure.add_trace(_points(x, y, members, shown, name).update(marker=class_style(code)))
    _add_exact_curves(figure, problem, outline)
    note = _sample_note(len(shown), len(problem.design.points))
    return Backdrop(_with_room_for_legend(figure), limits, note)


def _own_class(problem: ModelProblem, outline: Outline, shown: Points) -> Backdrop:
    """Return axes on which each row moves towards certainty of the class that it is in."""
    names = shown.target.classes or ()
    limits = [(-0.04, 1.04), (-0.5, len(names) - 0.5)]
    figure = small_figure("Probability of the row’s own class", shown.spec.target, limits)
    figure.update_yaxes(marks.category_axis(names) | {"range": limits[1]})
    figure.add_trace(_exact_line(np.ones(2), np.array(limits[1])))
    return Backdrop(figure, limits, _sample_note(len(outline.matrix), problem.design.n_cases))


def _groups(everything: Points, shown: Points, limits: list[Limits]) -> Figure:
    (variable,) = everything.numeric
    figure = small_figure(variable.name, shown.target.mean_label, limits)
    for index, group in enumerate(category_groups(everything)):
        members = shown.take(group.among(shown))
        x = members.inputs[variable.name]
        figure.add_trace(_points(x, members.y, members, shown, group.label, index))
    if variable.origin is not None:
        ticks = np.linspace(*limits[0], 7)[1::2]
        unit = "D" if variable.unit in ("years", "days") else "m"
        dates = variable.shown(ticks).astype(f"datetime64[{unit}]").astype(str)
        figure.update_xaxes(tickvals=ticks, ticktext=dates)
    return _with_room_for_legend(figure) if len(figure.traces) > 1 else figure


def _plane(problem: ModelProblem, outline: Outline, shown: Points) -> Backdrop:
    first, second = shown.numeric
    limits = [*map(padded, outline.places), _heights(problem, outline, shown)]
    titles = [first.label, second.label, shown.target.mean_label]
    figure = small_scene(titles, limits, (1.05, -1.9, 0.7))
    figure.add(
        "scatter3d",
        x=shown.inputs[first.name],
        y=shown.inputs[second.name],
        z=shown.y,
        mode="markers",
        marker={"color": DATA, "size": marks.marker(4 * len(shown))["size"] / 2},
        hoverinfo="skip",
    )
    note = _sample_note(len(shown), len(problem.design.points))
    places = [shown.inputs[first.name], shown.inputs[second.name], shown.y]
    return Backdrop(figure, limits, note, places, titles)


def _classes(problem: ModelProblem, outline: Outline, shown: Points) -> Backdrop:
    first, second = shown.numeric
    limits = [padded(places, 0.03) for places in outline.places]
    figure = small_figure(first.label, second.label, limits)
    for outcome, name in enumerate(shown.target.classes or ()):
        members = shown.take(shown.y == outcome)
        x, y = members.inputs[first.name], members.inputs[second.name]
        style = class_style(outcome)
        figure.add_trace(_points(x, y, members, shown, name).update(marker=style))
    if problem.optimum is not None:
        (ends,) = outline.boundaries(problem, problem.optimum[None])
        figure.add_trace(_exact_line(*marks.segments(*zip(ends[::2].T, ends[1::2].T, strict=True))))
    return Backdrop(
        _with_room_for_legend(figure), limits, _sample_note(len(shown), len(problem.design.points))
    )


def _diagonal(problem: ModelProblem, outline: Outline, shown: Points) -> Backdrop:
    """Return axes on which the rows themselves move, from their prediction to their value."""
    (observed,) = outline.places
    title = shown.target.mean_label
    if outline.kind == "log-odds":
        limits = [(-0.04, 1.04), (-0.35, 1.35)]
        figure = small_figure(title, shown.spec.target, limits)
        figure.update_yaxes(marks.category_axis(shown.target.classes or ()) | {"range": limits[1]})
        figure.update_yaxes(tickangle=-90)
        figure.add_trace(_exact_line(*marks.segments(([0, 1], [0, 1]), ([-0.3, 0.7], [0.3, 1.3]))))
    else:
        limits = [_heights(problem, outline, shown), padded(observed)]
        figure = small_figure(f"Fitted {title}", f"Observed {title}", limits)
        figure.add_trace(_exact_line(np.array(limits[0]), np.array(limits[0])))
    return Backdrop(figure, limits, _sample_note(len(observed), problem.design.n_cases))


def _points(
    x: np.ndarray, y: np.ndarray, rows: Points, among: Points, name: str = "", group: int = 0
) -> Trace:
    """Return markers for these rows, sized as suits all those that they are drawn `among`."""
    style = {"size": 9 if len(among) < 40 else 7, **group_style(group)}
    most = 0 if among.counts is None else among.counts.max()
    return marks.points(x, y, rows.index, name, len(among), rows.counts, most, **style)


def _exact_line(x: np.ndarray, y: np.ndarray) -> Trace:
    return marks.line(x, y, colour=EXACT, width=2, dash="dash").update(hoverinfo="skip")


def _with_room_for_legend(figure: Figure) -> Figure:
    return figure.update_layout(legend={"yanchor": "bottom"}, margin={"t": 24})

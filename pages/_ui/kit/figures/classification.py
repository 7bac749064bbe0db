"""Pictures of a classifier: its boundary, its ROC curve and its calibration."""

from copy import copy
from typing import Any

import numpy as np
import pandas as pd

from core import descent
from core.diagnostics import Confusion, Scores, is_impossible
from core.models import Fit, linear_at, picture_for

from . import marks
from .figure import Figure, Trace
from .model import boundary_at, fitted_at
from .theme import DASHES, DATA, EXACT, MODEL, MUTED, RESIDUAL, RUN_COLOURS, new_figure

HEIGHT = 330
_SHARE_AXIS = {"range": [-0.03, 1.03], "tickvals": [0, 0.25, 0.5, 0.75, 1]}


def with_threshold(model: Figure, fit: Fit, threshold: float) -> Figure:
    """Return the model's own picture, with where this threshold cuts it."""
    figure = model.copy()
    if picture_for(fit.design.points) == "boundary":
        figure.traces[-1] = copy(figure.traces[-1]).update(contours=boundary_at(fit, threshold))
    else:
        marks.add_level(figure, threshold, dash="dash")
    return figure


def roc_figure(
    training: Scores, held_out: Scores | None, chosen: Confusion, height: int = HEIGHT
) -> Figure:
    figure = new_figure("False positive rate", "Recall", height)
    figure.add_trace(marks.line([0, 1], [0, 1], colour=MUTED, width=1, dash="dot"))
    figure.add_trace(marks.line(*training.roc, "Training"))
    if held_out:
        figure.add_trace(marks.line(*held_out.roc, "Held out", DATA, dash="dash", width=2))
    x, y, ring = [chosen.false_positive_rate], [chosen.recall], {"color": "white", "width": 2}
    figure.add_trace(marks.dots(x, y, "", "This threshold", color=MODEL, size=16, line=ring))
    return figure.update_layout(xaxis=_SHARE_AXIS, yaxis=_SHARE_AXIS)


def calibration_figure(
    training: pd.DataFrame, held_out: pd.DataFrame | None = None, height: int = HEIGHT
) -> Figure:
    figure = new_figure("Predicted probability", "Share observed", height)
    x = training["predicted"]
    figure.add_trace(marks.band(x, training["lower"], training["upper"], "95% if right", EXACT))
    figure.add_trace(marks.line(x.iloc[[0, -1]], x.iloc[[0, -1]], colour=EXACT, width=2))
    kinds: list[tuple[pd.DataFrame | None, str, dict[str, Any]]] = [
        (training, "Training", {"color": MODEL}),
        (held_out, "Held out", {"color": DATA, "symbol": "diamond-open", "line_width": 2}),
    ]
    for table, name, style in kinds:
        if table is not None:
            figure.add_trace(_groups(table, table["observed"], name, **style))
    return figure


def binned_residual_figure(groups: pd.DataFrame, height: int = HEIGHT) -> Figure:
    figure = new_figure("Predicted probability", "Mean residual", height)
    x = groups["predicted"]
    marks.add_level(figure)
    figure.add_trace(marks.band(x, groups["lower"] - x, groups["upper"] - x, "95% if right", EXACT))
    return figure.add_trace(
        _groups(groups, groups["observed"] - x, "Groups of rows", color=RESIDUAL)
    )


def probability_figures(line: Fit, curve: Fit, height: int = HEIGHT) -> list[Figure]:
    """Return both fits on the same axes: along a lone feature, or else along the straight fit."""
    points = curve.design.points
    shown = points.sample()
    straight = fitted_at(line, shown)
    numeric = points.numeric
    if len(numeric) == 1:
        x, title = numeric[0].shown(shown.inputs[numeric[0].name]), numeric[0].name
    else:
        x, title = straight, "The straight fit’s score"
    heights = [min(straight.min(), 0) - 0.08, max(straight.max(), 1) + 0.08]
    figures = []
    for fitted in (straight, fitted_at(curve, shown)):
        figure = new_figure(title, points.target.mean_label, height)
        wrong, crowd = is_impossible(fitted), len(shown)
        for bound in (0, 1):
            marks.add_level(figure, bound, dash="dot")
        figure.add_trace(marks.points(x, shown.y, shown.index, "Data", crowd, shown.counts))
        for rows, name, colour, symbol in [
            (~wrong, "Fitted", MODEL, "circle"),
            (wrong, "Impossible", RESIDUAL, "x"),
        ]:
            if rows.any():
                some = x[rows], fitted[rows], shown.index[rows]
                figure.add_trace(marks.points(*some, name, crowd, color=colour, symbol=symbol))
        figure.update_layout(yaxis_range=heights, legend_itemsizing="constant")
        figures.append(marks.label_sample(figure, len(shown), len(points)))
    return figures


def log_odds_figure(fit: Fit, height: int = HEIGHT) -> Figure:
    """Return each row's fitted log-odds, along the model's one numeric feature."""
    points = fit.design.points
    shown, (feature,) = points.sample(), points.numeric
    x = feature.shown(shown.inputs[feature.name])
    log_odds, _ = linear_at(fit, shown.inputs, len(shown))
    figure = new_figure(feature.name, "Logarithm of the odds", height)
    marks.add_level(figure, 0, dash="dot")
    figure.add_trace(marks.points(x, log_odds, shown.index, "Fitted", len(shown), color=MODEL))
    return marks.label_sample(figure, len(shown), len(points))


def runaway_figures(trace: descent.Walk, labels: list[str], height: int = 300) -> list[Figure]:
    """Return the coefficients that run furthest, and the loss, against the step."""
    steps, path = trace.steps[1:], trace.path[1:]
    coefficients = new_figure("Step", "Standardised coefficient", height)
    for place, at in enumerate(np.argsort(-np.abs(path[-1]))[: len(RUN_COLOURS)]):
        line = marks.line(steps, path[:, at], labels[at], RUN_COLOURS[place], dash=DASHES[place])
        coefficients.add_trace(line)
    loss = new_figure("Step", "Log-loss", height).add_trace(marks.line(steps, trace.losses[1:]))
    loss.update_yaxes(rangemode="tozero")
    return [figure.update_xaxes(type="log", dtick=1) for figure in (coefficients, loss)]


def _groups(table: pd.DataFrame, y: pd.Series, name: str, **style: object) -> Trace:
    hover, rows = "%{customdata:,} rows<br>%{x:.3f}, %{y:.3f}", np.asarray(table["rows"])
    return marks.dots(table["predicted"], y, name, hover, size=10, **style).update(customdata=rows)

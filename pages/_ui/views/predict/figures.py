"""New rows drawn on the fit."""

import numpy as np
import pandas as pd

from core.demos import probabilities_at, telling_features
from core.design import Inputs, read_inputs, sample_rows
from core.models import Fit, intervals_as_drawn, linear_at, picture_for, weights_in
from core.wording import percentage

from ...kit.figures import EXACT, INK, Figure, Trace, class_figure, marks, model_figure, on_axes
from ...state import choices, derived, settings

_MOST_DRAWN = 200
_telling = derived()(telling_features)


def prediction_figure(fit: Fit, rows: pd.DataFrame | None, level: float) -> Figure:
    figure = _backdrop(fit, level, choices.get(settings.AXES)).copy()
    if rows is None or not len(rows):
        return figure
    shown = rows.iloc[sample_rows(len(rows), _MOST_DRAWN)]
    inputs, _ = read_inputs(fit.design.points, shown)
    inputs |= weights_in(shown, fit.design.spec)
    with np.errstate(over="ignore", invalid="ignore"):
        if fit.family.is_multiclass:
            figure = _among_classes(fit, inputs, len(shown), level)
        else:
            table = intervals_as_drawn(fit, inputs, len(shown), level)
            figure.add_traces(_marks(fit, inputs, table, level))
    if len(shown) < len(rows):
        drawn = f"{len(shown)} of the {len(rows):,} predictions are drawn."
        figure.note = f"{figure.note} {drawn}"
    return figure


@derived()
def _backdrop(fit: Fit, level: float, axes: str) -> Figure:
    figure = model_figure(fit, 370, level=level, in_units=True)
    return on_axes(figure, fit.design.points.in_units(), axes)


def _among_classes(fit: Fit, inputs: Inputs, n_rows: int, level: float) -> Figure:
    """Return the classes' picture with the new rows marked. It is sliced through a lone row."""
    held = {name: float(values[0]) for name, values in inputs.items()} if n_rows == 1 else {}
    over, variables = _telling(fit), fit.design.points.variables
    figure = class_figure(fit, 320, level, over, held)
    if not over:
        return figure
    places = [
        inputs[name] if variables[name].is_category else variables[name].shown(inputs[name])
        for name in over
    ]
    if len(over) == 2:
        for axis, values in zip(("xaxis", "yaxis"), places, strict=True):
            low, high = figure.layout[axis]["range"]
            if values.min() < low or values.max() > high:
                figure.update_layout(**{axis: {"range": None}})
    else:
        places.append(probabilities_at(fit, inputs, n_rows).max(axis=1))
    name = "New row" if len(over) == 2 else "New row, at its likeliest class"
    look = {"symbol": "star", "color": INK, "size": 20 if n_rows < 20 else 10}
    return figure.add_trace(marks.dots(places[0], places[1], name, marks.PLACE, **look))


def _marks(fit: Fit, inputs: Inputs, table: pd.DataFrame, level: float) -> list[Trace]:
    points, predicted = fit.design.points, table["prediction"]
    picture = picture_for(points)
    numeric = points.numeric
    lower = table.get("prediction_lower", table["lower"])
    upper = table.get("prediction_upper", table["upper"])
    bars = marks.whiskers(predicted, lower, upper, EXACT)
    size = 16 if len(table) < 20 else 9
    marker = {"color": EXACT, "symbol": "diamond", "line": {"color": "white", "width": 1}}
    has_bars = lower.notna().any() and picture != "boundary"
    name = f"Predicted {fit.target.centre}" if fit.target.is_transformed else "Prediction"
    if has_bars:
        name += f", with its {percentage(level, 2)} interval"
    style = {"mode": "markers", "name": name, "marker": marker | {"size": size}}
    if picture == "plane":
        x, y = (inputs[each.name] for each in numeric)
        style["marker"] = marker | {"size": size / 2}
        sticks = dict(zip("xyz", marks.segments((x, x), (y, y), (lower, upper)), strict=True))
        line = {"color": EXACT, "width": 10}
        return [
            Trace("scatter3d", **sticks, mode="lines", line=line, showlegend=False),
            Trace("scatter3d", x=x, y=y, z=predicted, **style),
        ]
    scatter = marks.scatter_for(len(points))
    if picture == "boundary":
        x, y = (each.shown(inputs[each.name]) for each in numeric)
        return [Trace(scatter, x=x, y=y, **style)]
    if picture == "curve":
        x = numeric[0].shown(inputs[numeric[0].name])
    elif picture == "fitted":
        x = predicted
    elif picture == "log-odds":
        x = linear_at(fit, inputs, len(table))[0]
    elif picture == "levels":
        x = next(iter(inputs.values())) - 0.3
    else:
        x = np.zeros(len(table))
    return [Trace(scatter, x=x, y=predicted, error_y=bars, **style)]

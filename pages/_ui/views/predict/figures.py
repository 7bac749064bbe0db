"""New rows drawn on the fit."""

import numpy as np
import pandas as pd

from core.design import Inputs, read_inputs, sample_rows
from core.models import Fit, intervals_in_units, linear_at, picture_for, weights_in
from core.wording import percentage

from ...kit.figures import EXACT, Figure, Trace, marks, model_figure
from ...state import derived

_MOST_DRAWN = 200


def prediction_figure(fit: Fit, rows: pd.DataFrame | None, level: float) -> Figure:
    figure = _backdrop(fit, level).copy()
    if rows is None or not len(rows):
        return figure
    shown = rows.iloc[sample_rows(len(rows), _MOST_DRAWN)]
    inputs, _ = read_inputs(fit.design.points, shown)
    inputs |= weights_in(shown, fit.design.spec)
    with np.errstate(over="ignore", invalid="ignore"):
        table = intervals_in_units(fit, inputs, len(shown), level)
        figure.add_traces(_marks(fit, inputs, table, level))
    if len(shown) < len(rows):
        drawn = f"{len(shown)} of the {len(rows):,} predictions are drawn."
        figure.note = f"{figure.note} {drawn}"
    return figure


@derived()
def _backdrop(fit: Fit, level: float) -> Figure:
    return model_figure(fit, 370, level=level, in_units=True)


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

"""A first look at a table: the target against each other column."""

from math import ceil

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.analysis.slices import MOST_POINTS, sample_rows
from core.design import Variable, sorted_levels
from core.tables import column_kind

from . import marks
from .theme import DATA, MUTED, axis, new_figure

MOST_PANELS = 8
_PER_ROW = 4
_MOST_LEVELS = 12


def overview_figure(frame: pd.DataFrame, target: str, features: tuple[str, ...]) -> go.Figure:
    """The model's features come first and in colour. Labels with many values are not drawn."""
    ordered = [*features, *(name for name in frame.columns if name not in (target, *features))]
    shown = frame.iloc[sample_rows(len(frame), MOST_POINTS)]
    names = [name for name in ordered[:50] if _is_drawable(shown[name])][:MOST_PANELS]
    shown = shown.iloc[sample_rows(len(shown), 2 * MOST_POINTS // max(len(names), 2))]
    n_rows = max(ceil(len(names) / _PER_ROW), 1)
    figure = new_figure(height=300 if n_rows == 1 else 400)
    grid = {"rows": n_rows, "columns": max(ceil(len(names) / n_rows), 1), "ygap": 0.42, "xgap": 0.1}
    figure.update_layout(grid=grid | {"pattern": "independent"}, margin_t=10)
    y, y_axis = _positions(shown[target])
    for panel, name in enumerate(names or ["Row"]):
        x, x_axis = _positions(shown[name]) if names else (shown.index + 1, {})
        colour = DATA if name in features else MUTED
        suffix = str(panel + 1) if panel else ""
        trace = marks.points(x, y, shown.index, crowd=len(shown) * len(names), color=colour)
        figure.add_trace(trace.update(xaxis=f"x{suffix}", yaxis=f"y{suffix}"))
        is_first = panel % grid["columns"] == 0
        figure.layout[f"xaxis{suffix}"] = axis(name, **x_axis)
        figure.layout[f"yaxis{suffix}"] = axis(target * is_first, showticklabels=is_first, **y_axis)
    return marks.label_sample(figure.update_yaxes(matches="y"), len(shown), len(frame))


def _is_drawable(column: pd.Series) -> bool:
    return column_kind(column) != "category" or 0 < column.nunique() <= _MOST_LEVELS


def _positions(column: pd.Series) -> tuple[np.ndarray, dict]:
    if column_kind(column) != "category":
        return column.to_numpy(), {"nticks": 4}
    levels = sorted_levels(column)
    codes = Variable(column.name, levels).numbers(column)
    return marks.jitter(codes), marks.category_axis(levels) if len(levels) <= _MOST_LEVELS else {}

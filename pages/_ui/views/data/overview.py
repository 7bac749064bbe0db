"""A first look at a table: the target against each other column."""

import numpy as np
import pandas as pd

from core.design import Variable
from core.models import MOST_POINTS, sample_rows
from core.spelling import sorted_levels
from core.tables import column_kind

from ...kit.figures import DATA, MUTED, Figure, marks, new_figure

_MOST_PANELS = 8
_MOST_CANDIDATES = 50
_MOST_LEVELS = 12


def overview_figures(
    frame: pd.DataFrame, target: str, features: tuple[str, ...]
) -> tuple[list[Figure], str]:
    """A panel for each column, the model's features first and in colour, and what is left out."""
    ordered = [*features, *(name for name in frame.columns if name not in (target, *features))]
    shown = frame.iloc[sample_rows(len(frame), MOST_POINTS)]
    names = [name for name in ordered[:_MOST_CANDIDATES] if _is_drawable(shown[name])][
        :_MOST_PANELS
    ]
    shown = shown.iloc[sample_rows(len(shown), MOST_POINTS // max(len(names), 1))]
    (y, y_axis), panels = _positions(shown[target], seed=1), []
    for name in names or ["Row"]:
        x, x_axis = _positions(shown[name]) if names else (shown.index + 1, {})
        panel = new_figure(name, target, height=300 if len(names) <= 4 else 195)
        colour = DATA if name in features else MUTED
        size = marks.marker(len(shown) * max(len(names), 1))["size"]
        panel.add_trace(marks.points(x, y, shown.index, color=colour, size=size))
        panels.append(panel.update_layout(xaxis=x_axis, yaxis=y_axis, margin_t=8))
    left_out = [marks.sample_note(len(shown), len(frame))]
    if set(names) - set(features):
        left_out.append("Grey columns are not in the model.")
    if len(names) < len(ordered):
        left_out.append(f"{len(names)} of the {len(ordered):,} other columns are drawn.")
    return panels, " ".join(left_out).strip()


def _is_drawable(column: pd.Series) -> bool:
    return column_kind(column) != "category" or 0 < column.nunique() <= _MOST_LEVELS


def _positions(column: pd.Series, seed: int = 0) -> tuple[np.ndarray, dict]:
    if column_kind(column) != "category":
        return column.to_numpy(), {"nticks": 4}
    levels = sorted_levels(column)
    codes = Variable(column.name, levels).numbers(column)
    return marks.jitter(codes, seed=seed), marks.category_axis(levels) if len(
        levels
    ) <= _MOST_LEVELS else {}

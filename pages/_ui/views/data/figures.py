"""Pictures of columns: alone, in pairs and together."""

from collections.abc import Mapping
from itertools import combinations
from textwrap import wrap

import numpy as np
import pandas as pd

from core import InputError, tables
from core.arrays import Floats
from core.design import MOST_POINTS, Variable, cases_at_each_place, read_counts, sample_rows
from core.spelling import sorted_levels
from core.tables import column_kind

from ...kit import plot_text
from ...kit.figures import (
    DATA,
    GROUP_COLOURS,
    MODEL,
    MUTED,
    Figure,
    axis,
    group_style,
    marks,
    new_figure,
    translucent,
)

_TALL, _SHORT = 440, 260
_POINTS_A_PANEL = 400


def positions(column: pd.Series, seed: int = 0) -> tuple[np.ndarray, dict]:
    """Return where a column's values lie along an axis, and that axis' settings."""
    if column_kind(column) != "category":
        return column.to_numpy(), {"nticks": 4}
    levels = sorted_levels(column)
    codes = marks.jitter(Variable(column.name, levels).numbers(column), seed=seed)
    return codes, marks.small_category_axis(str(column.name), levels)


def counts_in(frame: pd.DataFrame, name: str | None) -> Floats | None:
    """Return how many cases each row stands for, if the named column can say."""
    if name is None or name not in frame:
        return None
    try:
        known = frame[name].dropna()
        return (
            pd.Series(read_counts(known), known.index).reindex(frame.index, fill_value=1).to_numpy()
        )
    except InputError:  # the model refuses these counts, and says why
        return None


def histogram_figure(name: str, edges: Floats, counts: Mapping[str, Floats]) -> Figure:
    figure = new_figure(name, "Rows", _SHORT).update_layout(barmode="stack")
    for at, (group, heights) in enumerate(counts.items()):
        named = {"name": plot_text(group), "showlegend": bool(group)}
        figure.add_trace(marks.bars(edges, heights, group_style(at)["color"], **named))
    return figure


def counts_figure(name: str, counts: pd.DataFrame, height: int = _SHORT) -> Figure:
    figure = new_figure(name, "Rows", height)
    for at, (group, heights) in enumerate(counts.items()):
        named = {"name": plot_text(group), "showlegend": bool(group)}
        colour = group_style(at)["color"]
        figure.add("bar", x=np.arange(len(counts)), y=heights, marker_color=colour, **named)
    return figure.update_xaxes(marks.category_axis(tuple(counts.index)))


def pair_figure(
    frame: pd.DataFrame, x: str, y: str, by: str | None, counted_by: str | None
) -> Figure:
    kinds = [column_kind(frame[name]) for name in (x, y)]
    for name, kind in zip((x, y), kinds, strict=True):
        if kind == "category" and not tables.can_group(frame[name]):
            raise InputError(
                f"{name} has too many levels to draw. Merge the rare ones, under Steps."
            )
    if kinds == ["category"] * 2:
        figure = counts_figure(x, tables.level_counts(frame[x], frame[y]), _TALL)
        figure.note = f"The colours are the levels of {y}."
        return figure
    if sorted(kinds) == ["category", "number"]:
        level, value = (x, y) if kinds[0] == "category" else (y, x)
        return _boxes(frame, level, value, by if by and tables.can_group(frame[by]) else None)
    return _scatter(frame, x, y, by, counted_by)


def heat_map(found: pd.DataFrame) -> Figure:
    names, places = tuple(found), np.arange(len(found))
    figure = new_figure(height=_TALL + 8 * max(len(found) - 12, 0))
    figure.name = "Chart of the correlation between each pair of columns"
    figure.add(
        "heatmap",
        x=places,
        y=places,
        z=found.to_numpy(),
        zmin=-1,
        zmax=1,
        xgap=2,
        ygap=2,
        colorscale=[[0, MODEL], [0.5, translucent(MUTED, 0.1)], [1, DATA]],
        colorbar={"thickness": 12, "title": {"text": "r"}},
        texttemplate="%{z:.2f}" if len(found) <= 16 else "",
        textfont={"color": "currentColor", "size": 13},
        hovertemplate="r = %{z:.4f}<extra></extra>",
    )
    ticks = marks.category_axis(names)
    figure.note = "Pearson’s correlations, each on the rows that have both values."
    return figure.update_xaxes(ticks).update_yaxes(
        ticks, showgrid=False, range=ticks["range"][::-1]
    )


def matrix_figure(frame: pd.DataFrame) -> Figure:
    """Draw each pair of columns once, below the diagonal."""
    side = frame.shape[1] - 1
    shown = frame.iloc[sample_rows(len(frame), _POINTS_A_PANEL * 5 // max(side, 5))]
    figure = new_figure(height=max(_TALL - 20, 85 * side)).update_layout(margin_t=8)
    figure.name = "Charts of each pair of columns"
    for number, (across, up) in enumerate(combinations(range(side + 1), 2), start=1):
        x, y, suffix = shown.iloc[:, across], shown.iloc[:, up], str(number) * (number > 1)
        dots = marks.points(
            x, y, shown.index, size=7 if len(shown) < 40 else 4 - side // 7, opacity=0.6
        )
        figure.add_trace(dots.update(xaxis=f"x{suffix}", yaxis=f"y{suffix}"))
        for letter, other, place, column, is_outer in (
            ("x", "y", across, x, up == side),
            ("y", "x", side - up, y, across == 0),
        ):
            title = "<br>".join(
                map(plot_text, wrap(str(column.name), 75 // side + 4, max_lines=2, placeholder="…"))
            )
            settings = axis("", nticks=4 if side < 7 else 3, showticklabels=is_outer)
            settings["title"] = {
                "text": title if is_outer else "",
                "font": {"size": 14 if side < 6 else 11},
            }
            settings |= {"domain": [(place + 0.04) / side, (place + 0.96) / side]}
            settings |= {"anchor": other + suffix, "showgrid": False, "showline": True}
            figure.layout[f"{letter}axis{suffix}"] = settings | {"linecolor": MUTED}
    return marks.label_sample(figure, len(shown), len(frame))


def split_figure(training: pd.DataFrame, test: pd.DataFrame, target: str) -> Figure:
    both = pd.concat([training[target], test[target]])
    shown = both.iloc[sample_rows(len(both), MOST_POINTS // 2)]
    (y, y_axis), is_test = positions(shown), shown.index.isin(test.index)
    figure = new_figure("Row", target, 330).update_yaxes(y_axis)
    for at, (name, rows) in enumerate((("Training", ~is_test), ("Test", is_test))):
        index = shown.index[rows]
        figure.add_trace(
            marks.points(index + 1, y[rows], index, name, len(shown), **group_style(at))
        )
    return marks.label_sample(figure, len(shown), len(both))


def _scatter(frame: pd.DataFrame, x: str, y: str, by: str | None, counted_by: str | None) -> Figure:
    shown = frame.iloc[sample_rows(len(frame))]
    (xs, x_axis), (ys, y_axis) = positions(shown[x]), positions(shown[y], seed=1)
    figure = (
        new_figure(x, y, _TALL).update_xaxes(x_axis, nticks=None).update_yaxes(y_axis, nticks=None)
    )
    counts = counts_in(shown, counted_by)
    if by is None:
        figure.add_trace(marks.points(xs, ys, shown.index, counts=counts))
    elif column_kind(shown[by]) == "number" and shown[by].nunique() > len(GROUP_COLOURS):
        bar = {"thickness": 12, "title": {"text": plot_text(by), "side": "right"}}
        shades = {"color": shown[by].to_numpy(float), "colorscale": "Viridis", "colorbar": bar}
        figure.add_trace(marks.points(xs, ys, shown.index, counts=counts, **shades))
    else:
        groups = tables.as_groups(shown[by])
        most = cases_at_each_place(xs, ys, groups.cat.codes, counts=counts).max()
        for at, level in enumerate(groups.cat.categories):
            rows = (groups == level).to_numpy()
            index, style = shown.index[rows], group_style(at)
            style |= {"counts": None if counts is None else counts[rows], "most_count": most}
            figure.add_trace(marks.points(xs[rows], ys[rows], index, level, len(shown), **style))
    if any(map(marks.has_sizes, figure.traces)):
        figure.note = marks.SIZE_NOTE
    return marks.label_sample(figure, len(shown), len(frame))


def _boxes(frame: pd.DataFrame, level: str, value: str, by: str | None) -> Figure:
    levels = sorted_levels(frame[level])
    parts = frame.groupby(tables.as_groups(frame[by]), observed=True) if by else [("", frame)]
    figure = new_figure(level, value, _TALL).update_layout(boxmode="group")
    for at, (group, part) in enumerate(parts):
        if len(found := tables.summaries_by(part[value], part[level]).dropna(thresh=8)):
            ends = {"lowerfence": found["min"], "upperfence": found["max"]}
            box = {name: found[name] for name in ("q1", "median", "q3", "mean")} | ends
            named = {"name": plot_text(group), "showlegend": bool(group)}
            places = [levels.index(name) for name in found.index]
            figure.add("box", x=places, marker_color=group_style(at)["color"], **box, **named)
    figure.note = (
        "A box holds the middle half, and its dashes mark the mean. Whiskers reach the ends."
    )
    return figure.update_xaxes(marks.category_axis(levels))

"""The traces that many figures share: points, lines and bands."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from core.design import cases_at_each_place, row_numbers
from core.wording import number

from ..text import plot_text
from .figure import Figure, Trace
from .theme import DATA, MODEL, MUTED, translucent

PLACE = "%{x}, %{y:.6~g}"
SPREAD_NOTE = "The points of a category are spread out, so that each can be seen."
SIZE_NOTE = "A larger point stands for more rows."
_MOST_GROWTH = 2.5
_NARROWEST_SIZE, _WIDEST_SIZE = 0.6, 1.9
_MOST_SVG_POINTS = 2_500
_MOST_NAMED_LEVELS = 12


def scatter_for(n_points: int) -> str:
    return "scattergl" if n_points > _MOST_SVG_POINTS else "scatter"


def marker(n_points: int, **style: Any) -> dict[str, Any]:
    """Return a marker's style, which is smaller and fainter as the points crowd."""
    size, opacity = (11, 0.95) if n_points < 40 else (7, 0.7) if n_points < 800 else (4, 0.5)
    return {"color": DATA, "size": size, "opacity": opacity, **style}


def points(
    x: ArrayLike,
    y: ArrayLike,
    rows: pd.Index,
    name: str = "",
    crowd: int = 0,
    counts: ArrayLike | None = None,
    most_count: float = 0,
    **style: Any,
) -> Trace:
    """Return rows of the data, which tell their number on hover.

    A point is larger the more cases lie exactly there: rows that coincide, or a row's `counts`.
    Where a figure has other points too, `crowd` and `most_count` are those of all of them.
    """
    crowd = max(crowd, len(rows))
    trace = Trace(
        scatter_for(crowd),
        x=np.asarray(x),
        y=np.asarray(y),
        mode="markers",
        name=plot_text(name),
        showlegend=bool(name),
        marker=marker(crowd, **style),
        customdata=np.asarray(row_numbers(rows)),
        hovertemplate=f"Row %{{customdata}}<br>{PLACE}<extra></extra>",
    )
    cases, size = cases_at_each_place(x, y, counts=counts), trace.settings["marker"]["size"]
    if (cases == 1).all() or np.ndim(size):  # sizes that are given one by one mean something else
        return trace
    return trace.update(
        marker_size=size * growth(cases, most_count),
        marker_line_width=style.get("line_width", 0),  # plotly outlines points of several sizes
        hovertext=["" if count == 1 else f" ({count:,.0f} at this point)" for count in cases],
        hovertemplate=f"Row %{{customdata}}%{{hovertext}}<br>{PLACE}<extra></extra>",
    )


def sized_by(trace: Trace, sizes: np.ndarray, most: float, unit: str) -> Trace:
    """Return rows' points with areas that follow their exposure or trials, which hover tells."""
    usual = float(np.min(trace.settings["marker"]["size"], initial=11))
    return trace.update(
        marker_size=usual * relative_widths(sizes, most),
        marker_line_width=0,
        hovertext=[plot_text(f" ({unit} {number(size, 6)})") for size in sizes],
        hovertemplate=f"Row %{{customdata}}%{{hovertext}}<br>{PLACE}<extra></extra>",
    )


def with_bars(trace: Trace, bars: np.ndarray | None) -> Trace:
    """Return rows' points with their error bars, if they have any. The dots shrink to show them."""
    if bars is None:
        return trace
    look = trace.settings["marker"]
    lines = {
        "array": bars,
        "color": look["color"],
        "thickness": 1.5,
        "width": 5 if len(bars) < 100 else 0,
    }
    return trace.update(error_y=lines, marker_size=0.6 * look["size"])


def relative_widths(sizes: np.ndarray, most: float) -> np.ndarray:
    """Return widths whose areas follow the sizes, except that none is too small to see."""
    return np.maximum(_WIDEST_SIZE * np.sqrt(sizes / most), _NARROWEST_SIZE)


def has_sizes(trace: Trace) -> bool:
    """Return whether some of these points stand for several cases."""
    return "hovertext" in trace.settings


def size_key(unit: str = "rows") -> Trace:
    """Return an entry for the legend that says what the larger points are."""
    return dots([np.nan], [np.nan], f"Larger: more {unit}", "", color=MUTED, size=14)


def growth(cases: np.ndarray, most_cases: float = 0) -> np.ndarray:
    """Return widths that give each case the same area, pressed together if that needs too much."""
    widths = np.sqrt(np.maximum(cases, 0.25))
    widest = max(widths.max(initial=np.sqrt(most_cases)), _MOST_GROWTH)
    return 1 + (widths - 1) * (_MOST_GROWTH - 1) / (widest - 1)


def line(
    x: ArrayLike, y: ArrayLike, name: str = "", colour: str = MODEL, crowd: int = 0, **style: Any
) -> Trace:
    """Return a line. Give it the points' `crowd`, so that it is drawn above them."""
    return Trace(
        scatter_for(crowd),
        x=np.asarray(x),
        y=np.asarray(y),
        mode="lines",
        name=plot_text(name),
        showlegend=bool(name),
        line={"color": colour, "width": 3, **style},
        hovertemplate=f"{PLACE}<extra></extra>",
    )


def dots(x: ArrayLike, y: ArrayLike, name: str, hover: str, **style: Any) -> Trace:
    """Return marked places that are not rows of the data."""
    told = {"hovertemplate": f"{hover}<extra></extra>"} if hover else {"hoverinfo": "skip"}
    named = {"name": plot_text(name), "showlegend": bool(name)}
    return Trace("scatter", x=x, y=y, mode="markers", marker=style, **named, **told)


def whiskers(y: pd.Series, lower: pd.Series, upper: pd.Series, colour: str = MODEL) -> dict:
    return {"array": upper - y, "arrayminus": y - lower, "thickness": 3, "color": colour}


def bars(edges: np.ndarray, heights: ArrayLike, colour: str, **more: Any) -> Trace:
    x, width = (edges[1:] + edges[:-1]) / 2, 0.94 * np.diff(edges)
    return Trace("bar", x=x, y=heights, width=width, marker_color=colour, **more)


def bundle(x: np.ndarray, curves: np.ndarray, name: str, colour: str, width: float = 1.2) -> Trace:
    """Return many thin curves, given in rows, as one trace."""
    gaps = np.full((len(curves), 1), np.nan)
    xs = np.tile(np.append(x, x[-1]), len(curves))
    trace = line(xs, np.hstack([curves, gaps]).ravel(), name, colour, width=width)
    return trace.update(hoverinfo="skip", hovertemplate=None)


def band(
    x: ArrayLike,
    lower: ArrayLike,
    upper: ArrayLike,
    name: str = "",
    colour: str = MODEL,
    opacity: float = 0.27,
) -> Trace:
    x, lower, upper = np.asarray(x), np.asarray(lower), np.asarray(upper)
    return Trace(
        "scatter",
        x=np.concatenate([x, x[::-1]]),
        y=np.concatenate([upper, lower[::-1]]),
        mode="none",
        fill="toself",
        fillcolor=translucent(colour, opacity),
        name=plot_text(name),
        showlegend=bool(name),
        hoverinfo="skip",
    )


def segments(*ends: tuple[ArrayLike, ArrayLike]) -> list[np.ndarray]:
    """Return the coordinates of one trace of separate sticks, given each axis' (starts, ends)."""
    return [
        np.column_stack([start, end, np.full(np.shape(start), np.nan)]).ravel()
        for start, end in ends
    ]


def add_level(figure: Figure, y: float = 0, colour: str = MUTED, dash: str = "solid") -> None:
    """Draw a horizontal guide across the whole plot."""
    style = {"color": colour, "width": 1.5, "dash": dash}
    figure.add_shape(type="line", xref="paper", x0=0, x1=1, y0=y, y1=y, line=style)


def label_sample(figure: Figure, drawn: int, total: int) -> Figure:
    figure.note = f"{sample_note(drawn, total)} {figure.note}".strip()
    return figure


def sample_note(drawn: int, total: int) -> str:
    note = f"A random sample of {drawn:,} of {total:,} rows is drawn; the numbers use all."
    return note if drawn < total else ""


def category_axis(levels: tuple[str, ...]) -> dict[str, Any]:
    """Return the settings of an axis that carries level codes."""
    return {
        "tickvals": list(range(len(levels))),
        "ticktext": [plot_text(level) for level in levels],
        "range": [-0.6, len(levels) - 0.4],
    }


def small_category_axis(name: str, levels: tuple[str, ...]) -> dict[str, Any]:
    """Return `category_axis`, but with no names of levels if they would overprint each other."""
    if len(levels) <= _MOST_NAMED_LEVELS:
        return category_axis(levels)
    title = {"text": plot_text(f"{name}, by level")}
    return category_axis(levels) | {"showticklabels": False, "title": title}


def jitter(codes: np.ndarray, width: float = 0.18, seed: int = 0) -> np.ndarray:
    """Spread tied values apart, the same way each time."""
    return codes + np.random.default_rng(seed).uniform(-width, width, len(codes))


def upright_sticks(
    x: ArrayLike, starts: ArrayLike, ends: ArrayLike, name: str, colour: str, width: float
) -> Trace:
    xs, ys = segments((x, x), (starts, ends))
    return line(xs, ys, name, colour, width=width)


def level_sticks(
    y: ArrayLike, starts: ArrayLike, ends: ArrayLike, name: str, colour: str, width: float
) -> Trace:
    xs, ys = segments((starts, ends), (y, y))
    return line(xs, ys, name, colour, width=width)

"""What the pictures of Basis, Regularisation and Bayes share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.arrays import Floats
from core.demos import Profile, Sine
from core.design import Points
from core.models import padded

from . import marks
from .figure import Figure, Trace
from .theme import EXACT, MODEL, new_figure, translucent

_WIDEST_ERRORS = 4  # times the reference error: a wild fit may leave the picture
_LOG_FROM = 15  # the ratio of errors from which their axis is logarithmic


def profile_figure(along: Profile, y_title: str, height: int) -> Figure:
    variable = along.variable
    figure = new_figure(variable.name, y_title, height)
    if variable.levels is not None:
        figure.update_xaxes(marks.category_axis(variable.levels))
    return figure


def data_figure(along: Profile, rows: Points, heights: Floats, height: int) -> Figure:
    """Return empty axes that hold these rows, whatever is drawn over them later."""
    figure = profile_figure(along, rows.as_rates().target.mean_label, height)
    return figure.update_yaxes(range=padded(heights, 0.15))


def shown_x(along: Profile, values: Floats | None = None) -> np.ndarray:
    """Return the values for the axis: dates as dates, and categories as their codes."""
    values = along.x if values is None else values
    return values if along.variable.is_category else along.variable.shown(values)


def data_points(
    along: Profile, rows: Points, heights: Floats, name: str = "", **style: Any
) -> Trace:
    x = along.positions(rows)
    x = marks.jitter(x) if along.variable.is_category else x
    return marks.points(shown_x(along, x), heights, rows.index, name, counts=rows.counts, **style)


def truth_line(name: str = "Truth") -> Trace:
    x = np.linspace(0, 1, 101)
    return marks.line(x, Sine.truth(x), name, EXACT, dash="dash", width=2)


def series(x: Any, y: Any, name: str, colour: str, symbol: str, **line: Any) -> Trace:
    """Return a line with a marker at each size."""
    return marks.line(x, y, name, colour, width=2.5, **line).update(
        mode="lines+markers", marker={"symbol": symbol, "size": 7}
    )


def outline(points: Floats, name: str, colour: str, fill: float = 0.0, **line: Any) -> Trace:
    """Return a closed curve through points (x, y). `fill` is the opacity of its inside."""
    trace = marks.line(points[0], points[1], name, colour, **line)
    return trace.update(fill="toself", fillcolor=translucent(colour, fill)) if fill else trace


def star(point: Sequence[float] | Floats, name: str, symbol: str = "star") -> Trace:
    """Return a marker for the best place on a curve."""
    size = 17 if symbol == "star" else 13
    return marks.dots(
        [point[0]], [point[1]], name, marks.PLACE, symbol=symbol, size=size, color=EXACT
    )


def add_cursor(figure: Figure, x: float) -> Figure:
    """Draw an upright line where the slider stands."""
    style = {"color": MODEL, "width": 2}
    return figure.add_shape(
        type="line", yref="paper", x0=x, x1=x, y0=0, y1=1, line=style, layer="below"
    )


def over_strengths(figure: Figure, strengths: Floats, strength: float) -> Figure:
    """Put λ across on a log scale, with a cursor where the slider stands."""
    ends = padded(np.log10([*strengths, strength]), 0.03)
    figure.update_xaxes(type="log", range=ends, dtick=max(round((ends[1] - ends[0]) / 5), 1))
    return add_cursor(figure, strength)


def frame_errors(figure: Figure, errors: Floats, reference: float, least: float) -> float:
    """Show the valley, from a little under the `least` error of note to a few `reference`s.

    Returns the highest error in the picture.
    """
    errors = errors[np.isfinite(errors)]
    if not (len(errors) and 0 < reference < np.inf):
        return np.inf
    high = min(float(errors.max()), _WIDEST_ERRORS * reference)
    low = max(float(errors.min()), least / 30, high * 1e-6)
    if high > _LOG_FROM * low:
        figure.update_yaxes(type="log", range=padded(np.log10([low, high]), 0.06), dtick=1)
    else:
        figure.update_yaxes(range=padded(np.array([errors.min(), high]), 0.1))
    if 1e3 < high < 1e6:
        figure.update_yaxes(tickformat=",.0f")
    return high


def size_axis(sizes: Any) -> dict[str, Any]:
    step = max(len(sizes) // 12 + (len(sizes) > 12), 1)
    return {"tickvals": list(sizes)[::step], "range": [min(sizes) - 0.4, max(sizes) + 0.4]}

"""Many separate strokes as one trace: residuals, densities, intervals."""

import plotly.graph_objects as go
from numpy.typing import ArrayLike

from . import marks


def upright(
    x: ArrayLike, starts: ArrayLike, ends: ArrayLike, name: str, colour: str, width: float
) -> go.Scatter:
    xs, ys = marks.segments((x, x), (starts, ends))
    return marks.line(xs, ys, name, colour, width=width)


def level(
    y: ArrayLike, starts: ArrayLike, ends: ArrayLike, name: str, colour: str, width: float
) -> go.Scatter:
    xs, ys = marks.segments((starts, ends), (y, y))
    return marks.line(xs, ys, name, colour, width=width)

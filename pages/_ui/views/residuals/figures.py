"""The pictures of a fit's residuals."""

import numpy as np
import pandas as pd

from core import diagnostics
from core.arrays import Floats
from core.design import MOST_POINTS, row_numbers, sample_rows
from core.models import Projection
from core.wording import number

from ...kit.figures import (
    DATA,
    EXACT,
    INK,
    MODEL,
    RESIDUAL,
    Figure,
    Trace,
    marks,
    new_figure,
    translucent,
)

_TREND = "Local mean"
HEIGHT, LEADING = 300, 320
_MOST_MARKED = 1_000
_MOST_NAMED = 5
_EXTREMES = 20


def histogram_figure(
    histogram: diagnostics.Histogram,
    sigma: float,
    title: str = "Residual",
    height: int = HEIGHT,
    colour: str = RESIDUAL,
    has_whiskers: bool = True,
    bell_name: str = "",
) -> Figure:
    """Return the bars under their bell. A whisker is the range that chance gives a bar."""
    edges = histogram.edges
    figure = new_figure(title, "Density", height).update_layout(barmode="overlay")
    look = {"showlegend": False, "hovertemplate": "%{x:.4~g}: %{y:.3~g}<extra></extra>"}
    figure.add_trace(marks.bars(edges, histogram.density, translucent(colour, 0.8), **look))
    name = bell_name or f"N(0, {number(sigma, 3)}²)"
    figure.add_trace(marks.line(histogram.curve_x, histogram.curve_y, name, EXACT, width=4))
    if not has_whiskers:
        return figure
    middles, name = histogram.middles, "95% of Gaussian samples"
    whiskers = marks.upright_sticks(middles, histogram.lower, histogram.upper, name, EXACT, 1.5)
    return figure.add_trace(whiskers.update(hoverinfo="skip", hovertemplate=None))


def frequency_figure(found: diagnostics.Frequencies, name: str) -> Figure:
    """Return how many rows have each count, under how many the model expects to."""
    starts, width = found.starts, found.width
    labels = [f"{start}" if width == 1 else f"{start}–{start + width - 1}" for start in starts]
    labels[-1] = f"{starts[-1]}+" if found.is_open else labels[-1]
    figure = new_figure(name, "Rows", HEIGHT).update_layout(selectdirection="h")
    edges, shade = np.append(starts, starts[-1] + width) - width / 2, translucent(DATA, 0.7)
    hover = {"hovertext": labels, "hovertemplate": "%{hovertext}: %{y:,.4~g} rows<extra></extra>"}
    figure.add_trace(marks.bars(edges, found.observed, shade, name="Seen", **hover))
    expected = marks.line(starts, found.expected, "Expected", MODEL, width=2)
    figure.add_trace(expected.update(mode="lines+markers", **hover))
    every = slice(
        (len(starts) - 1) % (step := len(starts) // (9 if width == 1 else 5) + 1), None, step
    )
    return figure.update_xaxes(tickvals=starts[every], ticktext=labels[every])


def add_marked_bars(figure: Figure, edges: np.ndarray, heights: np.ndarray) -> None:
    figure.traces.insert(1, marks.bars(edges, heights, INK, name="Marked", hoverinfo="skip"))


def with_marks(figure: Figure, places: pd.DataFrame) -> Figure:
    shown = places.iloc[sample_rows(len(places), _MOST_MARKED)]
    rings = {"color": INK, "size": 11, "symbol": "circle-open", "line_width": 2}
    return figure.copy().add_trace(marks.dots(shown["x"], shown["y"], "", "", **rings))


def quantile_figure(
    standardised: pd.Series, projection: Projection | diagnostics.Independent, height: int = HEIGHT
) -> Figure:
    table = diagnostics.quantile_table(standardised, projection)
    x = table["theoretical"]
    figure = new_figure("Gaussian quantile", "Std. residual", height)
    figure.add_trace(
        marks.band(x, table["lower"], table["upper"], "95% of Gaussian samples", EXACT)
    )
    figure.add_trace(marks.line(x.iloc[[0, -1]], x.iloc[[0, -1]], "Gaussian", EXACT, width=2))
    figure.add_trace(marks.points(x, table["observed"], table.index, color=RESIDUAL))
    is_known, counts = standardised.notna().to_numpy(), projection.counts
    if len(table) < (is_known.sum() if counts is None else counts[is_known].sum()):
        figure.note = f"Both tails are drawn whole; {len(table):,} points stand for all."
    return figure


def scatter_figure(
    x: pd.Series,
    y: pd.Series,
    x_title: str,
    y_title: str,
    has_trend: bool = True,
    is_joined: bool = False,
    counts: Floats | None = None,
) -> Figure:
    """Return residuals, or their sizes, with the trend that the cloud hides."""
    is_known = y.notna().to_numpy() & x.notna().to_numpy()
    x, y, counts = x[is_known], y[is_known], _some(counts, is_known)
    rows = _drawn(y)
    figure = new_figure(x_title, y_title, HEIGHT)
    marks.add_level(figure)
    if is_joined and len(rows) == len(x):
        seams = np.flatnonzero(np.diff(x) < 0) + 1  # where a panel's next series starts
        xs, ys = (np.insert(each.to_numpy(float), seams, np.nan) for each in (x, y))
        figure.add_trace(marks.line(xs, ys, "", translucent(RESIDUAL, 0.4), len(rows), width=1))
    figure.add_trace(points := _points(x, y, rows, counts))
    trend = diagnostics.local_means(x.to_numpy(), y.to_numpy(), counts=counts)
    if has_trend and len(trend[0]) > 2:
        figure.add_trace(marks.line(*trend, _TREND, MODEL, len(rows), width=2))
    if marks.has_sizes(points):
        figure.add_trace(marks.size_key())
    return marks.label_sample(figure.update_layout(showlegend=True), len(rows), len(x))


def thumbnail(fitted: pd.Series, residuals: pd.Series) -> Figure:
    rows = _drawn(residuals, most=500)
    figure = new_figure("Fitted value", "Residual", 120)
    figure.update_layout(margin=dict.fromkeys("lrtb", 2))
    marks.add_level(figure)
    dots = {"color": RESIDUAL, "size": 7 if len(rows) < 40 else 4, "opacity": 0.7}
    figure.add_trace(marks.dots(fitted.iloc[rows], residuals.iloc[rows], "", "", **dots))
    bare = {"visible": False, "fixedrange": True}
    return figure.update_xaxes(bare).update_yaxes(bare)


def leverage_figure(rows: pd.DataFrame, n_terms: int, counts: Floats | None) -> Figure:
    """Return each row's pull on the fit. One of leverage 1 is drawn at its residual of zero."""
    rows = rows.fillna({"standardised": 0})
    flagged = diagnostics.influential_rows(rows).head(_MOST_NAMED)
    shown = _drawn(rows["standardised"], rows["leverage"], rows["cooks_distance"])
    figure = new_figure("Leverage", "Standardised residual", HEIGHT)
    marks.add_level(figure)
    widest = 1.12 * rows["leverage"].max()
    tallest = 1.3 * max(rows["standardised"].abs().max(), 1)
    x, y = diagnostics.cooks_contour(n_terms, widest)
    is_in_view = y.min() < tallest
    name = f"Cook’s distance {diagnostics.INFLUENTIAL}" if is_in_view else ""
    both_sides = np.concatenate([x, [np.nan], x]), np.concatenate([y, [np.nan], -y])
    if rows["cooks_distance"].notna().any():
        figure.add_trace(marks.line(*both_sides, name, MODEL, dash="dash", width=2))
    figure.add_trace(_points(rows["leverage"], rows["standardised"], shown, counts))
    figure.add(
        "scatter",
        x=flagged["leverage"],
        y=flagged["standardised"],
        text=[f"row {row} " for row in row_numbers(flagged.index)],
        textposition="middle left",
        mode="markers+text",
        marker={"color": MODEL, "size": 15, "symbol": "circle-open", "line_width": 2},
        showlegend=False,
        hoverinfo="skip",
    )
    figure.update_layout(showlegend=True, xaxis_range=[0, widest], yaxis_range=[-tallest, tallest])
    return marks.label_sample(figure, len(shown), len(rows))


def _points(x: pd.Series, y: pd.Series, rows: np.ndarray, counts: Floats | None) -> Trace:
    """Return the rows at these positions as points, the larger the more they count."""
    x, y = x.iloc[rows], y.iloc[rows]
    return marks.points(x, y, x.index, counts=_some(counts, rows), color=RESIDUAL)


def _some(counts: Floats | None, rows: np.ndarray) -> Floats | None:
    return None if counts is None else counts[rows]


def _drawn(*measures: pd.Series, most: int = MOST_POINTS) -> np.ndarray:
    """Return the positions of a sample of the rows, with those that are largest by each measure."""
    largest = (each.reset_index(drop=True).abs().nlargest(_EXTREMES).index for each in measures)
    return np.unique(np.concatenate([sample_rows(len(measures[0]), most), *largest]))

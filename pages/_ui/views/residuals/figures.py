"""The four looks at a fit's residuals."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core import diagnostics
from core.design import row_numbers
from core.models import sample_rows
from core.wording import number

from ...kit.figures import EXACT, MODEL, RESIDUAL, marks, new_figure, translucent

HEIGHT = 300
_MOST_NAMED = 5


def histogram_figure(
    histogram: diagnostics.Histogram, sigma: float, title: str = "Residual", height: int = HEIGHT
) -> go.Figure:
    edges = histogram.edges
    figure = new_figure(title, "Density", height)
    look = {"showlegend": False, "hovertemplate": "%{x:.4~g}: %{y:.3~g}<extra></extra>"}
    figure.add_trace(marks.bars(edges, histogram.density, translucent(RESIDUAL, 0.75), **look))
    steps = np.repeat(edges, 2)[1:-1]
    lower, upper = np.repeat(histogram.lower, 2), np.repeat(histogram.upper, 2)
    figure.add_trace(marks.band(steps, lower, upper, "95% of Gaussian samples", EXACT))
    name = f"N(0, {number(sigma, 3)}²)"
    return figure.add_trace(marks.line(histogram.curve_x, histogram.curve_y, name, EXACT))


def quantile_figure(
    standardised: pd.Series, projection: diagnostics.Projection, height: int = HEIGHT
) -> go.Figure:
    table = diagnostics.quantile_table(standardised, projection)
    x = table["theoretical"]
    figure = new_figure("Gaussian quantile", "Standardised residual", height)
    figure.add_trace(
        marks.band(x, table["lower"], table["upper"], "95% of Gaussian samples", EXACT)
    )
    figure.add_trace(marks.line(x.iloc[[0, -1]], x.iloc[[0, -1]], "Gaussian", EXACT, width=2))
    figure.add_trace(marks.points(x, table["observed"], table.index, color=RESIDUAL))
    if len(table) < standardised.count():
        figure.layout.meta = f"Both tails are drawn whole; {len(table):,} points stand for all."
    return figure


def fitted_figure(
    fitted: pd.Series, residuals: pd.Series, what: str, height: int = HEIGHT
) -> go.Figure:
    rows = sample_rows(len(fitted))
    figure = new_figure(f"Fitted {what}", "Residual", height)
    marks.add_level(figure)
    figure.add_trace(
        marks.points(fitted.iloc[rows], residuals.iloc[rows], fitted.index[rows], color=RESIDUAL)
    )
    x, y = diagnostics.local_means(fitted.to_numpy(), residuals.to_numpy())
    if len(x) > 2:
        figure.add_trace(marks.line(x, y, "Local mean", MODEL, len(rows), width=2))
    return marks.label_sample(figure.update_layout(showlegend=True), len(rows), len(fitted))


def leverage_figure(rows: pd.DataFrame, n_terms: int, height: int = HEIGHT) -> go.Figure:
    flagged = diagnostics.influential_rows(rows).dropna().head(_MOST_NAMED)
    shown = rows.iloc[sample_rows(len(rows))]
    figure = new_figure("Leverage", "Standardised residual", height)
    marks.add_level(figure)
    widest = 1.12 * rows["leverage"].max()
    tallest = 1.3 * max(rows["standardised"].abs().max(), 1)
    x, y = diagnostics.cooks_contour(n_terms, widest)
    name = (
        f"Cook’s distance {diagnostics.INFLUENTIAL}" if y.min() < tallest else ""
    )  # only if it is in view
    both_sides = np.concatenate([x, [np.nan], x]), np.concatenate([y, [np.nan], -y])
    figure.add_trace(marks.line(*both_sides, name, MODEL, dash="dash", width=2))
    figure.add_trace(
        marks.points(shown["leverage"], shown["standardised"], shown.index, color=RESIDUAL)
    )
    figure.add_scatter(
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

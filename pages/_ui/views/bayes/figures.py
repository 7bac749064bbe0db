"""The pictures of the Bayes page."""

import numpy as np
import pandas as pd

from core.demos import Bands, Beliefs, Profile
from core.design import sample_rows
from core.models import Posterior, padded

from ...kit.figures import (
    DATA,
    EXACT,
    MODEL,
    MUTED,
    Figure,
    Trace,
    curves,
    marks,
    new_figure,
    translucent,
)

HEIGHT = 400
_MOST_POINTS = 2_000
MOST_INTERVALS = 14


def predictive_figure(final: Posterior, now: Posterior, along: Profile, bands: Bands) -> Figure:
    """Draw the bands over the data. Rows that have arrived are solid, and those to come faint."""
    everything = final.design.points
    has_arrived = everything.positions.isin(now.design.points.positions)
    arrived = np.flatnonzero(has_arrived)
    some_arrived = arrived[sample_rows(len(arrived), _MOST_POINTS // 4)]
    drawn = np.union1d(sample_rows(len(everything), _MOST_POINTS), some_arrived)
    rows = everything.take(drawn)
    heights, seen = along.heights(final, rows), has_arrived[drawn]
    figure = curves.data_figure(along, rows, heights, HEIGHT).update_layout(
        legend_traceorder="normal"
    )
    margin = np.array([-1.5, 1.5]) * final.inference.noise
    figure.update_yaxes(range=padded(np.add.outer(heights, margin), 0.2))
    _add_bands(figure, along, bands)
    most = 0 if rows.counts is None else rows.counts.max()
    if not seen.all():
        waiting = curves.data_points(
            along, rows.take(~seen), heights[~seen], crowd=len(rows), most_count=most
        )
        figure.add_trace(waiting.update(marker={"color": MUTED, "opacity": 0.3}))
    figure.add_trace(curves.data_points(along, rows.take(seen), heights[seen], most_count=most))
    return marks.label_sample(figure, len(rows), len(everything))


def beliefs_figure(beliefs: Beliefs, labels: list[str]) -> Figure:
    across, up = [*(f"⟦θ⟧ of {label}" for label in labels), "Relative density"][:2]
    figure = new_figure(across, up, HEIGHT)
    shapes = [
        (beliefs.prior, "Prior", MUTED, 0.08, "dash"),
        (beliefs.likelihood, "Likelihood", DATA, 0.1, "dot"),
        (beliefs.posterior, "Posterior", MODEL, 0.3, "solid"),
    ]
    for points, name, colour, fill, dash in shapes:
        if points is not None:
            figure.add_trace(curves.outline(points, name, colour, fill, dash=dash, width=2.5))
    x, y = [*beliefs.drawn, np.zeros(beliefs.drawn.shape[1])][:2]
    figure.add(
        "scatter",
        x=x,
        y=y,
        mode="markers",
        marker={"color": MODEL, "size": 6},
        showlegend=False,
        name="Draw",
    )
    ranges = np.column_stack([beliefs.middle - beliefs.reach, beliefs.middle + beliefs.reach])
    x_range, y_range = [*ranges.tolist(), [-0.05, 1.05]][:2]
    return figure.update_xaxes(range=x_range).update_yaxes(range=y_range)


def intervals_figure(credible: pd.DataFrame, confidence: pd.DataFrame) -> Figure:
    """Terms have different units, so each row has a scale of its own and they share only zero."""
    credible = credible[:MOST_INTERVALS]
    confidence = confidence.reindex(credible.index)
    ends = pd.concat([credible, confidence], axis=1)[["estimate", "lower", "upper"]]
    sizes = ends.abs().max(axis=1).replace(0, 1)
    figure = new_figure("Each term on a scale of its own", "", min(130 + 50 * len(sizes), HEIGHT))
    rows = np.arange(len(sizes))
    figure.add_trace(_whiskers(credible, sizes, rows - 0.15, "95% credible", MODEL, "circle"))
    if confidence["estimate"].notna().any():
        name = "95% least squares"
        figure.add_trace(_whiskers(confidence, sizes, rows + 0.15, name, EXACT, "diamond"))
    figure.update_xaxes(range=[-1.05, 1.05], tickvals=[0], zeroline=True, zerolinecolor=MUTED)
    labels = marks.category_axis(tuple(credible.index))
    return figure.update_yaxes(labels | {"range": labels["range"][::-1], "showgrid": False})


def evidence_figure(table: pd.DataFrame, size_title: str) -> Figure:
    figure, evidence = new_figure(size_title, "Log evidence", HEIGHT), table["log_evidence"]
    figure.add_trace(curves.series(table.index, evidence, "", MODEL, "circle"))
    figure.add_trace(curves.star((evidence.idxmax(), evidence.max()), "Highest"))
    return figure.update_xaxes(curves.size_axis(table.index))


def _add_bands(figure: Figure, along: Profile, bands: Bands) -> None:
    x, steps = curves.shown_x(along), 1
    if along.variable.is_category:  # a level holds across its own strip of the axis
        x, steps = np.add.outer(x, [-0.42, 0.42]).ravel(), 2
    mean, curve, point = (
        np.repeat(each, steps) for each in (bands.mean, bands.curve_margin, bands.point_margin)
    )
    drawn = np.repeat(bands.curves, steps, axis=1)
    figure.add_traces(
        [
            marks.band(x, mean - curve, mean + curve, "Coefficients", MODEL, 0.2),
            marks.band(x, mean + curve, mean + point, "Plus noise", MUTED, 0.25),
            marks.band(x, mean - point, mean - curve, "", MUTED, 0.25),
            marks.bundle(x, drawn, "Draws", translucent(MODEL, 0.55), 1),
            marks.line(x, mean, "Mean", width=3 if len(x) < 1000 else 1.5),
        ]
    )


def _whiskers(
    table: pd.DataFrame, sizes: pd.Series, rows: np.ndarray, name: str, colour: str, symbol: str
) -> Trace:
    scaled = table[["estimate", "lower", "upper"]].div(sizes, axis=0)
    reach = {"array": scaled["upper"] - scaled["estimate"], "thickness": 2.5, "width": 0}
    style = {"color": colour, "size": 10, "symbol": symbol}
    centres = marks.dots(scaled["estimate"], rows, name, "%{customdata:.6~g}", **style)
    return centres.update(error_x=reach | {"color": colour}, customdata=table["estimate"])

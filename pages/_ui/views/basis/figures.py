"""The pictures of the Basis page."""

import numpy as np
import pandas as pd

from core.arrays import Floats
from core.demos import CurveParts, Profile, Refits, curve_parts, probabilities_at
from core.design import MOST_POINTS
from core.diagnostics import Advice, FormSweep, size_of
from core.models import Fit, padded
from core.wording import compact

from ...kit import plot_text
from ...kit.figures import (
    DASHES,
    DATA,
    EXACT,
    GROUP_COLOURS,
    MODEL,
    MUTED,
    RESIDUAL,
    TEST,
    Figure,
    classes,
    curves,
    marks,
    new_figure,
    translucent,
)

THUMBNAIL_POINTS = 400
ABOVE_A_SLIDER = 330
_HEIGHT = 240
_LEADING_HEIGHT = 370
_REFITS_HEIGHT = 400
_THUMBNAIL_HEIGHT = 105
_REFITS_DRAWN = 25


def alone_figure(parts: CurveParts, along: Profile) -> Figure:
    return _functions(parts.functions, parts, along, "The simple shapes, φ(x)")


def weighted_figure(parts: CurveParts, along: Profile) -> Figure:
    return _functions(parts.weighted, parts, along, "Weighted, w·φ(x): these add up to the fit")


def summed_figure(fit: Fit, parts: CurveParts, along: Profile, is_sine: bool) -> Figure:
    figure = _over_the_data(fit, parts.total, along, is_sine, MOST_POINTS)
    if fit.family.is_multiclass:  # its legend stands where the title would
        return figure.update_layout(height=_LEADING_HEIGHT)
    truth = ", and the truth (dashed)" if is_sine else ""
    return _titled(figure, f"The fit{truth}").update_layout(height=_LEADING_HEIGHT)


def thumbnail_figure(fit: Fit, along: Profile, is_sine: bool) -> Figure:
    """Draw the curve with no axes, since only its shape is compared with its neighbours'."""
    figure = _over_the_data(fit, curve_parts(fit, along).total, along, is_sine, THUMBNAIL_POINTS)
    still = {"visible": False, "fixedrange": True}
    figure.update_xaxes(still).update_yaxes(still).traces[0].update(marker_size=4)
    return figure.update_layout(
        showlegend=False, height=_THUMBNAIL_HEIGHT, margin=dict.fromkeys("lrtb", 0)
    )


def errors_figure(
    sweep: FormSweep, advice: Advice | None, size: int, size_title: str, error_title: str
) -> Figure:
    """Draw the errors by size. One too large to show sits at the top, as an arrowhead."""
    figure, errors = new_figure(size_title, error_title, _LEADING_HEIGHT), sweep.errors
    training, validation, sizes = errors["training"], errors["validation"], errors.index
    least = advice.lowest.validation if advice else training.max()
    marked = (
        [advice.ceiling, advice.current.validation if advice.current else np.nan] if advice else []
    )
    every = np.concatenate([training, validation, marked, errors.get("test", [])])
    top = curves.frame_errors(figure, every, max(training.max(), least), least)
    held_out = curves.series(sizes, validation.clip(upper=top), "Validation", RESIDUAL, "circle")
    held_out.update(customdata=validation, hovertemplate="%{x}, %{customdata:.6~g}<extra></extra>")
    figure.add_trace(curves.series(sizes, training, "Training", DATA, "circle-open", dash="dot"))
    figure.add_trace(held_out)
    if "test" in errors:
        figure.add_trace(curves.series(sizes, errors["test"], "Test", TEST, "square", dash="dash"))
    if len(beyond := sizes[validation > top]):
        arrows = {"symbol": "triangle-up", "size": 15, "color": RESIDUAL}
        y = np.full(len(beyond), top)
        figure.add(
            "scatter",
            x=beyond,
            y=y,
            mode="markers",
            marker=arrows,
            name="Off the scale",
            hoverinfo="skip",
        )
    figure.update_layout(legend_font_size=12)
    axis = curves.size_axis(sizes)
    if advice:
        _mark_advice(figure, advice, axis["range"], top)
    return curves.add_cursor(figure, size).update_xaxes(axis)


def refits_figure(refits: Refits, height: int = _REFITS_HEIGHT) -> Figure:
    figure = new_figure("x", "y", height).update_yaxes(range=[-2.1, 2.1])
    some = refits.curves[:_REFITS_DRAWN]
    return figure.add_traces(
        [
            marks.bundle(refits.x, some, f"{len(some)} refits", translucent(MODEL, 0.35)),
            marks.line(refits.x, refits.average, "Average fit", width=4),
            curves.truth_line().update(line_width=3),
        ]
    )


def by_size_figure(table: pd.DataFrame, size: int, title: str) -> Figure:
    figure = _trade_off_figure(table, title, table["expected"].iloc[0], _REFITS_HEIGHT)
    return curves.add_cursor(figure, size).update_xaxes(curves.size_axis(table.index))


def by_strength_figure(table: pd.DataFrame, strength: float, title: str) -> Figure:
    figure = _trade_off_figure(table, title, table["expected"].iloc[-1], ABOVE_A_SLIDER)
    return curves.over_strengths(figure, table.index.to_numpy(), strength)


def _trade_off_figure(table: pd.DataFrame, title: str, stiffest: float, height: int) -> Figure:
    """Draw bias² and variance, cut off at twice the error of the `stiffest` model."""
    figure, x, expected = new_figure(title, "Squared error", height), table.index, table["expected"]
    figure.add_traces(
        [
            curves.series(x, table["bias_squared"], "Bias²", GROUP_COLOURS[2], "square"),
            curves.series(x, table["variance"], "Variance", GROUP_COLOURS[1], "diamond"),
            marks.line(x, table["noise"], "Noise", MUTED, dash="dot", width=2),
            curves.series(x, expected, "Total", RESIDUAL, "circle"),
            curves.star((expected.idxmin(), expected.min()), "Best").update(showlegend=False),
        ]
    )
    highest = min(expected.max(), 2 * max(stiffest, expected.min()))
    return figure.update_yaxes(range=padded(np.array([0, highest]), 0.05))


def _mark_advice(figure: Figure, advice: Advice, ends: list[float], top: float) -> None:
    """Mark the band of one standard error, the user's model, and the size that is advised."""
    low, high = advice.lowest.validation, advice.ceiling
    band = np.array([[*ends, *ends[::-1]], [low, low, high, high]])
    figure.add_trace(curves.outline(band, "Near the best", EXACT, 0.18, width=0))
    if advice.current and advice.current.is_judged:
        error = advice.current.validation
        name = f"Your model: {compact(error, 4)}{', off the scale' if error > top else ''}"
        level = marks.line(ends, [min(error, top)] * 2, name, MUTED, dash="dash", width=2)
        figure.add_trace(level.update(hoverinfo="skip", hovertemplate=None))
    if not advice.keeps_current:
        place = size_of(advice.choice.form), advice.choice.validation
        figure.add_trace(curves.star(place, "Advised"))


def _over_the_data(
    fit: Fit, total: Floats, along: Profile, is_sine: bool, most_points: int
) -> Figure:
    rows = fit.design.points.sample(most_points)
    if fit.family.is_multiclass:
        chances = probabilities_at(fit, along.inputs, len(along.x))
        lines = classes.class_lines(curves.shown_x(along), chances, rows)
        return classes.lanes_figure(along.variable, rows, _HEIGHT).add_traces(lines)
    heights = along.heights(fit, rows)
    figure = curves.data_figure(along, rows, heights, _HEIGHT)
    figure.add_trace(curves.data_points(along, rows, heights))
    if is_sine:
        figure.add_trace(curves.truth_line(""))
    x, width = curves.shown_x(along), 3 if len(along.x) < 1000 else 1.5
    return figure.add_trace(marks.line(x, fit.family.mean(total), crowd=len(rows), width=width))


def _functions(values: Floats, parts: CurveParts, along: Profile, title: str) -> Figure:
    figure, x = curves.profile_figure(along, "", _HEIGHT), curves.shown_x(along, parts.x)
    for at, (label, row) in enumerate(zip(parts.labels, values, strict=True)):
        colour, dash = GROUP_COLOURS[1 + at % 6], DASHES[at // 6 % len(DASHES)]
        trace = marks.line(x, row, label, colour, width=2, dash=dash)
        hover = f"{plot_text(label)}<extra></extra>"
        figure.add_trace(trace.update(showlegend=False, hovertemplate=hover))
    return _titled(figure, title if len(parts.x) == len(along.x) else f"{title}, close up")


def _titled(figure: Figure, title: str) -> Figure:
    return figure.update_layout(title={"text": title, "font_size": 15, "x": 0.01, "y": 0.98})

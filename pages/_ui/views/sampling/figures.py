"""One sample beside its truth, many samples together, and a bootstrap beside the formula."""

import numpy as np
import pandas as pd

from core.arrays import Floats
from core.demos import SLOPE, WIDTH, Intervals, Simulation, probabilities_at
from core.diagnostics import Bootstrap, densities, formula_density, histogram, usual_bins
from core.models import evenly_spaced

from ...kit.figures import (
    EXACT,
    MODEL,
    MUTED,
    RESIDUAL,
    Figure,
    Trace,
    class_style,
    classes,
    marks,
    new_figure,
    translucent,
)
from ..residuals.figures import histogram_figure, quantile_figure

HEIGHT = 222
TALL = 350
_MOST_LINES = 100
_MOST_STICKS = 100


def sample_figure(simulation: Simulation) -> Figure:
    """Return one sample, with each point's error on its left and its residual on its right."""
    sample = simulation.first
    x, y = sample["x"], sample["y"]
    figure = new_figure("x", "y", HEIGHT)
    if len(sample) <= _MOST_STICKS:
        gap = 0.004 * WIDTH
        figure.add_trace(marks.upright_sticks(x - gap, sample["truth"], y, "Error", MUTED, 2))
        figure.add_trace(
            marks.upright_sticks(x + gap, sample["fitted"], y, "Residual", RESIDUAL, 2)
        )
    figure.add_trace(marks.points(x, y, sample.index, crowd=40))
    return figure.add_traces([marks.line(x, sample["fitted"], "Fit"), _truth(simulation)])


def misses_figure(simulation: Simulation) -> Figure:
    sample = simulation.first
    figure = new_figure("x", "Miss, y − line", HEIGHT)
    marks.add_level(figure)
    rings = {"color": MUTED, "symbol": "circle-open", "opacity": 1}
    for column, style in (("error", rings), ("residual", {"color": RESIDUAL})):
        name = f"{column.capitalize()}s of sample 1"
        figure.add_trace(marks.points(sample["x"], sample[column], sample.index, name, 40, **style))
    return figure


def errors_figure(simulation: Simulation, bins: int) -> Figure:
    sigma = simulation.experiment.sigma
    bars = histogram(simulation.first["error"].to_numpy(), sigma, bins)
    return histogram_figure(bars, sigma, "Error", HEIGHT, MUTED)


def residual_quantiles_figure(simulation: Simulation) -> Figure:
    return quantile_figure(
        simulation.first["standardised"], simulation.experiment.projection, HEIGHT
    )


def fan_figure(simulation: Simulation) -> Figure:
    starts = simulation.intercepts[:_MOST_LINES]
    ends = starts + WIDTH * simulation.slopes.estimates[:_MOST_LINES]
    figure = new_figure("x", "y", HEIGHT)
    _add_fan(figure, np.array([0, WIDTH]), np.column_stack([starts, ends]), "fitted lines")
    return figure.add_trace(_truth(simulation))


def slopes_figure(simulation: Simulation) -> Figure:
    slopes = simulation.slopes.estimates
    figure = new_figure("Fitted slope", "Density", HEIGHT)
    figure.add_trace(_bars(slopes, f"All {len(slopes):,} slopes"))
    x = SLOPE + np.linspace(-4, 4, 121) * simulation.slope_sd
    return figure.add_trace(marks.line(x, simulation.slope_density(x), "Theory", EXACT))


def intervals_figure(slopes: Intervals, title: str, truth: str, height: int = HEIGHT) -> Figure:
    covers = slopes.covers[:_MOST_LINES]
    figure = new_figure(f"The first {len(covers)} samples", title, height)
    for rows, verb, colour, width in (
        (np.flatnonzero(covers), "Cover", translucent(MODEL, 0.5), 1.5),
        (np.flatnonzero(~covers), "Miss", RESIDUAL, 3),
    ):
        centres, margins = slopes.estimates[rows], slopes.margins[rows]
        lower, upper, name = centres - margins, centres + margins, f"{verb}: {len(rows)}"
        figure.add_trace(marks.upright_sticks(rows + 1, lower, upper, name, colour, width))
    return figure.add_trace(
        marks.line([0, len(covers) + 1], [slopes.truth] * 2, truth, EXACT, dash="dash")
    )


def both_intervals(textbook: Intervals, automatic: Intervals, height: int) -> dict[str, Figure]:
    """Return the two kinds of interval on one scale, by their pictures' keys."""
    truth = automatic.truth
    reach = np.nanquantile(np.abs(automatic.estimates - truth) + automatic.margins, 0.95)
    return {
        kind.lower(): intervals_figure(intervals, kind, "Truth", height).update_yaxes(
            range=[truth - reach, truth + reach]
        )
        for kind, intervals in (("Textbook", textbook), ("Automatic", automatic))
    }


def bootstrap_figure(result: Bootstrap, term: int) -> Figure:
    """Return the refitted coefficient under the formula's curve, with both intervals beneath."""
    formula, estimates = result.fit.coefficients.iloc[term], result.estimates[:, term]
    figure = new_figure(f"Coefficient of {formula.name}", "Density", TALL)
    bars = _bars(estimates, "Bootstrap")
    x = formula["estimate"] + np.linspace(-4.5, 4.5, 121) * formula["std_error"]
    curve = formula_density(result.fit, term, x)
    figure.add_traces([bars, marks.line(x, curve, "Textbook formula", EXACT)])
    figure.update_yaxes(showticklabels=False, showgrid=False)
    step = -0.06 * max(curve.max(), bars.settings["y"].max())
    figure.add_trace(_bracket(result.table.iloc[term], step, MODEL, "Their 95% intervals"))
    return figure.add_trace(_bracket(formula, 2 * step, EXACT))


def refits_figure(result: Bootstrap) -> Figure | None:
    """Return the first refits over the data, if the model has just one feature, a number."""
    everything = result.fit.design.points
    numeric = everything.numeric
    if len(numeric) != 1 or len(everything.variables) != 1:
        return None
    (variable,), shown = numeric, everything.sample(1_000).as_rates()
    spec = everything.spec
    is_straight = spec.terms[0].form.name == "linear" and spec.family.link.is_identity
    is_straight = is_straight and not spec.curve
    x = evenly_spaced(shown.inputs[variable.name], 2 if is_straight else 300)
    refits = result.curves({variable.name: x}, len(x), 40)
    if result.fit.family.is_multiclass:
        figure = classes.lanes_figure(variable, shown, TALL)
        for code in range(refits.shape[-1]):
            colour = translucent(class_style(code)["color"], 0.3)
            figure.add_trace(marks.bundle(variable.shown(x), refits[..., code], "", colour, 1))
        fitted = probabilities_at(result.fit, {variable.name: x}, len(x))
        figure.add_traces(classes.class_lines(variable.shown(x), fitted, shown))
        figure.note = f"The thin curves are the first {len(refits)} refits."
        return marks.label_sample(figure, len(shown), len(everything))
    figure = new_figure(variable.name, shown.target.mean_label, TALL)
    observed = variable.shown(shown.inputs[variable.name])
    figure.add_trace(marks.points(observed, shown.y, shown.index, "Data", counts=shown.counts))
    _add_fan(figure, variable.shown(x), refits, "refits")
    margin = 0.15 * np.ptp(shown.y)
    figure.update_yaxes(range=[shown.y.min() - margin, shown.y.max() + margin])
    return marks.label_sample(figure, len(shown), len(everything))


def _truth(simulation: Simulation) -> Trace:
    x = np.linspace(0, WIDTH, 61)
    return marks.line(x, simulation.experiment.truth(x), "Truth", EXACT, dash="dash")


def _add_fan(figure: Figure, x: np.ndarray, curves: Floats, noun: str) -> None:
    name = f"The first {len(curves)} {noun}"
    figure.add_trace(marks.bundle(x, curves, name, translucent(MODEL, 0.3), width=1))


def _bars(values: Floats, name: str) -> Trace:
    edges, heights = densities(values, 3 * usual_bins(len(values)) // 2)
    hover = "%{x:.4~g}<extra></extra>"
    return marks.bars(edges, heights, translucent(MODEL, 0.65), name=name, hovertemplate=hover)


def _bracket(interval: pd.Series, height: float, colour: str, name: str = "") -> Trace:
    ends = marks.line([interval["lower"], interval["upper"]], [height] * 2, name, colour, width=4)
    return ends.update(mode="lines+markers", marker={"size": 9, "symbol": "diamond"})

"""Gaussian bells along a model, log L beside RSS, and TSS in its two parts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from core.arrays import Floats, Indices
from core.demos import Trial, baseline, density, usual_sigma
from core.design import Points, row_numbers, sample_rows
from core.models import Fit, Summary, evenly_spaced, linear_at
from core.wording import number, percentage

from ...kit.figures import (
    DATA,
    EXACT,
    MODEL,
    MUTED,
    RESIDUAL,
    Figure,
    Trace,
    axis,
    marks,
    new_figure,
    translucent,
)
from ...state import derived

HEIGHT = 290
FURTHEST_NUDGE = 1.5
_MOST_DRAWN = 400
_MOST_SPLIT = 60
_BELL_FOR_EACH, _BELLS = 12, 7
_OTHER_STRETCHES = (0.7, 1.0, 2.0)


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Some rows and the model, laid out along one horizontal axis."""

    title: str
    shown: Points
    x: Floats
    h: Floats
    misses: Floats
    curve: tuple[Floats, Floats]


def shows_predictions(points: Points) -> bool:
    """Whether no single feature can serve as the horizontal axis."""
    variables = points.variables.values()
    return len(variables) > 1 or any(each.is_category for each in variables)


def bells_figure(trial: Trial) -> Figure:
    laid, sigma = _arranged(trial), trial.sigma
    shown, usual = laid.shown, usual_sigma(trial.fit)
    belled = _spread_out(laid.x)
    width = np.ptp(laid.curve[0]) or abs(laid.x[0]) or 1.0
    per_density = 0.6 * width / max(len(belled), 5) / density(np.zeros(1), usual)[0]
    figure = new_figure(laid.title, shown.target.label, HEIGHT)
    figure.add_trace(marks.line(*laid.curve, "Prediction ⟦h⟧"))
    figure.add_trace(_sized_points(laid, sigma))
    figure.add_trace(_bells(laid.x[belled], laid.h[belled], sigma, per_density))
    x, y = laid.x[belled], shown.y[belled]
    figure.add_trace(marks.upright_sticks(x, laid.h[belled], y, "", MUTED, 1))
    tips = x + per_density * density(laid.misses[belled], sigma)
    figure.add_trace(marks.level_sticks(y, x, tips, "A point’s density", RESIDUAL, 4))
    # From the best fit, so that the axis holds still while θ and σ move.
    best = linear_at(trial.fit, shown.inputs, len(shown))[0]
    low = min(shown.y.min() - usual / 2, best.min() - 3 * usual)
    high = max(shown.y.max() + usual / 2, best.max() + 3 * usual)
    left = laid.curve[0].min()
    figure.update_layout(
        xaxis_range=[left - 0.04 * width, left + 1.17 * width], yaxis_range=[low, high]
    )
    return marks.label_sample(figure, len(shown), len(trial.fit.design.points))


def mirror_figure(trial: Trial, symbol: str, totals: str) -> Figure:
    """Draw log L above RSS, along the coefficient being moved."""
    thetas, rss, hills = _along_theta(trial.fit, trial.term)
    figure = new_figure(symbol, "", HEIGHT).update_layout(
        title={
            "text": totals,
            "font": {"size": 16, "weight": 600},
            "x": 1,
            "xref": "paper",
            "y": 0.98,
        },
        legend={"x": 0.5, "xanchor": "center", "y": 0.38, "yanchor": "middle", "font_size": 13},
        xaxis={"anchor": "y2", "nticks": 5},
        yaxis=axis("Likelihood, log L", domain=[0.46, 1], nticks=4),
        yaxis2=axis("Squares", domain=[0, 0.3], nticks=3),
    )
    others = [stretch for stretch in _OTHER_STRETCHES if stretch != trial.stretch]
    for stretch in others:
        name = "Other spreads" if stretch == others[0] else ""
        figure.add_trace(marks.line(thetas, hills(stretch), name, MUTED, width=1.5, dash="dot"))
    figure.add_trace(marks.line(thetas, hills(trial.stretch)))
    figure.add_trace(marks.line(thetas, rss, "", RESIDUAL).update(yaxis="y2"))
    here = trial.theta[trial.term]
    for value, colour, y_axis in ((trial.log_likelihood, MODEL, "y"), (trial.rss, RESIDUAL, "y2")):
        figure.add_trace(_dot(here, value, colour).update(yaxis=y_axis))
    best, style = trial.fit.estimates[trial.term], {"color": EXACT, "width": 2, "dash": "dash"}
    upright = {"type": "line", "x0": best, "x1": best, "yref": "paper", "line": style}
    figure.add_shape(**upright, y0=0, y1=0.3)
    return figure.add_shape(**upright, y0=0.46, y1=1, name="Best ⟦θ⟧", showlegend=True)


def split_figure(trial: Trial) -> Figure:
    """Draw each row's distance from the baseline, as the part explained and the part left."""
    laid = _arranged(trial)
    some = sample_rows(len(laid.x), _MOST_SPLIT)
    x, h, y = laid.x[some], laid.h[some], laid.shown.y[some]
    thickness = 7 if len(some) < 20 else 3
    figure = new_figure(laid.title, laid.shown.target.label, HEIGHT)
    ends = laid.curve[0][[0, -1]]
    name = "Mean" if trial.fit.design.spec.intercept else "Zero"
    base = np.full(len(x), baseline(trial.fit.design))
    figure.add_traces(
        [
            marks.line(ends, base[[0, 0]], name, MUTED, width=2, dash="dash"),
            marks.upright_sticks(x, base, h, "Explained", translucent(MODEL, 0.5), thickness),
            marks.line(*laid.curve),
            marks.points(laid.x, laid.shown.y, laid.shown.index, counts=laid.shown.counts),
            marks.upright_sticks(x, h, y, "Residual", RESIDUAL, 3),
        ]
    )
    n_rows = len(trial.fit.design.points)
    if len(some) < n_rows:
        figure.note = (
            f"A random sample of {len(some)} of {n_rows:,} rows is split; the numbers use all."
        )
    return figure


def shares_figure(parts: Summary) -> Figure:
    figure = new_figure("", "Sum of squares", HEIGHT)
    bars = (
        ("Total", "TSS", parts.tss, DATA),
        ("Its parts", "Explained", parts.explained, MODEL),
        ("Its parts", "RSS", parts.rss, RESIDUAL),
    )
    for column, name, value, colour in bars:
        figure.add(
            "bar",
            x=[column],
            y=[value],
            text=[f"{name} {percentage(value / parts.tss)}"],
            textposition="inside" if name != "RSS" and value > 0.1 * parts.tss else "outside",
            insidetextanchor="middle",
            insidetextfont={"color": "white"},
            cliponaxis=False,
            marker_color=colour,
            hovertemplate=f"{name} = {number(value, 6)}<extra></extra>",
        )
    return figure.update_layout(barmode="stack", showlegend=False, bargap=0.12)


@derived()
def _along_theta(fit: Fit, term: int) -> tuple[Floats, Floats, Callable[[float], Floats]]:
    """Return θ, RSS, and log L as a function of σ's stretch. No slider changes them."""
    path = [Trial(fit, term, nudge) for nudge in np.linspace(-1, 1, 41) * FURTHEST_NUDGE]

    @lru_cache(32)
    def hill(stretch: float) -> Floats:
        return np.array([replace(each, stretch=stretch).log_likelihood for each in path])

    return np.array([each.theta[term] for each in path]), np.array([e.rss for e in path]), hill


def _arranged(trial: Trial) -> Arrangement:
    everything = trial.fit.design.points
    rows = sample_rows(len(everything), _MOST_DRAWN)
    shown = everything.take(rows)
    h, misses = trial.hypothesis(shown.inputs, len(shown)), trial.misses(rows)
    if shows_predictions(everything):
        ends = evenly_spaced(np.concatenate([h, shown.y]), 2)
        return Arrangement(f"Fitted {shown.target.label}", shown, h, h, misses, (ends, ends))
    if not everything.variables:
        x = np.asarray(row_numbers(shown.index), dtype=float)
        return Arrangement("Row", shown, x, h, misses, (x, h))
    (variable,) = everything.variables.values()
    x = shown.inputs[variable.name]
    sweep = np.union1d(evenly_spaced(x, 300), x)
    curve = sweep, trial.hypothesis({variable.name: sweep}, len(sweep))
    return Arrangement(variable.label, shown, x, h, misses, curve)


def _spread_out(x: Floats) -> Indices:
    """Return the rows that get a bell: all of a few, or else those nearest to even intervals."""
    if len(x) <= _BELL_FOR_EACH:
        return np.arange(len(x))
    return np.unique(np.abs(x - evenly_spaced(x, _BELLS)[:, None]).argmin(axis=1))


def _bells(x: Floats, h: Floats, sigma: float, per_density: float) -> Trace:
    """Draw the bells on their sides, each as one closed outline."""
    misses = np.append(np.linspace(-3.2, 3.2, 49), [3.2, -3.2, np.nan]) * sigma
    heights = per_density * np.append(density(misses[:49], sigma), [0, 0, np.nan])
    bells = marks.line(
        (x[:, None] + heights).ravel(),
        (h[:, None] + misses).ravel(),
        "Normal errors",
        EXACT,
        width=1.5,
    )
    return bells.update(
        fill="toself", fillcolor=translucent(EXACT, 0.18), hoverinfo="skip", hovertemplate=None
    )


def _sized_points(laid: Arrangement, sigma: float) -> Trace:
    """Draw the points larger where the density is higher, as not every row has a bell."""
    densities = density(laid.misses, sigma)
    shares = 0.6 + 0.55 * densities / density(np.zeros(1), sigma)
    sizes = (marks.marker(len(densities))["size"] * shares).astype(np.float32)
    return marks.points(laid.x, laid.shown.y, laid.shown.index, size=sizes, line_width=0).update(
        text=densities, hovertemplate="Row %{customdata}<br>density %{text:.3~g}<extra></extra>"
    )


def _dot(x: float, y: float, colour: str) -> Trace:
    ring = {"color": "white", "width": 1.5}
    return marks.dots([x], [y], "", marks.PLACE, color=colour, size=14, line=ring)

"""Where the histogram comes from: each miss leaves the scatter plot and falls into its bin."""

import numpy as np

from core.arrays import Floats
from core.demos import Piles, piles
from core.diagnostics import Histogram, fitted_values
from core.models import Fit, padded, picture_for
from core.wording import counted

from ...kit import plot_text
from ...kit.figures import DATA, MODEL, RESIDUAL, Figure, Json, translucent
from ...kit.morph import Morph, Place, Stop, show_morph, track
from ...state import choices, derived, settings
from .plots import bars_of, histogram_of, misses_of

_MOST_FALLING, _STOPS, _POSES_OF_BARS, _HEIGHT = 250, 41, 61, 420
# Heights, as multiples of the histogram's: where a miss is laid flat, and the scatter plot's span.
_LEDGE, _FOOT, _TOP = 1.08, 1.2, 2.3
_UNDER_TITLE = 2.15  # the top for a target in steps, whose highest points may form a row


def falling_misses(fit: Fit, bins: int, seed: int) -> None:
    morph = _falling(fit, bins, choices.get(settings.WHISKERS), seed)
    show_morph(morph, "falling", plays=True)


@derived()
def _falling(fit: Fit, bins: int, has_whiskers: bool, seed: int) -> Morph:
    misses = misses_of(fit, seed)
    bars = bars_of(misses, bins)
    pile, peak = piles(misses, bars, _MOST_FALLING), max(bars.density.max(), bars.curve_y.max())
    title, x, y, fitted = _scatter(fit, pile, bars, peak)
    # The first few fall one at a time, so that each can be followed, and the rest ever faster.
    count = len(pile.rows)
    flight = max(0.14, 1 / count)
    leaves = (1 - flight) * np.linspace(0, 1, count) ** (0.4 if count > 20 else 1)
    flat, loose, landed = (np.minimum(leaves + share * flight, 1) for share in (0.5, 0.7, 1))
    tip, zero = (pile.misses, _LEDGE * peak), (0, _LEDGE * peak)
    along, size = np.argsort(x), 10 if count < 40 else 6
    sticks: list[list[Place]] = [[(x, fitted), (x, y)], [zero, tip], [tip, tip]]
    drops: list[list[Place]] = [[(x, y)], [tip], [tip], [(pile.misses, pile.landings)]]
    tracks = [
        _growing_bars(bars, pile, landed),
        track("line", [[(x[along], fitted[along])]], [0], MODEL, width=3),
        track("dots", [[(x, y)]], [0], DATA, width=size, opacity=0.6),
        track("pieces", sticks, [leaves, flat, loose], RESIDUAL, width=size / 4, vanishes=True),
        track("dots", drops, [leaves, flat, loose, landed], RESIDUAL, width=size, vanishes=True),
    ]
    histogram = histogram_of(fit, None, bins, has_whiskers, seed)
    figure = _with_room_above(histogram, bars, peak, title)
    if count < len(misses.values):
        figure.note = f"{count} random rows are drawn falling; the bars count all the rows."
    seconds, stops = 7 if count < 20 else 10, _stops(landed, fit.family.is_least_squares)
    return Morph("Where the histogram comes from", figure, tracks, stops, seconds)


def _scatter(
    fit: Fit, pile: Piles, bars: Histogram, peak: float
) -> tuple[str, Floats, Floats, Floats]:
    """Return its title, and the rows' x, y and fitted value as places above the histogram."""
    rows = fit.design.points
    y, fitted = rows.y[pile.rows], fitted_values(fit)[pile.rows]
    label, name, x = fit.target.observed_label, "its fitted value", fitted
    if fit.family.is_multiclass:
        y = 1.0 * (y == np.argmax(np.asarray(fit.fitted), axis=1)[pile.rows])
        label, name = "Whether the likeliest class came true,", "its probability"
    elif picture_for(rows) == "curve" and len(rows.variables) == 1 and not rows.spec.has_offset:
        name, x = rows.numeric[0].name, rows.inputs[rows.numeric[0].name][pile.rows]
    elif picture_for(rows) == "mean":
        name, x = "the row", pile.rows.astype(float)
    top = _TOP if fit.family.outcome == "number" else _UNDER_TITLE
    span, heights = padded([y, fitted]), (_FOOT * peak, top * peak)
    return (
        f"{label} against {name}",
        np.interp(x, padded(x), bars.edges[[0, -1]]),
        np.interp(y, span, heights),
        np.interp(fitted, span, heights),
    )


def _growing_bars(bars: Histogram, pile: Piles, landed: Floats) -> Json:
    times, half = np.linspace(0, 1, _POSES_OF_BARS), 0.47 * np.diff(bars.edges)
    heights = pile.heights[np.searchsorted(landed, times + 1e-9)]
    poses = [[(bars.middles - half, 0), (bars.middles + half, each)] for each in heights]
    shades = [translucent(RESIDUAL, 0.8)] * len(half)
    return track("box", poses, [*times], RESIDUAL, width=0, shades=shades, vanishes=True)


def _with_room_above(histogram: Figure, bars: Histogram, peak: float, title: str) -> Figure:
    label = {"text": plot_text(title), "showarrow": False, "xanchor": "left", "yanchor": "top"}
    corner = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "font": {"size": 14}}
    ticks = {"tickvals": [0, float(f"{peak / 2:.1g}"), float(f"{peak:.2g}")]}
    figure = histogram.copy().update_layout(height=_HEIGHT, annotations=[label | corner])
    figure.update_xaxes(range=padded(bars.edges, 0.02))
    return figure.update_yaxes(ticks, range=[0, _TOP * peak])


def _stops(landed: Floats, keeps_size: bool) -> list[Stop]:
    fallen = np.searchsorted(landed, np.linspace(0, 1, _STOPS)[1:-1], side="right")
    misses = counted(len(landed), "miss", "misses")
    moved = "Laid flat from zero" if keeps_size else "Resized by how rare it is"
    return [
        Stop("Each miss is the gap from the fit to a point."),
        *(Stop(f"{moved}, each falls into its bin: {n} of {misses}.") for n in fallen),
        Stop("The misses have piled up into the histogram, under the normal (Gaussian) curve."),
    ]

"""R², drawn: each row's squared miss shrinks as the guess moves from the mean to the fit."""

import numpy as np

from core.arrays import Floats
from core.demos import Shrinking, has_squares, shrinking
from core.design import sample_rows
from core.models import Fit, evenly_spaced, picture_for
from core.tables import Truth
from core.wording import number, percentage

from ...kit.figures import MODEL, MUTED, RESIDUAL, Figure, Json, marks, new_figure, translucent
from ...kit.morph import Morph, Stop, track
from ...state import derived
from .unseen import picture_with

_MOST_SQUARES, _STOPS, _SECONDS = 250, 41, 3


def suit_own_picture(fit: Fit) -> bool:
    """Whether the fit's own picture can carry the squares: it is flat, with numbers along it."""
    rows = fit.design.points
    kind = picture_for(rows)
    return has_squares(fit) and (kind == "fitted" or (kind == "curve" and not rows.numeric[0].unit))


@derived()
def squares(fit: Fit, truth: Truth | None, height: int) -> Morph:
    rows, fitted, path = fit.design.points, fit.fitted.to_numpy(), shrinking(fit, _STOPS)
    dotted = sample_rows(len(rows))
    some = dotted[sample_rows(len(dotted), _MOST_SQUARES)]
    is_own = suit_own_picture(fit)
    figure = picture_with(fit, truth, height).copy() if is_own else _against_fitted(fit, height)
    is_curve = is_own and picture_for(rows) == "curve"
    x, y = (rows.inputs[rows.numeric[0].name] if is_curve else fitted)[some], rows.y[some]
    poses = [[(x, y), (x, guess[some])] for guess in (path.baseline, fitted)]
    shares = path.shares[some]
    # Squares that stay large overlap, and would bury the points.
    is_few = len(some) < 40
    fading = 1.0 if is_few else 1 - 0.85 * min(float(path.unexplained[-1]), 1)
    edge = 0.9 if is_few else 0.1 + 0.35 * fading
    look: Json = {"width": 1, "opacity": edge, "shades": _shades(shares, fading)}
    tracks = [track("square", poses, [0, 1], RESIDUAL, **look)]
    if not np.ptp(path.baseline):  # with an offset, it is not one level
        tracks += _lines(figure, path.baseline[0])
    said = [figure.note]
    if len(some) < len(rows):
        said.append(f"Squares are drawn for {len(some)} random rows; the totals use all.")
    if np.ptp(shares):
        said.append("A darker square counts for more.")
    figure.note = " ".join(filter(None, said))
    return Morph("Where R² comes from", figure, tracks, _stops(fit, path), _SECONDS)


def _against_fitted(fit: Fit, height: int) -> Figure:
    rows, title = fit.design.points, fit.target.mean_label
    dotted = sample_rows(len(rows))
    shown, x = rows.take(dotted), fit.fitted.to_numpy()[dotted]
    figure, ends = new_figure(f"Fitted {title}", f"Observed {title}", height), evenly_spaced(x, 2)
    figure.add_trace(marks.points(x, shown.y, shown.index, "Data", counts=shown.counts))
    figure.add_trace(marks.line(ends, ends, "Fit", crowd=len(shown)))
    return marks.label_sample(figure, len(shown), len(rows))


def _shades(shares: Floats, fading: float) -> list[str]:
    """Return a fill for each square, fainter as they crowd and as its row counts for less."""
    usual = fading * np.clip(1.2 / np.sqrt(len(shares)), 0.05, 0.3)
    opacities = np.minimum(usual * shares / shares.mean(), 0.8)
    return [translucent(RESIDUAL, round(each, 3)) for each in opacities]


def _lines(figure: Figure, level: float) -> list[Json]:
    """Return the model's lines, rising from the baseline, and mark that level on the figure."""
    tracks = []
    for trace in (each.settings for each in figure.traces):
        if trace.get("mode") == "lines" and trace["name"] != "Truth":
            poses = [[(trace["x"], level)], [(trace["x"], trace["y"])]]
            colour = trace["line"].get("color", MODEL)
            tracks.append(track("line", poses, [0, 1], colour, width=3, vanishes=True))
    marks.add_level(figure, level, MUTED, "dot")
    return tracks


def _stops(fit: Fit, path: Shrinking) -> list[Stop]:
    baseline = "the mean" if fit.design.spec.intercept else "zero"
    whole, *between, left = (number(total) for total in path.totals)
    words = [
        f"Guess {baseline} for every row, and the squared misses add up to {whole}.",
        *(f"On the way to the fit, the squared misses add up to {total}." for total in between),
        f"The squared misses add up to {left}, down from {whole} about {baseline} (dotted).",
    ]
    return [
        Stop(said, 1 - rest, f"{percentage(1 - rest)} explained", f"{percentage(rest)} unexplained")
        for said, rest in zip(words, path.unexplained.tolist(), strict=True)
    ]

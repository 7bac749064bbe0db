"""The pictures of the Regularisation page."""

import numpy as np

from core.arrays import Floats
from core.demos import Budget
from core.models import padded
from core.validation import Tuning

from ...kit import plot_text
from ...kit.figures import (
    DASHES,
    EXACT,
    GROUP_COLOURS,
    MODEL,
    MUTED,
    RESIDUAL,
    TEST,
    Figure,
    curves,
    marks,
    new_figure,
    translucent,
)

HEIGHT = 350
_MOST_NAMED = 7
_LONGEST_NAME = 28
_STRENGTH_TITLE = "Penalty λ"


def path_figure(strengths: Floats, path: Floats, labels: list[str], strength: float) -> Figure:
    """Draw `path`, which has a column for each label. With many, only the largest are named."""
    figure = new_figure(_STRENGTH_TITLE, "Standardised coefficient", HEIGHT)
    by_size = np.argsort(-np.abs(path[: len(path) * 2 // 3]).sum(axis=0), kind="stable")
    named, rest = np.sort(by_size[:_MOST_NAMED]), by_size[_MOST_NAMED:]
    if len(rest):
        name = f"{len(rest)} more"
        figure.add_trace(marks.bundle(strengths, path.T[rest], name, translucent(MUTED, 0.6)))
    for rank, at in enumerate(named):
        colour, dash = GROUP_COLOURS[rank], DASHES[rank % len(DASHES)]
        trace = marks.line(strengths, path[:, at], _short(labels[at]), colour, width=2.5, dash=dash)
        hover = f"{plot_text(labels[at])}: %{{y:.4~g}}<extra></extra>"
        figure.add_trace(trace.update(hovertemplate=hover))
    marks.add_level(figure)
    # Rival terms can run wild under a weak penalty, and would flatten the part that is in use.
    in_use = path[strengths >= min(strength, strengths[len(strengths) * 2 // 5])]
    most = 2.5 * np.abs(in_use).max()
    figure.update_yaxes(range=padded(np.append(np.clip(path, -most, most), 0), 0.05))
    return curves.over_strengths(figure, strengths, strength).update_layout(legend_font_size=13)


def tuning_figure(tuning: Tuning, strength: float, error_title: str, test: Floats | None) -> Figure:
    figure = new_figure(_STRENGTH_TITLE, error_title, HEIGHT)
    x, errors, spread = tuning.strengths, tuning.errors, tuning.std_errors
    lower = np.maximum(errors - spread, errors.min() * 1e-6)
    figure.add_traces(
        [
            marks.band(x, lower, errors + spread, "", RESIDUAL, 0.18),
            marks.line(x, errors, "Validation ± 1 SE", RESIDUAL),
            curves.star((tuning.best, errors.min()), "Lowest"),
            curves.star(
                (tuning.cautious, errors[x == tuning.cautious][0]), "Within 1 SE", "diamond"
            ),
        ]
    )
    ceiling = marks.line(x[[0, -1]], [tuning.ceiling] * 2, "", EXACT, dash="dot", width=1.5)
    seen = np.concatenate([errors + spread, [lower[errors.argmin()]]])
    if test is not None:
        figure.add_trace(marks.line(x, test, "Test", TEST, dash="dash", width=2))
        seen = np.append(seen, test)
    curves.frame_errors(figure.add_trace(ceiling), seen, errors[0] / 2, errors.min())
    return curves.over_strengths(figure, x, strength)


def budget_figure(budget: Budget, labels: list[str], is_quadratic: bool) -> Figure:
    across, up = (f"⟦θ⟧ of {_short(label)}" for label in labels)
    figure = new_figure(across, up, HEIGHT)
    faint = translucent(MUTED, 0.55)
    figure.add_traces([curves.outline(each, "", faint, width=1) for each in budget.contours])
    figure.add_trace(curves.outline(budget.boundary, "Budget", MODEL, 0.18, width=2))
    figure.add_trace(curves.outline(budget.touching, "Equal loss", RESIDUAL, width=2.5))
    if is_quadratic:
        figure.add_trace(curves.star(budget.lowest, "Least loss"))
    figure.add_trace(curves.star(budget.fit, "Fit", "circle").update(marker_color=MODEL))
    x_range, y_range = (budget.middle[:, None] + [-budget.reach, budget.reach]).tolist()
    axes = {"zeroline": True, "zerolinecolor": MUTED}
    figure.update_xaxes(axes, range=x_range)
    return figure.update_yaxes(axes, range=y_range, scaleanchor="x")


def _short(label: str) -> str:
    """Return the label without its middle if it is long, since a power or a level comes last."""
    return label if len(label) <= _LONGEST_NAME else f"{label[:16]}…{label[-10:]}"

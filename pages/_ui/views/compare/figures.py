"""Several models in one picture, and a search by size."""

import numpy as np
import pandas as pd

from core import models
from core.demos import profile
from core.design import Points, sample_rows
from core.models import Fit

from ...kit import plot_text
from ...kit.figures import (
    DASHES,
    DATA,
    GROUP_COLOURS,
    MODEL,
    MUTED,
    Figure,
    Json,
    curves,
    group_style,
    marks,
    new_figure,
)
from ...kit.formatting import standard_units
from .lineup import Lineup

HEIGHT = 330
_MOST_TERMS = 15
_COLOURS = (MODEL, *GROUP_COLOURS[1:], DATA)


def coefficient_figure(lineup: Lineup, are_alone: bool = False) -> Figure:
    """Return each model's coefficients. Those that `are_alone`, all but the last, look alike."""
    tables = [models.standardised_coefficients(fit, lineup.fits) for fit in lineup.fits]
    names, most = lineup.names, _MOST_TERMS
    if are_alone:
        tables, names, most = [pd.concat(tables[:-1]), tables[-1]], ["Alone", names[-1]], 60
    every = [*dict.fromkeys(label for table in tables for label in table.index)]
    telling = sorted(every, key=lambda label: all(label in table.index for table in tables))
    labels = [label for label in every if label in telling[:most]]
    units = standard_units(lineup.fits[0])
    title = f"{units[0].upper()}{units[1:]} for one SD"
    if len({fit.target.linear_label for fit in lineup.fits}) > 1:
        title = "For one SD, on each model’s own scale"
    figure = new_figure(f"{title}, with 95% intervals", "", max(HEIGHT, 30 * len(labels)))
    figure.add_shape(type="line", yref="paper", y0=0, y1=1, x0=0, x1=0, line={"color": MUTED})
    for at, (name, table) in enumerate(zip(names, tables, strict=True)):
        table, colour = table[table.index.isin(labels)], _COLOURS[at % len(_COLOURS)]
        y = np.array([*map(labels.index, table.index)]) + 0.6 * ((at + 0.5) / len(tables) - 0.5)
        look = group_style(at) | {"color": colour, "size": 11}
        dots = marks.dots(table["estimate"], y, _short(name), "%{x:.4~g}", **look)
        bars = marks.whiskers(table["estimate"], table["lower"], table["upper"], colour)
        figure.add_trace(dots.update(error_x=bars | {"width": 0}))
    ticks = marks.category_axis(tuple(map(_short, labels)))
    if len(every) > len(labels):
        figure.note = f"{len(labels)} of {len(every)} terms, with those that the models differ in."
    return figure.update_yaxes(ticks, range=ticks["range"][::-1], showgrid=False)


def misses_figure(lineup: Lineup) -> Figure | None:
    """Return every model's misses in the target's units, or None unless all are of one number."""
    fits = lineup.fits
    if len({fit.target.name for fit in fits}) > 1 or any(fit.family.has_classes for fit in fits):
        return None
    names = {name for fit in fits for name in fit.design.spec.features}
    along = fits[0].design.points.numeric if len(names) == 1 else []
    if not all(fit.design.spec.terms for fit in fits):
        along = []
    title = along[0].label if along else f"Fitted {fits[0].target.name}"
    figure = new_figure(title, f"Miss in {fits[0].target.name}", HEIGHT)
    figure.add_shape(type="line", xref="paper", x0=0, x1=1, y0=0, y1=0, line={"color": MUTED})
    for at, (name, fit) in enumerate(zip(lineup.names, fits, strict=True)):
        shown = sample_rows(len(fit.fitted), 2_000 // len(fits))
        rows = fit.design.points.in_units().take(shown)
        fitted = fit.target.in_units(fit.fitted.to_numpy()[shown])
        x = along[0].shown(rows.inputs[along[0].name]) if along else fitted
        look: Json = group_style(at) | {"color": _COLOURS[at % len(_COLOURS)]}
        figure.add_trace(marks.points(x, rows.y - fitted, rows.index, _short(name), **look))
    return figure


def overlay_figure(lineup: Lineup) -> Figure | None:
    """Return the models' curves in one picture, or None unless all are along the same feature."""
    rows = [fit.design.points.in_units().as_rates() for fit in lineup.fits]
    variables = {name: each for seen in rows for name, each in seen.variables.items()}
    if len(variables) != 1 or len({seen.target.mean_label for seen in rows}) > 1:
        return None
    ((name, variable),) = variables.items()
    if variable.is_category or any(fit.family.is_multiclass for fit in lineup.fits):
        return None
    figure = new_figure(name, rows[0].target.mean_label, HEIGHT)
    having = [seen for seen in rows if name in seen.inputs]
    is_shared = all(seen.index.equals(rows[0].index) for seen in rows)
    for at, seen in enumerate(having[:1] if is_shared else having):
        some = seen.take(sample_rows(len(seen), 2_000 // (1 if is_shared else len(having))))
        colour = MUTED if is_shared else _COLOURS[at % len(_COLOURS)]
        x = seen.variables[name].shown(some.inputs[name])
        figure.add_trace(
            marks.points(x, some.y, some.index, counts=some.counts, color=colour, opacity=0.45)
        )
    for at, (title, fit) in enumerate(zip(lineup.names, lineup.fits, strict=True)):
        seen = fit.design.points if fit.design.spec.terms else having[0]
        x, y = _curve(fit, seen, name)
        look: Json = {"dash": DASHES[at % len(DASHES)], "width": 2.5}
        figure.add_trace(marks.line(x, y, _short(title), _COLOURS[at % len(_COLOURS)], **look))
    return figure.update_yaxes(range=models.padded(np.concatenate([seen.y for seen in rows]), 0.1))


def criterion_figure(values: pd.Series, title: str, size: int, is_highest: bool) -> Figure:
    figure = new_figure("Size", "", 235).update_layout(margin_t=34)
    figure.update_layout(title={"text": plot_text(title), "font_size": 15, "x": 0.5})
    figure.add_trace(curves.series(values.index, values, "", DATA, "circle"))
    best = values.idxmax() if is_highest else values.idxmin()
    figure.add_trace(curves.star((best, values[best]), ""))
    step = len(values) // 7 + 1
    return curves.add_cursor(figure, size).update_xaxes(tickvals=[*values.index[::step]])


def _curve(fit: Fit, seen: Points, name: str) -> tuple[np.ndarray, pd.Series]:
    x = profile(seen, name).x
    table = models.intervals_in_units(fit, {name: x}, len(x), 0.95)
    return seen.variables[name].shown(x), models.within_sight(table, fit.design.points)[
        "prediction"
    ]


def _short(text: str) -> str:
    return text if len(text) <= 34 else f"{text[:33]}…"

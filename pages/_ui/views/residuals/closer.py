"""Closer looks at the residuals, one at a time."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from core.design import row_numbers
from core.explain import time_order
from core.models import ROW_ORDER, Fit

from ...kit import show, widgets
from ...kit.figures import marks
from ...state import Workbench, derived, settings
from . import figures
from .panels import ROW_HEADINGS, against_the_fit, draw, influence, other_plots, quantiles
from .plots import Plot, chosen_seed, is_exact, misses_of, places_of, residual_title, scale_location

_MOST_LISTED = 2_000


def closer_look(bench: Workbench) -> None:
    fit = bench.fit
    if is_exact(fit):
        return
    has_order = bool(fit.inference.timeline) or not fit.design.spec.counts
    offered = {
        "features": bool(fit.design.spec.terms),
        "influence": fit.inference.is_plain,
        "fitted": bool(other_plots(bench)),
        "time": has_order,
    }
    views = [name for name in settings.RESIDUAL_VIEW.options or () if offered.get(name, True)]
    st.subheader("A closer look", anchor=False)
    match widgets.views(settings.RESIDUAL_VIEW.among(views)):
        case "influence":
            influence(bench)
        case "fitted":
            against_the_fit(bench)
        case "quantiles":
            quantiles(bench)
        case "features":
            _each_feature(bench)
        case "spread":
            draw(bench, scale_location(fit, chosen_seed(fit)), "spread")
            show.caption("A level line means an even spread. The root keeps outliers from ruling.")
        case "time":
            draw(bench, in_time(fit, chosen_seed(fit)), "time")
            show.caption(
                f"Residuals {time_order(fit)}. Runs above or below zero mean that neighbours miss "
                "alike. The time is chosen in the sidebar."
            )
        case "rows":
            _all_rows(fit)


def _each_feature(bench: Workbench) -> None:
    names = bench.spec.features
    if len(names) > 4:
        names = [widgets.select("Feature", settings.RESIDUAL_ALONG.among(names), width=260)]
    for start in range(0, len(names), 2):
        pair = names[start : start + 2]
        for at, (place, name) in enumerate(zip(st.columns(len(pair)), pair, strict=True), start):
            with place:
                draw(bench, _along(bench.fit, name, chosen_seed(bench.fit)), f"along {at}")
    cure = "another formula" if bench.spec.curve else "a curve in that feature"
    show.caption(f"A bend in the local mean calls for {cure}.")


@derived()
def _along(fit: Fit, name: str, seed: int) -> Plot:
    rows, misses = fit.design.points, misses_of(fit, seed)
    variable, x, residuals = rows.variables[name], misses.beside(rows.inputs[name]), misses.values
    scatter = partial(figures.scatter_figure, y_title=residual_title(fit), counts=misses.counts)
    if variable.levels is None:
        figure = scatter(x, residuals, variable.label)
    else:
        x = pd.Series(marks.jitter(x.to_numpy()), x.index)
        figure = scatter(x, residuals, name, has_trend=False)
        figure.update_xaxes(marks.category_axis(variable.levels))
        figure.note = f"{figure.note} {marks.SPREAD_NOTE}".strip()
    return Plot(figure, places_of(x, residuals))


@derived()
def in_time(fit: Fit, seed: int = 0) -> Plot:
    residuals, rows = misses_of(fit, seed).one_for_each_row, fit.design.points
    line = fit.inference.timeline
    times = np.asarray(row_numbers(rows.index))
    if line:
        is_first = ~pd.Index(line.order).duplicated()  # of its row's cases, which share a point
        order, times = line.order[is_first], line.times[is_first]
        residuals, rows = residuals.iloc[order], rows.take(order)
    x = pd.Series(times, residuals.index)
    titles = line.name if line and line.name != ROW_ORDER else "Row", residual_title(fit)
    figure = figures.scatter_figure(x, residuals, *titles, is_joined=True, counts=rows.counts)
    return Plot(figure.update_xaxes(tickformat="~f"), places_of(x, residuals))


def _all_rows(fit: Fit) -> None:
    shown, total = _listed(fit)
    numbers = st.column_config.NumberColumn(format="%.4g")
    st.dataframe(shown, column_config=dict.fromkeys(shown, numbers), height=320)
    some = (
        f" These are the {len(shown):,} largest misses of {total:,}." if len(shown) < total else ""
    )
    show.caption(
        "Click a heading to sort. A studentised residual is measured against the fit to the "
        f"other rows.{some}"
    )


@derived()
def _listed(fit: Fit) -> tuple[pd.DataFrame, int]:
    rows = fit.rows.dropna(axis=1, how="all")
    by = "studentised" if "studentised" in rows else "residual"
    shown = rows.loc[rows[by].abs().fillna(np.inf).nlargest(_MOST_LISTED).index]
    shown = shown.set_axis(row_numbers(shown.index).rename("Row"))
    return shown.rename(columns=ROW_HEADINGS), len(rows)

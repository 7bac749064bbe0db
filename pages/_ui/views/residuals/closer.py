"""Closer looks at the residuals, one at a time."""

import numpy as np
import pandas as pd
import streamlit as st

from core.design import row_numbers
from core.explain import time_order
from core.models import ROW_ORDER, Fit, root_sizes

from ...kit import show, widgets
from ...kit.figures import marks
from ...state import Workbench, derived, settings
from . import figures
from .panels import ROW_HEADINGS, draw, influence
from .plots import Plot, places_of, residual_title

_MOST_LISTED = 2_000


def closer_look(bench: Workbench) -> None:
    fit = bench.fit
    if fit.design.is_exact:
        return
    offered = {"features": bool(fit.design.spec.terms), "influence": fit.inference.is_plain}
    offered |= {
        "spread": fit.family.is_least_squares,
        "time": fit.family.is_least_squares and not fit.design.spec.counts,
    }
    views = [name for name in settings.RESIDUAL_VIEW.options or () if offered.get(name, True)]
    st.subheader("A closer look", anchor=False)
    match widgets.views(settings.RESIDUAL_VIEW.among(views)):
        case "influence":
            influence(bench)
        case "features":
            _each_feature(bench)
        case "spread":
            draw(bench, _scale_location(fit), "spread")
            show.caption("A level line means an even spread. The root keeps outliers from ruling.")
        case "time":
            draw(bench, in_time(fit), "time")
            show.caption(
                f"Residuals {time_order(fit)}. Runs above or below zero mean that neighbours miss "
                "alike. The time is chosen in the sidebar, under Errors & weights."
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
                draw(bench, _along(bench.fit, name), f"along {at}")
    show.caption("A bend in the local mean calls for a curve in that feature.")


@derived()
def _along(fit: Fit, name: str) -> Plot:
    rows, residuals = fit.design.points, fit.weighted_residuals
    variable, x = rows.variables[name], pd.Series(rows.inputs[name], rows.index)
    if variable.levels is None:
        figure = figures.scatter_figure(x, residuals, variable.label, residual_title(fit))
    else:
        x[:] = marks.jitter(x.to_numpy())
        figure = figures.scatter_figure(x, residuals, name, residual_title(fit), has_trend=False)
        figure.update_xaxes(marks.category_axis(variable.levels))
    return Plot(figure, places_of(x, residuals))


@derived()
def _scale_location(fit: Fit) -> Plot:
    sizes = root_sizes(fit)
    figure = figures.scatter_figure(fit.fitted, sizes, "Fitted value", "√|standardised residual|")
    return Plot(figure, places_of(fit.fitted, sizes))


@derived()
def in_time(fit: Fit) -> Plot:
    residuals, line = fit.weighted_residuals, fit.inference.timeline
    residuals = residuals.iloc[line.order] if line else residuals
    title = line.name if line and line.name != ROW_ORDER else "Row"
    x = pd.Series(line.times if line else np.asarray(row_numbers(residuals.index)), residuals.index)
    figure = figures.scatter_figure(x, residuals, title, residual_title(fit), is_joined=True)
    return Plot(figure.update_xaxes(tickformat="~f"), places_of(x, residuals))


def _all_rows(fit: Fit) -> None:
    shown, total = _listed(fit)
    numbers = st.column_config.NumberColumn(format="%.4g")
    st.dataframe(shown, column_config=dict.fromkeys(shown, numbers), height=320)
    some = f" These are the {len(shown):,} largest misses of {total:,}." * (len(shown) < total)
    show.caption(
        "Click a heading to sort. A studentised residual is measured against the fit to the "
        f"other rows.{some}"
    )


@derived()
def _listed(fit: Fit) -> tuple[pd.DataFrame, int]:
    rows = fit.rows[~fit.rows.index.duplicated()].dropna(axis=1, how="all")
    by = "studentised" if "studentised" in rows else "residual"
    shown = rows.loc[rows[by].abs().fillna(np.inf).nlargest(_MOST_LISTED).index]
    shown = shown.set_axis(row_numbers(shown.index).rename("Row"))
    return shown.rename(columns=ROW_HEADINGS), len(rows)

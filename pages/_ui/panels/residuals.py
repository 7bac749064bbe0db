"""The sections of the Residuals page."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.analysis.assumptions import Verdict, check_assumptions, overall_verdict
from core.analysis.gaussian import histogram, usual_bins
from core.analysis.influence import (
    inflation_reading,
    influence_reading,
    influential_rows,
    row_table,
    variance_inflation,
)
from core.design import Design, row_numbers
from core.fit import LinearFit
from core.model import Fit
from core.wording import number

from .. import show, widgets
from ..figures import residuals as figures
from ..memo import derived
from ..text import markdown

rows_of = derived()(row_table)

_CARDS = {
    "passes": (st.success, ":material/check_circle:"),
    "fails": (st.warning, ":material/warning:"),
    "unknown": (st.info, ":material/help:"),
}


def linear_checks(fit: LinearFit) -> None:
    verdicts, overall = checks_of(fit)
    if not fit.design.is_exact:
        left, right = st.columns(2)
        with left:
            _histogram(fit)
        with right:
            st.markdown("**Q-Q plot**")
            show.chart(plots_of(fit)["quantiles"], "quantiles")
    for column, verdict in zip(st.columns(3), verdicts, strict=True):
        card, icon = _CARDS[verdict.status]
        lines = [f"{verdict.topic}: **{verdict.headline.lower()}**".replace("gaussian", "Gaussian")]
        lines += map(markdown, filter(None, [verdict.explanation, verdict.evidence]))
        with column:
            card("  \n".join(lines), icon=icon)
    show.sentence(overall)


def influence(fit: Fit) -> None:
    """Residuals against fitted values, and leverage with Cook's distance."""
    plots = plots_of(fit)
    left, right = st.columns(2)
    with left:
        st.markdown("**Residuals against fitted**")
        show.chart(plots["fitted"], "fitted")
    if "leverage" not in plots:
        return
    with right:
        st.markdown("**Leverage and influence**")
        show.chart(plots["leverage"], "leverage")
    reading, flagged = influence_of(fit)
    show.sentence(reading)
    if len(flagged):
        show.table(flagged)


def inflation(design: Design) -> None:
    factors = variance_inflation(design)
    if len(factors) > 1:
        st.subheader("Variance inflation", anchor=False)
        show.sentence(inflation_reading(design, factors))
        with st.expander("Factor for each term"):
            show.table(factors.rename_axis("Term").to_frame("Variance inflation factor"))


@derived()
def checks_of(fit: LinearFit) -> tuple[list[Verdict], str]:
    verdicts = check_assumptions(fit)
    return verdicts, overall_verdict(fit, verdicts)


@derived()
def influence_of(fit: Fit) -> tuple[str, pd.DataFrame]:
    flagged = influential_rows(rows_of(fit)).head(10)
    flagged.index = row_numbers(flagged.index).rename("Row")
    flagged.columns = ["Fitted", "Residual", "Leverage", "Standardised residual", "Cook’s distance"]
    return influence_reading(rows_of(fit)), flagged


@derived()
def plots_of(fit: Fit) -> dict[str, go.Figure]:
    """An exact fit has only the first: its residuals are all zero."""
    rows = rows_of(fit)
    if fit.design.is_exact:
        return {"fitted": figures.fitted_figure(rows["fitted"], rows["residual"].abs() * 0)}
    return {
        "fitted": figures.fitted_figure(rows["fitted"], rows["residual"]),
        "quantiles": figures.quantile_figure(rows["standardised"]),
        "leverage": figures.leverage_figure(rows, fit.design.n_terms),
    }


@derived()
def histogram_of(fit: LinearFit, bins: int) -> go.Figure:
    sigma = fit.summary.sigma_ml
    return figures.histogram_figure(histogram(fit.residuals.to_numpy(), sigma, bins), sigma)


def _histogram(fit: LinearFit) -> None:
    title, chart = st.empty(), st.container()
    title.markdown(f"**Under the fitted Gaussian**, σ̂ = √(RSS/m) = {number(fit.summary.sigma_ml)}")
    bins = widgets.slider("Bins", "bins", usual_bins(fit.design.n_rows), 3, 100)
    with chart:
        show.chart(histogram_of(fit, bins), "histogram")

"""The sections of the Residuals page."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import diagnostics
from core.design import Design, row_numbers
from core.explain import assess, inflation_sentence, influence_sentence
from core.models import Fit
from core.wording import number

from ...kit import markdown, show, widgets
from ...kit.figures import binned_residual_figure, calibration_figure
from ...state import derived, settings
from . import figures

checks_of = derived()(assess)

TITLES = {
    "histogram": "Under the fitted Gaussian",
    "quantiles": "Q-Q plot",
    "binned": "Binned residuals",
    "calibration": "Calibration",
    "fitted": "Residuals against fitted",
    "leverage": "Leverage and influence",
}
_INFLATION_HEADINGS = {
    "factor": "Variance inflation factor",
    "coefficients": "Coefficients",
    "each": "Per coefficient",
}
_CARDS = {
    "passes": (st.success, ":material/check_circle:"),
    "fails": (st.warning, ":material/warning:"),
    "unknown": (st.info, ":material/help:"),
}


def checks(fit: Fit) -> None:
    """The first two pictures, and the findings under them."""
    plots = plots_of(fit)
    left, right = st.columns(2)
    if "quantiles" in plots:
        with left:
            _histogram(fit)
        _plot(right, plots, "fitted")
    _plot(left, plots, "binned")
    _plot(right, plots, "calibration")
    findings, overall = checks_of(fit)
    for column, finding in zip(st.columns(len(findings) or 1), findings, strict=False):
        card, icon = _CARDS[finding.check.status]
        lines = [f"{finding.check.topic}: **{finding.headline[0].lower()}{finding.headline[1:]}**"]
        lines += map(markdown, filter(None, [finding.explanation, finding.evidence]))
        with column:
            card("  \n".join(lines), icon=icon)
    show.sentence(overall)


def influence(fit: Fit) -> None:
    """The other two pictures, and the rows that steer the fit."""
    plots = plots_of(fit)
    left, right = st.columns(2)
    _plot(left, plots, "quantiles" if "quantiles" in plots else "fitted")
    _plot(right, plots, "leverage")
    if "leverage" in plots:
        sentence, flagged = influence_of(fit)
        show.sentence(sentence)
        if len(flagged):
            show.table(flagged)


def inflation(design: Design) -> None:
    factors = diagnostics.variance_inflation(design)
    if len(factors) > 1:
        st.subheader("Variance inflation", anchor=False)
        show.sentence(inflation_sentence(design, factors))
        with st.expander("Factor for each term"):
            table = diagnostics.inflation_table(design, factors).rename_axis("Term")
            if table["coefficients"].max() == 1:
                table = table[["factor"]]
            show.table(table.rename(columns=_INFLATION_HEADINGS))
            show.caption(
                "How many times larger the variance of a coefficient is than if its term were "
                "unrelated to the others. A category or a curve has one generalised factor (GVIF)."
            )


@derived()
def influence_of(fit: Fit) -> tuple[str, pd.DataFrame]:
    flagged = diagnostics.influential_rows(fit.rows).head(10)
    flagged.index = row_numbers(flagged.index).rename("Row")
    flagged.columns = ["Fitted", "Residual", "Leverage", "Standardised residual", "Cook’s distance"]
    return influence_sentence(fit.rows), flagged


@derived()
def plots_of(fit: Fit) -> dict[str, go.Figure]:
    """Those of TITLES that this fit has. An exact fit's residuals are all zero."""
    what = "log of the target" if fit.design.spec.log_target else "value"
    if fit.design.is_exact:
        return {"fitted": figures.fitted_figure(fit.fitted, fit.residuals.abs() * 0, what)}
    plots = {}
    if fit.design.observations.classes:
        plots["binned"] = binned_residual_figure(
            diagnostics.fitted_calibration(fit, 30), figures.HEIGHT
        )
        plots["calibration"] = calibration_figure(
            diagnostics.fitted_calibration(fit), height=figures.HEIGHT
        )
    else:
        scaled = fit.residuals / fit.summary.sigma_ml if fit.penalty else fit.rows["standardised"]
        plots["quantiles"] = figures.quantile_figure(scaled, diagnostics.projection_of(fit))
    plots["fitted"] = figures.fitted_figure(fit.fitted, fit.residuals, what)
    if not fit.penalty:
        plots["leverage"] = figures.leverage_figure(fit.rows, fit.design.n_terms)
    return plots


@derived()
def histogram_of(fit: Fit, bins: int) -> go.Figure:
    sigma = fit.summary.sigma_ml
    bars = diagnostics.histogram(
        fit.residuals.to_numpy(), sigma, bins, diagnostics.projection_of(fit)
    )
    return figures.histogram_figure(bars, sigma)


def _plot(place: DeltaGenerator, plots: dict[str, go.Figure], name: str) -> None:
    if name in plots:
        with place:
            st.markdown(f"**{TITLES[name]}**")
            show.chart(plots[name], name)


def _histogram(fit: Fit) -> None:
    st.markdown(f"**{TITLES['histogram']}**, σ̂ = √(RSS/m) = {number(fit.summary.sigma_ml)}")
    chart = st.container()
    with st.container(key="inline_bins"):
        bins = widgets.slider(
            "Bins", settings.BINS.usually(diagnostics.usual_bins(fit.design.n_rows))
        )
    with chart:
        show.chart(histogram_of(fit, bins), "histogram")

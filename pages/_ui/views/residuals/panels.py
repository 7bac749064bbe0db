"""The sections of the Residuals page."""

from functools import partial

import pandas as pd
import streamlit as st

from core import diagnostics
from core.design import Design, row_numbers
from core.explain import assess, inflation_sentence, influence_sentence
from core.models import Fit
from core.wording import number

from ...kit import live, markdown, show
from ...shell.refusals import ridge_button
from ...state import Workbench, derived
from ...state.course import spelt
from . import figures
from .marked import Marked, mark, marked_in, offer_to_exclude
from .plots import TITLES, Plot, bars_of, bins_setting, has_histogram, histogram_of, plots_of

checks_of = derived()(assess)

_MOST_FLAGGED = 10
_BINS = (*range(3, 20), *range(20, 40, 2), *range(40, diagnostics.MOST_BINS + 1, 5))
_INFLATION_HEADINGS = {
    "factor": "Variance inflation factor",
    "coefficients": "Coefficients",
    "each": "Per coefficient",
}
ROW_HEADINGS = {
    "fitted": "Fitted",
    "residual": "Residual",
    "leverage": "Leverage",
    "standardised": "Standardised",
    "studentised": "Studentised",
    "cooks_distance": "Cook’s distance",
}
_CARDS = {
    "passes": (st.success, ":material/check_circle:"),
    "slight": (st.success, ":material/check:"),
    "fails": (st.warning, ":material/warning:"),
    "unknown": (st.info, ":material/help:"),
}


def leading_plots(bench: Workbench) -> None:
    """Show the histogram with two plots beside it, or if there is none, the first two plots."""
    fit = bench.fit
    if has_histogram(fit):
        left, right = st.columns([3, 2])
        with left:
            _histogram(bench)
        with right, st.container(key="captioned_beside"):
            for name in ("fitted", "quantiles"):
                _plot(bench, name, figures.BESIDE)
    else:
        _side_by_side(bench, [*plots_of(fit)][:2])
    offer_to_exclude(bench, marked_in(bench))


def checks(fit: Fit) -> None:
    findings, overall = checks_of(fit)
    for column, finding in zip(
        st.container(key="checks").columns(len(findings) or 1, gap="xsmall"), findings, strict=False
    ):
        card, icon = _CARDS[finding.check.status]
        lines = [f"{finding.check.topic}: **{finding.headline[0].lower()}{finding.headline[1:]}**"]
        lines += map(markdown, filter(None, [finding.explanation, finding.evidence]))
        with column:
            card(f"{icon} " + "  \n".join(lines))
    show.sentence(overall)


def influence(bench: Workbench) -> None:
    """Show the other plots, and the rows that steer the fit."""
    fit, plots = bench.fit, plots_of(bench.fit)
    _side_by_side(bench, [*plots][2:])
    if "leverage" in plots:
        sentence, flagged = influence_of(fit)
        show.sentence(sentence)
        if len(flagged):
            show.table(flagged.head(_MOST_FLAGGED))
        if len(flagged) > _MOST_FLAGGED:
            show.caption(
                f"These are the first {_MOST_FLAGGED} of {len(flagged):,} rows that are "
                "influential or outliers."
            )


def inflation(design: Design) -> None:
    factors = diagnostics.variance_inflation(design)
    if len(factors) > 1:
        st.subheader("Variance inflation", anchor=False)
        show.sentence(inflation_sentence(design, factors))
        if diagnostics.is_inflated(design, factors):
            ridge_button("secondary")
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
    flagged = pd.concat([diagnostics.influential_rows(fit.rows), diagnostics.outlying_rows(fit)])
    flagged = flagged[~flagged.index.duplicated()].rename(columns=ROW_HEADINGS)
    flagged.index = row_numbers(flagged.index).rename("Row")
    sentence = influence_sentence(fit.rows)
    if fit.design.spec.counts:
        sentence += " This is of one counted case; a whole row of the table can move the fit more."
    return sentence, flagged


def _side_by_side(bench: Workbench, names: list[str]) -> None:
    for place, name in zip(st.columns(len(names) or 1), names, strict=False):
        with place:
            _plot(bench, name, figures.HEIGHT)


def _plot(bench: Workbench, name: str, height: int) -> None:
    plot = plots_of(bench.fit)[name]
    has_trend = any(each.settings.get("name") == figures.TREND for each in plot.figure.traces)
    ending = ", with their local mean" if has_trend and name in ("fitted", "scale") else ""
    st.markdown(f"**{TITLES[name]}**{ending}")
    draw(bench, plot, name, height)


def draw(bench: Workbench, plot: Plot, key: str, height: int = figures.HEIGHT) -> None:
    figure = plot.marking(marked_in(bench)).copy().update_layout(height=height)
    if height < figures.HEIGHT:  # no room above; only the Q-Q plot has a corner that stays empty
        figure.update_layout(showlegend=key == "quantiles")
        figure.update_layout(margin_t=4, legend={"yanchor": "top", "font_size": 13})
    show.chart(figure, key, partial(mark, bench, plot.places))


def _histogram(bench: Workbench) -> None:
    fit, setting = bench.fit, bins_setting(bench.fit)
    st.markdown(
        spelt(f"**{TITLES['histogram']}**, σ̂ = √(RSS/⟦m⟧) = {number(fit.summary.sigma_ml)}")
    )
    chart = st.container()
    bins = live.dial("Bins", setting, [*_BINS, setting.default])

    def mark_bars(extent: dict[str, list[float]]) -> None:
        middles = bars_of(fit, bins.value).middle_of(fit.weighted_residuals.to_numpy())
        mark(bench, pd.DataFrame({"x": middles}, fit.residuals.index), extent)

    with chart:
        live.Stage(_binned, fit, marked_in(bench), bins).show("histogram", mark_bars)


def _binned(fit: Fit, marked: Marked | None, bins: int) -> live.Frame:
    return {"histogram": histogram_of(fit, marked, bins).update_layout(selectdirection="h")}

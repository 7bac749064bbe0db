"""The sections of the Residuals page."""

from functools import partial

import pandas as pd
import streamlit as st

from core import diagnostics
from core.design import Design, row_numbers
from core.explain import assess, inflation_sentence, influence_sentence
from core.models import Fit
from core.wording import number

from ...kit import live, markdown, show, widgets
from ...shell.refusals import ridge_button
from ...state import Workbench, derived, settings
from ...state.course import spelt
from . import figures
from .falling import falling_misses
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
    """Show the histogram and the scatter that it comes from, or else the first two plots."""
    with st.container(key="residual_pictures"):
        if has_histogram(bench.fit):
            _histogram_and_scatter(bench)
        else:
            _side_by_side(bench, [*plots_of(bench.fit)][:2], figures.LEADING)
    offer_to_exclude(bench, marked_in(bench))


def verdicts(fit: Fit) -> None:
    """Show what each check finds, in plain words, and what they come to."""
    findings, overall = checks_of(fit)
    with st.container(key="verdicts"):
        with st.container(horizontal=True, gap="xsmall", key="checks"):
            for finding in findings:
                card, icon = _CARDS[finding.check.status]
                headline = f"{finding.subject}: **{finding.headline.lower()}**"
                card(f"{icon} {headline}  \n{markdown(finding.explanation)}")
        show.sentence(overall)


def tests(fit: Fit) -> None:
    """Show the test behind each verdict, with its figures."""
    findings = [each for each in checks_of(fit)[0] if each.evidence]
    if not (findings or has_histogram(fit)):
        return
    with st.expander("The tests behind the verdicts" if findings else "The fitted bell"):
        if findings:
            rows = [(f"{f.subject} ({f.check.topic})", f.headline, f.evidence) for f in findings]
            show.table(pd.DataFrame(rows, columns=["Check", "Verdict", "Test"]).set_index("Check"))
        if has_histogram(fit):
            sigma = number(fit.summary.sigma_ml)
            show.sentence(spelt(f"The bell is N(0, σ̂²), where σ̂ = √(RSS/⟦m⟧) = {sigma}."))
        if findings and not fit.errors.wandering and (fit.family.is_least_squares or fit.textbook):
            show.sentence(f"The intervals use {fit.errors.title} errors.")


def quantiles(bench: Workbench) -> None:
    draw(bench, plots_of(bench.fit)["quantiles"], "quantiles")
    show.caption("The misses in order, against a Gaussian’s. Bell-shaped ones follow the line.")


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


def _side_by_side(bench: Workbench, names: list[str], height: int = figures.HEIGHT) -> None:
    for place, name in zip(st.columns(len(names) or 1), names, strict=False):
        with place:
            _plot(bench, name, height)


def _plot(bench: Workbench, name: str, height: int) -> None:
    st.markdown(f"**{TITLES[name]}**")
    draw(bench, plots_of(bench.fit)[name], name, height)


def draw(bench: Workbench, plot: Plot, key: str, height: int = figures.HEIGHT) -> None:
    figure = plot.marking(marked_in(bench)).copy().update_layout(height=height)
    show.chart(figure, key, partial(mark, bench, plot.places))


def _histogram_and_scatter(bench: Workbench) -> None:
    fit, pictures = bench.fit, st.container()
    with st.container(horizontal=True, vertical_alignment="center", key="residual_controls"):
        setting = bins_setting(fit)
        bins = live.dial("Bins", setting, [*_BINS, setting.default])
        is_falling = widgets.toggle("Watch the misses fall", settings.FALLING)
        has_whiskers = widgets.toggle(
            "Show what chance allows", settings.WHISKERS, disabled=is_falling
        )
    if is_falling:
        with pictures:
            falling_misses(fit, bins.value)
        return

    def mark_bars(extent: dict[str, list[float]]) -> None:
        middles = bars_of(fit, bins.value).middle_of(fit.weighted_residuals.to_numpy())
        mark(bench, pd.DataFrame({"x": middles}, fit.residuals.index), extent)

    histogram, scatter = pictures.columns([3, 2])
    with histogram:
        st.markdown(f"**{TITLES['histogram']}**")
        live.Stage(_binned, fit, marked_in(bench), bins, has_whiskers).show("histogram", mark_bars)
    with scatter:
        _plot(bench, "fitted", figures.LEADING)


def _binned(fit: Fit, marked: Marked | None, bins: int, has_whiskers: bool) -> live.Frame:
    figure = histogram_of(fit, marked, bins, has_whiskers)
    return {"histogram": figure.update_layout(selectdirection="h")}

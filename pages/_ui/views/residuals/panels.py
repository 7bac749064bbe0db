"""The sections of the Residuals page."""

from functools import partial

import pandas as pd
import streamlit as st

from core import diagnostics
from core.design import Design, row_numbers
from core.explain import about_quantile_residuals, assess, inflation_sentence, influence_sentence
from core.models import Fit
from core.wording import number

from ...kit import live, markdown, show, widgets
from ...shell.refusals import ridge_button
from ...state import Workbench, derived, settings
from ...state.course import spelt
from . import figures
from .falling import falling_misses
from .marked import Marked, mark, marked_in, offer_to_exclude
from .plots import (
    TITLES,
    Plot,
    bars_of,
    bins_setting,
    chosen_seed,
    has_histogram,
    histogram_of,
    misses_of,
    plots_of,
)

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
    """Show the histogram and the plot that goes beside it. An exact fit has only the second."""
    with st.container(key="residual_pictures"):
        if has_histogram(bench.fit):
            _histogram_and_companion(bench)
        else:
            _side_by_side(bench, ["fitted"], figures.LEADING)
    offer_to_exclude(bench, marked_in(bench))


def verdicts(fit: Fit) -> None:
    """Show what each check finds, in plain words, and what they come to."""
    findings, overall = checks_of(fit)
    with st.container(key="verdicts"):
        with st.container(horizontal=True, gap="xsmall", key="checks"):
            for finding in findings:
                card, icon = _CARDS[finding.check.status]
                headline = f"{finding.subject}: **{markdown(_uncapitalised(finding.headline))}**"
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
        if not fit.family.is_least_squares:
            show.sentence(about_quantile_residuals(fit))
        elif has_histogram(fit):
            sigma = number(fit.summary.sigma_ml)
            show.sentence(spelt(f"The bell is N(0, σ̂²), where σ̂ = √(RSS/⟦m⟧) = {sigma}."))
        if findings and not fit.errors.wandering and (fit.family.is_least_squares or fit.textbook):
            show.sentence(f"The intervals use {fit.errors.title} errors.")


def quantiles(bench: Workbench) -> None:
    draw(bench, _plots(bench)["quantiles"], "quantiles")
    show.caption("The misses in order, against a Gaussian’s. Bell-shaped ones follow the line.")


def other_plots(bench: Workbench) -> list[str]:
    """Return the plots against the fitted values that have no place beside the histogram."""
    return [name for name in [*_plots(bench)][1:] if name not in ("quantiles", "leverage")]


def against_the_fit(bench: Workbench) -> None:
    _side_by_side(bench, other_plots(bench))


def influence(bench: Workbench) -> None:
    """Show the rows that steer the fit."""
    if "leverage" in _plots(bench):
        _side_by_side(bench, ["leverage"])
        sentence, flagged = influence_of(bench.fit)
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


def _uncapitalised(words: str) -> str:
    return words[0].lower() + words[1:]


def _plots(bench: Workbench) -> dict[str, Plot]:
    return plots_of(bench.fit, chosen_seed(bench.fit))


def _side_by_side(bench: Workbench, names: list[str], height: int = figures.HEIGHT) -> None:
    for place, name in zip(st.columns(len(names) or 1), names, strict=False):
        with place:
            _plot(bench, name, height)


def _plot(bench: Workbench, name: str, height: int) -> None:
    st.markdown(f"**{TITLES[name]}**")
    draw(bench, _plots(bench)[name], name, height)


def draw(bench: Workbench, plot: Plot, key: str, height: int = figures.HEIGHT) -> None:
    figure = plot.marking(marked_in(bench)).copy().update_layout(height=height)
    show.chart(figure, key, partial(mark, bench, plot.places))


def _histogram_and_companion(bench: Workbench) -> None:
    fit, pictures = bench.fit, st.container()
    with st.container(horizontal=True, vertical_alignment="center", key="residual_controls"):
        setting = bins_setting(fit)
        bins = live.dial("Bins", setting, [*_BINS, setting.default])
        is_falling = widgets.toggle("Watch the misses fall", settings.FALLING)
        has_whiskers = widgets.toggle(
            "Show what chance allows", settings.WHISKERS, disabled=is_falling
        )
        if diagnostics.is_discrete(fit):
            with st.container(key="residual_seed_field", width=150):
                widgets.seed(settings.RESIDUAL_SEED)
    seed = chosen_seed(fit)
    if is_falling:
        with pictures:
            falling_misses(fit, bins.value, seed)
        return

    def mark_bars(extent: dict[str, list[float]]) -> None:
        misses = misses_of(fit, seed)
        middles = bars_of(misses, bins.value).middle_of(misses.values.to_numpy())
        mark(bench, pd.DataFrame({"x": middles}, misses.values.index), extent)

    histogram, companion = pictures.columns([3, 2])
    with histogram:
        st.markdown(f"**{TITLES['histogram']}**")
        stage = live.Stage(_binned, fit, marked_in(bench), bins, has_whiskers, seed)
        stage.show("histogram", mark_bars)
    with companion:
        _plot(bench, next(iter(_plots(bench))), figures.LEADING)


def _binned(
    fit: Fit, marked: Marked | None, bins: int, has_whiskers: bool, seed: int
) -> live.Frame:
    figure = histogram_of(fit, marked, bins, has_whiskers, seed)
    return {"histogram": figure.update_layout(selectdirection="h")}

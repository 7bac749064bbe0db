"""Textbook and automatic intervals, in many samples on the user's own features."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import InputError
from core.demos import SCENARIOS, Coverage, own_coverage
from core.explain import own_coverage_sentence, own_coverage_table
from core.wording import listing

from ...kit import exact_fit_notes, leads_elsewhere, show, widgets
from ...kit.figures import EXACT, MODEL, MUTED, Figure, Json, new_figure
from ...state import Workbench, choices, derived, settings
from .bootstrap import choose_term
from .figures import both_intervals

_coverage = derived(entries=4, doing="Drawing samples")(own_coverage)


def own_design(bench: Workbench, controls: DeltaGenerator) -> None:
    family = bench.spec.family
    why = (
        "the target is a class"
        if family.has_classes
        else f"a {family.called} model has other noise"
    )
    if leads_elsewhere(bench.spec, f"These samples add errors to a number, and {why}."):
        return
    fit = bench.with_errors(bench.exact_fit)
    with controls:
        first = st.container(width=200)
        term = choose_term(fit)
        seed = widgets.number("Seed", settings.SAMPLE_SEED, width=90)
    try:
        found = _coverage(fit, term, choices.get(settings.SAMPLES), seed)
    except InputError as error:
        show.warning(str(error))
        return
    with first:
        scenario = widgets.select("Errors", settings.SCENARIO.among(found.titles))
    left, right = st.columns(2)
    with left:
        show.chart(_bars(found), "coverage")
    with right:
        figures = both_intervals(found.textbook[scenario], found.automatic[scenario], 190)
        for key, figure in figures.items():
            show.chart(figure, key)
    show.sentence(own_coverage_sentence(found, scenario))
    show.table(own_coverage_table(found))
    some = "a sample of " if found.n_rows < fit.design.n_cases else ""
    show.caption(
        f"Each sample keeps the features of {some}{found.n_rows:,} rows, takes your fit as the "
        "truth and draws new errors. Uneven spread, the bend and the outlier run along this "
        "term. Correlated errors run in time, or down the rows, which the automatic choice knows."
    )
    if fit.design.spec.curve:
        show.caption(
            "The samples are fitted by the curve’s tangent at your fit, so they test the errors, "
            "not the bend in its parameters. The bootstrap refits the curve itself."
        )
    if fit.design.spec.has_error_bars:
        show.caption(
            "Here the error bars only weight the rows: each sample estimates its own noise."
        )
    if found.groups:
        show.caption(_about_groups(found.groups, is_sample=bool(some)))
    if (timeline := fit.inference.timeline) and timeline.columns[1:]:
        show.caption(
            f"The samples join the panel’s series, one for each {timeline.columns[1]}, end to end, "
            "so correlated errors run on from one into the next."
        )
    exact_fit_notes(bench)


def _about_groups(columns: tuple[str, ...], is_sample: bool) -> str:
    first, *others = columns
    said = [
        f"With groups as in your data, one draw scales all the residuals of each {first}; in the "
        "other cases the groups share nothing. The automatic errors always allow for "
        f"{listing(columns)}."
    ]
    if others:
        said.append(f"What the rows of one {listing(others, 'or')} share is not simulated.")
    if is_sample:
        said.append("A sample of rows has smaller groups, which flatters the textbook’s intervals.")
    return " ".join(said)


def _bars(found: Coverage) -> Figure:
    figure = new_figure("Coverage; dashed: 95%", "", 396)
    for name, intervals, colour in (
        ("Textbook", found.textbook, MUTED),
        ("Automatic", found.automatic, MODEL),
    ):
        shares = np.array([intervals[each].coverage for each in SCENARIOS])
        labels = {"texttemplate": "%{x:.0%}", "insidetextanchor": "start", "hoverinfo": "skip"}
        look: Json = {"name": name, "marker_color": colour, "orientation": "h", **labels}
        look |= {"constraintext": "none", "textangle": 0}
        figure.add("bar", x=shares, y=[*found.titles.values()], **look)
    line = {"color": EXACT, "dash": "dash", "width": 2}
    figure.add_shape(type="line", yref="paper", y0=0, y1=1, x0=0.95, x1=0.95, line=line)
    figure.update_yaxes(autorange="reversed", showgrid=False)
    return figure.update_xaxes(range=[0, 1], tickformat=".0%")

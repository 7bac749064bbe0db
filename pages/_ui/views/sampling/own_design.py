"""Textbook and automatic intervals, in many samples on the user's own features."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import InputError
from core.demos import SCENARIOS, Coverage, own_coverage
from core.explain import own_coverage_sentence, own_coverage_table

from ...kit import exact_fit_notes, leads_elsewhere, show, widgets
from ...kit.figures import EXACT, MODEL, MUTED, Figure, Json, new_figure
from ...state import Workbench, choices, derived, settings
from .bootstrap import choose_term
from .figures import intervals_figure

_coverage = derived(entries=4, doing="Drawing samples")(own_coverage)


def own_design(bench: Workbench, controls: DeltaGenerator) -> None:
    family = bench.spec.family
    why = (
        "the target is a class" if family.has_classes else f"a {family.name} model has other noise"
    )
    if leads_elsewhere(bench.spec, f"These samples add errors to a number, and {why}."):
        return
    fit = bench.with_errors(bench.exact_fit)
    with controls:
        scenario = widgets.select("Errors", settings.SCENARIO, width=205)
        term = choose_term(fit)
        seed = widgets.number("Seed", settings.SAMPLE_SEED, width=90)
    try:
        found = _coverage(fit, term, choices.get(settings.SAMPLES), seed)
    except InputError as error:
        show.warning(str(error))
        return
    left, right = st.columns(2)
    with left:
        show.chart(_bars(found), "coverage")
    with right:
        wide = found.automatic[scenario]
        reach = np.quantile(np.abs(wide.estimates - wide.truth) + wide.margins, 0.95)
        for kind, intervals in (("Textbook", found.textbook), ("Automatic", found.automatic)):
            figure = intervals_figure(intervals[scenario], kind, "Truth", 190)
            figure.update_yaxes(range=[wide.truth - reach, wide.truth + reach])
            show.chart(figure, kind.lower())
    show.sentence(own_coverage_sentence(found, scenario))
    show.table(own_coverage_table(found))
    some = "a sample of " if found.n_rows < fit.design.n_cases else ""
    show.caption(
        f"Each sample keeps the features of {some}{found.n_rows:,} rows, takes your fit as the "
        "truth and draws new errors. Uneven spread, the bend and the outlier run along this "
        "term. Correlated errors run in time, or down the rows, which the automatic choice knows."
    )
    exact_fit_notes(bench)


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
        figure.add("bar", x=shares, y=[*SCENARIOS.values()], **look)
    line = {"color": EXACT, "dash": "dash", "width": 2}
    figure.add_shape(type="line", yref="paper", y0=0, y1=1, x0=0.95, x1=0.95, line=line)
    figure.update_yaxes(autorange="reversed", showgrid=False)
    return figure.update_xaxes(range=[0, 1], tickformat=".0%")

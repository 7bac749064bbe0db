"""Bayes: a belief about the coefficients, sharpened by each row."""

import streamlit as st

from core.courses import Convention
from core.explain import posterior_notes
from pages._ui.kit import curve_controls, leads_elsewhere, needs_terms, widgets
from pages._ui.shell.frame import open_page
from pages._ui.shell.wandering import offer_differences
from pages._ui.state import settings
from pages._ui.views.bayes import panels, row_by_row

_NOT_FOR_A_CURVE = (
    "A Gaussian prior gives an exact posterior only for a sum of terms, and the sidebar’s "
    "model is a typed curve. Its parameters’ spread is on Sampling, under the bootstrap."
)

bench = open_page("Bayes", "Every curve that the data still allows, not just the best.")

with curve_controls.control_row("center"):
    view = widgets.views(settings.BAYES_VIEW)
    st.space("stretch")
    priors, popover = st.popover("Prior"), st.popover("More settings")
    is_sine = curve_controls.choose_source()
with popover:
    design = curve_controls.in_course(curve_controls.choose_design(bench, is_sine), Convention())

if design.spec.curve:
    needs_terms(design.spec, _NOT_FOR_A_CURVE)
elif leads_elsewhere(
    design.spec,
    f"This page has no {design.family.called} counterpart: a Gaussian prior gives an exact "
    "posterior only with Gaussian noise. For this model, a ridge penalty finds the peak of that "
    "posterior.",
):
    st.page_link(
        "pages/regularisation.py", label="Go to Regularisation", icon=":material/arrow_forward:"
    )
elif is_sine or not offer_differences(bench) or bench.errors.kind != "auto":
    with priors:
        assumed = panels.choose_assumptions(is_sine or bench.errors.kind == "classical")
    posterior = panels.posterior_of(design, assumed)
    stage = None
    if view == "intervals" or assumed.prior_precision == 0:
        panels.intervals_and_ridge(posterior, assumed)
    elif view == "rows":
        stage = row_by_row.row_by_row(posterior, is_sine, popover)
    else:
        panels.evidence(design, assumed)
    panels.precisions(posterior, assumed)
    said = list(posterior_notes(posterior, assumed))
    if bench.penalty:
        said.append("The sidebar’s penalty is not used here: the prior takes its place.")
    caveats = [] if is_sine else panels.caveats(bench, posterior)
    curve_controls.data_notes(bench, is_sine, [*caveats, *said])
    if stage:
        row_by_row.numbers(stage)
    panels.the_maths(posterior, assumed)

"""Bayes: a belief about the coefficients, sharpened by each row."""

import streamlit as st

from pages._ui import widgets
from pages._ui.panels import bayes, bayes_rows, curve_controls
from pages._ui.panels.linear_only import lead_elsewhere
from pages._ui.shell import open_page

VIEWS = {"rows": "Row by row", "intervals": "Intervals and ridge", "evidence": "Evidence"}

bench = open_page("Bayes", "Every curve that the data still allows, not just the best.")

with curve_controls.control_row():
    view = widgets.select("View", "bayes_view", VIEWS, width=205)
    own = curve_controls.control_row()
    priors, settings = st.popover("Prior"), st.popover("Settings")
    is_sine = curve_controls.choose_source()
with settings:
    design = curve_controls.choose_design(bench, is_sine)

if design.spec.family == "logistic":
    lead_elsewhere(
        "This page has no logistic counterpart: a Gaussian prior gives an exact posterior only "
        "with Gaussian noise. For a class, a ridge penalty finds the peak of that posterior."
    )
    st.page_link(
        "pages/regularisation.py", label="Go to Regularisation", icon=":material/arrow_forward:"
    )
else:
    with priors:
        assumed = bayes.choose_assumptions()
    posterior = bayes.posterior_of(design, assumed)
    now = None
    if view == "intervals" or assumed.prior_precision == 0:
        own.space("stretch")
        bayes.intervals_and_ridge(posterior, assumed)
    elif view == "rows":
        now = bayes_rows.row_by_row(posterior, is_sine, own, settings)
    else:
        bayes.evidence(design, assumed, own)
    bayes.precisions(posterior, assumed)
    ignored = ["The sidebar’s penalty is not used here: the prior takes its place."]
    curve_controls.data_notes(bench, is_sine, [*posterior.notes, *ignored * bool(bench.penalty)])
    if now:
        bayes_rows.numbers(now)
    bayes.the_maths(assumed)

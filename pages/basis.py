"""Basis: curves as weighted sums of simple shapes, and how much flexibility the data can bear."""

import streamlit as st

from core.design import Polynomial
from pages._ui.kit import curve_controls, live, needs_terms, show, widgets
from pages._ui.shell.frame import open_page
from pages._ui.state import settings
from pages._ui.views.basis import panels
from pages._ui.views.basis.contest import Contest, choose_period, side_by_side
from pages._ui.views.basis.local import local_regression
from pages._ui.views.basis.refits import bias_and_variance

_NOT_FOR_A_CURVE = (
    "This page builds a curve from simple shapes, starting from a straight line, and the "
    "sidebar’s model is a typed curve already."
)

bench = open_page("Basis", "A curve is a weighted sum of simple shapes. How many?")

with curve_controls.control_row("center"):
    view = widgets.views(settings.BASIS_VIEW)
    st.space("stretch")
    popover = st.popover("More settings")
    is_sine = view == "refits" or curve_controls.choose_source()
with popover:
    sine = curve_controls.choose_sine() if is_sine else None
design = curve_controls.sine_design(sine, Polynomial(3)) if sine else bench.wide_design

if design.spec.curve:
    needs_terms(design.spec, _NOT_FOR_A_CURVE)
elif not curve_controls.feature_names(design):
    show.notes(
        [
            "A basis bends a numeric feature, and this model has none. Add one under Features in "
            "the sidebar, or switch to the noisy sine."
        ]
    )
elif view == "compare":
    with st.container(key="inline_feature"):
        column = curve_controls.choose_feature(curve_controls.feature_names(design))
    with popover:
        period = choose_period(design, column, settings.PERIOD)
        split = curve_controls.choose_split(design)
    side_by_side(bench, Contest.of(bench, design, column, split, is_sine), period)
elif sine and view == "refits":
    bias_and_variance(bench, sine, popover)
else:
    row = live.dial_row("above")
    column, name = panels.choose_basis(design, row, settings.BASIS.options or ())
    with popover:
        split = curve_controls.choose_split(design)
    contest = Contest.of(bench, design, column, split, is_sine)
    if name == "local":
        local_regression(bench, contest, row)
    else:
        ladder = panels.choose_ladder(design, (column, name), row, popover, settings.PERIOD)
        panels.build_a_curve(bench, contest, ladder)

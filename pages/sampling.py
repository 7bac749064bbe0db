"""Sampling: how a fit would vary from sample to sample, and whether its intervals allow for it."""

import streamlit as st

from pages._ui.kit import widgets
from pages._ui.shell.frame import open_page
from pages._ui.state import settings
from pages._ui.views.sampling import bootstrap, groups, own_design, panels

bench = open_page("Sampling", "What another sample would have said.")

controls = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
with controls:
    view = widgets.views(settings.SAMPLING)

if view == "bootstrap":
    bootstrap.own_data(bench, controls)
elif view == "groups":
    groups.grouped_world(controls)
elif view == "own":
    own_design.own_design(bench, controls)
else:
    with controls:
        simulation, bins = panels.choose_experiment()
    if view == "one":
        panels.one_sample(simulation, bins)
    else:
        panels.many_samples(simulation)

"""Sampling: how a fit would vary from sample to sample, and whether its intervals allow for it."""

import streamlit as st

from pages._ui import widgets
from pages._ui.panels import bootstrap, sampling
from pages._ui.shell import open_page

VIEWS = {"one": "One sample", "many": "Many samples", "bootstrap": "Bootstrap your data"}

bench = open_page("Sampling", "What another sample would have said.")

controls = st.container(horizontal=True, vertical_alignment="bottom")
with controls:
    view = widgets.select("View", "sampling", VIEWS, width=190)

if view == "bootstrap":
    bootstrap.own_data(bench, controls)
else:
    with controls:
        simulation, bins = sampling.choose_experiment()
    if view == "one":
        sampling.one_sample(simulation, bins)
    else:
        sampling.many_samples(simulation)

"""Compare: models side by side, on the same rows, and a search among the features."""

import streamlit as st

from pages._ui.kit import widgets
from pages._ui.shell.frame import open_page
from pages._ui.shell.wandering import offer_differences
from pages._ui.state import settings
from pages._ui.views.compare import models, selection

LINEUPS = {
    "kept": models.kept_and_current,
    "features": models.each_feature,
    "degrees": models.each_degree,
    "groups": models.each_group,
}

bench = open_page("Compare", "Which model does the evidence favour?")
offer_differences(bench)

with st.container(horizontal=True, vertical_alignment="center", key="inline_views"):
    view = widgets.views(settings.COMPARE)
    chosen = LINEUPS[view](bench) if view in LINEUPS else []

if view == "select":
    selection.choose_features(bench)
elif chosen:
    models.side_by_side(bench, chosen)

"""Compare: models side by side, on the same rows, and a search among the features."""

import streamlit as st

from pages._ui.kit import needs_terms, widgets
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
_NOT_FOR_A_CURVE = (
    "This view adds and drops terms, and a typed curve has none. To compare curves, keep "
    "this one, type another, and look at the kept models."
)

bench = open_page("Compare", "Which model does the evidence favour?")
offer_differences(bench)

with st.container(horizontal=True, vertical_alignment="center", key="inline_views"):
    view = widgets.views(settings.COMPARE)
    is_ruled_out = view not in ("kept", "groups") and bool(bench.spec.curve)
    chosen = LINEUPS[view](bench) if view in LINEUPS and not is_ruled_out else []

if is_ruled_out:
    needs_terms(bench.spec, _NOT_FOR_A_CURVE)
elif view == "select":
    selection.choose_features(bench)
elif chosen:
    models.side_by_side(bench, chosen)

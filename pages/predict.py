"""Predict: the model's answer for new values, and how far to trust it."""

import pandas as pd
import streamlit as st

from core.laboratory import can_find_x
from pages._ui.kit import show, widgets
from pages._ui.shell.detours import with_carried_theta
from pages._ui.shell.frame import open_page
from pages._ui.shell.model_notes import model_notes
from pages._ui.shell.row_groups import say_groups
from pages._ui.shell.row_questions import ask_about_order
from pages._ui.state import settings
from pages._ui.views.predict import classes, new_rows, panels, unknown
from pages._ui.views.predict.figures import prediction_figure

bench = open_page("Predict", "What the model expects for values that it has not seen.")
bench = with_carried_theta(bench)
fit = bench.fit
ask_about_order(bench)

picture, controls = st.container(key="controls_first").columns(
    [11, 6] if can_find_x(fit) else [5, 2], gap="medium"
)
with controls:
    ways = ["type", "upload", "unknown"] if can_find_x(fit) else ["type", "upload"]
    with st.container(key="inline_views"):
        way = widgets.segments(
            "New rows", settings.NEW_ROWS.among(ways), label_visibility="collapsed"
        )
    is_typed, rows = way == "type", None
    if way == "unknown":
        unknown.ask_for_readings(bench)
    else:
        rows = new_rows.typed_row(bench) if is_typed else new_rows.uploaded_rows(bench)
    level = widgets.segments("Intervals", settings.LEVEL) / 100

if way == "unknown":
    unknown.show_unknown(bench, level, picture)
elif rows is None:
    with picture:
        show.chart(prediction_figure(fit, None, level), "prediction")
else:
    results = classes if fit.family.is_multiclass else panels
    predictions = panels.predicted(rows, fit, level)
    with controls:
        is_used = new_rows.columns_in_use(bench, rows, is_typed)
        panels.download(fit, rows.written, is_used, predictions, level)
        show.notes(rows.notes)
    with picture:
        if is_typed:
            results.answer(fit, predictions.iloc[0], level)
        usable = rows.frame[pd.DataFrame(predictions["prediction"]).notna().all(axis=1)]
        show.chart(prediction_figure(fit, usable, level), "prediction")
    if said := new_rows.about_steps(bench, rows, is_typed):
        show.caption(said)
    results.results(fit, rows.frame, predictions, level, is_typed)

say_groups(bench)
model_notes(bench)

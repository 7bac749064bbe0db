"""Predict: the model's answer for new values, and how far to trust it."""

import streamlit as st

from core.analysis.prediction import predict_rows
from pages._ui import show, widgets
from pages._ui.figures.prediction import prediction_figure
from pages._ui.panels import predict
from pages._ui.shell import open_page

bench = open_page("Predict", "What the model expects for values that it has not seen.")
fit = bench.fit

picture, controls = st.columns([5, 2], gap="medium")
with controls:
    ways = {"type": "Type values", "upload": "Upload rows"}
    is_typed = (
        widgets.segments("New rows", "new_rows", ways, label_visibility="collapsed") == "type"
    )
    rows = predict.typed_row(fit) if is_typed else predict.uploaded_rows(bench)
    levels = {level: f"{level}%" for level in (80, 90, 95, 99)}
    level = widgets.segments("Intervals", "level", levels, 95) / 100

if rows is None:
    with picture:
        show.chart(prediction_figure(fit, None, level), "prediction")
else:
    predictions = predict_rows(fit, rows, level) if is_typed else predict.for_file(fit, rows, level)
    with picture:
        if is_typed:
            predict.answer(fit, predictions.iloc[0], level)
        show.chart(
            prediction_figure(fit, rows[predictions["prediction"].notna()], level), "prediction"
        )
    predict.results(fit, rows, predictions, level, is_typed)

show.notes(bench.notes)

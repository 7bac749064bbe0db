"""x from y: an unknown, read off the fit."""

import numpy as np
import pandas as pd
from streamlit.delta_generator import DeltaGenerator

from core import InputError
from core.explain import interval_in_words, unknown_meaning, unknown_sentences
from core.laboratory import readings_from, with_uncertainty, x_from_y
from core.models import Fit, quantiles_of
from core.tables import written_number
from core.wording import percentage

from ...kit import markdown, show, widgets
from ...kit.figures import EXACT, Figure, marks
from ...state import Setting, Workbench, choices, derived, settings
from .figures import prediction_figure

_found = derived()(x_from_y)


def readings_setting(bench: Workbench) -> Setting[str]:
    fitted = bench.fit.target.in_units(bench.fit.fitted.to_numpy())
    (middle,) = quantiles_of(fitted, None, [0.5])
    return settings.READINGS.usually(written_number(float(f"{middle:.4g}"), bench.table.settled))


def ask_for_readings(bench: Workbench) -> None:
    label = markdown(f"Readings of {bench.spec.target}")
    widgets.text_input(
        label,
        readings_setting(bench),
        help="One, or several of the same unknown with spaces between.",
    )


def unknown_of(bench: Workbench, level: float) -> tuple[list[float], pd.DataFrame]:
    readings = readings_from(choices.get(readings_setting(bench)), bench.table.settled)
    return readings, _found(bench.fit, tuple(readings), level)


def in_words(fit: Fit, found: pd.DataFrame, level: float) -> pd.DataFrame:
    values = map(with_uncertainty, found["estimate"], found["std_error"])
    ends = map(interval_in_words, found["lower"], found["upper"])
    return pd.DataFrame(
        {fit.design.spec.features[0]: [*values], f"{percentage(level, 2)} interval": [*ends]}
    )


def show_unknown(bench: Workbench, level: float, picture: DeltaGenerator) -> None:
    fit = bench.fit
    try:
        readings, found = unknown_of(bench, level)
    except InputError as error:
        with picture:
            show.warning(str(error))
            show.chart(prediction_figure(fit, None, level), "prediction")
        return
    table = in_words(fit, found, level)
    with picture:
        if len(table) == 1:
            show.metrics(table.iloc[0].to_dict())
        else:
            show.table(table)
        if said := unknown_sentences(fit, readings, found):
            show.warning(" ".join(said))
        show.chart(unknown_figure(fit, found, level), "prediction")
    if fit.inference.has_errors:
        show.sentence(unknown_meaning(len(readings), level))


def unknown_figure(fit: Fit, found: pd.DataFrame, level: float) -> Figure:
    """Draw the way across from the reading to the fit, and down from there to x."""
    figure, rows = prediction_figure(fit, None, level), fit.design.points.in_units()
    ((low, high),), x, y = rows.ranges.values(), found["estimate"], found["reading"]
    left, floor = min(low, x.min()), min(rows.y.min(), y.min())
    for each, height in zip(x, y, strict=True):
        way = marks.line(
            [left, each, each], [height, height, floor], "", EXACT, dash="dash", width=2
        )
        figure.add_trace(way.update(hoverinfo="skip", hovertemplate=None))
    lower, upper = (
        found[end].clip(left - (high - low), max(high, x.max()) + (high - low))
        for end in ("lower", "upper")
    )
    name = f"Unknown, with its {percentage(level, 2)} interval"
    dots = marks.dots(
        x, np.full(len(x), floor), name, "%{x:.6~g}", color=EXACT, symbol="diamond", size=13
    )
    return figure.add_trace(dots.update(error_x=marks.whiskers(x, lower, upper, EXACT)))

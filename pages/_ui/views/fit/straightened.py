"""A straightened fit, side by side with the direct one."""

import numpy as np
import pandas as pd
import streamlit as st

from core import InputError
from core.explain import straightening_sentence
from core.laboratory import WAYS, Straightening, straighten, straightest_way, with_uncertainty
from core.models import Fit, padded, sweep_of

from ...kit import show, widgets
from ...kit.figures import EXACT, MODEL, Figure, marks, new_figure
from ...state import choices, derived, settings

_straighten, _straightest = derived()(straighten), derived()(straightest_way)


def choose_way(fit: Fit) -> str:
    """Offer a curve the ways to plot it. A line that is straightened has its own."""
    if fit.design.spec.curve:
        setting = settings.STRAIGHTEN.usually(_straightest(fit))
        return widgets.select(
            "Straighten by plotting", setting, width=220, label_visibility="collapsed"
        )
    st.button(
        "Fit the curve directly", on_click=_use_curve, args=(WAYS[_straightest(fit)].formula,)
    )
    return _straightest(fit)


def _use_curve(formula: str) -> None:
    choices.forget(settings.LOG_TARGET, settings.TARGET_POWER)
    choices.put(settings.CURVE, formula)


def side_by_side(fit: Fit, way: str) -> None:
    try:
        found = _straighten(fit, WAYS[way])
    except InputError as error:
        show.warning(str(error))
        return
    figures, table = _parts(found)
    show.charts(figures)
    show.sentence(straightening_sentence(found))
    if table is None:
        show.caption(
            "This line is another curve than yours, so their parameters cannot be compared."
        )
    else:
        show.table(table)


@derived()
def _parts(found: Straightening) -> tuple[dict[str, Figure], pd.DataFrame | None]:
    figures = {"straightened": _figure(found, True), "direct": _figure(found, False)}
    if (line := found.parameters) is None:
        return figures, None
    both = {"Direct": found.direct.coefficients, "Straightened": line}
    written = {
        name: [*map(with_uncertainty, each["estimate"], each["std_error"])]
        for name, each in both.items()
    }
    formula = found.direct.design.spec.curve
    return figures, pd.DataFrame(written, line.index).rename_axis(
        f"In {formula.formula if formula else ''}"
    )


def _figure(found: Straightening, is_straightened: bool) -> Figure:
    everything = (found.line if is_straightened else found.direct).design.points
    rows = everything.sample(1_000)
    ((name, x),) = rows.inputs.items()
    across, up = found.way.axes(name, rows.spec.target) if is_straightened else (None, None)
    sweep = sweep_of(x, 240)
    direct, line = found.heights(sweep)
    if across and up:
        x, sweep = across.modelled(x), across.modelled(sweep)
        direct, line = (up.modelled(np.where(each > 0, each, np.nan)) for each in (direct, line))
    titles = (across.plain_label, up.plain_label) if across and up else (name, rows.spec.target)
    figure = new_figure(*titles, 320).update_layout(legend_font_size=12)
    figure.add_trace(marks.with_bars(marks.points(x, rows.y, rows.index), rows.error_bars))
    figure.add_trace(marks.line(sweep, direct, "Direct fit", MODEL))
    figure.add_trace(marks.line(sweep, line, "Straightened fit", EXACT, dash="dash"))
    return marks.label_sample(
        figure.update_yaxes(range=[*padded(rows.y, 0.12)]), len(rows), len(everything)
    )

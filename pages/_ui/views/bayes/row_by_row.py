"""The Bayes page's first view: the posterior as the rows are revealed one at a time."""

from dataclasses import dataclass

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import demos
from core.models import Posterior
from core.wording import counted, number

from ...kit import curve_controls, html_sentence, html_table, live, show, widgets
from ...kit.figures import curves
from ...state import Setting, choices, derived, settings
from . import figures

_USUAL_ROWS = 6
_DRAWS = 8
_MOST_TERMS_IN_COVARIANCE = 10


@dataclass(frozen=True)
class Picturing:
    column: str | None  # that the curves are drawn along
    pair: tuple[int, ...]  # the terms on the axes of the beliefs
    seed: int
    shuffle: int | None
    zoom: bool
    is_sine: bool


def row_by_row(final: Posterior, is_sine: bool, popover: DeltaGenerator) -> live.Stage:
    design, pictures = final.design, st.container()
    with live.dial_row():
        count = _choose_count(design.n_cases)
        zoom = widgets.toggle("Zoom to the posterior", settings.ZOOM_POSTERIOR)
    with popover:
        names = curve_controls.feature_names(design) or design.spec.features
        column = curve_controls.choose_feature(names) if names else None
        pair = curve_controls.choose_pair(design.labels, settings.BELIEF, [0, 1])
        seed = widgets.seed(settings.DRAW_SEED)
        shuffle = None if widgets.toggle("Reveal in the table’s order", settings.IN_ORDER) else seed
    stage = live.Stage(
        _frame, final, Picturing(column, (*pair,), seed, shuffle, zoom, is_sine), count
    )
    with pictures:
        stage.side_by_side(predictive=3, beliefs=2)
    stage.show("doubt")
    along = curve_controls.profile_of(design.points, column)
    show.caption(f"{along.note} {_legend(final, len(pair))}")
    return stage


def numbers(stage: live.Stage) -> None:
    with st.expander("The posterior in numbers", key="posterior"):
        stage.show("numbers")
        show.caption(
            "In the data’s own units. Scales and precisions are set once, from all the rows."
        )


def _tables(now: Posterior) -> str:
    table = now.coefficients[["estimate", "std_error"]]
    table = table.set_axis(["Mean", "Standard deviation"], axis=1).rename_axis("Term")
    parts = [html_sentence(f"After {counted(now.design.n_cases, 'row')}:"), html_table(table)]
    if len(table) <= _MOST_TERMS_IN_COVARIANCE:
        parts.append(html_table(now.covariance.rename_axis("Covariance with")))
    return "".join(parts)


def _frame(final: Posterior, how: Picturing, count: int) -> live.Frame:
    design, now = final.design, _after(final, how.shuffle, count)
    along = curve_controls.profile_of(design.points, how.column)
    drawn = demos.posterior_draws(now, _DRAWS, how.seed)
    bands = demos.predictive_bands(now, along, drawn)
    figure = figures.predictive_figure(final, now, along, bands)
    if how.is_sine:
        figure.add_trace(curves.truth_line())
    beliefs = demos.coefficient_beliefs(now, final, [*how.pair], drawn, how.zoom)
    return {
        "predictive": figure,
        "beliefs": figures.beliefs_figure(beliefs, [design.labels[at] for at in how.pair]),
        "doubt": html_sentence(_reading(now, bands)),
        "numbers": _tables(now),
    }


def _choose_count(n_rows: int) -> live.Dial[int]:
    """Offer single rows at first, where each one matters, and then ever longer strides."""
    stops = {*range(min(n_rows, 20) + 1), *np.geomspace(min(n_rows, 20), n_rows, 15).round()}
    setting = settings.REVEALED.between(0, n_rows, min(_USUAL_ROWS, n_rows))
    count = live.dial("Rows", setting, map(int, stops), "{:,}".format, plays=True)
    _step_buttons(setting, n_rows)
    return count


def _step_buttons(revealed: Setting[int], n_rows: int) -> None:
    """Offer buttons that are never disabled, as the slider may have moved in the browser."""

    def step(rows: int) -> None:
        choices.put(revealed, min(max(live.latest(revealed) + rows, 0), n_rows))

    for label, rows in {"Start again": -n_rows, "Next row": 1, "All rows": n_rows}.items():
        st.button(label, on_click=step, args=[rows])


def _reading(now: Posterior, bands: demos.Bands) -> str:
    if not now.design.n_cases:
        said = "With no rows the posterior is the prior: each curve is one that it allows."
        if now.prior.n_flat:
            said += " Its level is left open, so they are drawn around the mean."
        return said
    share = bands.coefficient_share
    percent = "over 99" if share > 0.99 else number(100 * share, 2)
    return (
        f"After {counted(now.design.n_cases, 'row')}, doubt about the coefficients makes up "
        f"{percent}% of a prediction’s variance, on average over the picture. More rows shrink "
        "that part; the noise stays."
    )


def _legend(final: Posterior, n_axes: int) -> str:
    units = "raw coefficients" if final.prior.is_raw else "coefficients of standardised terms"
    shapes = "95% regions" if n_axes == 2 else "densities"
    others = ", the rest integrated out" if final.design.n_terms > 2 else ""
    return (
        f"Bands hold 95%. The second picture has {shapes} for {units}{others}; each dot is one of "
        "the curves drawn."
    )


@derived(entries=32)
def _after(final: Posterior, seed: int | None, count: int) -> Posterior:
    return demos.after_arrivals(final, demos.arrivals(final.design.points, count, seed))

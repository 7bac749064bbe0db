"""Descent: watch an optimiser walk down the loss of this data, and see why it ends as it does."""

from functools import partial

import streamlit as st

from pages._ui.kit import show
from pages._ui.shell.frame import open_page
from pages._ui.views.descent.controls import choose_race
from pages._ui.views.descent.panels import show_detail, show_outlook
from pages._ui.views.descent.plane import choose_window, start_at
from pages._ui.views.descent.playback import playback_of
from pages._ui.views.descent.player import play
from pages._ui.views.descent.race import traces_of
from pages._ui.views.descent.verdict import penalty_notes, show_badge, show_verdict

bench = open_page("Descent", "Press Play to walk downhill, step by step, to the fit.")

stage, side = st.columns([3.7, 1])
with side:
    badge = st.container()
    problem, race = choose_race(bench)
    with st.spinner("Descending…"):
        traces = traces_of(problem, race)
    with badge:
        show_badge(problem, race)

screen = stage.container()
with stage:
    window = choose_window(problem, traces)
with screen:
    play(playback_of(problem, race, window), partial(start_at, window))

show.notes(penalty_notes(problem, bench.penalty_kind))
show_verdict(problem, race)
show_outlook(problem, race)
show_detail(problem, race)
show.notes(bench.with_reading(problem.design.notes))

"""Descent: watch an optimiser walk down the loss of this data, and see why it ends as it does."""

from functools import partial

import streamlit as st

from pages._ui.kit import show
from pages._ui.shell.frame import open_page
from pages._ui.state import progress_bar
from pages._ui.views.descent.controls import choose_race
from pages._ui.views.descent.panels import show_numbers, use_theta
from pages._ui.views.descent.plane import choose_window, start_at
from pages._ui.views.descent.playback import playback_of
from pages._ui.views.descent.player import play
from pages._ui.views.descent.race import walks_of
from pages._ui.views.descent.scenes import offer_scenes
from pages._ui.views.descent.verdict import (
    offer_remedies,
    penalty_notes,
    shape_notes,
    show_results,
    verdict_shown,
)

bench = open_page("Descent", "Press Play to walk downhill, step by step, to the fit.")

with st.container(horizontal=True, vertical_alignment="center", key="descent_controls"):
    scenes = st.container(horizontal=True, gap="xxsmall", key="descent_scene_row")
    problem, race, more = choose_race(bench)
with scenes:
    offer_scenes(problem)

screen = st.container(key="descent_screen")
with screen, progress_bar("Descending"):
    walks_of(problem, race)
window = choose_window(problem, race, more)
with screen:
    playback, verdict = playback_of(problem, race, window), verdict_shown(problem, race)
    play(
        playback,
        verdict,
        f"Descent on {bench.source.title}",
        partial(start_at, window),
        partial(use_theta, problem, race),
    )
    offer_remedies(problem, race)

show.notes([*shape_notes(problem), *penalty_notes(problem, bench.penalty)])
show_results(problem, race)
show_numbers(problem, race)
show.notes(bench.with_reading(problem.design.notes))

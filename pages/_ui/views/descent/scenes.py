"""One click for each descent that a course shows, on the data at hand."""

from functools import partial

import streamlit as st

from core import InputError
from core.descent import Problem, Scene, descend, scene_run

from ...state import SETTINGS, choices, cue, settings
from .race import rescaled

_RATES: dict[Scene, str] = {
    "too slow": "A hundredth of a good rate.",
    "just right": "Straight down, with no overshoot.",
    "zigzag": "Just under the stable limit. In a narrow valley this can be the quicker way.",
    "diverge": "Past the stable limit.",
}
_CLEARED = "optimiser batch rate steps decay momentum start race rivals standardise"


def offer_scenes(problem: Problem) -> None:
    if problem.optimum is None:
        return
    with st.container(horizontal=True, gap="xxsmall", key="descent_scenes"):
        for scene, meaning in _RATES.items():
            st.button(scene.capitalize(), help=meaning, on_click=partial(_set, problem, scene))
        st.button(
            "Valley",
            help="The terms in their own units, not standardised.",
            on_click=partial(_set, problem, "zigzag", standardise=False),
            disabled=problem.is_penalised or problem.design.n_terms < 2,
        )
        st.button("Race", help="Four optimisers.", on_click=partial(_set, problem, None))


def _set(problem: Problem, scene: Scene | None, standardise: bool = True) -> None:
    changes: dict[str, object] = {"race": "optimisers"}
    if scene:
        try:
            run = scene_run(
                problem if problem.is_penalised else rescaled(problem, standardise), scene
            )
        except InputError:
            choices.warn("In their own units these terms are too large or too small to descend on.")
            return
        changes = {"rate": run.optimiser.rate, "steps": run.steps}
        if scene in ("just right", "zigzag") and standardise:  # a number of steps is run in full
            posed = problem if problem.is_penalised else rescaled(problem, True)
            changes["steps"] = max(
                int(descend(posed, run, record=(), is_ceiling=True).steps[-1]), 1
            )
        if not standardise:  # a narrow valley takes more steps than anyone would watch
            changes |= {"standardise": False, "steps": None}
    if choices.is_made(settings.SOLVER):  # which the optimiser and the batch would follow
        changes = {"optimiser": "gd", "batch": problem.design.n_rows} | changes
    choices.discard(_CLEARED.split())
    for name, value in changes.items():
        choices.put(SETTINGS[name], value)
    cue.give()

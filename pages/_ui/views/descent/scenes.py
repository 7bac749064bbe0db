"""One click for each descent that a course shows, on the data at hand."""

from collections.abc import Callable

import streamlit as st

from core import InputError, descent
from core.descent import StagedRun
from core.solvers import ModelProblem

from ...state import SETTINGS, as_text, choices, cue, derived, settings
from .race import rescaled

Staging = Callable[[ModelProblem], StagedRun]

_SCENES: dict[str, tuple[Staging, str]] = {
    "Too slow": (descent.too_slow, "A hundredth of a safe rate."),
    "Just right": (descent.just_right, "Straight down, with no overshoot."),
    "Zigzag": (descent.zigzag, "Near the stable limit, it swings from side to side."),
    "Diverge": (descent.diverge, "Past the stable limit, the loss climbs."),
    "Valley": (descent.valley, "The terms in their own units, not standardised."),
    "Wrong valley": (descent.wrong_valley, "It settles at a bottom that is not the lowest."),
}
_ON_CREASES = {  # where no rate is safe, and none is past a limit
    "Too slow": "Steps far too short to arrive.",
    "Just right": "Steps short enough to land on the corner.",
    "Zigzag": "Long steps hop to and fro across the creases.",
    "Diverge": "Steps so long that the loss climbs, though it cannot run away.",
}
_CLEARED = "optimiser batch rate steps decay momentum start race rivals standardise plane across up"


def offer_scenes(problem: ModelProblem) -> None:
    if problem.optimum is None:
        return
    has_no_valley = problem.is_penalised or problem.n_terms < 2
    left_out = "Wrong valley" if problem.loss.is_convex else "Valley"
    for title, (staging, meaning) in _SCENES.items():
        if title == left_out:
            continue
        is_barred = has_no_valley and staging is descent.valley
        advice = _ON_CREASES.get(title, meaning) if problem.loss.is_creased else meaning
        st.button(title, help=advice, on_click=_show, args=(problem, title), disabled=is_barred)
    advice = "Four optimisers." if problem.loss.is_convex else "Three optimisers, from this start."
    st.button("Race", help=advice, on_click=_race, args=(problem,))


def _race(problem: ModelProblem) -> None:
    """Among valleys the start decides the race, so it is kept, with the units that it is in."""
    kept = () if problem.loss.is_convex else ("standardise", "plane", "across", "up", "start")
    now = choices.current()
    _play(problem, {"race": "optimisers"} | {name: now[name] for name in kept if name in now})


def _show(problem: ModelProblem, title: str) -> None:
    staging = _SCENES[title][0]
    # Wrong valleys are there in any units, so that scene keeps those on show.
    standardise = problem.is_standardised if title == "Wrong valley" else title != "Valley"
    try:
        scene = _staged(
            problem if problem.is_penalised else rescaled(problem, standardise), staging
        )
    except InputError as error:
        choices.warn(f"{title} cannot be shown for this model. {error}")
        return
    changes: dict[str, object] = {"rate": scene.run.optimiser.rate, "steps": scene.run.steps}
    if not standardise:
        changes["standardise"] = False
    if staging is descent.valley:  # with no number of steps, it stops if it does arrive
        changes["steps"] = None
    if scene.start:
        changes["start"] = ", ".join(map(as_text, scene.start))
    if scene.plane and scene.plane.terms:
        changes["across"], changes["up"] = scene.plane.terms
    elif scene.plane:
        changes["plane"] = "valley"
    _play(problem, changes)


def _play(problem: ModelProblem, changes: dict[str, object]) -> None:
    if choices.is_made(settings.SOLVER):  # which the optimiser and the batch would follow
        changes = {"optimiser": "gd", "batch": problem.loss.n_cases} | changes
    choices.name_action("the choice of a scene")
    choices.discard(_CLEARED.split())
    for name, value in changes.items():
        choices.put(SETTINGS[name], value)
    cue.give()


@derived()
def _staged(problem: ModelProblem, staging: Staging) -> StagedRun:
    return staging(problem)

"""How the descent ended, and the one click that would mend it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import streamlit as st

from core.descent import Remedy, Run, Walk, outlook, passes, remedies
from core.design import Penalty
from core.explain import Verdict, loss_in_force, remedy_sentence, verdict
from core.progress import Progress, quietly
from core.solvers import ModelProblem
from core.wording import compact, counted, percentage

from ...kit import show
from ...kit.figures import Json
from ...state import SETTINGS, choices, derived
from .controls import run_on
from .playback import figure_text
from .race import Race, rescaled, start_name, walks_of
from .views import SYMBOLS

Changes = Mapping[str, object]

_RIDGE = 0.01
_NARROW = 100  # a condition number that is worth standardising for
_TONES = {"Converged": "good", "Diverged": "bad", "Undefined": "bad", "Wrong valley": "bad"}


def verdict_shown(problem: ModelProblem, race: Race) -> Json:
    """Return the verdict as the player takes it."""
    found = _verdict_of(problem, race)
    is_race, tone = len(race.entrants) > 1, _TONES.get(found.title, "doubtful")
    title = f"{race.entrants[0].name}: {found.title.lower()}" if is_race else found.title
    return {"verdict": {"title": f"{title}.", "text": found.text, "tone": tone}}


def offer_remedies(problem: ModelProblem, race: Race) -> None:
    tried = _tried_remedies(problem, race)
    if buttons := dict(map(_button_for, tried)) | _other_ways(problem, race):
        with st.container(horizontal=True, vertical_alignment="center", key="descent_remedies"):
            for label, changes in buttons.items():
                st.button(label, on_click=_adopt, args=(changes,))
            show.caption(" ".join(remedy_sentence(each, start_name(problem)) for each in tried))


def show_results(problem: ModelProblem, race: Race) -> None:
    if len(race.entrants) > 1:
        with st.container(key="descent_results"):
            show.table(_results(problem, race, walks_of(problem, race)))


def shape_notes(problem: ModelProblem) -> list[str]:
    curve = problem.design.spec.curve
    if curve and np.isfinite(curve.bounds).any():
        return ["The fit keeps each parameter within its bounds. Descent does not."]
    if not problem.design.family.has_shape:
        return []
    return [
        "Descent moves only the coefficients. How much more these counts vary than Poisson’s is "
        "held at its estimate from the exact fit."
    ]


def penalty_notes(problem: ModelProblem, chosen: Penalty | None) -> list[str]:
    if chosen and problem.is_penalised:
        said = f"The loss includes the ridge penalty, with λ = {compact(chosen.strength)}."
        return [f"{said} {loss_in_force(problem.design, 'ridge')}"]
    if not chosen:
        return []
    return [
        "The lasso penalty has a corner at zero, where there is no gradient to follow, so this "
        "page descends the loss without it."
    ]


@derived(entries=16)
def _verdict_of(problem: ModelProblem, race: Race) -> Verdict:
    return verdict(problem, race.run, walks_of(problem, race)[0])


def _is_stuck_in_a_valley(problem: ModelProblem, race: Race) -> bool:
    is_short = walks_of(problem, race)[0].outcome in ("diverged", "out of steps")
    return problem.optimum is not None and is_short and outlook(problem).condition > _NARROW


def _tried_remedies(problem: ModelProblem, race: Race) -> list[Remedy]:
    standardised = None
    if not problem.is_standardised and _is_stuck_in_a_valley(problem, race):
        posed = rescaled(problem, True)
        standardised = posed, run_on(posed, race.run)
    return _remedies_of(problem, race, standardised)


@derived(entries=16, doing="Trying other settings")
def _remedies_of(
    problem: ModelProblem,
    race: Race,
    standardised: tuple[ModelProblem, Run] | None,
    progress: Progress = quietly,
) -> list[Remedy]:
    return remedies(problem, race.run, walks_of(problem, race)[0], standardised, progress)


def _button_for(remedy: Remedy) -> tuple[str, Changes]:
    """Return a button's label, and the choices that make the page repeat the trial."""
    rate, steps = remedy.run.optimiser.rate, remedy.run.steps
    buttons: dict[str, tuple[str, Changes]] = {
        "standardise": ("Standardise the terms", dict.fromkeys(["standardise", "rate", "start"])),
        "rate": (f"Use a rate of {compact(rate)}", {"rate": rate}),
        "decay": ("Let the rate decay", {"decay": True}),
        "steps": (f"Allow {counted(steps, 'step')}", {"steps": steps}),
    }
    if remedy.change == "steps" and remedy.converges and not remedy.run.decay:
        steps = int(remedy.walk.steps[-1])
        return f"Take {counted(steps, 'step')}", {"steps": steps}
    return buttons[remedy.change]


def _other_ways(problem: ModelProblem, race: Race) -> dict[str, Changes]:
    """Return buttons that were not tried, and so promise nothing about how the run will end."""
    if problem.optimum is None:
        ridge = {"penalty": "ridge", "lambda": _RIDGE, "rate": None, "start": None}
        return {"Add a ridge penalty": ridge}
    if problem.is_standardised and len(race.entrants) == 1 and _is_stuck_in_a_valley(problem, race):
        return {"Race other optimisers": {"race": "optimisers"}}
    return {}


def _adopt(changes: Changes) -> None:
    for name, value in changes.items():
        choices.put(SETTINGS[name], value)


def _results(problem: ModelProblem, race: Race, walks: list[Walk]) -> pd.DataFrame:
    has_minimum = problem.optimum is not None
    rows = {
        f"{key} {entrant.name}": {
            "Rate": compact(entrant.run.optimiser.rate, 5),
            "Outcome": verdict(problem, entrant.run, walk).title.lower(),
            "Steps": f"{walk.steps[-1]:,}",
            "Passes over the data": compact(passes(problem, entrant.run, walk)),
            "Final loss": figure_text(walk.losses[-1]),
            "Distance from exact": percentage(walk.share_off, 2) if has_minimum else "none exists",
        }
        for entrant, walk, key in zip(race.entrants, walks, SYMBOLS.values(), strict=False)
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Run")

"""How the descent ended, and the one click that would mend it."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from core.descent import Problem, Remedy, Run, Trace, outlook, passes, remedies
from core.design import Penalty
from core.explain import Verdict, loss_in_force, remedy_sentence, verdict
from core.progress import Progress, quietly
from core.wording import compact, counted, percentage

from ...kit import show
from ...kit.figures import Json
from ...state import SETTINGS, choices, derived
from .controls import run_on
from .playback import figure_text
from .race import Race, rescaled, traces_of
from .views import SYMBOLS

Changes = Mapping[str, object]

_RIDGE = 0.01
_NARROW = 100  # a condition number that is worth standardising for
_TONES = {"Converged": "good", "Diverged": "bad"}


def verdict_shown(problem: Problem, race: Race) -> Json:
    """For the player, which leaves room beneath it if there will be buttons."""
    found = _verdict_of(problem, race)
    is_race, tone = len(race.entrants) > 1, _TONES.get(found.title, "doubtful")
    title = f"{race.entrants[0].name}: {found.title.lower()}" if is_race else found.title
    return {"verdict": {"title": f"{title}.", "text": found.text, "tone": tone}}


def offer_remedies(problem: Problem, race: Race) -> None:
    tried = _tried_remedies(problem, race)
    if buttons := dict(map(_button_for, tried)) | _other_ways(problem, race):
        with st.container(horizontal=True, vertical_alignment="center"):
            for label, changes in buttons.items():
                st.button(label, on_click=_adopt, args=(changes,))
            show.caption(" ".join(map(remedy_sentence, tried)))


def show_results(problem: Problem, race: Race) -> None:
    if len(race.entrants) > 1:
        show.table(_results(problem, race, traces_of(problem, race)))


def penalty_notes(problem: Problem, chosen: Penalty | None) -> list[str]:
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
def _verdict_of(problem: Problem, race: Race) -> Verdict:
    return verdict(problem, race.run, traces_of(problem, race)[0])


def _is_stuck_in_a_valley(problem: Problem, race: Race) -> bool:
    is_short = traces_of(problem, race)[0].outcome != "converged"
    return problem.optimum is not None and is_short and outlook(problem).condition > _NARROW


def _tried_remedies(problem: Problem, race: Race) -> list[Remedy]:
    standardised = None
    if not problem.is_standardised and _is_stuck_in_a_valley(problem, race):
        posed = rescaled(problem, True)
        standardised = posed, run_on(posed, race.run)
    return _remedies_of(problem, race, standardised)


@derived(entries=16, doing="Trying other settings")
def _remedies_of(
    problem: Problem,
    race: Race,
    standardised: tuple[Problem, Run] | None,
    progress: Progress = quietly,
) -> list[Remedy]:
    return remedies(problem, race.run, traces_of(problem, race)[0], standardised, progress)


def _button_for(remedy: Remedy) -> tuple[str, Changes]:
    """Its label, and the choices that make the page repeat the trial."""
    rate, steps = remedy.run.optimiser.rate, remedy.run.steps
    buttons: dict[str, tuple[str, Changes]] = {
        "standardise": ("Standardise the terms", dict.fromkeys(["standardise", "rate", "start"])),
        "rate": (f"Use a rate of {compact(rate)}", {"rate": rate}),
        "decay": ("Let the rate decay", {"decay": True}),
        "steps": (f"Allow {counted(steps, 'step')}", {"steps": steps}),
    }
    if remedy.change == "steps" and remedy.converges and not remedy.run.decay:
        steps = int(remedy.trace.steps[-1])
        return f"Take {counted(steps, 'step')}", {"steps": steps}
    return buttons[remedy.change]


def _other_ways(problem: Problem, race: Race) -> dict[str, Changes]:
    """These promise nothing about how the run will end."""
    if problem.optimum is None:
        ridge = {"penalty": "ridge", "lambda": _RIDGE, "rate": None, "start": None}
        return {"Add a ridge penalty": ridge}
    if problem.is_standardised and len(race.entrants) == 1 and _is_stuck_in_a_valley(problem, race):
        return {"Race other optimisers": {"race": "optimisers"}}
    return {}


def _adopt(changes: Changes) -> None:
    for name, value in changes.items():
        choices.put(SETTINGS[name], value)


def _results(problem: Problem, race: Race, traces: list[Trace]) -> pd.DataFrame:
    has_minimum = problem.optimum is not None
    rows = {
        f"{key} {entrant.name}": {
            "Rate": compact(entrant.run.optimiser.rate, 5),
            "Outcome": trace.outcome if has_minimum else "no minimum",
            "Steps": f"{trace.steps[-1]:,}",
            "Passes over the data": compact(passes(problem, entrant.run, trace)),
            "Final loss": figure_text(trace.losses[-1]),
            "Distance from exact": percentage(trace.share_off, 2) if has_minimum else "none exists",
        }
        for entrant, trace, key in zip(race.entrants, traces, SYMBOLS.values(), strict=False)
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Run")

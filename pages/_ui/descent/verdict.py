"""How the descent ended, and the one click that would mend it."""

import numpy as np
import pandas as pd
import streamlit as st

from core.analysis.convergence import Verdict, outlook, passes, percent, verdict
from core.solvers.descent import Trace
from core.solvers.problem import Problem
from core.wording import compact, counted

from .. import choices, show
from ..memo import derived
from ..text import markdown
from .film import figure_text
from .race import Race, traces_of
from .views import SYMBOLS

_RIDGE = 0.01
_NARROW = 100  # a condition number that is worth standardising for
_LOOKS = {
    "Converged": (st.success, "green", ":material/check_circle:"),
    "Diverged": (st.error, "red", ":material/trending_up:"),
}
_OTHERWISE = (st.warning, "orange", ":material/hourglass_bottom:")


def show_badge(problem: Problem, race: Race) -> None:
    """Beside the player, where it is seen without scrolling."""
    title, trace = _verdict_of(problem, race).title, traces_of(problem, race)[0]
    _, colour, icon = _LOOKS.get(title, _OTHERWISE)
    words = title + {
        "Converged": f" in {counted(int(trace.steps[-1]), 'step')}",
        "Out of steps": f", {percent(trace.distance)} off",
    }.get(title, "")
    st.badge(words, icon=icon, color=colour)  # type: ignore[arg-type]


def show_verdict(problem: Problem, race: Race) -> None:
    found, traces = _verdict_of(problem, race), traces_of(problem, race)
    alert, _, icon = _LOOKS.get(found.title, _OTHERWISE)
    title = found.title if len(traces) == 1 else f"{race.entrants[0].name}: {found.title.lower()}"
    alert(f"**{markdown(title)}.** {markdown(found.text)}", icon=icon)
    _offer_remedies(problem, race, found)
    if len(traces) > 1:
        show.table(_results(problem, race, traces))


def penalty_notes(problem: Problem, chosen: str | None) -> list[str]:
    if problem.is_penalised:
        strength = float(np.max(problem.objective.penalty))
        return [f"The loss includes the ridge penalty, with λ = {compact(strength)}."]
    if chosen != "lasso":
        return []
    return [
        "The lasso penalty has a corner at zero, where there is no gradient to follow, so this "
        "page descends the loss without it."
    ]


@derived(entries=16)
def _verdict_of(problem: Problem, race: Race) -> Verdict:
    return verdict(problem, race.run, traces_of(problem, race)[0])


def _offer_remedies(problem: Problem, race: Race, found: Verdict) -> None:
    remedies: dict[str, dict[str, object]] = {}
    if problem.optimum is None:
        remedies["Add a ridge penalty"] = {
            "penalty": "ridge",
            "lambda": _RIDGE,
            "rate": None,
            "start": None,
        }
    elif found.title != "Converged":
        if found.better_rate:
            remedies[f"Use a rate of {compact(found.better_rate)}"] = {"rate": found.better_rate}
        if not race.is_standardised and outlook(problem).condition > _NARROW:
            remedies["Standardise the terms"] = dict.fromkeys(["standardise", "rate", "start"])
        elif outlook(problem).condition > _NARROW and len(race.entrants) == 1:
            remedies["Race other optimisers"] = {"race": "optimisers"}
    if remedies:
        with st.container(horizontal=True):
            for label, settings in remedies.items():
                st.button(label, on_click=_adopt, args=(settings,))


def _adopt(settings: dict[str, object]) -> None:
    for name, value in settings.items():
        choices.put(name, value)


def _results(problem: Problem, race: Race, traces: list[Trace]) -> pd.DataFrame:
    has_minimum = problem.optimum is not None
    rows = {
        f"{key} {entrant.name}": {
            "Rate": compact(entrant.run.optimiser.rate, 5),
            "Outcome": trace.outcome if has_minimum else "no minimum",
            "Steps": f"{trace.steps[-1]:,}",
            "Passes over the data": compact(passes(problem, entrant.run, trace)),
            "Final loss": figure_text(trace.losses[-1]),
            "Distance from exact": percent(trace.distance) if has_minimum else "none exists",
        }
        for entrant, trace, key in zip(race.entrants, traces, SYMBOLS.values(), strict=False)
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Run")

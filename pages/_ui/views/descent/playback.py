"""Everything that the player shows for a race: its views, and its numbers step by step."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.descent import Walk, Window, anchor_of, distances, pair_to_draw
from core.solvers import ModelProblem
from core.wording import compact, compact_all, decimals, number, percentage

from ...kit.figures import Json
from ...state import derived
from . import views
from .player import Playback, line_of_text, may_be_brief, step_wanted
from .race import Race, symbol_of, walks_of

_GAP = "     "


def playback_of(problem: ModelProblem, race: Race, window: Window) -> Playback:
    story = str(hash((id(problem), race)))
    make = _brief_playback if may_be_brief() else _whole_playback
    with np.errstate(all="ignore"):  # a run that diverges may overflow
        return make(problem, race, window, story, step_wanted(story))


@derived(entries=16)
def _brief_playback(
    problem: ModelProblem, race: Race, window: Window, story: str, near: int
) -> Playback:
    walks = walks_of(problem, race, near)
    drawn = [
        views.surface_view(problem, window, walks, race.names),
        views.model_view(problem, walks),
    ]
    # A run that ended sooner has the same frames up to its last, on which it then stays.
    steps = max(walks, key=lambda walk: walk.steps[-1]).steps.tolist()
    return Playback(story, steps, drawn, views.guide(problem), _status(problem, race, walks))


@derived(entries=16)
def _whole_playback(
    problem: ModelProblem, race: Race, window: Window, story: str, near: int
) -> Playback:
    brief = _brief_playback(problem, race, window, story, near)
    walks = walks_of(problem, race, near)
    terms = _terms_to_follow(problem, window, walks[0])
    from_above = (
        views.contour_view(problem, window, walks, race.names)
        if problem.n_terms > 1
        else views.slope_view(problem, window, walks)
    )
    return replace(
        brief,
        views=[*brief.views, from_above, views.loss_view(problem, walks)],
        coefficients=[_coefficients(problem, walks[0], terms)],
        rule=_rule(problem, race, walks[0], terms),
    )


def figure_text(value: float) -> str:
    """Return four decimals where that is natural, so that the digits hold still in play."""
    if 0.01 <= abs(value) < 100:
        return decimals(value)
    return number(value, 5) if abs(value) < 1e10 else compact(value, 5)


def _terms_to_follow(problem: ModelProblem, window: Window, walk: Walk) -> tuple[int, ...]:
    if problem.n_terms <= 3:
        return tuple(range(problem.n_terms))
    return window.plane.terms or pair_to_draw(problem, anchor_of(problem, walk))


def _status(problem: ModelProblem, race: Race, walks: list[Walk]) -> list[Json]:
    if len(walks) == 1:
        return [_standing(problem, walks[0], "Loss")]
    return [
        _standing(problem, walk, f"{entrant.name}: loss")
        | {"key": key, "colour": views.run_style(index)["colour"]}
        for index, (entrant, walk, key) in enumerate(
            zip(race.entrants, walks, views.SYMBOLS.values(), strict=False)
        )
    ]


def _standing(problem: ModelProblem, walk: Walk, opening: str) -> Json:
    parts, columns = [f"{opening} J = "], [_figures(walk.losses)]
    if problem.optimum is not None:
        parts += [",  ", " from exact"]
        columns.append([percentage(share, 2) for share in distances(problem, walk).tolist()])
    return line_of_text(parts, columns)


def _coefficients(problem: ModelProblem, walk: Walk, terms: tuple[int, ...]) -> Json:
    first, *rest = (f"{symbol_of(problem, term)} = " for term in terms)
    scale = "Standardised " if problem.is_standardised else ""
    columns = [_figures(walk.path[:, term]) for term in terms]
    return line_of_text([scale + first, *(_GAP + each for each in rest)], columns)


def _figures(values: Floats) -> list[str]:
    return [*map(figure_text, values.tolist())]


def _rule(problem: ModelProblem, race: Race, walk: Walk, terms: tuple[int, ...]) -> list[Json]:
    """Return the first run's rule, then a line of arithmetic for each coefficient followed."""
    optimiser, size = race.run.optimiser, race.run.batch_size
    batch = f", with ∇J from a batch of {size:,}" if size else ""
    scale = ", on standardised ⟦θ⟧" if problem.is_standardised else ""
    whose = f"{race.entrants[0].name}’s next" if len(race.entrants) > 1 else "Next"
    lines = [line_of_text([f"{whose} step{scale}:  {optimiser.formula}{batch}"])]
    sums = optimiser.worked(walk.updates)[:, list(terms)]
    for at, term in enumerate(terms):
        parts = f"{symbol_of(problem, term)} ← {optimiser.arithmetic} = {{}}".split("{}")
        first, *middle, last = (compact_all(each, 5) for each in sums[:, at].T.tolist())
        lines.append(line_of_text(parts, [first, *map(_bracketed, middle), last]))
    return lines


def _bracketed(numbers: list[str]) -> list[str]:
    """Return the numbers with the negative ones in brackets, since they follow a sign."""
    return [f"({each})" if each[0] == "−" else each for each in numbers]

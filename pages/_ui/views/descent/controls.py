"""The settings above the player: the learning rate, and a door for the rest."""

from dataclasses import fields, replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from core import descent
from core.arrays import round_down
from core.design import Design
from core.solvers import ModelProblem, batch_within
from core.wording import compact, counted

from ...kit import widgets
from ...state import SETTINGS, Setting, Workbench, as_text, choices, course, settings
from ...state.optimiser import followed_solver, optimiser_in_force
from ...state.parsers import within
from .race import Entrant, Race, Start, problem_of, start_name
from .rate import choose_rate

T = TypeVar("T")

_USUAL_STEPS = 1_000
_MOST_RIVALS = 3
_CURVE_RACE = "gd", "gauss_newton", "levenberg_marquardt"
_FARTHEST_START = 1e60


def choose_race(bench: Workbench) -> tuple[ModelProblem, Race, widgets.Door]:
    """Offer the settings. The rate comes first, but is filled in last: it depends on the rest."""
    ridge = bench.penalty.strength if bench.penalty_kind == "ridge" and bench.penalty else 0.0
    design = bench.wide_design if ridge else bench.design
    top = st.container(horizontal=True, vertical_alignment="center", key="descent_pace")
    more = widgets.Door("More settings", "descent_settings")
    with more:
        effort, rivals = widgets.place(key="descent_effort"), widgets.place()
        standardise = _choose_scaling(design, ridge)
        convention = _choose_convention(design)
    problem = problem_of(design, standardise, convention, ridge)
    name, solver = choices.get(optimiser_in_force(bench)), followed_solver(bench)
    rule = _rules(problem)[name]
    with more, effort:
        steps, batch_size = _choose_effort(problem, rule, solver.batch_size)
    optimiser = descent.watchable(problem, rule, batch_size)
    with more:
        run = _choose_details(descent.Run(optimiser, steps, batch_size))
        start = choose_start(problem)
    if start is not None:
        st.button(
            f"Start from {start_name(problem)}",
            on_click=choices.forget,
            args=(settings.START,),
        )
    with top:
        limit = descent.rate_to_stay_below(problem, run)
        run = descent.at_rate(run, choose_rate(optimiser.rate, limit, problem.loss.is_quadratic))
    with more, rivals:
        entrants = _choose_entrants(problem, run)
    if len(entrants) == 1 and choices.is_made(settings.STEPS):  # a race is about who arrives first
        entrants = (replace(entrants[0], run=replace(run, in_full=True)),)
    return problem, Race(entrants, start), more


def run_on(problem: ModelProblem, run: descent.Run) -> descent.Run:
    """Return what the controls would make of `run` on another problem, at its default rate."""
    optimiser = descent.watchable(problem, type(run.optimiser), run.batch_size)
    kept = {name: value for name, value in vars(run.optimiser).items() if name in choices.current()}
    return replace(run, optimiser=replace(optimiser, **kept | {"rate": optimiser.rate}))


def _rules(problem: ModelProblem) -> dict[str, type[descent.Optimiser]]:
    return descent.optimisers_for(is_curve=problem.design.spec.curve is not None)


def _choose_convention(design: Design) -> str:
    if not design.family.is_least_squares:
        widgets.drawn(st.caption)(f"The loss J is the mean {design.family.loss_title}.")
        return settings.LOSS.default
    advice = "Courses differ. All have the same minimum, but not the same stable rates."
    return widgets.segments("Loss J", course.current().loss, help=advice)


def _choose_scaling(design: Design, ridge: float) -> bool:
    if ridge:
        advice = "Descent moves the terms that the penalty sits on. Change that under Course."
        return st.toggle(
            "Standardise", design.spec.convention.standardise, disabled=True, help=advice
        )
    advice = "Descend on terms with mean 0 and standard deviation 1, which rounds the bowl."
    if design.spec.curve:
        advice = "Scale the parameters so that each moves the curve alike, and one rate suits all."
    return widgets.toggle("Standardise", settings.STANDARDISE, help=advice)


def _choose_effort(
    problem: ModelProblem, rule: type[descent.Optimiser], usual_batch: int | None
) -> tuple[int, int | None]:
    n_rows = problem.loss.n_cases
    usual = batch_within(n_rows, usual_batch) if usual_batch else n_rows
    most = descent.affordable_steps(problem, rule)
    with widgets.row(gap="xsmall", wrap=False):
        setting = settings.STEPS.between(1, most)
        typed, keep = choices.get(setting), partial(choices.put, setting)
        advice = "A number is run in full. Left empty, it stops on arrival."
        look = {"min_value": 1, "max_value": most, "placeholder": "Auto", "help": advice}
        widgets.optional_number("Steps", setting.name, typed, keep, **look)
        steps = typed or min(_USUAL_STEPS, most)
        advice = f"Rows in each step: all {n_rows:,} is batch descent, and 1 is stochastic."
        size = widgets.number("Batch size", settings.BATCH.between(1, n_rows, usual), help=advice)
    return steps, None if size == n_rows else size


def _choose_details(run: descent.Run) -> descent.Run:
    for each in filter(lambda each: each.metadata, fields(run.optimiser)):
        usual, title = getattr(run.optimiser, each.name), each.metadata["title"]
        value = widgets.slider(title, SETTINGS[each.name].usually(usual))
        run = replace(run, optimiser=replace(run.optimiser, **{each.name: value}))
    advice = "It falls to a tenth by the last step, which calms a path that jitters or hops."
    if widgets.toggle("Let the rate decay", settings.DECAY, help=advice):
        run = descent.with_decay(run)
    is_random = run.batch_size is not None or choices.get(settings.RACE) == "batches"
    return replace(run, seed=widgets.seed(settings.SHUFFLE)) if is_random else run


def choose_start(problem: ModelProblem) -> Start:
    n_terms = problem.n_terms
    text = widgets.text_input(
        "Start ⟦θ⟧, standardised" if problem.is_standardised else "Start ⟦θ⟧, in the data’s units",
        settings.START,
        placeholder=_usual_start(problem),
        help="A number for each coefficient, with commas between. Or click in the Contours view.",
    )
    if not text.strip():
        return None
    start = _numbers(text, -_FARTHEST_START, _FARTHEST_START)
    if len(start) == n_terms:
        return tuple(start)
    choices.forget(settings.START)
    choices.warn(
        f"A start for this model is {counted(n_terms, 'number')} with commas between, "
        f"so descent starts from {start_name(problem)}."
    )
    return None


def _usual_start(problem: ModelProblem) -> str:
    if problem.design.spec.curve:
        return ", ".join(f"{each:.4g}" for each in problem.start)
    has_centre = problem.start.any()
    return f"{start_name(problem).capitalize()}, with no slopes" if has_centre else "All zeros"


def _choose_entrants(problem: ModelProblem, run: descent.Run) -> tuple[Entrant, ...]:
    """Return the run and its rivals, each of which differs from it in one thing."""
    kind = widgets.select("Race against", settings.RACE)
    if kind == "rates":
        rate = run.optimiser.rate
        usual = [round_down(rate / 3), round_down(rate * 3)]
        rates = _choose_numbers("Rates", settings.RATES, rate, usual, *settings.RATE.limits or ())
        return tuple(
            Entrant(f"α = {compact(each, 5)}", descent.at_rate(run, each)) for each in rates
        )
    if kind == "batches":
        n_rows = problem.loss.n_cases
        usual = [1, batch_within(n_rows, 32), n_rows]
        sizes = _choose_numbers(
            "Batch sizes", settings.BATCHES, run.batch_size or n_rows, usual, 1, n_rows
        )
        return tuple(_with_batch(run, size, n_rows) for size in dict.fromkeys(map(int, sizes)))
    rivals = _choose_rivals(problem, run.optimiser) if kind == "optimisers" else []
    runs = [run, *(_with_rule(problem, run, _rules(problem)[name]) for name in rivals)]
    return tuple(Entrant(each.optimiser.title, each) for each in runs)


def _choose_rivals(problem: ModelProblem, first: descent.Optimiser) -> list[str]:
    last = "nesterov" if problem.loss.is_creased else "newton"  # which needs a curvature
    field = _CURVE_RACE if problem.design.spec.curve else ("gd", "momentum", "adam", last)
    usual = [name for name in field if name != first.name][-_MOST_RIVALS:]
    titles = {name: rule.title for name, rule in _rules(problem).items()}
    names = widgets.multiselect("Rivals", settings.RIVALS.among(titles, usual))
    return _at_most_three([name for name in names if name != first.name])


def _choose_numbers(
    label: str,
    setting: Setting[Any],
    first: float,
    usual: list[float],
    lowest: float,
    highest: float,
) -> list[float]:
    default = ", ".join(as_text(each) for each in usual if each != first)
    found = _numbers(widgets.text_input(label, setting.usually(default)), lowest, highest)
    if not found:
        choices.warn(
            f"Type numbers from {compact(lowest)} to {compact(highest)}, such as {default}."
        )
    return [first, *_at_most_three([each for each in dict.fromkeys(found) if each != first])]


def _at_most_three(rivals: list[T]) -> list[T]:
    if len(rivals) > _MOST_RIVALS:
        st.caption("A race has room for four, so only the first three rivals run.")
    return rivals[:_MOST_RIVALS]


def _numbers(text: str, lowest: float, highest: float) -> list[float]:
    """Return the numbers in this text, or none unless every one is in range."""
    words = text.replace("−", "-").replace(",", " ").strip("()[] ").split()
    try:
        return list(map(within(float(lowest), float(highest)), words))
    except ValueError:
        return []


def _with_batch(run: descent.Run, size: int, n_rows: int) -> Entrant:
    if size == n_rows:
        return Entrant("All rows", replace(run, batch_size=None))
    return Entrant(f"Batch of {size:,}", replace(run, batch_size=size))


def _with_rule(
    problem: ModelProblem, run: descent.Run, rule: type[descent.Optimiser]
) -> descent.Run:
    """Return the run by another rule: at the same rate, unless α means something else to it."""
    optimiser = descent.watchable(problem, rule, run.batch_size)
    steps = min(run.steps, descent.affordable_steps(problem, rule))
    rival = replace(run, optimiser=optimiser, steps=steps)
    is_comparable = optimiser.rate_scales_gradient and run.optimiser.rate_scales_gradient
    return descent.at_rate(rival, run.optimiser.rate) if is_comparable else rival

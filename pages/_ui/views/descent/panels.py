"""Below the verdict: what the curvature foretells, and the detail behind the run."""

import math
from functools import partial

import numpy as np
import streamlit as st

from core import InputError, descent
from core.courses import DIVISORS, loss_words
from core.design import Design
from core.explain import rate_limit
from core.solvers import ModelProblem, scalings
from core.wording import compact, counted, number, percentage

from ...kit import markdown, show, widgets
from ...kit.figures import Figure
from ...shell.detours import theta_code
from ...state import choices, derived, settings
from . import figures
from .plane import axis_titles
from .race import Entrant, Race, rescaled, start_name, symbol_and_name, walks_of
from .views import exact_place, landscape_of

_MEANINGS = {
    "Largest stable rate": "2 / λmax, where the λ are the eigenvalues of the Hessian of J.",
    "Best rate": "2 / (λmin + λmax): the flattest and the steepest direction then settle alike.",
    "Condition number κ": "λmax / λmin: 1 for a round bowl, large for a narrow valley.",
    "Steps to expect": "Each step shrinks the error along a direction of curvature λ by |1 − αλ|.",
}


def use_theta(problem: ModelProblem, race: Race, step: int) -> None:
    walk = walks_of(problem, race, step)[0]
    at = min(int(np.searchsorted(walk.steps, step)), len(walk.steps) - 1)
    if not np.abs(walk.path[at]).max() < 1e60:
        choices.warn("This ⟦θ⟧ has run too far to predict with.")
        return
    if np.isnan(walk.losses[at]):
        choices.warn("At this ⟦θ⟧ the curve is undefined on some row, so it cannot predict.")
        return
    step, working = int(walk.steps[at]), problem.coordinates.to_working(walk.path[at])
    choices.put(settings.THETA, theta_code(problem.design, step, working))
    st.toast(
        markdown(f"Predict and Residuals now use ⟦θ⟧ after step {step:,}."), icon=":material/check:"
    )


def show_numbers(problem: ModelProblem, race: Race) -> None:
    """Show the numbers, in a panel that starts open for an exercise that sets its steps."""
    is_wanted = choices.is_made(settings.DETAIL) or choices.is_made(settings.STEPS)
    foretold = "" if problem.loss.is_creased else ", and what the curvature foretells"
    title = f"The coefficients reached{foretold}"
    panel = st.expander(title, is_wanted, key="descent_numbers", on_change="rerun")
    if panel.open:
        with panel:
            _detail(problem, race)
            _outlook(problem, race)


def _outlook(problem: ModelProblem, race: Race) -> None:
    if problem.optimum is None:
        return
    if problem.loss.is_creased:
        show.sentence(
            "Absolute error is flat between its creases, so there is no curvature to foretell a "
            "stable rate or a number of steps. A smaller rate is slower, and ends nearer."
        )
        return
    ahead, run = descent.outlook(problem), race.run
    is_plain = run.optimiser.name == descent.GradientDescent.name
    rate = run.optimiser.rate if is_plain else ahead.best_rate
    steps = descent.steps_to_expect(
        problem, walks_of(problem, race)[0].path[0], rate, run.tolerance
    )
    values = [rate_limit(ahead.stable_rate), rate_limit(ahead.best_rate), compact(ahead.condition)]
    values.append(compact(steps, 2) if steps < math.inf else "never")
    st.subheader("What the curvature foretells", anchor=False)
    show.metrics(dict(zip(_MEANINGS, values, strict=True)), _MEANINGS)
    shape = (
        "The loss curves equally in every direction, so one rate suits them all."
        if ahead.condition < 1.005
        else f"The loss is {compact(ahead.condition)} times as curved in its steepest direction "
        "as in its flattest. The steepest limits the rate, and the flattest sets the pace."
    )
    show.sentence(
        f"{shape} The figures are for plain gradient descent on all rows with no decay. The steps "
        f"bring every coefficient within {percentage(run.tolerance, 2)} at "
        f"{'your' if is_plain else 'the best'} rate.{_how_sure(problem)}"
    )


def _how_sure(problem: ModelProblem) -> str:
    """Return a caveat for a loss whose curvature is not the same everywhere."""
    if problem.loss.is_quadratic:
        return ""
    if not problem.loss.is_convex:
        return (
            " A curve’s loss bends differently from place to place, so all four are a guide, and "
            "only within the best fit’s own valley."
        )
    family = problem.design.family
    rates = (
        "flattens away from ⟦θ⟧ = 0, so the rates are cautious"
        if family.has_classes
        else "curves differently from place to place, so the rates are a guide"
    )
    return (
        f" {family.loss_title.capitalize()} {rates}, and the steps are an estimate from the "
        "curvature at the minimum."
    )


def _detail(problem: ModelProblem, race: Race) -> None:
    titles = dict(settings.DETAIL.options or {})
    if problem.optimum is None:
        titles["distance"] = "Coefficients by step"
    has_bowl = problem.n_terms > 1 and problem.optimum is not None and not problem.loss.is_creased
    if not has_bowl or problem.is_penalised or not problem.loss.is_convex:
        del titles["scaling"]
    chosen = widgets.segments("Detail", settings.DETAIL.among(titles), label_visibility="collapsed")
    {"coefficients": _coefficients, "distance": _distance, "scaling": _scaling}[chosen](
        problem, race
    )


def _coefficients(problem: ModelProblem, race: Race) -> None:
    walk, design = walks_of(problem, race)[0], problem.design
    last = walk.path[-1]
    reached = f"After {counted(int(walk.steps[-1]), 'step')}"
    written = partial(compact, digits=6)  # enough to check a share of 0.1% by eye
    columns = {
        "Term": [
            " ".join(symbol_and_name(problem, term, label))
            for term, label in enumerate(problem.names)
        ],
        reached: [*map(written, problem.in_original_units(last))],
    }
    if problem.optimum is not None:
        columns["Exact"] = [*map(written, problem.exact)]
        with np.errstate(all="ignore"):  # a run that diverges may overflow
            columns["Off by"] = [*map(partial(percentage, digits=2), problem.shares_off(last))]
    if problem.is_standardised:
        columns["Standardised ⟦θ⟧ reached"] = [number(each, 8) for each in last]
        for title, values in _scalings(problem).items():
            columns[title] = ["–" if each is None else written(each) for each in values]
    show.table(columns)
    if design.family.is_least_squares:
        show.caption(f"The loss in force is J = {loss_words(problem.loss.convention)}.")
    said = _how_scaled(problem.design) if problem.is_standardised else ""
    if problem.optimum is not None:
        said += "Distance from exact, wherever this page gives it, is the largest under Off by."
    if said:
        show.caption(said)


def _scalings(problem: ModelProblem) -> dict[str, list[float | None]]:
    """Return the numbers that lead from each coefficient to its θ. An intercept has none."""
    design = problem.design
    if design.spec.curve:
        return {"Multiplied by": [*1 / np.diag(problem.units.to_original)]}
    first, (means, spreads) = int(design.spec.intercept), scalings(design, problem.coordinates)
    return {
        title: [*[None] * first, *values[first:]] * design.target.n_predictors
        for title, values in (("Mean", means), ("SD", spreads))
    }


def _how_scaled(design: Design) -> str:
    said = (
        "The player moves the standardised ⟦θ⟧, marked “scaled” on its axes; the other columns are "
        "in the data’s own units. "
    )
    if design.spec.curve:
        return f"{said}Each parameter is multiplied by how fast it moves the best curve. "
    said += (
        "Each term has its mean taken off, and is divided by its SD, which divides by "
        f"{DIVISORS[design.spec.convention.ddof]}. "
    )
    if design.spec.convention.centres_powers and max(map(len, design.encoding.products)) > 1:
        said += "Powers and products are of centred features. "
    return said


def _distance(problem: ModelProblem, race: Race) -> None:
    walks = walks_of(problem, race)
    if problem.optimum is None:
        sizes = [np.hypot.reduce(walk.path, axis=1, initial=0.0) for walk in walks]
        title, sentence = (
            "Length of ⟦θ⟧",
            "With no minimum to stop at, ⟦θ⟧ grows for as long as it runs.",
        )
    else:
        sizes = [100 * descent.distances(problem, walk) for walk in walks]
        title = "Distance from exact (%)"
        sentence = (
            "A loss curve can lie flat while ⟦θ⟧ is still far off. This one cannot hide that."
        )
    curves = [
        (entrant.name, walk.steps.astype(float), size)
        for entrant, walk, size in zip(race.entrants, walks, sizes, strict=True)
    ]
    is_log = problem.optimum is not None and any(t.outcome != "out of steps" for t in walks)
    show.chart(figures.by_step_figure(curves, title, is_log), "distance")
    show.caption(sentence)


def _scaling(problem: ModelProblem, _: Race) -> None:
    for column, standardise in zip(st.columns(2), (False, True), strict=True):
        with column:
            title = "Standardised." if standardise else "Raw."
            try:
                posed = rescaled(problem, standardise)
            except InputError:
                show.titled(title, "These terms are too large or too small to descend on.")
                continue
            figure, sentence = _whole_descent(posed)
            show.chart(figure, f"scaling {standardise}")
            show.titled(title, sentence)
    held = " Other coefficients are held at their exact values." if problem.n_terms > 2 else ""
    show.caption(
        f"The same model, drawn to scale, descending from {start_name(problem)} at half the "
        f"stable rate.{held}"
    )


@derived()
def _whole_descent(problem: ModelProblem) -> tuple[Figure, str]:
    ahead = descent.outlook(problem)
    steps = min(1_000, descent.affordable_steps(problem, descent.GradientDescent))
    run = descent.Run(descent.GradientDescent(ahead.stable_rate / 2), steps)
    (walk,) = walks_of(problem, Race((Entrant("", run),), None))
    anchor = descent.anchor_of(problem, walk)
    plane = descent.coefficient_plane(anchor, descent.pair_to_draw(problem, anchor))
    window = descent.window_on(problem, plane, anchor, [walk], to_scale=True)
    contours = figures.contour_figure(
        landscape_of(problem, window),
        axis_titles(problem, plane),
        exact_place(problem, window),
        to_scale=True,
    )
    taken = counted(int(walk.steps[-1]), "step")
    ending = f"Still {percentage(walk.share_off, 2)} from exact after {taken}."
    if walk.outcome == "converged":
        ending = f"Converged in {taken}."
    sentence = f"κ = {compact(ahead.condition)}, stable below {rate_limit(ahead.stable_rate)}."
    return figures.with_path(contours, plane.position_of(walk.path)), f"{sentence} {ending}"

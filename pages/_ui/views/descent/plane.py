"""Which plane the loss is drawn over, what to call its axes, and what it leaves out."""

from dataclasses import replace
from functools import partial

import numpy as np

from core import descent
from core.solvers import ModelProblem
from core.wording import listing

from ...kit import show, widgets
from ...state import choices, derived, settings
from .figures import shortened
from .race import Race, start_name, symbol_and_name, walks_of

_LONGEST_NAME = 26


def term_name(problem: ModelProblem, term: int) -> str:
    label = "intercept" if _is_the_intercept(problem, term) else problem.names[term]
    return " ".join(symbol_and_name(problem, term, label))


def axis_titles(problem: ModelProblem, plane: descent.Plane) -> list[str]:
    """Return the axes' titles. A long name is cut, so that what follows it is kept."""
    scale = " (scaled)" if problem.is_standardised else ""
    if not plane.terms:
        return [f"{name}{scale}" for name in plane.names]
    return [
        " ".join(symbol_and_name(problem, term, _plain_name(problem, term))[::-1]) + scale
        for term in plane.terms
    ]


def _is_the_intercept(problem: ModelProblem, term: int) -> bool:
    """Whether it is the model's one intercept. With several classes, each has its own."""
    design = problem.design
    has_one = design.spec.intercept and not (design.family.is_multiclass or design.spec.curve)
    return has_one and term == 0


def _plain_name(problem: ModelProblem, term: int) -> str:
    has_intercept = problem.design.spec.intercept
    if problem.design.spec.curve:
        return problem.names[term]
    if _is_the_intercept(problem, term):
        return "Intercept"
    is_line = problem.n_terms - has_intercept == 1 and problem.design.points.numeric
    return "Slope" if is_line else shortened(problem.names[term], _LONGEST_NAME)


def choose_window(problem: ModelProblem, race: Race, more: widgets.Door) -> descent.Window:
    """Offer a plane. It ignores a start set by the user, so that a click does not move it."""
    walks = walks_of(problem, race)
    usual_walks = partial(walks_of, problem, replace(race, start=None))
    anchor = descent.anchor_of(
        problem, (walks if problem.optimum is not None else usual_walks())[0]
    )
    plane = descent.coefficient_plane(anchor, _pair_to_draw(problem, (*anchor,)))
    if len(anchor) > 2:
        with more, widgets.row():
            kind = widgets.select("Plane", settings.PLANE)
            if kind == "valley":
                plane = descent.valley_plane(problem, anchor)
            elif kind == "principal":
                plane = descent.principal_plane(anchor, usual_walks()[0].path)
            else:
                plane = descent.coefficient_plane(anchor, _choose_terms(problem, plane.terms))
        show.caption(_what_is_held(problem, plane, kind))
    return descent.window_on(problem, plane, anchor, walks, to_scale=problem.is_drawn_to_scale)


def start_at(window: descent.Window, point: list[float]) -> None:
    """Take a click as the start, rounded to about a pixel."""
    places = 2 - np.floor(np.log10(window.widths)).astype(int)
    position = [round(value, int(digits)) for value, digits in zip(point, places, strict=False)]
    theta = window.plane.theta_at(np.array(position))
    choices.put(settings.START, ", ".join(f"{value:z.12g}" for value in theta))


@derived()
def _pair_to_draw(problem: ModelProblem, anchor: tuple[float, ...]) -> tuple[int, ...]:
    return descent.pair_to_draw(problem, np.array(anchor))


def _choose_terms(problem: ModelProblem, usual: tuple[int, ...]) -> list[int]:
    names = {term: term_name(problem, term) for term in range(problem.n_terms)}
    across = widgets.select("Across", settings.ACROSS.among(names, usual[0]))
    others = {term: name for term, name in names.items() if term != across}
    return [across, widgets.select("Up", settings.UP.among(others, usual[across != usual[1]]))]


def _what_is_held(problem: ModelProblem, plane: descent.Plane, kind: str) -> str:
    n_terms = problem.n_terms
    is_exact = problem.optimum is not None
    if plane.terms:
        others = [term_name(problem, term) for term in range(n_terms) if term not in plane.terms]
        values = f"{'exact' if is_exact else 'last'} {'values' if len(others) > 1 else 'value'}"
        held = f"with {listing(others, most=4)} held at the {values}"
    else:
        directions = (
            f"the way from {start_name(problem)} and the steepest direction"
            if kind == "valley"
            else f"the two directions that the path from {start_name(problem)} moves in most"
        )
        held = (
            f"through the {'exact minimum' if is_exact else 'last step'}, along {directions}; "
            "every other direction is held fixed"
        )
    return (
        f"The surface and contours are a slice, {held}. Descent moves all {n_terms} coefficients, "
        "so they show the path’s shadow on the slice. Its true loss is by the Play bar."
    )

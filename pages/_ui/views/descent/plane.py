"""Which plane the loss is drawn over, what to call its axes, and what it leaves out."""

import numpy as np
import streamlit as st

from core import descent
from core.explain import theta_symbol
from core.wording import listing

from ...kit import show, widgets
from ...state import choices, settings


def term_name(problem: descent.Problem, term: int) -> str:
    is_intercept = problem.design.spec.intercept and term == 0
    label = "intercept" if is_intercept else problem.design.labels[term]
    return f"{theta_symbol(problem.design, term)} {label}"


def axis_titles(problem: descent.Problem, plane: descent.Plane) -> list[str]:
    """The mark comes first, where it is kept when a long title is cut."""
    names = [term_name(problem, term) for term in plane.terms] or ["Direction 1", "Direction 2"]
    return [f"std. {name}" if problem.is_standardised else name for name in names]


def choose_window(problem: descent.Problem, traces: list[descent.Trace]) -> descent.Window:
    anchor = descent.anchor_of(problem, traces[0])
    plane = descent.coefficient_plane(anchor, descent.telling_terms(problem, anchor))
    if len(anchor) > 2:
        with st.container(horizontal=True):
            if widgets.select("Plane", settings.PLANE) == "principal":
                plane = descent.principal_plane(anchor, traces[0].path)
            else:
                plane = descent.coefficient_plane(anchor, _choose_terms(problem, plane.terms))
        show.caption(_what_is_held(problem, plane))
    return descent.window_on(problem, plane, anchor, traces, to_scale=problem.is_standardised)


def start_at(window: descent.Window, point: list[float]) -> None:
    """Take a click as the start, rounded to about a pixel."""
    places = 2 - np.floor(np.log10(window.widths)).astype(int)
    position = [round(value, int(digits)) for value, digits in zip(point, places, strict=False)]
    theta = window.plane.theta_at(np.array(position))
    choices.put(settings.START, ", ".join(f"{value:z.12g}" for value in theta))


def _choose_terms(problem: descent.Problem, usual: tuple[int, ...]) -> list[int]:
    names = {term: term_name(problem, term) for term in range(problem.design.n_terms)}
    across = widgets.select("Across", settings.ACROSS.among(names, usual[0]))
    others = {term: name for term, name in names.items() if term != across}
    return [across, widgets.select("Up", settings.UP.among(others, usual[across != usual[1]]))]


def _what_is_held(problem: descent.Problem, plane: descent.Plane) -> str:
    n_terms = problem.design.n_terms
    is_exact = problem.optimum is not None
    if plane.terms:
        others = [term_name(problem, term) for term in range(n_terms) if term not in plane.terms]
        values = f"{'exact' if is_exact else 'last'} value{'s' * (len(others) > 1)}"
        held = f"with {listing(others, most=4)} held at the {values}"
    else:
        held = (
            f"through the {'exact minimum' if is_exact else 'last step'}, along the two "
            "directions that the path moves in most; every other direction is held fixed"
        )
    return (
        f"The surface and contours are a slice, {held}. Descent moves all {n_terms} coefficients, "
        "so the path is drawn at its true loss, with a dotted line to the slice, and the contours "
        "show its shadow."
    )

"""Which plane the loss is drawn over, what to call its axes, and what it leaves out."""

import numpy as np
import streamlit as st

from core.descent import (
    Plane,
    Problem,
    Trace,
    Window,
    anchor_of,
    coefficient_plane,
    principal_plane,
    telling_terms,
    window_on,
)
from core.wording import listing

from ...kit import show, widgets
from ...state import choices, settings

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def symbol(problem: Problem, term: int) -> str:
    """θ₀ is always the intercept."""
    return f"θ{term + (not problem.design.spec.intercept)}".translate(_SUBSCRIPTS)


def term_name(problem: Problem, term: int) -> str:
    is_intercept = problem.design.spec.intercept and term == 0
    return f"{symbol(problem, term)} {'intercept' if is_intercept else problem.design.labels[term]}"


def axis_titles(problem: Problem, plane: Plane) -> list[str]:
    """The mark comes first, where it is kept when a long title is cut."""
    names = [term_name(problem, term) for term in plane.terms] or ["Direction 1", "Direction 2"]
    return [f"std. {name}" if problem.is_standardised else name for name in names]


def choose_window(problem: Problem, traces: list[Trace]) -> Window:
    anchor = anchor_of(problem, traces[0])
    plane = coefficient_plane(anchor, telling_terms(problem, anchor))
    if len(anchor) > 2:
        with st.container(horizontal=True):
            if widgets.select("Plane", settings.PLANE) == "principal":
                plane = principal_plane(anchor, traces[0].path)
            else:
                plane = coefficient_plane(anchor, _choose_terms(problem, plane.terms))
        show.caption(_what_is_held(problem, plane))
    return window_on(problem, plane, anchor, traces, to_scale=problem.is_standardised)


def start_at(window: Window, point: list[float]) -> None:
    """Take a click as the start, rounded to about a pixel."""
    places = 2 - np.floor(np.log10(window.widths)).astype(int)
    position = [round(value, int(digits)) for value, digits in zip(point, places, strict=False)]
    theta = window.plane.theta_at(np.array(position))
    choices.put(settings.START, ", ".join(f"{value:z.12g}" for value in theta))


def _choose_terms(problem: Problem, usual: tuple[int, ...]) -> list[int]:
    names = {term: term_name(problem, term) for term in range(problem.design.n_terms)}
    across = widgets.select("Across", settings.ACROSS.among(names, usual[0]))
    others = {term: name for term, name in names.items() if term != across}
    return [across, widgets.select("Up", settings.UP.among(others, usual[across != usual[1]]))]


def _what_is_held(problem: Problem, plane: Plane) -> str:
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

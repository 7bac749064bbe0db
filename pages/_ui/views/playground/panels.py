"""The sections of the Playground page."""

from functools import cache, partial
from typing import NamedTuple

import streamlit as st

from core import InputError
from core.demos import Sheet, anscombe_sheet, blank_sheet, data_sheet
from core.design import Design
from core.explain import line_sentence, points_sentence

from ...kit import leads_elsewhere, show, widgets
from ...state import Workbench, derived, settings
from . import moves as state
from .board import Move, playground

_SEEN, _IS_DONE = "playground move seen", "playground move is done"

_anscombe = cache(anscombe_sheet)
_blank = cache(blank_sheet)
_data_sheet = derived()(data_sheet)


class Tool(NamedTuple):
    drag: str  # "line" or "points"
    shows_best: bool
    shows_median: bool


def choose_start(bench: Workbench) -> tuple[Sheet, Design | None]:
    """Return the points to start from, and the design they came from if they are the user's."""
    starts = [name for name in settings.PLAY_FROM.options or () if name != "data" or _design(bench)]
    name = widgets.select("Start from", settings.PLAY_FROM.among(starts), width=205)
    if name == "data" and (design := _design(bench)):
        features = [variable.name for variable in design.points.numeric]
        if len(features) > 1:
            features = [widgets.select("Feature x", settings.PLAY_X.among(features), width=150)]
        return _data_sheet(design, next(iter(features), None)), design
    return _blank() if name == "blank" else _anscombe(int(name[-1])), None


def choose_tool(start: Sheet, design: Design | None) -> Tool:
    """Offer the tool, and its one switch. A median model opens ready for a point to be dragged."""
    is_median = design is not None and design.family.centre == "median"
    usual = "line" if start.points and not is_median else "points"
    drag = widgets.segments("Drag", settings.PLAY_DRAG.usually(usual))
    with st.container(width="content", height=40, border=False, vertical_alignment="center"):
        if drag == "line":
            return Tool(drag, widgets.toggle("Reveal the best line", settings.PLAY_REVEAL), False)
        return Tool(
            drag, True, widgets.toggle("Median line", settings.PLAY_MEDIAN.usually(is_median))
        )


@st.fragment
def board(start: Sheet, tool: Tool) -> None:
    """Show the board. A drag reruns only this, and its end reruns the page, for the address."""
    if st.session_state.pop(_IS_DONE, False):
        st.rerun()
    now, seen = state.board(start, tool.shows_median), st.session_state.get(_SEEN, "")
    playground(now, tool.drag, tool.shows_best, seen, partial(_moved, start))
    if now.best is None:
        how = "Add" if tool.drag == "points" else "Choose “Points” above and add"
        show.sentence(f"{how} points at two different values of x, and a best line will exist.")
    elif tool.drag == "line":
        show.sentence(line_sentence(now.sheet, now.line, now.best))
    else:
        show.sentence(points_sentence(now.best))


def actions(start: Sheet) -> None:
    st.button("Reset", help="Put the line and the points back.", on_click=state.start_again)
    st.button(
        "Use as data",
        help="These points become a new data set. The one you have stays in the menu, unchanged.",
        disabled=state.board(start).best is None,
        on_click=state.use_as_data,
        args=(start,),
    )


def about_the_data(bench: Workbench, start: Sheet, design: Design | None) -> None:
    """Say which part of the sidebar's model is on show, or why none can be."""
    if design:
        said = [bench.unused_note, _part_shown(design, start), *design.row_notes]
        show.notes(filter(None, said))
        return
    try:
        spec = bench.wide_design.spec
        if spec.family.link.is_identity:
            return
        noise = "target is a class" if spec.family.has_classes else f"noise is {spec.family.title}"
        leads_elsewhere(
            spec,
            f"The current model’s {noise}, which is not fitted by least squares, so the "
            "Playground offers only its own points.",
        )
    except InputError as error:
        show.warning(f"The current data cannot be used here. {error}")


def explanation() -> None:
    with st.expander("How to read this"):
        show.bullets(
            [
                "Each square stands on a residual, so its area is that residual squared. One "
                "large miss outweighs many small ones.",
                "Every line is one place on the contours, where you can also drag it. Lines on "
                "the same ring have the same RSS, and the best line is at the centre.",
                "The contours use the line’s height near the middle of the points. With the "
                "intercept in its place they would be the same rings, sheared into a thin valley.",
                "Leverage, 1/⟦m⟧ + (x − x̄)²/Σ(x − x̄)², depends on x alone. While you move points, "
                "those with more of it are drawn larger.",
                "The median line has the least sum of misses, not squared, which is what Laplace "
                "noise asks for. It resists a wild y, but a point far out in x can still tilt it.",
            ]
        )


def _moved(start: Sheet, move: Move) -> None:
    if move.sheet == start.fingerprint:
        state.keep(start, move)
    st.session_state[_SEEN], st.session_state[_IS_DONE] = move.id, move.is_done


def _design(bench: Workbench) -> Design | None:
    try:
        return bench.wide_design if bench.spec.family.link.is_identity else None
    except InputError:
        return None


def _part_shown(design: Design, start: Sheet) -> str:
    said = []
    if design.spec.curve or design.labels[1:] != [start.x_name] or not design.spec.intercept:
        said.append(
            f"The Playground fits a straight line with an intercept, so it shows {start.y_name} "
            f"against {start.x_name} alone, not the sidebar’s whole model."
        )
    if design.spec.counts:
        said.append(f"Each row is a stack of points, by its count in {design.spec.counts}.")
    if len(start.points) < design.n_cases:
        said.append(
            f"It uses a random sample of {len(start.points):,} of the {design.n_cases:,} rows, for "
            "its numbers too."
        )
    return " ".join(said)

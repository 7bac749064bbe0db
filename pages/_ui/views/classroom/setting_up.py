"""The form that starts each activity."""

from collections.abc import Callable
from secrets import randbelow

import streamlit as st

from core import InputError
from core.classroom import (
    MOST_COLUMNS,
    Activity,
    BeTheData,
    DrawASample,
    GuessTheLine,
    Measurement,
    Poll,
    Room,
)
from core.wording import counted

from ...kit import show
from ...state import Workbench, derived
from . import figures

_USUAL_COLUMNS = [("Height (cm)", 130.0, 220.0), ("Arm span (cm)", 130.0, 220.0)]
game_on = derived()(GuessTheLine.on)


def set_up(room: Room, bench: Workbench, kind: str) -> bool:
    """Offer an activity of this kind, and return whether it has just been started."""
    forms = {"data": _columns, "guess": _points, "sample": _world, "poll": _question}
    with st.form(f"start {kind}", border=False, enter_to_submit=False):
        make = forms[kind](bench)
        is_pressed = st.form_submit_button("Start", type="primary")
    try:
        if is_pressed:
            room.start(make())
    except InputError as error:
        show.warning(str(error))
        return False
    return is_pressed


def _columns(bench: Workbench) -> Callable[[], Activity]:
    show.sentence(
        "Each student sends one row. A value outside its range is sent back to be corrected."
    )
    rows = []
    for at in range(MOST_COLUMNS):
        name, lowest, highest = _USUAL_COLUMNS[at] if at < len(_USUAL_COLUMNS) else ("", 0.0, 100.0)
        with st.container(horizontal=True, wrap=False):
            name = st.text_input(f"Column {at + 1}", name, 60, placeholder="Not used") or ""
            lowest = st.number_input(
                "Lowest", value=lowest, format="%g", key=f"lowest {at}", width=130
            )
            highest = st.number_input(
                "Highest", value=highest, format="%g", key=f"highest {at}", width=130
            )
        rows.append((" ".join(name.split()), lowest, highest))
    return lambda: BeTheData(tuple(Measurement(*row) for row in rows if row[0]))


def _points(bench: Workbench) -> Callable[[], Activity]:
    try:
        game = game_on(bench.wide_design)
    except InputError as error:
        show.warning(str(error))
    else:
        show.chart(figures.lines_figure(game, {}, False).update_layout(height=340), "points")
        show.sentence(
            f"Every phone gets these {counted(len(game.x), 'point')} of the sidebar’s data, and a "
            "straight line to drag. Each point counts alike."
        )
    return lambda: game_on(bench.wide_design)


def _world(bench: Workbench) -> Callable[[], Activity]:
    show.sentence(
        "Each student gets their own sample of one made-up world: a straight line, with Gaussian "
        "noise. The class’s slopes pile up, and Reveal shows whose 95% interval missed the truth."
    )
    with st.container(horizontal=True):
        rows = st.number_input("Rows in a sample", 5, 100, DrawASample.rows)
        sigma = st.number_input("Noise σ", 0.1, 100.0, DrawASample.sigma, 0.5, "%g")
        seed = st.number_input(
            "Seed", 0, 999_999, st.session_state.setdefault("seed of the class", randbelow(1_000))
        )
    return lambda: DrawASample(rows, sigma, seed)


def _question(bench: Workbench) -> Callable[[], Activity]:
    show.sentence("While this room is open, a lesson’s questions go to the phones by themselves.")
    st.page_link("pages/lessons.py", label="Start a lesson", icon=":material/school:")
    question = st.text_input(
        "Or ask your own question", max_chars=300, placeholder="What will R² be?"
    )
    options = st.text_input(
        "Its choices, with semicolons between",
        max_chars=500,
        placeholder="Leave this empty to ask for a number",
    )
    return lambda: Poll.typed(question, options)

"""An activity under way, as the class sees it."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import InputError
from core.classroom import (
    BeTheData,
    DrawASample,
    GuessTheLine,
    Poll,
    Room,
    Round,
    guesses_sentence,
    samples_sentence,
)
from core.export import plain_file
from core.tables import ReadOptions, to_json
from core.wording import counted, number

from ...kit import show, widgets
from ...kit.morph import show_morph
from ...rooms import poll_figure
from ...state import File, derived, settings, sources
from . import figures

_STAGES = ("The lines", "On the loss", "Descent")


def show_round(room: Room, now: Round, controls: DeltaGenerator) -> None:
    if now.n_simulated and now.id != room.current_id:  # or else the room's count says so
        show.caption(f"This includes {now.n_simulated} simulated students.")
    match now.activity:
        case BeTheData() as activity:
            _rows(room, now, activity, controls)
        case GuessTheLine() as activity:
            _guesses(room, now, activity, controls)
        case DrawASample() as activity:
            _samples(room, now, activity, controls)
        case Poll() as activity:
            _poll(room, now, activity, controls)


@derived()
def _table(now: Round) -> pd.DataFrame:
    return now.activity.table(now.answers)


def _rows(room: Room, now: Round, activity: BeTheData, controls: DeltaGenerator) -> None:
    table = _table(now)
    show.chart(
        figures.rows_figure(activity, table, [*map(room.name_of, table.index)]), "class rows"
    )
    with controls:
        if st.button("Use as the data set", type="primary", disabled=len(table) < 3):
            _use_as_data(table, "Simulated class.csv" if now.n_simulated else "Our class.csv")
        with st.container(width=150), widgets.Door("Drop a row", "drop_rows"):
            _choose_dropped(room, now)


def _choose_dropped(room: Room, now: Round) -> None:
    """Offer the rows as they were when the list was last touched, so that it holds still."""

    def words(student: str) -> str:
        return (
            f"{room.name_of(student)}: {', '.join(number(each, 9) for each in now.sent[student])}"
        )

    offered = st.session_state.setdefault("rows to drop", {})
    if not st.session_state.get("drop_rows") or not {*offered} <= {*now.sent}:
        offered.clear()
    if st.session_state.get("drop_rows") and not offered:
        offered |= {student: words(student) for student in now.sent}
    dropped = [student for student in offered if student in now.dropped]
    tie = widgets.bound(f"dropped {now.id}", dropped, partial(room.drop, now.id), dict(offered))
    advice = "Point at a dot to see whose it is. Take a row off this list to bring it back."
    widgets.drawn(st.multiselect)(
        "Dropped rows",
        [*offered],
        dropped,
        dict(offered).__getitem__,
        help=advice,
        width=320,
        **tie,
    )


def _use_as_data(table: pd.DataFrame, name: str) -> None:
    try:
        content, options, _ = plain_file(table.reset_index(drop=True), ReadOptions())
        x, y, *_ = table.columns
        start = {settings.READING.name: [to_json(options)], "target": [y], "features": [x]}
        sources.add_upload(File(name, content), start)
    except InputError as error:
        show.warning(str(error))
    else:
        st.switch_page("pages/fit.py")


def _reveal_button(room: Room, now: Round, controls: DeltaGenerator) -> None:
    if not now.is_revealed:
        controls.button(
            "Reveal", "reveal the round", type="primary", on_click=room.reveal, args=(now.id,)
        )


def _guesses(room: Room, now: Round, game: GuessTheLine, controls: DeltaGenerator) -> None:
    _reveal_button(room, now, controls)
    stage = _STAGES[0]
    if now.is_revealed:
        stage = controls.segmented_control(
            "Picture",
            _STAGES,
            key=f"stage {now.id}",
            default=stage,
            required=True,
            label_visibility="collapsed",
        )
    if stage == "Descent":
        show_morph(figures.chase_morph(game, now.answers), "class descent", plays=True)
    elif stage == "On the loss":
        show.chart(figures.loss_figure(game, now.answers), "class loss")
    else:
        show.chart(figures.lines_figure(game, now.answers, now.is_revealed), "class lines")
    if now.is_revealed:
        show.sentence(guesses_sentence(game, now.answers))


def _samples(room: Room, now: Round, activity: DrawASample, controls: DeltaGenerator) -> None:
    _reveal_button(room, now, controls)
    shown = (activity, _table(now), now.is_revealed)
    show.charts(
        {
            "class slopes": figures.slopes_figure(*shown),
            "class intervals": figures.intervals_figure(*shown),
        }
    )
    show.sentence(samples_sentence(*shown))


def _poll(room: Room, now: Round, poll: Poll, controls: DeltaGenerator) -> None:
    _reveal_button(room, now, controls)
    with st.container(key="class_question"):
        show.sentence(poll.question)
        if not now.is_revealed:
            show.bullets(poll.options)
    if now.is_revealed:
        show.chart(poll_figure(poll, now.answers, 300), "class answers")
        show.sentence(poll.outcome(now.answers))
    else:
        show.caption(
            f"{counted(len(now.answers), 'answer')} so far, hidden until you press Reveal."
        )

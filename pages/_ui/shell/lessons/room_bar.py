"""While a room is open: its count and Follow me under every page, and a lesson's poll."""

from dataclasses import replace

import streamlit as st

from core import InputError
from core.classroom import Poll, Room
from core.wording import counted

from ...kit import show
from ...rooms import attend, poll_figure
from ...state import Workbench, course
from .bar import InLesson, bar_below_the_page
from .following import offer_to_send
from .words import plain_words

_SIMULATED = 30


def room_bar(page: str, bench: Workbench, lesson: InLesson | None) -> None:
    if lesson:
        with lesson.above:
            _row(page, bench, lesson)
    else:
        with st.bottom, bar_below_the_page("room_bar"):
            _row(page, bench, None)


@st.fragment
def _row(page: str, bench: Workbench, lesson: InLesson | None) -> None:
    """Each answer reruns only this."""
    if (room := attend()) is None:
        st.caption("Bringing your room back from this tab…")
        return
    poll = _ask(room, lesson) if lesson else None
    now = room.current if poll else None
    is_drawn = bool(lesson and lesson.is_answer and now and now.answers)
    extra = 9.5 if is_drawn else 3 if lesson else 0
    st.html(f"<style>html body {{ --slopewise-room: {extra}rem; }}</style>")
    with st.container(horizontal=True, vertical_alignment="center", key="room_row"):
        if poll and now and is_drawn:
            with st.container(width="stretch"):
                show.chart(poll_figure(poll, now.answers, 135), "class answers")
        elif poll:
            show.caption(" · ".join(poll.options) or "Answer with a number.")
        with st.container(
            horizontal=not is_drawn,
            width="content" if poll else "stretch",
            vertical_alignment="center",
            gap="xsmall" if is_drawn else "small",
        ):
            _counts(room, has_poll=bool(poll))
            if now and lesson and not lesson.is_answer and not now.is_revealed:
                label, count = (
                    ("End the rehearsal", 0) if now.n_simulated else ("Rehearse", _SIMULATED)
                )
                st.button(
                    label, "rehearse", on_click=room.rehearse, args=(now.id, count), type="tertiary"
                )
            door = st.popover("Follow me", key="follow_me", on_change="rerun")
            if door.open:
                with door:
                    offer_to_send(room, page, bench)


def _counts(room: Room, has_poll: bool) -> None:
    said, now = f"Room {room.code}: {counted(len(room.students), 'student')}", room.current
    if has_poll and now:
        said += f", {len(now.answers) - now.n_simulated} answered"
        said += f", and {now.n_simulated} simulated" if now.n_simulated else ""
    st.html(f'<p class="slopewise-present" role="status">{said}</p>', width="content")


def _ask(room: Room, lesson: InLesson) -> Poll | None:
    """Put the step's question on the phones, reveal it with the step's answer, and return it."""
    if lesson.poll is None:
        return None
    question, *options = (
        course.spelt(plain_words(each)) for each in (lesson.poll.question, *lesson.poll.options)
    )
    try:
        poll = replace(lesson.poll, question=question, options=tuple(options))
        room.start(poll, lesson.topic)
    except InputError as error:
        show.warning(str(error))
        return None
    if lesson.is_answer:
        room.reveal(room.current_id)
    return poll

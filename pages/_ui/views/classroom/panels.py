"""The Class page: before a room is open, and while one is."""

import html

import numpy as np
import segno
import streamlit as st

from core import InputError
from core.classroom import ACTIVITIES, GuessTheLine, Room, Round, results_of
from core.export import to_csv
from core.wording import counted

from ...browser import download_button
from ...kit import show, widgets
from ...rooms import JoiningAddress, attend, close_room, joining_address, open_room
from ...state import Workbench
from . import figures
from .projector import show_round
from .setting_up import game_on, set_up

_SIMULATED = 30
_AFRESH, _KIND = "the round that is being replaced", "the activity on show"


def invitation(bench: Workbench) -> None:
    address = joining_address()
    _say_if_unreachable(address)
    picture, words = st.columns([3, 2], gap="large", vertical_alignment="center")
    with picture:
        _taste(bench)
    with words:
        show.sentence(
            "Open a room, and students join from their phones with no account. They become the "
            "data, guess the line, draw their own samples and answer a lesson’s questions."
        )
        st.button("Open a room", type="primary", on_click=open_room)
        st.link_button("I am a student, and have a code", address.url, type="tertiary")


def _taste(bench: Workbench) -> None:
    try:
        game = game_on(bench.wide_design)
    except InputError:
        game = GuessTheLine("x", "y", (1, 2, 3, 4, 5, 6), (2, 1, 4, 3, 6, 5))
    random = np.random.default_rng(0)
    guesses = {str(at): game.made_up(random) for at in range(_SIMULATED)}
    show.chart(figures.lines_figure(game, guesses, True), "taste")
    show.caption(f"Guess the line, as played by {_SIMULATED} simulated students.")


def _say_if_unreachable(address: JoiningAddress) -> None:
    if not address.is_reachable:
        said = f"Only this computer can reach the app. For a class, run `{address.command}`"
        st.info(said, icon=":material/info:")


@st.fragment
def live_room(bench: Workbench) -> None:
    """Show the room. Each answer reruns only this."""
    if (room := attend()) is None:
        st.info("Bringing your room back from this tab…", icon=":material/hourglass_top:")
        return
    _say_if_unreachable(joining_address())
    activity, door = st.columns([3, 1], gap="medium")
    with activity:
        _activity(room, bench, _choose_kind(room))
    with door:
        _door(room)


def _choose_kind(room: Room) -> str:
    """Offer the activities, starting on the phones' own. A choice here changes nothing there."""
    if _KIND not in st.session_state:
        st.session_state[_KIND] = (
            room.current.activity.name if room.current else next(iter(ACTIVITIES))
        )
    with st.container(key="inline_views"):
        st.segmented_control(
            "Activity",
            [*ACTIVITIES],
            required=True,
            format_func=lambda name: ACTIVITIES[name].title,
            key=_KIND,
            label_visibility="collapsed",
        )
    return str(st.session_state[_KIND])


def _activity(room: Room, bench: Workbench, kind: str) -> None:
    of_kind = {name: each for name, each in room.rounds.items() if each.activity.name == kind}
    now = of_kind.get(room.current_id) or next(reversed(of_kind.values()), None)
    if now is None or st.session_state.get(_AFRESH) == now.id:
        if now:
            st.button(
                "Back to the last one",
                type="tertiary",
                on_click=st.session_state.pop,
                args=(_AFRESH, None),
            )
        if set_up(room, bench, kind):
            st.session_state.pop(_AFRESH, None)
            st.rerun()
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        controls = st.container(horizontal=True, vertical_alignment="center", width="content")
        _round_buttons(room, now)
    show_round(room, now, controls)


def _round_buttons(room: Room, now: Round) -> None:
    if now.id != room.current_id:
        st.button("Put it back on the phones", on_click=room.resume, args=(now.id,))
    label = "Remove simulated students" if now.n_simulated else "Rehearse"
    advice = None if now.n_simulated else f"Add {_SIMULATED} simulated students."
    st.button(
        label,
        "rehearse",
        advice,
        room.rehearse,
        (now.id, 0 if now.n_simulated else _SIMULATED),
        type="tertiary",
    )
    st.button(
        "Start another",
        type="tertiary",
        on_click=st.session_state.update,
        args=({_AFRESH: now.id},),
    )


def _door(room: Room) -> None:
    address, now = joining_address(), room.current
    link = f"{address.url}?room={room.code}&key={room.key}"
    short = address.url.removeprefix("http://")
    st.html(
        f'<div class="slopewise-way-in"><img alt="QR code to join the room" src="{_qr_code(link)}">'
        f'<a href="{html.escape(link)}" '
        f'target="_blank">{html.escape(short)}</a><b>{room.code}</b></div>'
    )
    answered = f", {len(now.sent.keys() & room.students)} answered" if now else ""
    st.html(
        '<p class="slopewise-present" '
        f'role="status">{counted(len(room.students), "student")}{answered}</p>'
    )
    if now and now.n_simulated:
        st.badge(f"and {now.n_simulated} simulated students", color="orange", width="stretch")
    st.toggle("Lock the room", room.is_locked, **widgets.bound("lock", room.is_locked, room.lock))
    with st.container(horizontal=True, gap="xsmall"):
        download_button("Results (CSV)", lambda: to_csv(results_of(room)), "class-results.csv")
        with st.popover("Close"):
            show.sentence("Closing the room deletes its answers. Download the results first.")
            if st.button("Close the room"):
                close_room()
                st.rerun()


def _qr_code(link: str) -> str:
    return segno.make(link, error="l").png_data_uri(scale=8, border=3)

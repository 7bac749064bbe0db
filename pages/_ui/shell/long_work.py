"""A page whose work would take long waits for a click, which holds for those settings alone."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.wording import counted

from ..state import choices, menu
from ..state.progress import TooLong, watched_work

_ALLOWED = "long work that was asked for"


@contextmanager
def asking_first(page: str, messages: DeltaGenerator) -> Iterator[None]:
    try:
        with watched_work(messages.empty, st.session_state.get(_ALLOWED) == _job(page)):
            yield
    except TooLong as long:
        with messages.container(horizontal=True, vertical_alignment="center"):
            st.info(
                f"At its first pace, this would take about {_roughly(long.seconds)}. Once it "
                "runs, changing any control stops it.",
                icon=":material/hourglass_top:",
            )
            st.button("Run it", type="primary", on_click=_allow, args=(page,))


def _job(page: str) -> str:
    return repr((page, menu.work().in_use, sorted(choices.current().items())))


def _allow(page: str) -> None:
    st.session_state[_ALLOWED] = _job(page)


def _roughly(seconds: float) -> str:
    if seconds < 90:
        return counted(5 * round(seconds / 5), "second")
    minutes = round(seconds / 60)
    return counted(minutes, "minute") if minutes < 120 else counted(round(minutes / 60), "hour")

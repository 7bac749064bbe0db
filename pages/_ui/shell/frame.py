"""What surrounds every page: its style, the sidebar, messages and the address."""

import runpy
from collections.abc import Iterable
from contextlib import suppress
from contextvars import ContextVar
from copy import copy
from functools import cache

import streamlit as st
from starlette.responses import RedirectResponse
from starlette.routing import Route
from streamlit.delta_generator import DeltaGenerator

from core import InputError

from ..browser import own_path, run_script
from ..browser.mount import noting_mounts
from ..internals import stay_offline, went_back
from ..kit import live, markdown, presentation, show
from ..state import Workbench, address, choices, menu
from ..state.progress import watched_work
from . import tab
from .detours import offer_way_back
from .launcher import APP
from .lessons.bar import follow_lesson, lesson_bar
from .lessons.builder import builder_bar
from .lessons.following import open_any_sent_view
from .lessons.room_bar import room_bar
from .long_work import asking_first
from .look import dress, link_styles
from .next_steps import offer_next_step, point_to_lessons
from .questions import ask_questions
from .refusals import AlreadySaid, explain_refusal
from .row_questions import offer_counts
from .sidebar.data import choose_data, mention_what_has_changed
from .sidebar.model import choose_model
from .turns import Turns
from .undo import offer_undo

_SHOWN = "warnings on show"
_turns = Turns()
_bench: ContextVar[Workbench] = ContextVar("workbench")

stay_offline()


def navigation(sections: dict[str, list[str]]) -> st.Page:
    """Draw the menu of these titles, and give the page that is asked for."""
    home = _home(sections)
    pages = {
        section: [copy(_page(title, title == home)) for title in titles]
        for section, titles in sections.items()
    }
    return st.navigation(pages, position="top")


def home_route(sections: dict[str, list[str]]) -> Route:
    """Give the home page an address like the others'. Streamlit would say that it is not found."""
    path = own_path(_home(sections).lower())
    return Route(path, lambda request: RedirectResponse(f"./?{request.url.query}"))


def _home(sections: dict[str, list[str]]) -> str:
    return next(iter(sections.values()))[0]


@cache
def _page(title: str, is_home: bool) -> st.Page:
    return st.Page(APP.parent / "pages" / f"{title.lower()}.py", title=title, default=is_home)


@_turns.wait_for_one()
def run(page: st.Page) -> None:
    """Draw the sidebar and run the page. Whatever the user can put right becomes a message."""
    link_styles()
    unseen = st.container(key="unseen_first")  # a script that changes place starts again
    if tab.may_hold_more() and not address.stands_alone():
        with unseen:
            tab.ask()
        if tab.is_sending():
            st.info("Bringing your files back from this tab…", icon=":material/hourglass_top:")
        return
    menu.work()
    choices.note_what_is_read()
    address.read(went_back())
    choices.end_action()
    open_any_sent_view()
    follow_lesson()
    dress(page.title)
    lesson = lesson_bar(page.url_path or "data")
    messages = st.container(key="messages")
    with st.sidebar, watched_work(messages.empty, may_run_long=True):
        source = choose_data()
        if bench := choose_model(source, page.title) if source else None:
            mention_what_has_changed(bench)
    offer_undo()
    with unseen:
        tab.keep()
        run_script("frame", {"page": page.title, "isPresenting": presentation.is_on()}, {})
    shown = st.session_state.get(_SHOWN, []) if tab.caused_this_run() else []
    st.session_state[_SHOWN] = []
    _finish(messages, shown)  # now as well, since a page may stop early
    if bench is None:
        _ask_for_the_file()
        return
    token = _bench.set(bench)
    try:
        with (
            asking_first(page.title, messages),
            live.reels_last(),
            noting_mounts() as mounted,
            suppress(AlreadySaid),
        ):
            page.run()
            offer_next_step(page.title)
    except InputError as error:
        if not bench.awaits_answer(error):
            explain_refusal(error, bench)
    finally:
        _bench.reset(token)
    builder_bar(page.url_path or "data", bench, mounted)
    if menu.work().room and page.title != "Class":
        room_bar(page.url_path or "data", bench, lesson)
    _finish(messages)


def open_page(title: str, purpose: str) -> Workbench:
    """Draw a page's heading, and return the sidebar's data and model. Pages call this first."""
    bench = _bench.get(None)
    if bench is None:
        # On a freshly started server, a deep link runs the page's file without app.py.
        runpy.run_path(str(APP), run_name="__main__")
        st.stop()
    _heading(title, purpose)
    offer_way_back()
    ask_questions(bench)
    offer_counts(bench)
    return bench


def _heading(title: str, purpose: str) -> None:
    with st.container(horizontal=True, key="page_title"):
        st.header(title, anchor=False, width="content")
        st.caption(purpose)
        point_to_lessons(title)


def _ask_for_the_file() -> None:
    if tab.is_sending():
        _heading("One moment", "Your file is on its way back from this tab.")
        return
    _heading("Upload your file again", "Your edits and your model are waiting for it.")
    show.notes(
        [
            f"This tab could not bring back {menu.in_use().name}. Upload the same file in the "
            "sidebar, and you will be back where you were."
        ]
    )


def _finish(messages: DeltaGenerator, earlier: Iterable[str] = ()) -> None:
    for warning in dict.fromkeys([*earlier, *choices.take_warnings()]):
        st.session_state[_SHOWN].append(warning)
        if isinstance(warning, choices.Notice):
            messages.info(markdown(warning), icon=":material/info:")
        else:
            messages.warning(markdown(warning), icon=":material/warning:")
    if word := choices.take_word_on_dropped():
        st.toast(markdown(word), icon=":material/info:", duration="long")
    choices.settle()
    address.write()

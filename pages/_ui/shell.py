"""What surrounds every page: its style, the sidebar, messages and the address."""

import gc
import runpy
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.navigation.page import Page

from core import InputError

from . import address, choices, presentation
from .launcher import APP
from .lessons.bar import follow_lesson, lesson_bar
from .panels.refusals import explain_refusal
from .sidebar.data import choose_data
from .sidebar.model import choose_model
from .text import markdown
from .turns import Turns
from .workbench import Workbench

ASSETS = Path(__file__).parent / "assets"
_turns = Turns()
_bench: ContextVar[Workbench] = ContextVar("workbench")


@_turns.wait_for_one()
def run(page: Page) -> None:
    """Draw the sidebar and run the page. Whatever the user can put right becomes a message."""
    icon = str(ASSETS / "icon.svg")
    address.read()
    follow_lesson()
    sidebar: Literal["collapsed"] | int = "collapsed" if presentation.is_on() else 280
    st.set_page_config(f"{page.title} · Slopewise", icon, "wide", initial_sidebar_state=sidebar)
    st.logo(str(ASSETS / "logo.svg"), icon_image=icon, size="large")
    st.html(ASSETS / "style.css")
    _leave_imports_out_of_collections()
    presentation.switch()
    lesson_bar()
    messages = st.container(key="messages")
    with st.sidebar:
        bench = choose_model(choose_data())
    _finish(messages)  # now as well, since a page may stop early
    token = _bench.set(bench)
    try:
        page.run()
    except InputError as error:
        explain_refusal(error, bench)
    finally:
        _bench.reset(token)
    _finish(messages)


def open_page(title: str, purpose: str) -> Workbench:
    """The first call of every page: its heading, and the sidebar's data and model."""
    bench = _bench.get(None)
    if bench is None:
        # On a freshly started server, a deep link runs the page's file without app.py.
        runpy.run_path(str(APP))
        st.stop()
    with st.container(horizontal=True, key="page_title"):
        st.header(title, anchor=False, width="content")
        st.caption(purpose)
    if bench.table.questions and title != "Data":
        label = "Some columns cannot be used until you answer a question on the Data page"
        st.page_link("pages/data.py", label=label, icon=":material/help:")
    return bench


def _finish(messages: DeltaGenerator) -> None:
    for warning in choices.take_warnings():
        messages.warning(markdown(warning), icon=":material/warning:")
    address.write()


@cache
def _leave_imports_out_of_collections() -> None:
    gc.freeze()

"""What surrounds every page: its style, the sidebar, messages and the address."""

import gc
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

from core import InputError

from . import address, choices
from .sidebar.data import choose_data
from .sidebar.model import choose_model
from .text import markdown
from .workbench import Workbench

ASSETS = Path(__file__).parent / "assets"
_BENCH = "workbench for this run"


def run(page: Page) -> None:
    """Draw the sidebar and run the page. Whatever the user can put right becomes a message."""
    icon = str(ASSETS / "icon.svg")
    st.set_page_config(f"{page.title} · Slopewise", icon, "wide", initial_sidebar_state=280)
    st.logo(str(ASSETS / "logo.svg"), icon_image=icon, size="large")
    st.html(ASSETS / "style.css")
    _leave_imports_out_of_collections()
    address.read()
    messages = st.container(key="messages")
    try:
        with st.sidebar:
            st.session_state[_BENCH] = choose_model(choose_data())
        page.run()
    except InputError as error:
        st.error(markdown(error), icon=":material/error:")
    for warning in choices.take_warnings():
        messages.warning(markdown(warning), icon=":material/warning:")
    address.write()


def open_page(script: str, title: str, purpose: str) -> Workbench:
    """The first call of every page, with its `__file__`."""
    if _BENCH not in st.session_state:
        # On a freshly started server, a deep link runs the page's file without app.py.
        # Declaring any navigation ends that, for good.
        st.navigation([st.Page(script, url_path=Path(script).stem), st.Page(_home, default=True)])
        st.rerun()
    with st.container(horizontal=True, key="page_title"):
        st.header(title, anchor=False, width="content")
        st.caption(purpose)
    return st.session_state[_BENCH]


def _home() -> None:
    """Holds the place of the default page until app.py has declared the real one."""


@cache
def _leave_imports_out_of_collections() -> None:
    gc.freeze()

"""A cue for a picture to play, once: a lesson's answer gives one, and so does a scene."""

from secrets import token_hex

import streamlit as st

_KEY = "cue to play"


def give() -> None:
    st.session_state[_KEY] = token_hex(4)


def withdraw() -> None:
    st.session_state.pop(_KEY, None)


def latest() -> str:
    return st.session_state.get(_KEY, "")

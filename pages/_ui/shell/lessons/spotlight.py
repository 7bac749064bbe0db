"""Showing only the pictures that a lesson's words are about.

The rest of the page is not displayed, so it gives nothing away to the eye, the keyboard or a
screen reader. A picture is known by its key, so no page needs to know of this.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template

import streamlit as st

_STYLE = Template(Path(__file__).with_suffix(".css").read_text("utf-8"))
_DIAL = '[class*="st-key-inline_dials"] [class*="st-key-dial-"]'  # in a `live.dial_row`
_NOT_PICTURES = ("page/", "live/dial", "live/reel", "live/words")


def pictures_among(mounted: Mapping[str, str]) -> list[str]:
    """Return the keys of the pictures, from the script of each of a page's components."""
    return [key for key, script in mounted.items() if not script.startswith(_NOT_PICTURES)]


def show_only(pictures: Sequence[str]) -> None:
    """Leave these pictures and their sliders. A page that has none of them stays whole."""
    classes = (".st-key-" + re.sub(r"[^a-zA-Z0-9_-]", "-", name) for name in pictures)
    style = _STYLE.substitute(picture=f":is({', '.join(classes)})", dial=_DIAL)
    st.html(f"<style>{style}</style>")

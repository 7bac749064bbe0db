"""The app's style sheets and pictures. Each is made ready once, and not at every click."""

import hashlib
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Literal

import streamlit as st
from starlette.responses import Response
from starlette.routing import Route

from ..browser import KEPT, own_path
from ..kit import presentation

_ASSETS = Path(__file__).parent / "assets"
_STYLES = b"".join(path.read_bytes() for path in sorted(_ASSETS.glob("*.css")))
_STYLES_NAME = f"styles-{hashlib.sha256(_STYLES).hexdigest()[:10]}.css"  # browsers keep the file


def styles_route() -> Route:
    return Route(own_path(_STYLES_NAME), lambda _: Response(_STYLES, 200, KEPT, "text/css"))


def link_styles() -> None:
    st.html(f'<style>@import "{_STYLES_NAME}";</style>')


def dress(title: str) -> None:
    """Give the window its title and icon, and the header its logo and switch."""
    icon = _picture("icon.svg")
    sidebar: Literal["collapsed"] | int = "collapsed" if presentation.is_on() else 280
    st.set_page_config(f"{title} · Slopewise", icon, "wide", initial_sidebar_state=sidebar)
    st.logo(_picture("logo.svg"), icon_image=icon, size="large")
    presentation.switch()


@cache
def _picture(name: str) -> str:
    return f"data:image/svg+xml;base64,{b64encode((_ASSETS / name).read_bytes()).decode()}"

"""The installed package's plotly.js, served so that a browser can start it sooner."""

from pathlib import Path

import plotly
import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

PLOTLY = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"
PLOTLY_NAME = f"plotly-{plotly.__version__}.js"  # changes with the file, which browsers keep
KEPT = {"Cache-Control": "public, max-age=31536000, immutable"}

# Chromium then compiles it in the background as it arrives, and not on the page's own thread.
_COMPILE_HINT = b"//# allFunctionsCalledOnLoad\n"


def own_path(name: str) -> str:
    """Return the path of one of our routes, under any that the app is served from."""
    return "/".join(["", *filter(None, st.get_option("server.baseUrlPath").split("/")), name])


def plotly_route() -> Route:
    return Route(own_path(PLOTLY_NAME), _send)


def _send(_: Request) -> Response:
    return Response(plotly_script(), media_type="text/javascript", headers=KEPT)


def plotly_script() -> bytes:
    return _COMPILE_HINT + PLOTLY.read_bytes()

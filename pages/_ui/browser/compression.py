"""Large scripts, compressed once. Streamlit sends its own as they are, and the first is 2.3 MB."""

import gzip
import re
from functools import cache
from pathlib import Path

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from .plotly_script import KEPT, PLOTLY_NAME, own_path, plotly_script

_STREAMLITS = {path.name: path for path in Path(st.__file__).parent.glob("static/static/js/*.js")}
_FIRST = re.compile(r"index\.")


class CompressedScripts:
    """This is a middleware. Whatever is not such a script goes on to the app."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.names = {own_path(f"static/js/{name}"): name for name in _STREAMLITS}
        self.names[own_path(PLOTLY_NAME)] = PLOTLY_NAME
        for name in (PLOTLY_NAME, *filter(_FIRST.match, _STREAMLITS)):
            _compressed(name)  # now, since a whole class will ask for these at once

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name, answer = self.names.get(scope.get("path", "")), self.app
        if (
            name
            and scope["type"] == "http"
            and "gzip" in Headers(scope=scope).get("accept-encoding", "")
        ):
            headers = KEPT | {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
            answer = Response(
                await run_in_threadpool(_compressed, name), 200, headers, "text/javascript"
            )
        await answer(scope, receive, send)


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(
        plotly_script() if name == PLOTLY_NAME else _STREAMLITS[name].read_bytes(), 6
    )

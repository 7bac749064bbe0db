"""A component as one HTML file that needs neither the server nor a network."""

import base64
import html
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .mount import WEB, encoded, styles_of
from .plotly_script import PLOTLY

_IMPORTED = re.compile(r'(?<= from ")[\w./]+(?=";$)', re.MULTILINE)
_NO_NETWORK = (
    "default-src 'none'; script-src data: 'unsafe-inline' 'unsafe-eval'; "
    "style-src 'unsafe-inline'; img-src data: blob:"
)


def offline_page(script: str, title: str, data: Mapping[str, Any]) -> bytes:
    imports = json.dumps({"imports": _modules(WEB / f"{script}.js")})
    style = (WEB / "offline.css").read_text("utf-8") + styles_of(script)
    inert = encoded(data).decode().replace("<", r"\u003c")  # so that no name can end the script
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f'<meta http-equiv="Content-Security-Policy" content="{_NO_NETWORK}">'
        f"<title>{html.escape(title)}</title><style>{style}</style>"
        f'<script>{PLOTLY.read_text("utf-8")}</script><script type="importmap">{imports}</script>'
        f"</head><body><h1>{html.escape(title)}</h1>"
        f'<script type="module">import show from "{script}.js";'
        f"show({{ parentElement: document.body, data: {inert} }});</script></body></html>"
    ).encode()


def _modules(script: Path) -> dict[str, str]:
    """Return a script and all that it imports, each as an address that holds its text."""

    def name_of(path: Path) -> str:
        return path.resolve().relative_to(WEB.resolve()).as_posix()

    source, modules = script.read_text("utf-8"), dict[str, str]()
    for imported in _IMPORTED.findall(source):
        modules |= _modules(script.parent / imported)
    source = _IMPORTED.sub(lambda imported: name_of(script.parent / imported[0]), source)
    text = base64.b64encode(source.encode()).decode()
    return modules | {name_of(script): f"data:text/javascript;base64,{text}"}

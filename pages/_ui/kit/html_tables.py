"""Small tables as HTML, in which every cell is literal text."""

import html
import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import pandas as pd

from core.wording import number

Columns: TypeAlias = pd.DataFrame | Mapping[str, Iterable[object]]

_NUMBER_LIKE = re.compile(r"[−<> ]*[\d∞].*|undefined|–|")


def html_sentence(text: str) -> str:
    return f"<p>{html.escape(text)}</p>"


def html_formulas(formulas: Iterable[str]) -> str:
    """A row of TeX formulas that wraps between them, which a live part typesets in the browser."""
    # As the placeholder, θ is spelt in the course's way when the part is sent.
    written = (html.escape(tex.replace(r"\theta", "{⟦θ⟧}")) for tex in formulas)
    spans = "".join(f'<span data-tex="{tex}"></span>' for tex in written)
    return f'<div class="slopewise-formulas">{spans}</div>'


def html_table(frame: Columns) -> str:
    """Floats get four significant digits; numbers align right and words left."""
    named = list(frame.items())
    if isinstance(frame, pd.DataFrame) and frame.index.name:
        named.insert(0, (frame.index.name, frame.index))
    columns = [
        [number(v) if isinstance(v, float) else str(v) for v in values] for _, values in named
    ]
    styles = [
        "" if all(map(_NUMBER_LIKE.fullmatch, each)) else ' class="words"' for each in columns
    ]

    def row(tag: str, texts: Iterable[object]) -> str:
        pairs = zip(styles, texts, strict=True)
        return f"<tr>{''.join(f'<{tag}{s}>{html.escape(str(t))}</{tag}>' for s, t in pairs)}</tr>"

    body = "".join(row("td", texts) for texts in zip(*columns, strict=True))
    head = row("th", (name for name, _ in named))
    return f'<div class="slopewise-table"><table><thead>{head}</thead>{body}</table></div>'

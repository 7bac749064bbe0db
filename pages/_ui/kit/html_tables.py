"""Sentences and formulas as HTML, in which users' text is literal."""

import html
from collections.abc import Iterable


def html_sentence(text: str) -> str:
    return f"<p>{html.escape(text)}</p>"


def html_formulas(formulas: Iterable[str]) -> str:
    """A row of TeX formulas that wraps between them, which a live part typesets in the browser."""
    # As the placeholder, θ is spelt in the course's way when the part is sent.
    written = (html.escape(tex.replace(r"\theta", "{⟦θ⟧}")) for tex in formulas)
    spans = "".join(f'<span data-tex="{tex}"></span>' for tex in written)
    return f'<div class="slopewise-formulas">{spans}</div>'

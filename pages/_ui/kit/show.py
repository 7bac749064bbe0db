"""Putting results on a page. Each function takes plain text and keeps it literal."""

from collections.abc import Callable, Iterable, Mapping

import streamlit as st

from core.export import Columns, html_table

from ..browser import mount
from ..state.course import spelt, spelt_tex
from .figures import Figure, Json
from .text import markdown

OnSelect = Callable[[dict[str, list[float]]], None]


def chart(
    figure: Figure, key: str, on_select: OnSelect | None = None, at: Json | None = None
) -> None:
    """`on_select` gets the extent of the marks selected, on `x` and `y`. `at` is for `live`."""
    data = {"key": key, "content": figure.plain(), "selects": bool(on_select), "at": at or {}}
    mount("live/figure", key, data, {"selected": on_select} if on_select else {})
    if figure.note:
        caption(figure.note)


def charts(figures: Mapping[str, Figure], widths: list[int] | None = None) -> None:
    """Side by side, by key."""
    for place, key in zip(st.columns(widths or len(figures)), figures, strict=True):
        with place:
            chart(figures[key], key)


def sentence(text: str) -> None:
    st.markdown(markdown(text))


def caption(text: str) -> None:
    st.caption(markdown(text))


def bullets(lines: Iterable[str]) -> None:
    if text := "\n".join(f"- {markdown(line)}" for line in lines):
        st.markdown(text)


def notes(lines: Iterable[str]) -> None:
    """What reading or fitting did that the user has to know."""
    if text := "  \n".join(map(markdown, dict.fromkeys(lines))):
        st.info(text, icon=":material/info:")


def warning(text: str) -> None:
    st.warning(markdown(text), icon=":material/warning:")


def metrics(values: Mapping[str, str], helps: Mapping[str, str] | None = None) -> None:
    """A row of headline numbers, which wraps on a narrow screen."""
    with st.container(horizontal=True, horizontal_alignment="distribute", gap="small"):
        for label, value in values.items():
            explanation = (helps or {}).get(label)
            st.metric(
                markdown(label),
                markdown(value),
                help=explanation and markdown(explanation),
                width="content",
            )


def table(frame: Columns) -> None:
    """A small table, with its index as row headings if that has a name."""
    st.html(spelt(html_table(frame)))


def formula(*lines: str) -> None:
    """Inline, unlike `st.latex`, so that a long one wraps. Users' text goes through `latex`."""
    st.markdown("\n\n".join(rf"$\displaystyle {spelt_tex(tex)}$" for tex in lines))


def titled(title: str, text: str) -> None:
    """A sentence that opens in bold."""
    st.markdown(f"**{markdown(title)}** {markdown(text)}")

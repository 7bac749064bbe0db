"""A progress bar that appears only once the work has proved slow."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

import streamlit as st

from core.progress import Progress

_PATIENCE_SECONDS = 0.15


@contextmanager
def progress_bar(words: str) -> Iterator[Progress]:
    """Yields a function to call with the share done, from 0 to 1."""
    place, started = st.empty(), monotonic()

    def report(share: float) -> None:
        if monotonic() - started > _PATIENCE_SECONDS:
            place.progress(min(share, 1.0), f"{words}…")

    try:
        yield report
    finally:
        place.empty()

"""Work that proves slow shows its progress, can be stopped, and asks first if it will be long."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic, thread_time

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.progress import Progress, begin_loop, watching

LONGEST_UNASKED_SECONDS = 10.0
_PATIENCE_SECONDS, _PAGE_PATIENCE_SECONDS = 0.15, 1.0
_BEAT_SECONDS = 0.1
_FAIR_SAMPLE_SECONDS = 0.3


class TooLong(Exception):
    """No refusal, so nothing remembers it or works around it."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Watch:
    """One run's loops. Estimates are in this thread's time, so other students do not swell them."""

    def __init__(self, place: Callable[[], DeltaGenerator], may_run_long: bool) -> None:
        self._place, self._may_run_long = place, may_run_long
        self._began = self._last_beat = monotonic()
        self._first, self._end = thread_time(), 0.0
        self.bar: DeltaGenerator | None = None

    def __call__(self) -> Progress:
        start, last = thread_time(), self._last_beat

        def report(share: float) -> None:
            nonlocal last  # each loop's own, or an inner one would drown out the outer's share
            if monotonic() - last > _BEAT_SECONDS:
                self._beat(start, share)
                last = self._last_beat

        return report

    def _beat(self, start: float, share: float) -> None:
        self._last_beat, now = monotonic(), thread_time()
        st.session_state.get("choices")  # here Streamlit ends a run that was changed or left
        if share and now - start > _FAIR_SAMPLE_SECONDS:
            whole = (now - start) / share
            self._end = max(self._end, start + whole)
            is_mostly_ahead = share < 0.5
            if whole > LONGEST_UNASKED_SECONDS and is_mostly_ahead and not self._may_run_long:
                raise TooLong(whole)
        if self._last_beat - self._began > _PAGE_PATIENCE_SECONDS:
            self.bar = self.bar or self._place()
            end = max(self._end, now + _PAGE_PATIENCE_SECONDS)
            self.bar.progress((now - self._first) / (end - self._first), "Working…")


@contextmanager
def watched_work(place: Callable[[], DeltaGenerator], may_run_long: bool) -> Iterator[None]:
    watch = Watch(place, may_run_long)
    try:
        with watching(watch):
            yield
    finally:
        if watch.bar:
            watch.bar.empty()


@contextmanager
def progress_bar(words: str) -> Iterator[Progress]:
    """For work with a name. Yields a function to call with the share done, from 0 to 1."""
    place, started, tell_the_page = st.empty(), monotonic(), begin_loop()

    def report(share: float) -> None:
        tell_the_page(share)
        if monotonic() - started > _PATIENCE_SECONDS:
            place.progress(min(share, 1.0), f"{words}…")

    try:
        yield report
    finally:
        place.empty()

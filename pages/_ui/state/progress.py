"""Work that proves slow shows its progress, can be stopped, and asks first if it will be long."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic, thread_time

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.progress import Progress, quietly, watching

LONGEST_UNASKED_SECONDS = 10.0
_PATIENCE_SECONDS = 0.7
_BEAT_SECONDS = 0.1
_FAIR_SAMPLE_SECONDS = 0.3


class TooLong(Exception):
    """The work would take long. This is no InputError, so that nothing caches it."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Watch:
    """Watches one run's loops. It counts this thread's time, so other students do not swell it."""

    def __init__(self, place: Callable[[], DeltaGenerator], may_run_long: bool) -> None:
        self._place, self.may_run_long, self.words = place, may_run_long, "Working"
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
        st.session_state.get("anything")  # here Streamlit ends a run that was changed or left
        if share and now - start > _FAIR_SAMPLE_SECONDS:
            whole = (now - start) / share
            self._end = max(self._end, start + whole)
            is_mostly_ahead = share < 0.5
            if whole > LONGEST_UNASKED_SECONDS and is_mostly_ahead and not self.may_run_long:
                raise TooLong(whole)
        if self._last_beat - self._began > _PATIENCE_SECONDS:
            self.bar = self.bar or self._place()
            end = max(self._end, now + _PATIENCE_SECONDS)
            self.bar.progress((now - self._first) / (end - self._first), f"{self.words}…")


_watch: ContextVar[Watch] = ContextVar("watch")


@contextmanager
def watched_work(place: Callable[[], DeltaGenerator], may_run_long: bool) -> Iterator[None]:
    watch = Watch(place, may_run_long)
    token = _watch.set(watch)
    try:
        with watching(watch):
            yield
    finally:
        _watch.reset(token)
        if watch.bar:
            watch.bar.empty()


@contextmanager
def progress_bar(words: str, is_asked_for: bool = False) -> Iterator[Progress]:
    """Name the work on the page's one bar, and yield a function to call with the share done."""
    watch = _watch.get(None)
    if watch is None:  # in a callback, before there is a page
        yield quietly
        return
    before = watch.words, watch.may_run_long
    watch.words, watch.may_run_long = words, watch.may_run_long or is_asked_for
    try:
        yield watch()
    finally:
        watch.words, watch.may_run_long = before

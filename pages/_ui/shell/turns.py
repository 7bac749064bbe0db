"""Let sessions run their pages one after another, first come, first served.

Python runs one thread at a time anyway, and thirty that interleave lose a third of that time in
handing over. A turn is short, so that one slow page holds the others up for a moment at most.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock
from time import monotonic

_LONGEST_SECONDS = 0.3


class _Turn:
    def __init__(self) -> None:
        self.begun, self.over, self.until = Event(), Event(), 0.0


class Turns:
    def __init__(self, longest_seconds: float = _LONGEST_SECONDS) -> None:
        self._longest_seconds = longest_seconds
        self._lock = Lock()
        self._last: _Turn | None = None

    @contextmanager
    def wait_for_one(self) -> Iterator[None]:
        """Wait until the session that came just before has finished, or has had its time."""
        mine = _Turn()
        with self._lock:
            ahead, self._last = self._last, mine
        if ahead:
            ahead.begun.wait()
            ahead.over.wait(ahead.until - monotonic())
        mine.until = monotonic() + self._longest_seconds
        mine.begun.set()
        try:
            yield
        finally:
            mine.over.set()

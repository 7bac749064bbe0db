"""Let sessions run their pages one after another.

Python runs one thread at a time anyway, and thirty that interleave lose a third of that time in
handing over. A turn is short, so that one slow page holds the others up for a moment at most.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition
from time import monotonic

_LONGEST_SECONDS = 0.3


class Turns:
    def __init__(self, longest_seconds: float = _LONGEST_SECONDS) -> None:
        self._longest_seconds = longest_seconds
        self._changed = Condition()
        self._taken_until = 0.0

    @contextmanager
    def wait_for_one(self) -> Iterator[None]:
        with self._changed:
            while (left := self._taken_until - monotonic()) > 0:
                self._changed.wait(left)
            mine = self._taken_until = monotonic() + self._longest_seconds
        try:
            yield
        finally:
            with self._changed:
                if self._taken_until == mine:
                    self._taken_until = 0.0
                    self._changed.notify()

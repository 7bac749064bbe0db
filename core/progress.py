"""How long work reports the share of it that is done, and so lets itself be stopped."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Progress = Callable[[float], None]
Watcher = Callable[[], Progress]  # called as each loop begins
T = TypeVar("T")

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def quietly(share: float) -> None:
    """Ignore a report of progress, for a caller who wants none."""


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Have every `watched` loop in the block report to this watcher, which may raise to stop it."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def watched(items: Iterable[T], total: int | None = None) -> Iterator[T]:
    """Yield the items, and tell the watcher what share of the `total` is done.

    A loop that cannot know its length gives no total, and always reports a share of 0.
    """
    watcher = _watcher.get()
    report = watcher() if watcher else quietly
    for done, item in enumerate(items):
        report(done / total if total else 0.0)
        yield item

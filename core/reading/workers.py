"""Arrow and numpy release Python's lock, so the parts of a large file can be read side by side."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ..progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_with_progress(
    work: Callable[[Item], Result], items: Sequence[Item], progress: Progress
) -> Iterator[Result]:
    """Yield each item's result in order, and report progress on the calling thread."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    try:
        for done, result in enumerate(pool.map(work, items), 1):
            progress(done / len(items))
            yield result
    finally:
        pool.shutdown(cancel_futures=True)

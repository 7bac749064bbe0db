"""Remember what was derived from an object, on that object.

Results live as long as the table, design or fit they came from and no longer, and one user's
upload shares nothing with another's. The examples are common objects, so a class shares their work.
"""

import gc
from collections import OrderedDict
from collections.abc import Callable
from contextlib import nullcontext
from copy import copy
from functools import wraps
from threading import Lock
from typing import Any, ParamSpec, TypeVar

from core import InputError
from core.steps import Prepared

from .progress import progress_bar

P = ParamSpec("P")
T = TypeVar("T")

_LARGE_CELLS = 500_000
_lock = Lock()


def derived(entries: int = 8, doing: str = "") -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Cache on the first argument, by the other positional ones. Refusals are cached too.

    A function that says what it is `doing` is handed the `progress` of a bar.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        # Pages run again from the top, so a function is known by its place, not its identity.
        code = getattr(function, "__code__", None)
        place = f"derived {code.co_filename}:{code.co_firstlineno}" if code else repr(function)

        @wraps(function)
        def remembered(*arguments: P.args, **keywords: P.kwargs) -> T:
            owner, key = arguments[0], arguments[1:]
            with _lock:
                results = vars(owner).setdefault(place, OrderedDict())
                if outcome := results.get(key):
                    results.move_to_end(key)
            if outcome is None:
                try:
                    with progress_bar(doing) if doing else nullcontext() as progress:
                        bar: Any = {"progress": progress} if doing else {}
                        outcome = function(*arguments, **keywords, **bar), None
                except InputError as error:
                    outcome = None, copy(error)  # without its traceback, which holds much
                _store(results, key, outcome, entries, is_large=_cells(owner) > _LARGE_CELLS)
            result, refusal = outcome
            if refusal:
                raise copy(refusal)
            return result

        return remembered

    return decorate


def _store(results: OrderedDict, key: object, outcome: Any, entries: int, is_large: bool) -> None:
    with _lock:
        results[key] = outcome
        is_full = len(results) > (min(entries, 2) if is_large else entries)
        frees_much = is_full and _cells(results.popitem(last=False)[1][0]) > _LARGE_CELLS
    if frees_much:
        gc.collect()  # results point back at their owner, and the collector cannot see their size


def _cells(owner: Any) -> int:
    owner = getattr(owner, "design", owner.table if isinstance(owner, Prepared) else owner)
    if hasattr(owner, "content"):
        return len(owner.content) // 8
    if hasattr(owner, "frame"):
        return owner.frame.size
    return len(getattr(owner, "points", ())) * getattr(owner, "n_terms", 0)

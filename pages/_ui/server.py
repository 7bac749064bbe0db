"""What is done once, as the server starts, so that no visitor has to wait for it."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from pkgutil import walk_packages

from threadpoolctl import threadpool_limits

from . import internals, views
from .rooms import sweeping

# `core` puts these off, since most programs never need them.
_LATE_IMPORTS = ("scipy.stats", "scipy.signal")


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    internals.welcome()
    every_view = (each.name for each in walk_packages(views.__path__, f"{views.__name__}."))
    for name in (*every_view, *_LATE_IMPORTS):
        import_module(name)
    threadpool_limits(1, "blas")  # idle ones spin, and would take the cores from other students
    gc.freeze()  # the imports need never be searched for garbage
    gc.set_threshold(100_000)  # a run makes thousands of lists, and nearly all die by themselves
    internals.send_in_batches()
    internals.keep_fragments_drawn()
    internals.read_theme_once()
    internals.free_expired_sessions()
    async with sweeping():
        yield

"""How much the whole server holds of its users' files."""

import gc
import os
from threading import RLock
from weakref import WeakValueDictionary

from core import InputError

from .menu import File, work

_USUAL_MB = 500
_held: WeakValueDictionary[int, File] = WeakValueDictionary()
_lock = RLock()


class ServerFull(InputError):
    """The server has no room for a file, though nothing is wrong with the file."""


def admit(file: File) -> File:
    """Count a file against the server's limit while a session holds it, or raise ServerFull."""
    most = float(os.environ.get("SLOPEWISE_UPLOADS_MB", _USUAL_MB))
    with _lock:
        if file.digest not in work().files and not _fits(file, most):
            gc.collect()
            if not _fits(file, most):
                raise ServerFull(
                    f"This server holds up to {most:g} MB of uploads, and has no room for this "
                    "one. Try a smaller file, or again when others have left."
                )
        _held[id(file)] = file
    return file


def _fits(file: File, most_mb: float) -> bool:
    others = sum(len(each.content) for each in _held.values() if each is not file)
    return id(file) in _held or others + len(file.content) <= most_mb * 1e6

"""How long work reports the share of it that is done."""

from collections.abc import Callable

Progress = Callable[[float], None]


def quietly(share: float) -> None:
    """The progress report of a caller who wants none."""

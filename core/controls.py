"""A number that a user sets, declared with what a page needs to offer it."""

from dataclasses import field
from typing import Any


def setting(default: float, title: str, lowest: float, highest: float) -> Any:
    """Return a dataclass's field, with the title and the limits of its control."""
    return field(default=default, metadata={"title": title, "range": (lowest, highest)})

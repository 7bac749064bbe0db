"""The JSON that links and saved files hold, such as reading options and edits."""

import json
from dataclasses import asdict
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from ..errors import InputError
from .edits import Edits
from .options import ReadOptions

T = TypeVar("T", ReadOptions, Edits)

_DEEPEST, _LARGEST_WHOLE, _LARGEST = 20, 2**53, 1e308


def parse_json(text: str | bytes) -> Any:
    """Return what the text holds, or raise ValueError if it is not what Slopewise could write."""
    try:
        found = json.loads(text)
    except RecursionError:
        raise ValueError("It is nested too deeply.") from None
    _check(found, depth=0)
    return found


def _check(value: object, depth: int) -> None:
    if isinstance(value, list | dict):
        if depth == _DEEPEST:
            raise ValueError("It is nested too deeply.")
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(item, depth + 1)
    elif isinstance(value, str):
        value.encode()  # half of a surrogate pair is no text, and raises
    elif isinstance(value, int | float):
        largest = _LARGEST_WHOLE if isinstance(value, int) else _LARGEST
        if not abs(value) <= largest:
            raise ValueError("A number is too large.")


def to_json(value: ReadOptions | Edits) -> str:
    fields = {key: item for key, item in asdict(value).items() if item not in (None, ())}
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def from_json(kind: type[T], text: str) -> T:
    try:
        fields, hints = parse_json(text), get_type_hints(kind)
        if not all(_suits(item, hints[name]) for name, item in fields.items()):
            raise ValueError(text)
        return kind(**fields)
    except (AttributeError, ValueError, KeyError):
        raise InputError("The saved reading options or edits are damaged.") from None


def _suits(value: object, hint: Any) -> bool:
    """Return whether a JSON value fits a type. A list stands for a tuple, and a number for text."""
    parts = get_args(hint)
    if get_origin(hint) is tuple:
        if not isinstance(value, list):
            return False
        if parts[-1] is Ellipsis:
            return all(_suits(item, parts[0]) for item in value)
        return len(parts) == len(value) and all(map(_suits, value, parts))
    if parts:
        return any(_suits(value, part) for part in parts)
    return isinstance(value, {str: str | int | float, bool: int}.get(hint, hint))

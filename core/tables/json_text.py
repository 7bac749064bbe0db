"""Reading options and edits as the JSON that links and workspaces hold."""

import json
from dataclasses import asdict
from typing import TypeVar

from ..errors import InputError
from .edits import Edits
from .options import ReadOptions

T = TypeVar("T", ReadOptions, Edits)


def to_json(value: ReadOptions | Edits) -> str:
    fields = {key: item for key, item in asdict(value).items() if item not in (None, ())}
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def from_json(kind: type[T], text: str) -> T:
    try:
        value = kind(**json.loads(text))
        hash(value)
    except (TypeError, ValueError, RecursionError):
        raise InputError("The saved reading options or edits are damaged.") from None
    return value

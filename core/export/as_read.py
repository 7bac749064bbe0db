"""A sheet's work, tied to its file: how it was read, and the line that each edit is on.

A later reader may see the file differently. The record then has it read as it was.
"""

import json
from dataclasses import replace
from typing import Any

from ..errors import InputError
from ..reading import read_table
from ..tables import (
    Edits,
    ReadOptions,
    Table,
    column_kind,
    from_json,
    on_lines,
    on_rows,
    open_questions,
    renamed,
    starting_model,
    to_json,
)

Choices = dict[str, list[str]]
RECORD = "as_read"


def options_and_edits(choices: Choices) -> tuple[ReadOptions, Edits]:
    reading, edits = ("".join(choices.get(name, [])) or "{}" for name in ("reading", "edits"))
    return from_json(ReadOptions, reading), from_json(Edits, edits)


def with_work(choices: Choices, options: ReadOptions, edits: Edits) -> Choices:
    made = {"reading": to_json(options), "edits": to_json(edits)}
    return choices | {
        name: [text] for name, text in made.items() if name in choices or text != "{}"
    }


def with_start(choices: Choices, table: Table, target: str, features: list[str]) -> Choices:
    """Where the user chose no columns, keep the model that they were shown."""
    if (target, tuple(features)) == starting_model(table.frame)[:2]:
        return choices
    return {"target": [target], "features": [*features, target]} | choices


def tied(content: bytes, choices: Choices) -> Choices:
    options, edits = options_and_edits(choices)
    table = read_table(content, options)
    target, features, _ = starting_model(table.frame)
    record = _record(table) | {"target": target, "features": features}
    return with_work(choices, options, on_lines(edits, table)) | {RECORD: [json.dumps(record)]}


def untied(content: bytes, choices: Choices) -> Choices:
    if RECORD not in choices:
        return choices
    choices = dict(choices)
    then, (options, placed) = json.loads(choices.pop(RECORD)[0]), options_and_edits(choices)
    table = _read_as(content, options, then)
    if table is None:
        settled = from_json(ReadOptions, then["settled"])
        options = _as_then(settled, read_table(content, settled), then)
        table = read_table(content, options)
    now = renamed(list(then["kinds"]), table)
    target, *features = (now.get(name, name) for name in (then["target"], *then["features"]))
    choices = with_work(choices, options, on_rows(placed, list(then["kinds"]), table))
    return with_start(choices, table, target, features)


def _read_as(content: bytes, options: ReadOptions, then: dict[str, Any]) -> Table | None:
    """The table, if the user's own options still give what was recorded."""
    try:
        table = read_table(content, options)
    except InputError:
        return None
    return table if _record(table).items() <= then.items() else None


def _record(table: Table) -> dict[str, Any]:
    asked = open_questions(table.frame)
    kinds = {
        name: "" if name in asked else column_kind(cells) for name, cells in table.frame.items()
    }
    lines = [row.line for row in table.set_aside]
    return {"settled": to_json(table.settled), "kinds": kinds, "set_aside": lines}


def _as_then(settled: ReadOptions, table: Table, then: dict[str, Any]) -> ReadOptions:
    now, names = _record(table), renamed(list(then["kinds"]), table)
    kinds = [(names[name], kind) for name, kind in then["kinds"].items() if kind and name in names]
    back = set(now["set_aside"]) - set(then["set_aside"])
    gone = set(then["set_aside"]) - set(now["set_aside"])
    return replace(
        settled,
        column_types=(
            *settled.column_types,
            *(each for each in kinds if each not in now["kinds"].items()),
        ),
        keep_rows=tuple(sorted({*settled.keep_rows, *back})),
        is_data=(*settled.is_data, *((line, False) for line in sorted(gone))),
    )

"""A sheet's work, tied to its file: how it was read, and the line that each edit is on.

A later reader may see the file differently. The record then has it read as it was.
"""

import json
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..reading import read_table
from ..tables import (
    Edits,
    Question,
    ReadOptions,
    Table,
    column_kind,
    digest_of,
    from_json,
    on_lines,
    on_rows,
    open_questions,
    parse_json,
    renamed,
    to_json,
)
from ..wording import listing
from .unchosen import Choices, Unchosen, unchosen_in

RECORD = "as_read"


def options_and_edits(choices: Choices) -> tuple[ReadOptions, Edits]:
    """Return the reading options and the edits that the choices hold as JSON."""
    reading, edits = ("".join(choices.get(name, [])) or "{}" for name in ("reading", "edits"))
    return from_json(ReadOptions, reading), from_json(Edits, edits)


def with_work(choices: Choices, options: ReadOptions, edits: Edits) -> Choices:
    """Return the choices with these reading options and edits in them."""
    made = {"reading": to_json(options), "edits": to_json(edits)}
    return choices | {
        name: [text] for name, text in made.items() if name in choices or text != "{}"
    }


def tied(content: bytes, choices: Choices) -> Choices:
    """Return the choices with their edits on lines, and a record of all that was not chosen."""
    options, edits = options_and_edits(choices)
    table = read_table(content, options)
    record = _record(table) | unchosen_in(table.frame)._asdict()
    record |= {"asked": [*map(_topic, table.questions)], "marks": _marks(table)}
    return with_work(choices, options, on_lines(edits, table)) | {RECORD: [json.dumps(record)]}


class Opened(NamedTuple):
    """This holds saved choices, the table that they give, and what they had left to the app."""

    choices: Choices
    table: Table
    unchosen: Unchosen


def untied(content: bytes, choices: Choices, notes: list[str]) -> Opened:
    """Return choices that `tied` gave, with options that read the file as it was recorded.

    Where that cannot give the same values, a sentence is added to `notes`.
    """
    choices = dict(choices)
    then = parse_json(choices.pop(RECORD)[0])
    options, placed = options_and_edits(choices)
    table = _read_as(content, options, then)
    if table is None:
        settled = from_json(ReadOptions, then["settled"])
        options = _as_then(settled, read_table(content, settled), then)
        table = read_table(content, options)
    if answers := _answers(table, then):
        options = replace(options, is_data=(*options.is_data, *answers))
        table = read_table(content, options)
    now = renamed(list(then["kinds"]), table)
    marks = {now.get(name, name): mark for name, mark in then.get("marks", {}).items()}
    if changed := [name for name, _ in marks.items() - _marks(table).items()]:
        notes.append(f"Some values of {listing(sorted(changed))} are now read differently.")
    target, *features = (now.get(name, name) for name in (then["target"], *then["features"]))
    choices = with_work(choices, options, on_rows(placed, list(then["kinds"]), table))
    tally = now.get(then.get("tally", ""))
    return Opened(choices, table, Unchosen(target, features, tally, then.get("is_counted", False)))


def _read_as(content: bytes, options: ReadOptions, then: dict[str, Any]) -> Table | None:
    """Return the table, if the user's own options still give what was recorded."""
    try:
        table = read_table(content, options)
    except InputError:
        return None
    asked = then.get("asked", [["encoding"]])  # version 2 did not record its questions
    asks_encoding = any(question.field == "encoding" for question in table.questions)
    if asks_encoding and ["encoding"] not in asked:
        return None
    return table if _record(table).items() <= then.items() else None


def _record(table: Table) -> dict[str, Any]:
    asked = open_questions(table.frame)
    kinds = {
        name: "" if name in asked else column_kind(cells) for name, cells in table.frame.items()
    }
    lines = [row.line for row in table.set_aside]
    return {"settled": to_json(table.settled), "kinds": kinds, "set_aside": lines}


def _topic(question: Question) -> list[object]:
    """Return what a question is about: its option, and its first line if it has one."""
    return [question.field, *question.lines[:1]]


def _marks(table: Table) -> dict[str, str]:
    """Return a fingerprint of each column of numbers, which shows later whether it is the same."""
    numbers = table.frame.select_dtypes("number")
    values = {name: cells.to_numpy(float, na_value=np.inf) for name, cells in numbers.items()}
    return {name: digest_of(each.astype("<f8").tobytes(), "")[:8] for name, each in values.items()}


def _as_then(settled: ReadOptions, table: Table, then: dict[str, Any]) -> ReadOptions:
    """Return options that overrule whatever this reading has unlike the recorded one."""
    now, names = _record(table), renamed(list(then["kinds"]), table)
    kinds = [(names[name], kind) for name, kind in then["kinds"].items() if kind and name in names]
    retyped = [each for each in kinds if each not in now["kinds"].items()]
    # A column that had a kind, and in which nothing was recorded as missing, had no such codes.
    suspects = {*dict(retyped), *dict(table.settled.missing)} - {*dict(settled.missing)}
    back = set(now["set_aside"]) - set(then["set_aside"])
    gone = set(then["set_aside"]) - set(now["set_aside"])
    return replace(
        settled,
        column_types=(*retyped, *settled.column_types),
        missing=(*settled.missing, *((name, ()) for name, _ in kinds if name in suspects)),
        keep_rows=tuple(sorted({*settled.keep_rows, *back})),
        is_data=(*settled.is_data, *((line, False) for line in sorted(gone))),
    )


def _answers(table: Table, then: dict[str, Any]) -> list[tuple[int, bool]]:
    """Return, for each line that is in doubt now and was not then, whether it was data."""
    new = (each for each in table.questions if _topic(each) not in then.get("asked", []))
    lines = [question.lines[0] for question in new if question.field == "is_data"]
    return [(line, line not in then["set_aside"]) for line in lines]

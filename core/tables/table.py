"""A table of data, with an account of how it was read."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .notes import Note, Weight, sentences
from .options import ReadOptions


@dataclass(frozen=True)
class SetAside:
    """This is a line that is not an observation. `ReadOptions.keep_rows` brings it back."""

    line: int
    text: str
    reason: str


@dataclass(frozen=True)
class Question:
    """A question asks what the file cannot settle.

    Each choice is a value for that `field` of ReadOptions, and its label. The `columns` cannot be
    used until it is answered; a question about rows or spelling names none. A `kind` names the rule
    that raised it, for a program that has to tell one from another.
    """

    text: str
    field: str
    choices: tuple[tuple[Any, str], ...]
    columns: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()  # of the file, if it is about whole rows
    kind: str = ""


@dataclass(frozen=True, eq=False)
class Truth:
    """The truth of made-up data is the mean of y in each row, and the columns it depends on."""

    means: pd.Series
    columns: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """A table is a frame of values, with an account of how it was read.

    Two tables are equal when their digests are. Users know a row by its index label plus 1.
    """

    frame: pd.DataFrame = field(compare=False, repr=False)
    digest: str
    said: tuple[Note, ...] = field(default=(), compare=False)
    settled: ReadOptions = field(default=ReadOptions(), compare=False)
    sheets: tuple[str, ...] = field(default=(), compare=False)
    set_aside: tuple[SetAside, ...] = field(default=(), compare=False)
    questions: tuple[Question, ...] = field(default=(), compare=False)
    lines: np.ndarray | None = field(default=None, compare=False, repr=False)  # by index label
    truth: Truth | None = field(default=None, compare=False, repr=False)
    sheet_noun: str = field(default="sheet", compare=False)  # what the file's own program calls one

    @property
    def notes(self) -> tuple[str, ...]:
        return (*(question.text for question in self.questions), *sentences(self.said))


def table_from_frame(frame: pd.DataFrame, notes: Iterable[str] = ()) -> Table:
    """Wrap data that never was a file, such as synthetic or hand-drawn points."""
    frame = frame.reset_index(drop=True).set_axis(unique_names(map(str, frame.columns)), axis=1)
    rows = pd.util.hash_pandas_object(frame).to_numpy()
    types = [
        (name, list(kind.categories) if isinstance(kind, pd.CategoricalDtype) else str(kind))
        for name, kind in frame.dtypes.items()
    ]
    said = tuple(Note(note, Weight.CHANGED) for note in notes)
    return Table(frame, digest_of(rows.tobytes(), types), said)


def digest_of(content: bytes, choices: object) -> str:
    """Return a fingerprint of some content and of the choices that turn it into a table."""
    digest = hashlib.sha256(content)
    digest.update(ascii((choices, len(content))).encode())
    return digest.hexdigest()[:32]


def unique_names(names: Iterable[str]) -> list[str]:
    """Return the names with a second `score` as `score (2)`, or the next number that is free."""
    names = list(names)
    taken, copies, result = set(names), dict.fromkeys(names, 0), []
    for name in names:
        copies[name] += 1
        while copies[name] > 1 and f"{name} ({copies[name]})" in taken:
            copies[name] += 1
        result.append(name if copies[name] == 1 else f"{name} ({copies[name]})")
        taken.add(result[-1])
    return result

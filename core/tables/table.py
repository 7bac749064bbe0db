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
    """A line of the file that is not an observation. `ReadOptions.keep_rows` brings it back."""

    line: int
    text: str
    reason: str


@dataclass(frozen=True)
class Question:
    """What the file cannot settle. A choice is a label, after a value for that ReadOptions field.

    It holds up its `columns`. With none, it is about rows or spelling, and holds up nothing.
    A `kind` names the rule that raised it, for a program that has to tell one from another.
    """

    text: str
    field: str
    choices: tuple[tuple[Any, str], ...]
    columns: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()  # of the file, if it is about whole rows
    kind: str = ""


@dataclass(frozen=True, eq=False)
class Truth:
    """Of made-up data: the mean of y in each row, and the columns that it depends on."""

    means: pd.Series
    columns: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """Two tables are equal when their digests are. Users see row `index + 1`."""

    frame: pd.DataFrame = field(compare=False, repr=False)
    digest: str
    said: tuple[Note, ...] = field(default=(), compare=False)
    settled: ReadOptions = field(default=ReadOptions(), compare=False)
    sheets: tuple[str, ...] = field(default=(), compare=False)
    set_aside: tuple[SetAside, ...] = field(default=(), compare=False)
    questions: tuple[Question, ...] = field(default=(), compare=False)
    lines: np.ndarray | None = field(default=None, compare=False, repr=False)  # by index label
    truth: Truth | None = field(default=None, compare=False, repr=False)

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
    """A fingerprint of some content and of the choices that turn it into a table."""
    digest = hashlib.sha256(content)
    digest.update(ascii((choices, len(content))).encode())
    return digest.hexdigest()[:32]


def unique_names(names: Iterable[str]) -> list[str]:
    """The second `score` becomes `score (2)`, unless a column already has that name."""
    names = list(names)
    taken, copies, result = set(names), dict.fromkeys(names, 0), []
    for name in names:
        copies[name] += 1
        while copies[name] > 1 and f"{name} ({copies[name]})" in taken:
            copies[name] += 1
        result.append(name if copies[name] == 1 else f"{name} ({copies[name]})")
        taken.add(result[-1])
    return result

"""What was done to a table, and to which columns, in order of consequence."""

from collections.abc import Collection, Iterable
from enum import IntEnum
from typing import NamedTuple

from ..wording import listing

COLUMNS = "\x1f"  # stands for the names in a note; `tidy` keeps it out of users' text


class Weight(IntEnum):
    """A note's weight says how much it matters to the results. The lowest is shown first."""

    ROWS = 0  # were left out or edited
    LOST = 1  # values count as missing
    CHANGED = 2  # values were converted
    FORM = 3  # of the file, which no result depends on


class Note(NamedTuple):
    words: str
    weight: Weight = Weight.FORM
    column: str | None = None  # None for the whole table
    kind: str = ""  # names the rule that left it, as a Question's does

    def bears_on(self, columns: Collection[str]) -> bool:
        return self.weight != Weight.FORM and (self.column is None or self.column in columns)


def sentences(notes: Iterable[Note], about: Collection[str] | None = None) -> tuple[str, ...]:
    """Return the notes as sentences, with one for all the columns that share a note.

    With `about`, only the notes that bear on those columns are given.
    """
    names: dict[str, list[str | None]] = {}
    for note in sorted(notes, key=lambda note: note.weight):
        if about is None or note.bears_on(about):
            names.setdefault(note.words, []).append(note.column)
    return tuple(words.replace(COLUMNS, listing(each)) for words, each in names.items())

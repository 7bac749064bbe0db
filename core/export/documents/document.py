"""What a report says, as plain data that any format can be written from."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, TypeAlias

import pandas as pd

from ...explain import Addend
from ...wording import number

Columns: TypeAlias = pd.DataFrame | Mapping[str, Iterable[object]]

_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Equation:
    left: str
    addends: Sequence[Addend]


@dataclass(frozen=True)
class Bullets:
    lines: Sequence[str]


class Drawing(Protocol):
    """Core draws nothing, so a drawing is anything that can write itself into a web page."""

    def html(self, width: int) -> str:
        """Return the drawing at this width in pixels."""

    def library(self) -> str:
        """Return the JavaScript that the page must hold for it."""


@dataclass(frozen=True)
class Picture:
    """A picture with no title takes the page's whole width, and one with a title takes half."""

    title: str
    drawing: Drawing
    note: str = ""


@dataclass(frozen=True)
class Gallery:
    """A gallery is some pictures and their caption. A format that cannot draw leaves out both."""

    pictures: Sequence[Picture]
    caption: str = ""


Part: TypeAlias = str | Bullets | Equation | pd.DataFrame | Gallery  # a str is a paragraph


@dataclass(frozen=True, eq=False)
class Document:
    """A document is a title, and parts under headings. An empty heading is not written."""

    title: str
    sections: Mapping[str, Sequence[Part]]

    @property
    def pictures(self) -> list[Picture]:
        parts = (part for parts in self.sections.values() for part in parts)
        return [each for part in parts if isinstance(part, Gallery) for each in part.pictures]

    def reworded(self, change: Callable[[str], str]) -> "Document":
        """Return the document with a change made to the words of every part."""
        sections = {
            heading: [_reworded(part, change) for part in parts]
            for heading, parts in self.sections.items()
        }
        return Document(self.title, sections)


def _reworded(part: Part, change: Callable[[str], str]) -> Part:
    def changed(cell: object) -> object:
        return change(cell) if isinstance(cell, str) else cell

    match part:
        case str():
            return change(part)
        case Bullets():
            return Bullets([change(line) for line in part.lines])
        case Equation():
            return replace(part, left=change(part.left))
        case Gallery():
            pictures = [replace(each, note=change(each.note)) for each in part.pictures]
            return Gallery(pictures, change(part.caption))
        case _:
            table = part.rename(index=changed, columns=changed).map(changed)
            return table.rename_axis(changed(part.index.name))


def printable(text: object) -> str:
    """Return the text with a space for each character that no document can hold."""
    return _UNWRITABLE.sub(" ", str(text))


def cells_of(table: Columns) -> list[list[str]]:
    """Return a table's headings, and then each of its rows, as every format writes them.

    An index that has a name is the first column. Floats get four significant digits.
    """
    columns = [[name, *values] for name, values in table.items()]
    if isinstance(table, pd.DataFrame) and table.index.name:
        columns.insert(0, [table.index.name, *table.index])
    return [
        [number(cell) if isinstance(cell, float) else printable(cell) for cell in row]
        for row in zip(*columns, strict=True)
    ]

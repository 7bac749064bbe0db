"""A result to hand in, as plain parts; and those as a Word file."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..explain import Addend

_NINE_POINTS, _RIGHT = 114_300, 2  # as Word counts sizes and alignments
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Equation:
    left: str
    addends: Sequence[Addend]


@dataclass(frozen=True, eq=False)
class Document:
    """A part is a paragraph, an equation, or a table of text whose index heads its rows."""

    title: str
    sections: dict[str, list[str | Equation | pd.DataFrame]]

    def reworded(self, change: Callable[[str], str]) -> "Document":
        def changed(part: str | Equation | pd.DataFrame) -> str | Equation | pd.DataFrame:
            if isinstance(part, pd.DataFrame):
                return part.rename(index=lambda label: change(str(label)), columns=change)
            return change(part) if isinstance(part, str) else part

        return Document(self.title, {n: [*map(changed, each)] for n, each in self.sections.items()})


def printable(text: object) -> str:
    return _UNWRITABLE.sub(" ", str(text))


def cells_of(table: pd.DataFrame) -> list[list[str]]:
    rows = [[table.index.name or "", *table.columns], *table.itertuples(name=None)]
    return [[printable(cell) for cell in row] for row in rows]


def word_file(document: Document) -> bytes:
    import docx  # slow to load, and few ask for it

    file = docx.Document()
    file.core_properties.author = file.core_properties.comments = ""
    file.add_heading(printable(document.title), 0)
    for heading, parts in document.sections.items():
        if heading:
            file.add_heading(heading, 1)
        for part in parts:
            if isinstance(part, pd.DataFrame):
                _add_table(file, cells_of(part))
            elif isinstance(part, Equation):
                _add_equation(file.add_paragraph(), part)
            else:
                file.add_paragraph(printable(part))
    file.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _add_table(file: Any, rows: list[list[str]]) -> None:
    table = file.add_table(0, len(rows[0]), "Light List")
    for texts in rows:
        for at, (cell, text) in enumerate(zip(table.add_row().cells, texts, strict=True)):
            cell.paragraphs[0].add_run(text).font.size = _NINE_POINTS
            cell.paragraphs[0].alignment = _RIGHT if at else None
    file.add_paragraph()


def _add_equation(paragraph: Any, equation: Equation) -> None:
    paragraph.add_run(f"{printable(equation.left)} =")
    for addend in equation.addends:
        paragraph.add_run(f" {addend.sign} {addend.size}".replace("  ", " "))
        for label, power in addend.factors:
            paragraph.add_run(f" · {printable(label)}")
            paragraph.add_run(str(power) * (power > 1)).font.superscript = True

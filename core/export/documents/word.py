"""A Document as a Word file, without its pictures."""

import io
from typing import Any

import pandas as pd

from .document import Bullets, Document, Equation, cells_of, printable

_NINE_POINTS, _RIGHT = 114_300, 2  # as Word counts sizes and alignments


def word_file(document: Document) -> bytes:
    import docx  # slow to load, and few ask for it

    file = docx.Document()
    file.core_properties.author = file.core_properties.comments = ""
    file.add_heading(printable(document.title), 0)
    for heading, parts in document.sections.items():
        if heading:
            file.add_heading(heading, 1)
        for part in parts:
            match part:
                case str():
                    file.add_paragraph(printable(part))
                case Bullets():
                    for line in part.lines:
                        file.add_paragraph(printable(line), "List Bullet")
                case Equation():
                    _add_equation(file.add_paragraph(), part)
                case pd.DataFrame():
                    _add_table(file, cells_of(part))
    buffer = io.BytesIO()
    file.save(buffer)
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
            if power > 1:
                paragraph.add_run(str(power)).font.superscript = True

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
    """Add it in Office Math, which Word's equation editor can change."""
    parts = [_run(equation.left, is_text=True), _run("=")]
    for addend in equation.addends:
        size = _number(addend.size)
        if addend.error:
            below = [_run("("), *_number(addend.error), _run(")")]
            size = [_math("limLow", _math("e", *size), _math("lim", *below))]
        parts += [_run(addend.sign), *size] if addend.sign else size
        for label, power in addend.factors:
            factor = _run(label, is_text=True)
            parts += [_run("·"), _raised(factor, str(power)) if power > 1 else factor]
    paragraph._p.append(_math("oMathPara", _math("oMath", *parts)))


def _number(text: str) -> list[Any]:
    digits, _, exponent = text.partition("e")
    return [_run(f"{digits}×"), _raised(_run("10"), exponent)] if exponent else [_run(digits)]


def _raised(base: Any, power: str) -> Any:
    return _math("sSup", _math("e", base), _math("sup", _run(power)))


def _run(text: str, is_text: bool = False) -> Any:
    content = _math("t")
    content.text = printable(text)
    content.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    return _math("r", _math("rPr", _math("nor")), content) if is_text else _math("r", content)


def _math(tag: str, *children: Any) -> Any:
    from docx.oxml import OxmlElement

    element = OxmlElement(f"m:{tag}")
    element.extend(children)
    return element

"""The variants as Moodle's cloze questions, in one category to draw a random question from."""

import base64
import re
from fractions import Fraction
from html import escape
from math import lcm
from xml.etree import ElementTree

from ...export import html_table, printable
from ...progress import watched
from ..assignment import Assignment, Key, Variant
from ..brief import Task
from .packs import data_file
from .sheets import MOST_PRINTED_ROWS, opening_lines, question_lines, rows_of, working_of

# Moodle would take these for a gap, a link to a file, or TeX.
_LIVE = re.compile(r"[{}~\\@$]")


def moodle_file(assignment: Assignment) -> bytes:
    """Return Moodle XML. No variant names its student, since Moodle deals them at random."""
    quiz, title = ElementTree.Element("quiz"), printable(assignment.brief.title)
    category = ElementTree.SubElement(quiz, "question", type="category")
    _text(category, "category", f"$course$/top/{title.replace('/', '//')}")
    variants = assignment.variants
    for at, variant in enumerate(watched(variants, len(variants)), start=1):
        question = ElementTree.SubElement(quiz, "question", type="cloze")
        _text(question, "name", f"{title}, variant {at}")
        text = _text(question, "questiontext", _question_text(assignment, variant), format="html")
        file = ElementTree.SubElement(text, "file", name="data.csv", path="/", encoding="base64")
        file.text = base64.b64encode(data_file(assignment, variant)).decode()
        lines = working_of(assignment, variant, in_full=False)["Answers"]
        _text(
            question,
            "generalfeedback",
            "".join(f"<p>{_literal(line)}</p>" for line in lines),
            format="html",
        )
    return ElementTree.tostring(quiz, "utf-8", xml_declaration=True)


def _text(
    parent: ElementTree.Element, tag: str, text: str, format: str = ""
) -> ElementTree.Element:
    made = ElementTree.SubElement(parent, tag, {"format": format} if format else {})
    ElementTree.SubElement(made, "text").text = text
    return made


def _inert(markup: str) -> str:
    return _LIVE.sub(lambda sign: f"&#{ord(sign[0])};", markup)


def _literal(text: object) -> str:
    return _inert(escape(printable(text)))


def _question_text(assignment: Assignment, variant: Variant) -> str:
    parts = [f"<p>{_literal(line)}</p>" for line in opening_lines(assignment)]
    parts.append('<p>Your data is in <a href="@@PLUGINFILE@@/data.csv">data.csv</a>.</p>')
    if len(variant.rows) <= MOST_PRINTED_ROWS:
        parts.append(_inert(html_table(rows_of(assignment, variant))))
    questions = assignment.brief.questions
    # A gap's weight is a whole number.
    unit = lcm(*(Fraction(each.points).limit_denominator(100).denominator for each in questions))
    for line, question, key in zip(
        question_lines(assignment), questions, variant.keys, strict=True
    ):
        gap = _gap(
            question, key, max(round(question.points * unit), 1), assignment.marking.slip_credit
        )
        parts.append(f"<p>{_literal(line)} {gap}</p>")
    return "".join(parts)


def _gap(question: Task, key: Key, weight: int, credit: float) -> str:
    def near(value: float) -> str:
        return f"{value:.12g}:{question.tolerance.about(value) * (1 + 1e-6):.8g}".replace("e+", "e")

    # Moodle undoes one round of entities in a gap's feedback, and then shows it as HTML.
    slips = (
        f"%{round(100 * credit)}%{near(value)}#"
        + escape(_literal(f"Your number is what comes out with {words}."), quote=False)
        for words, value in key.slips
    )
    return f"{{{weight}:NUMERICAL:{'~'.join([f'={near(key.value)}', *slips])}}}"

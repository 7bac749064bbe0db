"""A class list as teachers have it: pasted lines, or a file with or without headings."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence

from ..errors import InputError
from ..reading import rows_of_text
from ..spelling import narrow
from ..wording import listing
from .assignment import MOST_STUDENTS, Student

_ID_HEADINGS = [
    re.compile(each, re.IGNORECASE)
    for each in (
        r".*(\bid\b|_id|number|\bno\b|\bnr\b|matri).*",
        r".*(user|login).*",
        r".*e-?mail.*",
    )
]
_NAME_HEADING = re.compile(
    r"(?i)((first|given|last|family|full|student|preferred)[ "
    r"_]?)?(sur|fore)?names?(\(s\))?|students?|first|last"
)
_LONGEST = 120


def plain_id(text: str) -> str:
    """Return an identifier less what typing and spreadsheets change: case, spaces, leading 0s."""
    plain = narrow(text).casefold().replace(" ", "").lstrip("'")
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", plain)


def numbered_students(count: int) -> list[Student]:
    return [Student(f"S{at:03}") for at in range(1, count + 1)]


def read_class_list(content: bytes) -> list[Student]:
    """Return the students. Each is known by a number or an address if there is one, or by name."""
    rows = [cells for _, cells in rows_of_text(content, prose=True)]
    has_headings = any(_is_heading(cell) for cell in rows[0])
    headings, rows = (rows[0], rows[1:]) if has_headings else ([""] * len(rows[0]), rows)
    if headings == [""]:
        headings, rows = ["", ""], [_id_and_name(cell) for (cell,) in rows]
    if not 0 < len(rows) <= MOST_STUDENTS:
        raise InputError(f"A class list has from 1 to {MOST_STUDENTS:,} students.")
    ids = _id_columns(headings, [*zip(*rows, strict=True)])
    named = [at for at, each in enumerate(headings) if _NAME_HEADING.fullmatch(each)]
    if not (named and all(headings)):
        named = [at for at in range(len(headings)) if at not in ids]
    students = []
    for row in rows:
        name = " ".join(filter(None, (row[at] for at in named)))[:_LONGEST]
        first, *others = [row[at][:_LONGEST] for at in ids if row[at]] or [name]
        students.append(Student(first, name, (*others,)))
    counts = Counter(plain_id(each.id) for each in students)
    if twice := [
        *dict.fromkeys(
            each.id or "a blank"
            for each in students
            if counts[plain_id(each.id)] > 1 or not each.id
        )
    ]:
        raise InputError(
            f"The list has {listing(twice)} more than once, or with no name. Give each student a "
            "number of their own."
        )
    return students


def class_list_text(students: Sequence[Student]) -> str:
    """Return a list for the teacher to edit, which reads back as the same students."""
    most = max(len(each.aliases) for each in students)
    text = io.StringIO()
    lines = csv.writer(text, lineterminator="\n")
    lines.writerow(["ID", "Name", *["Login"] * most])
    for each in students:
        lines.writerow([each.id, each.name, *each.aliases, *[""] * (most - len(each.aliases))])
    return text.getvalue()


def _id_and_name(line: str) -> list[str]:
    """Part a line such as “123 Ann Lee” or “Ann Lee <al@example.org>”."""
    found = re.search(r"[^\s<(]*[@\d][^\s>)]*", line)
    return [found[0], line.replace(found[0], "", 1).strip(" <>()")] if found else ["", line]


def _is_heading(cell: str) -> bool:
    is_plain = len(cell) < 40 and not re.search(r"[\d@]", cell)
    is_id = re.fullmatch(
        r"(?i)((student|sis|user|login|matric\w*)[ _]?)*(id|no\.?|nr\.?|number|id "
        r"number|name)?|e-?mail( address)?",
        cell,
    )
    return bool(cell and is_plain and (is_id or _NAME_HEADING.fullmatch(cell)))


def _id_columns(headings: list[str], columns: list[tuple[str, ...]]) -> list[int]:
    """Return the columns that tell students apart, the fullest and likeliest first."""

    def tells_apart(at: int) -> bool:
        cells = [*filter(None, columns[at])]
        is_named = any(each.fullmatch(headings[at]) for each in _ID_HEADINGS)
        looks_so = not headings[at] and all(re.search(r"[\d@]", cell) for cell in cells)
        return bool(cells) and (looks_so or (is_named and len({*cells}) > len(cells) / 2))

    def rank(at: int) -> tuple[bool, list[bool]]:
        return not all(columns[at]), [not each.fullmatch(headings[at]) for each in _ID_HEADINGS]

    return sorted(filter(tells_apart, range(len(columns))), key=rank)

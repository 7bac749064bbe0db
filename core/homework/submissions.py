"""The answers as a form or a spreadsheet exports them: whose each row is, and its columns."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from ..errors import InputError
from ..reading import rows_of_text
from ..spelling import narrow
from ..tables import quoted, read_date
from ..wording import listing
from .assignment import Assignment
from .class_list import plain_id

STUDENT = "student"
_NUMBERED = re.compile(
    r"(?i)\W*(q|qu|question|answer|response|problem|task|frage|a)?\W*0*(\d{1,2})(?![\d%])(\W.*)?"
)
_ABOUT_A_QUESTION = re.compile(
    r"(?i)(points|feedback|score|grade|marks?|right answer)\b|.*\[(score|feedback)\]"
)
_TIME = re.compile(r"(?i).*(time|date|submitted|completed|zeit).*")


@dataclass(frozen=True, eq=False)
class Submissions:
    headings: list[str]
    columns: dict[str, str]  # the heading that was taken for STUDENT, and for "1", "2" and so on
    answers: dict[str, list[str | None]]  # by student; None if the question has no column
    unknown: list[tuple[int, str]]  # the line, and the name on it
    repeated: dict[str, list[int]]  # a student's lines, earliest first
    is_by_time: bool  # or else "earliest" is by the order of the lines


def read_submissions(content: bytes, assignment: Assignment) -> Submissions:
    marking, lines = assignment.marking, rows_of_text(content)
    top = max(
        range(min(len(lines), 10)), key=lambda at: len(_question_columns(lines[at][1], assignment))
    )
    headings, lines = _told_apart(lines[top][1]), lines[top + 1 :]
    if not lines:
        raise InputError("The file needs a row of headings, and then a row for each student.")
    chosen = {name: heading for name, heading in marking.columns.items() if heading in headings}
    found = _question_columns(headings, assignment)
    columns = {number: each[0] for number, each in found.items() if len(each) == 1} | chosen
    cells = {heading: [row[at] for _, row in lines] for at, heading in enumerate(headings)}
    others = {heading: each for heading, each in cells.items() if heading not in columns.values()}
    directory = _Directory(assignment)
    columns.setdefault(STUDENT, directory.best_column(others or cells))
    times, rows_of, unknown = _times(others), defaultdict(list), []
    for at in sorted(range(len(lines)), key=lambda at: times[at] if times else datetime.min):
        name = cells[columns[STUDENT]][at] or f"(blank, line {lines[at][0]})"
        if student := directory.find(name):
            rows_of[student].append(at)
        else:
            unknown.append((lines[at][0], name))
    asked = [columns.get(str(at + 1)) for at in range(len(assignment.wordings))]
    taken = {student: rows[-1 if marking.takes_last else 0] for student, rows in rows_of.items()}
    answers = {
        student: [cells[each][at] if each else None for each in asked]
        for student, at in taken.items()
    }
    repeated = {
        student: [lines[at][0] for at in rows] for student, rows in rows_of.items() if rows[1:]
    }
    return Submissions(headings, columns, answers, sorted(unknown), repeated, bool(times))


def _told_apart(headings: list[str]) -> list[str]:
    counts = Counter(headings)
    return [
        each if each and counts[each] == 1 else f"{each} (column {at + 1})".strip()
        for at, each in enumerate(headings)
    ]


def _question_columns(headings: list[str], assignment: Assignment) -> dict[str, list[str]]:
    """Return the headings that each question could be under: its wording, or else its number."""
    found, wordings = defaultdict(list), [_letters(each) for each in assignment.wordings]
    for heading in (each for each in headings if not _ABOUT_A_QUESTION.match(each)):
        worded = [
            at + 1
            for at, each in enumerate(wordings)
            if len(each) > 3 and each in _letters(heading)
        ]
        numbered = _NUMBERED.fullmatch(heading)
        if numbered and (numbered[1] or not re.match(r"[.,]\d", numbered[3] or "")):
            worded = [int(numbered[2])]
        if worded and 0 < (
            number := max(worded, key=lambda at: len("".join(wordings[at - 1 : at])))
        ) <= len(wordings):
            found[str(number)].append(heading)
    # Moodle gives both a question's text and the response to it.
    responses = {
        n: [h for h in each if h.lower().startswith(("response", "answer"))]
        for n, each in found.items()
    }
    return {number: responses[number] or each for number, each in found.items()}


def _letters(text: str) -> str:
    return re.sub(r"\W", "", narrow(text).casefold())


class _Directory:
    """This finds a student by anything that only they are known by."""

    def __init__(self, assignment: Assignment) -> None:
        owners, students = defaultdict(set), [each.student for each in assignment.variants]
        for each in students:
            for alias in (
                each.title,
                *each.aliases,
                *(a.partition("@")[0] for a in (each.id, *each.aliases)),
            ):
                owners[plain_id(alias)].add(each.id)
            owners[_name_key(each.name)].add(each.id)
        self.known = {key: ids.pop() for key, ids in owners.items() if key and len(ids) == 1}
        self.known |= {plain_id(each.id): each.id for each in students}
        self.matched = assignment.marking.matched

    def find(self, name: str) -> str | None:
        keys = (plain_id(name), _name_key(name), plain_id(name.partition("@")[0]))
        return self.matched.get(name) or next(
            (self.known[key] for key in keys if key in self.known), None
        )

    def best_column(self, cells: dict[str, list[str]]) -> str:
        """Return the column with the most students in it. A form's own count of rows is not it."""

        def merit(heading: str) -> tuple[bool, int]:
            count = len({*filter(None, map(self.find, cells[heading]))})
            numbers = [*map(plain_id, cells[heading])]
            is_counter = (
                numbers == [str(at + 1) for at in range(len(numbers))]
                and "student" not in heading.lower()
            )
            return bool(count and not is_counter), count

        best = max(cells, key=merit)
        if not merit(best)[1]:
            raise InputError(
                "No column has the number or the name of anyone in this assignment. Its headings "
                f"are {listing(map(quoted, cells))}."
            )
        return best


def _name_key(name: str) -> str:
    """Return a key on which “Lee, Ann” and “ann lee” agree."""
    return " ".join(sorted(re.findall(r"\w+", narrow(name).casefold())))


def _times(cells: dict[str, list[str]]) -> list[datetime] | None:
    """Return when each row was sent, if some column says so beyond doubt."""
    for heading in reversed([*filter(_TIME.fullmatch, cells)]):
        dates = [date for each in cells[heading] if (date := read_date(each))]
        orders = {each.only_order for each in dates} - {None}
        is_clear = (
            len(orders) == 1
            or not any(each.is_ambiguous for each in dates)
            or len({each.day_first and each.day_first.date() for each in dates}) == 1
        )
        moments = [
            moment for each in dates if (moment := each.value(next(iter(orders), None) or "day"))
        ]
        if is_clear and len(moments) == len(cells[heading]):
            return moments
    return None

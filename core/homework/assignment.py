"""An assignment, and its one file.

The file holds every student's rows and every number that marking compares with. So a later release
marks it the same, whatever has become of the random generator, the defaults or the slips.
"""

import io
import zipfile
import zlib
from dataclasses import dataclass, field

import msgspec

from ..errors import InputError
from .brief import Brief
from .population import Population

VERSION, SUFFIX, MOST_STUDENTS = 1, ".homework", 1_000
_MEMBER, _MOST_BYTES = "homework.json", 100_000_000


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()  # whatever else the class list knows them by

    @property
    def title(self) -> str:
        return f"{self.name} ({self.id})" if self.name and self.name != self.id else self.id


@dataclass(frozen=True)
class Key:
    """One question's answer on one student's rows."""

    value: float
    slips: tuple[tuple[str, float], ...] = ()  # the words of each, as they read after "with"
    carried: tuple[str, ...] = ()  # formulas that give it from earlier answers, q1, q2 and so on
    working: str = ""


@dataclass(frozen=True)
class Variant:
    student: Student
    rows: tuple[tuple[float, ...], ...]
    keys: tuple[Key, ...]


@dataclass(frozen=True)
class Overrule:
    """The teacher's own points, which hold for as long as the answer is the one that they saw."""

    student: str
    question: int
    answer: str
    points: float


@dataclass(frozen=True)
class Marking:
    """How the teacher marks. A credit is a share of a question's points."""

    carried_credit: float = 1.0
    slip_credit: float = 0.0
    takes_last: bool = True  # of a student's submissions
    overrules: tuple[Overrule, ...] = ()
    matched: dict[str, str] = field(default_factory=dict)  # the student behind an unknown name
    columns: dict[str, str] = field(default_factory=dict)  # the heading for "student", "1", "2", …


@dataclass(frozen=True, eq=False)
class Assignment:
    brief: Brief
    population: Population
    about_model: str  # what the sheet says is to be fitted
    wordings: tuple[str, ...]
    are_shares: tuple[bool, ...]  # whether each answer may be given as a percentage
    too_close: tuple[tuple[int, str], ...]  # a question, and a slip that its tolerance cannot tell
    variants: tuple[Variant, ...] = ()
    marking: Marking = field(default_factory=Marking)

    def __post_init__(self) -> None:
        counts = {
            len(self.wordings),
            len(self.are_shares),
            *(len(each.keys) for each in self.variants),
        }
        widths = {len(row) for each in self.variants for row in each.rows}
        if counts != {len(self.brief.questions)} or widths - {len(self.population.columns)}:
            raise InputError("Its parts do not agree.")
        if len(self.variants) > MOST_STUDENTS:
            raise InputError(f"An assignment is for up to {MOST_STUDENTS:,} students.")

    @property
    def most_points(self) -> float:
        return sum(each.points for each in self.brief.questions)


@dataclass(frozen=True)
class _Saved:
    version: int
    assignment: msgspec.Raw


def save_assignment(assignment: Assignment) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        content = msgspec.json.encode(_Saved(VERSION, msgspec.Raw(msgspec.json.encode(assignment))))
        archive.writestr(zipfile.ZipInfo(_MEMBER), content, zipfile.ZIP_DEFLATED, 1)
    return buffer.getvalue()


def open_assignment(content: bytes) -> Assignment:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open(_MEMBER) as member:
            saved = msgspec.json.decode(member.read(_MOST_BYTES), type=_Saved)
        if saved.version <= VERSION:
            return msgspec.json.decode(saved.assignment, type=Assignment)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, RuntimeError, EOFError, OSError):
        raise InputError(
            "This is not an assignment that Slopewise saved, or it is damaged."
        ) from None
    raise InputError(
        f"This assignment has format version {saved.version}. Upgrade Slopewise to open it."
    )

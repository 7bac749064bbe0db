"""A teacher's homework. It is kept by the tab as files, and is in no link or workspace."""

from dataclasses import dataclass, field, replace
from secrets import randbelow
from typing import Any, TypeVar

import msgspec
import streamlit as st

from core import InputError
from core.homework import SUFFIX as SUFFIX
from core.homework import Assignment, Marking, open_assignment, save_assignment

from . import choices, menu, settings
from .budget import admit
from .memo import derived
from .menu import File

T = TypeVar("T")

ANSWERS = "answers to the homework"
_OUTLINE, _ASSIGNMENT, _MARKING = "homework being set", "homework", "marking of the homework"
MOST_SEED = 999_999_999

_opened = derived(entries=1)(lambda file: open_assignment(file.content))


@dataclass(frozen=True)
class HomeworkOutline:
    """What the teacher has chosen so far. The rest of the brief follows the model on show."""

    brief: dict[str, Any] = field(default_factory=dict)
    class_list: str = ""
    count: int = 30  # of students, if there is no list


def outline() -> HomeworkOutline:
    # A seed that could be guessed would let a student make the others' sheets.
    seed = st.session_state.setdefault("seed of the homework", randbelow(MOST_SEED))
    return _kept(_OUTLINE, HomeworkOutline) or HomeworkOutline({"seed": seed})


def change_outline(**changes: Any) -> None:
    _keep(_OUTLINE, replace(outline(), **changes))


def change_brief(name: str, value: object) -> None:
    change_outline(brief=outline().brief | {name: value})


def assignment() -> Assignment | None:
    """Return the one that is set, with the marking as it stands."""
    file = menu.attached(_ASSIGNMENT)[1]
    return _with_marking(_opened(file), menu.attached(_MARKING)[1]) if file else None


def keep_assignment(made: Assignment) -> None:
    """Keep this one in place of the last, whose answers and marks go with it."""
    add_to_assignment(made)
    menu.attach(ANSWERS, None)


def add_to_assignment(made: Assignment) -> None:
    menu.attach(_ASSIGNMENT, admit(File("homework", save_assignment(made))))
    menu.attach(_MARKING, None)


def open_file(file: File) -> None:
    try:
        opened = open_assignment(file.content)
        keep_assignment(opened)
    except InputError as error:
        choices.warn(f"{file.name} was not opened. {error}")
        return
    if choices.get(settings.HOMEWORK_VIEW) != "mark":
        choices.put(settings.HOMEWORK_VIEW, "hand_out")
    choices.warn(choices.Notice(f"{opened.brief.title} is open, on the Homework page."))


def change_marking(**changes: Any) -> None:
    """Keep these apart from the assignment, which is too large to send to the tab at each mark."""
    if now := assignment():
        _keep(_MARKING, replace(now.marking, **changes))


@derived(entries=2)
def _with_marking(saved: Assignment, marking: File | None) -> Assignment:
    if marking is None:
        return saved
    return replace(saved, marking=msgspec.json.decode(marking.content, type=Marking))


def _kept(label: str, kind: type[T]) -> T | None:
    file = menu.attached(label)[1]
    return msgspec.json.decode(file.content, type=kind) if file else None


def _keep(label: str, value: object) -> None:
    menu.attach(label, File(label, msgspec.json.encode(value)))

"""The data sets in one tab's menu, each with choices of its own, and which is in use."""

import gc
import hashlib
from dataclasses import dataclass, field
from itertools import count
from secrets import token_hex

import streamlit as st

from core.lazy import cached_property
from core.limits import MAX_FILE_BYTES
from core.tables import examples

from . import choices, settings
from .history import History
from .setting import Choices
from .settings import SETTINGS

LESSON = "lesson"  # the key of the copy that a lesson works on
TEST_ROWS = "test rows "  # with a data set's `test_file`, the label of that attachment
OPENING_LINK = "the address that the session opened with"
ACROSS_DATA_SETS = [name for name, each in SETTINGS.items() if each.scope == "tab"]
PORTABLE = [name for name, each in SETTINGS.items() if each.scope != "data set"]

_FROM_A_LINK = {*PORTABLE} - {*ACROSS_DATA_SETS}
_BY_HAND = ("edits", "step", "kept", "report_text", "play_points")
_MOST_ADDED = 20
_MOST_BYTES = 2 * MAX_FILE_BYTES


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


@dataclass
class DataSet:
    title: str
    name: str  # of the example, or of the file
    digest: str = ""  # of the file, which is missing from `Work.files` if the tab had no room
    choices: Choices = field(default_factory=dict)
    history: History = field(default_factory=History)  # the tab keeps no copy of this

    @property
    def own_choices(self) -> dict[str, list[str]]:
        return {name: [*to] for name, to in self.choices.items() if name not in ACROSS_DATA_SETS}


@dataclass
class Work:
    """A tab's data sets and files. Keys but the examples' are random, to give nothing away."""

    data_sets: dict[str, DataSet]
    in_use: str
    before_lesson: str
    attached: dict[str, list[str]] = field(default_factory=dict)  # other files: name and digest
    files: dict[str, File] = field(default_factory=dict)  # by digest
    room: str = ""  # the secret that controls the room which this tab has opened

    @property
    def digests(self) -> set[str]:
        """Return the digests of all the files that the work needs, whether they are here or not."""
        of_data_sets = {each.digest for each in self.data_sets.values() if each.digest}
        return of_data_sets | {digest for _, digest in self.attached.values()}


def work() -> Work:
    if "work" not in st.session_state:
        first = next(iter(examples()))
        resume(Work({}, first, first))
    return st.session_state["work"]


def resume(earlier: Work) -> None:
    for name, example in examples().items():
        earlier.data_sets.setdefault(name, DataSet(example.title, name))
    st.session_state["work"] = earlier
    use(in_use(), in_use().choices)


def use(data_set: DataSet, made: Choices) -> None:
    """Give a data set these choices, and make them the ones that the pages read and change."""
    data_set.choices = choices.use(made, data_set.history)


def in_use() -> DataSet:
    return work().data_sets[work().in_use]


def titles() -> dict[str, str]:
    """Return the menu's titles by key, with what the user has added first."""
    found = work().data_sets
    keys = sorted(found, key=lambda key: key in examples())
    return {key: f"↑ {found[key].title}" if found[key].digest else found[key].title for key in keys}


def switch_to(key: str, start: Choices | None = None) -> None:
    """Turn to a data set as it was left, or with `start` in place of its choices."""
    now, before = work(), choices.current()
    chosen = now.data_sets[key]
    carried = {name: before[name] for name in ACROSS_DATA_SETS if name in before}
    choices.end_action()
    if start is None:
        is_new = not chosen.own_choices and now.in_use != LESSON
        start = carried_along() if is_new else chosen.choices
        chosen.history.settle(start)  # turning to a data set is nothing to undo in it
    own = {name: [*to] for name, to in start.items() if name not in ACROSS_DATA_SETS}
    if key == LESSON and now.in_use != LESSON:
        now.before_lesson = now.in_use
    now.in_use = key
    use(chosen, own | carried)


def open_example(name: str, start: Choices) -> None:
    _open(DataSet(examples()[name].title, name), start)


def suggest_example(name: str, start: Choices) -> None:
    """Open an example for a page that needs other data, and take the course along."""
    open_example(name, {**carried_along(), **start})


def knows(file: File) -> list[str]:
    """Return the keys of a file's data sets. One that awaits its file takes it under any name."""
    is_awaited = file.digest not in work().files
    return [
        key
        for key, each in work().data_sets.items()
        if key != LESSON and each.digest == file.digest and (is_awaited or each.name == file.name)
    ]


def open_file(file: File, start: Choices | None = None) -> None:
    """Turn to a file. With no `start`, one that is in the menu comes back as it was left."""
    now, known = work(), knows(file)
    now.files[file.digest] = file
    if start is None and known:
        switch_to(now.in_use if now.in_use in known else known[-1])
    else:
        _note_what_is_awaited(file)
        _open(DataSet(file.name, file.name, file.digest), _linked() if start is None else start)
    _make_room()


def can_remove(key: str) -> bool:
    return key != LESSON and key not in examples()


def remove(key: str) -> None:
    """Take an upload or a copy out of the menu, with its work and the files that it alone used."""
    now = work()
    if key not in now.data_sets:
        return
    if now.in_use == key:
        others = [each for each in now.data_sets if can_remove(each) and each != key]
        switch_to(others[-1] if others else next(iter(examples())))
    choices.warn(choices.Notice(f"{_take_out(key).title} is removed."))


def restore_copy(key: str, example: str) -> None:
    """Bring back a copy of an example that has left the menu, under the key that it had."""
    work().data_sets[key] = work().data_sets.pop(_add(DataSet(examples()[example].title, example)))


def attach(label: str, file: File | None, name: str = "") -> None:
    """Keep a file that is no data set, under its own name or another, or let it go."""
    now = work()
    now.attached.pop(label, None)
    if file:
        now.attached[label] = [name or file.name, file.digest]
        now.files.setdefault(file.digest, file)
    _drop_unused_files()


def attached(label: str) -> tuple[str, File | None]:
    """Return an attachment's name, and its file unless the tab had no room for it."""
    name, digest = work().attached.get(label, ["", ""])
    return name, work().files.get(digest)


def keep_beside(held: DataSet, made: Choices) -> None:
    """Before a link's choices replace an example's, save what was done there by hand."""
    if any(name in held.choices and held.choices[name] != made.get(name) for name in _BY_HAND):
        copy = _add(DataSet(examples()[held.name].title, held.name, choices=held.own_choices))
        title = work().data_sets[copy].title
        choices.warn(f"This link does not hold your edits. They are in the menu, as {title}.")


def open_for_lesson(data: str | File, start: Choices) -> None:
    """Open a lesson's own copy of its data, so that the user's work is left alone."""
    if isinstance(data, File):
        work().files.setdefault(data.digest, data)
        work().data_sets[LESSON] = DataSet(f"{data.name} (lesson)", data.name, data.digest)
    else:
        work().data_sets[LESSON] = DataSet(f"{examples()[data].title} (lesson)", data)
    switch_to(LESSON, start)


def leave_lesson() -> None:
    now = work()
    if now.in_use == LESSON:
        is_there = now.before_lesson in now.data_sets
        switch_to(now.before_lesson if is_there else next(iter(examples())))
    if now.data_sets.pop(LESSON, None):
        _drop_unused_files()
    choices.forget(settings.LESSON, settings.LESSON_STEP)


def portable() -> Choices:
    return {name: values for name, values in choices.current().items() if name in PORTABLE}


def carried_along() -> dict[str, list[str]]:
    """Return the course and the pages' views, with which a new data set starts."""
    return {name: [*to] for name, to in choices.current().items() if name in settings.CARRIED_ALONG}


def _open(new: DataSet, start: Choices) -> None:
    """Open a data set in the place of the same one if that loses nothing, or else beside it."""
    data_sets = work().data_sets
    same = [
        key
        for key, each in data_sets.items()
        if (each.name, each.digest) == (new.name, new.digest) and key != LESSON
    ]
    for key in same:
        if data_sets[key].own_choices in ({}, start):
            return switch_to(key, start)
    key = _add(new)
    if same:
        choices.warn(
            f"This is {new.title} in the menu. Your other work on it is still there, as "
            f"{data_sets[same[-1]].title}."
        )
    return switch_to(key, start)


def _add(new: DataSet) -> str:
    taken = {each.title for each in work().data_sets.values()}
    numbered = (f"{new.title} ({copy})" if copy > 1 else new.title for copy in count(1))
    new.title = next(title for title in numbered if title not in taken)
    work().data_sets[key := token_hex(4)] = new
    return key


def _linked() -> Choices:
    """Return the opening link's choices that suit any data, and that the user has not changed."""
    opening = st.session_state.get(OPENING_LINK, {})
    offered = opening if "upload" in opening else choices.current()  # that one opened no data
    linked = {name: [*to] for name, to in offered.items() if opening.get(name) == to}
    return carried_along() | {name: to for name, to in linked.items() if name in _FROM_A_LINK}


def _note_what_is_awaited(file: File) -> None:
    for each in work().data_sets.values():
        if each.name == file.name and each.digest and each.digest not in work().files:
            choices.warn(
                f"This file differs from the {file.name} that you worked on, so it starts "
                f"afresh. Your work is still waiting in the menu, as {each.title}."
            )


def _take_out(key: str) -> DataSet:
    now = work()
    gone = now.data_sets.pop(key)
    test_file = gone.choices.get(settings.TEST_FILE.name)
    others = (each.choices.get(settings.TEST_FILE.name) for each in now.data_sets.values())
    if test_file and test_file not in others:
        now.attached.pop(TEST_ROWS + test_file[-1], None)
    _drop_unused_files()
    return gone


def _drop_unused_files() -> None:
    now = work()
    used = now.digests
    now.files = {digest: file for digest, file in now.files.items() if digest in used}


def _make_room() -> None:
    now = work()
    added = [key for key in now.data_sets if key not in (*examples(), LESSON, now.in_use)]
    while added and (
        len(added) >= _MOST_ADDED or sum(len(f.content) for f in now.files.values()) > _MOST_BYTES
    ):
        oldest = _take_out(added.pop(0))
        choices.warn(f"{oldest.title}, the oldest upload, has left the menu to make room.")
        gc.collect()

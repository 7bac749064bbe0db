"""One room: who is in it, what they have been asked, and what each has answered.

The teacher's page and the students' connections change it from different threads. So a change
makes a new dictionary or a new Round, and whoever is reading the old one is not disturbed.
"""

import hashlib
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from secrets import token_hex
from threading import RLock

import numpy as np

from ..errors import InputError
from ..lazy import cached_property
from .activity import SIMULATED, Activity, Answer, Answers, Screen, is_simulated

MOST_STUDENTS, MOST_ROUNDS = 500, 60
_CODE_LETTERS, _CODE_LENGTH = "ABCDEFGHJKMNPQRSTUVWXYZ23456789", 6  # none looks like another


def fingerprint(secret: str) -> str:
    """Return a name that shows who holds the secret, and that gives nothing of it away."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:24]


@dataclass(frozen=True, eq=False)
class Round:
    """An activity, with its answers."""

    activity: Activity
    topic: str = ""  # a lesson's step, which is asked only once
    sent: Answers = field(default_factory=dict)
    dropped: frozenset[str] = frozenset()
    is_revealed: bool = False
    id: str = field(default_factory=lambda: token_hex(4))

    @cached_property
    def answers(self) -> dict[str, Answer]:
        """Those that count."""
        return {student: each for student, each in self.sent.items() if student not in self.dropped}

    @cached_property
    def n_simulated(self) -> int:
        return sum(map(is_simulated, self.answers))

    @cached_property
    def screen(self) -> Screen:
        shared = self.activity.screen(self.answers, self.is_revealed)
        rehearsal = (
            f"This includes {self.n_simulated} simulated students." if self.n_simulated else ""
        )
        return shared | {"round": self.id, "title": self.activity.title, "note": rehearsal}

    def own_screen(self, student: str) -> Screen:
        if student not in self.sent:
            return {}
        if student in self.dropped:
            return {"answer": self.sent[student], "said": "The teacher has set your answer aside."}
        own = self.activity.own_screen(student, self.answers, self.is_revealed)
        return own | {"answer": self.sent[student]}


@dataclass(frozen=True)
class SentView:
    """A view of the app that the teacher has sent, as a lesson file of one step."""

    title: str
    lesson: str
    ticket: str = field(default_factory=lambda: token_hex(12))


@dataclass(eq=False)
class Room:
    key: str  # the fingerprint of the teacher's secret
    opened_at: float = field(default_factory=time.time)
    students: Mapping[str, int] = field(default_factory=dict)  # each one's number, by their key
    rounds: Mapping[str, Round] = field(default_factory=dict)
    current_id: str = ""
    is_locked: bool = False
    view: SentView | None = None
    version: int = 0  # it rises with every change
    teachers_version: int = 0  # and this with the teacher's alone

    def __post_init__(self) -> None:
        self._lock, self.last_attended = RLock(), time.time()

    @property
    def code(self) -> str:
        """It comes of the key, so a room has the same code when its teacher brings it back."""
        number, base = int(self.key, 16), len(_CODE_LETTERS)
        return "".join(_CODE_LETTERS[number // base**place % base] for place in range(_CODE_LENGTH))

    @property
    def current(self) -> Round | None:
        return self.rounds.get(self.current_id)

    @contextmanager
    def _changing(self, by_teacher: bool = True) -> Iterator[None]:
        with self._lock:
            yield
            self.version += 1
            self.teachers_version += by_teacher

    # What a student can do

    def admit(self, token: str) -> str:
        """Return the key of the student who holds this token, who may be new."""
        if (student := fingerprint(token)) not in self.students:
            with self._changing(by_teacher=False):
                if self.is_locked:
                    raise InputError("This room is locked. Ask the teacher to unlock it.")
                if len(self.students) >= MOST_STUDENTS:
                    raise InputError(f"This room is full: it takes {MOST_STUDENTS} students.")
                self.students = {**self.students, student: len(self.students) + 1}
        return student

    def answer(self, student: str, round_id: str, sent: list[object]) -> None:
        """Take a student's answer, in place of any that they gave before."""
        with self._changing(by_teacher=False):
            now = self.current
            if (
                now is None
                or now.id != round_id
                or (now.is_revealed and now.activity.closes_on_reveal)
            ):
                raise InputError("That came too late: the class has moved on.")
            self._put(replace(now, sent={**now.sent, student: now.activity.read(sent)}))

    # What the teacher can do

    def start(self, activity: Activity, topic: str = "") -> None:
        """Put an activity on the phones. A topic that was asked before comes back as it was."""
        earlier = (
            each
            for each in self.rounds.values()
            if topic and (each.topic, each.activity) == (topic, activity)
        )
        if found := next(earlier, None):
            return self.resume(found.id)
        with self._changing():
            # One that nobody answered holds nothing to keep.
            self.rounds = {name: each for name, each in self.rounds.items() if each.sent}
            if len(self.rounds) >= MOST_ROUNDS:
                raise InputError(
                    f"A room holds {MOST_ROUNDS} activities. Download the results, and open "
                    "another."
                )
            self._put(new := Round(activity, topic))
            self.current_id = new.id
        return None

    def resume(self, round_id: str) -> None:
        if round_id != self.current_id:
            with self._changing():
                self.current_id = round_id

    def reveal(self, round_id: str) -> None:
        if round_id in self.rounds and not self.rounds[round_id].is_revealed:
            with self._changing():
                self._put(replace(self.rounds[round_id], is_revealed=True))

    def drop(self, round_id: str, students: list[str]) -> None:
        """Set these students' answers aside, and no others."""
        with self._changing():
            self._put(replace(self.rounds[round_id], dropped=frozenset(students)))

    def rehearse(self, round_id: str, count: int) -> None:
        """Give a round this many simulated students, in place of any that it had."""
        with self._changing():
            now, random = self.rounds[round_id], np.random.default_rng(0)
            real = {
                student: each for student, each in now.sent.items() if not is_simulated(student)
            }
            made = {f"{SIMULATED}{at + 1}": now.activity.made_up(random) for at in range(count)}
            self._put(replace(now, sent=real | made, dropped=now.dropped.intersection(real)))

    def lock(self, is_locked: bool) -> None:
        with self._changing():
            self.is_locked = is_locked

    def send(self, view: SentView | None) -> None:
        with self._changing():
            self.view = view

    def name_of(self, student: str) -> str:
        return (
            student.capitalize() if is_simulated(student) else f"Student {self.students[student]}"
        )

    def _put(self, changed: Round) -> None:
        self.rounds = {**self.rounds, changed.id: changed}

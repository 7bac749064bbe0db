"""A room as JSON, for the teacher's tab to hold, and its results as a table."""

import json
import time
from dataclasses import asdict
from typing import Any

import pandas as pd

from ..errors import InputError
from ..tables import parse_json, unique_names
from .activity import Activity, is_simulated
from .guessing import GuessTheLine
from .own_data import BeTheData, Measurement
from .polls import Poll
from .room import MOST_ROUNDS, MOST_STUDENTS, Room, Round, SentView
from .samples import DrawASample

ACTIVITIES: dict[str, Any] = {
    each.name: each for each in (BeTheData, GuessTheLine, DrawASample, Poll)
}
_LONGEST_VIEW = 100_000  # a larger one would be sent to the tab again with every answer


def as_json(room: Room) -> str:
    rounds = [
        {"kind": each.activity.name, "activity": asdict(each.activity), "id": each.id}  # type: ignore[call-overload]
        | {
            "topic": each.topic,
            "sent": each.sent,
            "dropped": [*each.dropped],
            "is_revealed": each.is_revealed,
        }
        for each in room.rounds.values()
    ]
    view = room.view if room.view and len(room.view.lesson) <= _LONGEST_VIEW else None
    whole = {"opened_at": room.opened_at, "students": [*room.students], "rounds": rounds}
    whole |= {
        "current": room.current_id,
        "is_locked": room.is_locked,
        "view": view and asdict(view),
    }
    return json.dumps(whole, separators=(",", ":"))


def from_json(key: str, text: str) -> Room:
    """Return the room that a tab kept. It is checked as if each answer had just been sent."""
    try:
        kept = parse_json(text)
        students = {str(each): at + 1 for at, each in enumerate(kept["students"][:MOST_STUDENTS])}
        rounds = [_round(each, students) for each in kept["rounds"][:MOST_ROUNDS]]
        view = kept["view"] and SentView(**{name: str(each) for name, each in kept["view"].items()})
        opened_at, current = min(float(kept["opened_at"]), time.time()), str(kept["current"])
        return Room(
            key,
            opened_at,
            students,
            {each.id: each for each in rounds},
            current,
            bool(kept["is_locked"]),
            view or None,
        )
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise InputError("The room that this tab kept is damaged.") from None


def _round(kept: dict[str, Any], students: dict[str, int]) -> Round:
    given = {
        name: tuple(each) if isinstance(each, list) else each
        for name, each in kept["activity"].items()
    }
    if "columns" in given:
        given["columns"] = tuple(Measurement(**each) for each in given["columns"])
    activity: Activity = ACTIVITIES[kept["kind"]](**given)
    known = [each for each in kept["sent"] if each in students or is_simulated(each)][
        : 2 * MOST_STUDENTS
    ]
    sent = {student: activity.read(kept["sent"][student]) for student in known}
    dropped = frozenset(kept["dropped"]).intersection(sent)
    return Round(
        activity, str(kept["topic"]), sent, dropped, bool(kept["is_revealed"]), str(kept["id"])
    )


def results_of(room: Room) -> pd.DataFrame:
    """Return a row for every answer. A student has the same number in every round."""
    own, tables = ["round", "activity", "student", "simulated", "dropped"], []
    for number, each in enumerate(room.rounds.values(), start=1):
        table = each.activity.table(each.sent)
        table.columns = unique_names([*own, *table.columns])[len(own) :]
        rows = [
            (
                number,
                each.activity.title,
                room.name_of(key),
                1 * is_simulated(key),
                1 * (key in each.dropped),
            )
            for key in each.sent
        ]
        tables += [pd.concat([pd.DataFrame(rows, table.index, own), table], axis=1)] if rows else []
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=own)

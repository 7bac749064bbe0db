"""The parts of a model that a user left to the app, which a later release may guess otherwise."""

from typing import NamedTuple

import pandas as pd

from ..steps import Rename, step_from_code
from ..tables import find_tally, starting_model

Choices = dict[str, list[str]]
_NO_COUNTS = "(none)"


class Unchosen(NamedTuple):
    """These are the columns that the app chose for a user, by the names they have in the file."""

    target: str
    features: list[str]
    tally: str | None = None  # a column that seemed to count the rows
    is_counted: bool = False  # without a question being asked first


def unchosen_in(frame: pd.DataFrame) -> Unchosen:
    target, features, _ = starting_model(frame)
    if tally := find_tally(frame):
        return Unchosen(target, list(features), tally.column, tally.belief != "possible")
    return Unchosen(target, list(features))


def as_it_was(choices: Choices, frame: pd.DataFrame, then: Unchosen) -> Choices:
    """Return the choices with those parts written out, if they would be guessed otherwise now."""
    now = unchosen_in(frame)
    if then == now:
        return choices
    target, *features = (_renamed(name, choices) for name in (then.target, *then.features))
    made = {"target": [target]} | choices
    if then.is_counted or (then.tally, then.is_counted) != (now.tally, now.is_counted):
        tally = _renamed(then.tally or "", choices)
        is_free = then.is_counted and tally not in (*made["target"], *made.get("features", []))
        made.setdefault("counts", [tally if is_free else _NO_COUNTS])
    usual = [name for name in (*features, target) if name not in made.get("counts", [])]
    return {"features": usual} | made


def _renamed(name: str, choices: Choices) -> str:
    for step in map(step_from_code, choices.get("step", [])):
        if isinstance(step, Rename) and step.column == name:
            name = step.name
    return name

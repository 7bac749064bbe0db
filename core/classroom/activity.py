"""What an activity has to say for itself. The room, the phones and the results do the rest."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ..errors import InputError
from ..tables import quoted, read_numeral
from ..wording import number

Answer = tuple[float, ...]
Answers = Mapping[str, Answer]  # by the student's key
Screen = dict[str, Any]  # what a phone shows, as docs/reference/architecture.md describes it

SIMULATED = "simulated "  # how a made-up student's key starts
LARGEST = 1e15


def is_simulated(student: str) -> bool:
    return student.startswith(SIMULATED)


class Activity(ABC):
    """A frozen dataclass of plain values, so that it can be written as JSON and made again."""

    name: ClassVar[str]
    title: ClassVar[str]
    closes_on_reveal: ClassVar[bool] = True

    @abstractmethod
    def read(self, sent: list[object]) -> Answer:
        """Return what a phone sent as an answer, or raise what is wrong with it."""

    @abstractmethod
    def made_up(self, random: np.random.Generator) -> Answer:
        """Return the answer of a simulated student."""

    @abstractmethod
    def table(self, answers: Answers) -> pd.DataFrame:
        """Return a row for each answer, under its student's key."""

    @abstractmethod
    def screen(self, answers: Answers, is_revealed: bool) -> Screen:
        """Return what every phone shows."""

    def own_screen(self, student: str, answers: Answers, is_revealed: bool) -> Screen:
        """Return what the phone of a student who has answered adds to that."""
        return {}


def number_from(
    sent: object, what: str, lowest: float = -LARGEST, highest: float = LARGEST
) -> float:
    """Return a number as it was typed, with either decimal mark. The range may settle 1,720."""
    if isinstance(sent, int | float) and not isinstance(sent, bool):
        sent = repr(sent)
    numeral = read_numeral(sent.strip()) if isinstance(sent, str) else None
    if numeral is None or (numeral.unit not in ("", "%") and numeral.unit not in what):
        raise InputError(
            f"{what} needs a plain number, such as {number(max(lowest, min(12.5, highest)))}."
        )
    meanings = [each for each in (numeral.point, numeral.comma) if not math.isnan(each)]
    fitting = [each for each in dict.fromkeys(meanings) if lowest <= each <= highest]
    if not fitting:
        raise InputError(f"{what} has to be from {number(lowest, 9)} to {number(highest, 9)}.")
    if len(fitting) > 1 and "," in str(sent):
        raise InputError(f"{quoted(str(sent))} can be read in two ways. Type it with no comma.")
    return fitting[0]


def expect(sent: list[object], count: int) -> list[object]:
    if len(sent) != count:
        raise InputError("That answer was for another activity.")
    return sent

"""Be the data: each student sends one row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..wording import counted, number, telling_digits
from .activity import LARGEST, Activity, Answer, Answers, Screen, expect, number_from
from .sketch import Sketch

MOST_COLUMNS, _LONGEST_NAME = 4, 60


@dataclass(frozen=True)
class Measurement:
    name: str
    lowest: float
    highest: float

    def __post_init__(self) -> None:
        if not 0 < len(self.name.strip()) <= _LONGEST_NAME:
            raise InputError(f"A column’s name has from 1 to {_LONGEST_NAME} characters.")
        if not -LARGEST <= self.lowest < self.highest <= LARGEST:
            raise InputError(f"The lowest {self.name} must be below the highest.")

    @property
    def limits(self) -> tuple[float, float]:
        return self.lowest, self.highest


@dataclass(frozen=True)
class BeTheData(Activity):
    """The first two columns are drawn, across and up."""

    columns: tuple[Measurement, ...]

    name = "data"
    title = "Be the data"
    closes_on_reveal = False

    def __post_init__(self) -> None:
        if not 2 <= len({each.name for each in self.columns}) == len(self.columns) <= MOST_COLUMNS:
            raise InputError(f"Name from 2 to {MOST_COLUMNS} columns, each differently.")

    def read(self, sent: list[object]) -> Answer:
        pairs = zip(expect(sent, len(self.columns)), self.columns, strict=True)
        return tuple(number_from(value, each.name, *each.limits) for value, each in pairs)

    def made_up(self, random: np.random.Generator) -> Answer:
        size, row = random.normal(0.5, 0.1), []
        for each in self.columns:
            width = each.highest - each.lowest
            value = each.lowest + width * float(np.clip(random.normal(size, 0.03), 0.01, 0.99))
            row.append(float(f"{value:.{telling_digits(value, width)}g}"))
        return tuple(row)

    def table(self, answers: Answers) -> pd.DataFrame:
        return pd.DataFrame(
            [*answers.values()], [*answers], [each.name for each in self.columns], float
        )

    @property
    def _sketch(self) -> Sketch:
        across, up, *_ = self.columns
        return Sketch(across.name, up.name, across.limits, up.limits)

    def screen(self, answers: Answers, is_revealed: bool) -> Screen:
        x, y = ([row[at] for row in answers.values()] for at in (0, 1))
        dots, sketch = self._sketch.mark("dots", "data", x, y), self._sketch
        fields = [
            {
                "label": each.name,
                "hint": f"{number(each.lowest, 9)} to {number(each.highest, 9)}",
                "is_signed": each.lowest < 0,
            }
            for each in self.columns
        ]
        return {
            "words": "Send your row only if you are happy to. The class sees it, with no name.",
            "form": {"kind": "fields", "fields": fields, "button": "Send my row"},
            "sketch": sketch.plain(f"The class has sent {counted(len(x), 'row')}.", dots),
        }

    def own_screen(self, student: str, answers: Answers, is_revealed: bool) -> Screen:
        x, y, *_ = answers[student]
        said = "Your row is in: it is the diamond. You can send it again to correct it."
        return {"said": said, "marks": [self._sketch.mark("dots", "mine", [x], [y])]}

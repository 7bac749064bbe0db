"""Predict, then reveal: a question that takes a choice or a number."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError
from ..wording import counted, number
from .activity import LARGEST, Activity, Answer, Answers, Screen, expect, number_from

MOST_OPTIONS, _LONGEST_OPTION, _LONGEST_QUESTION = 6, 80, 1_000


@dataclass(frozen=True)
class Poll(Activity):
    """With no options it takes a number. `right` is that number, or the right option's place."""

    question: str
    options: tuple[str, ...] = ()
    right: float | None = None

    name = "poll"
    title = "Predict, then reveal"

    def __post_init__(self) -> None:
        if not 0 < len(self.question.strip()) <= _LONGEST_QUESTION:
            raise InputError(f"A question has from 1 to {_LONGEST_QUESTION:,} characters.")
        count, are_short = (
            len(self.options),
            all(0 < len(each) <= _LONGEST_OPTION for each in self.options),
        )
        if count and not (2 <= len({*self.options}) == count <= MOST_OPTIONS and are_short):
            raise InputError(
                f"Give 2 to {MOST_OPTIONS} different choices, of at most {_LONGEST_OPTION} "
                "characters each."
            )
        if self.right is not None and not (
            self.right in range(count) if count else abs(self.right) <= LARGEST
        ):
            raise InputError("The right answer must be one of the choices, or else a number.")

    @classmethod
    def typed(cls, question: str, text: str) -> "Poll":
        """Return the poll of `Up; *Down`, with a star on the right choice, or of `0.37` or `?`."""
        parts = [part.strip() for part in text.split(";") if part.strip()]
        if len(parts) < 2:
            is_open = parts in ([], ["?"])
            return cls(question, (), None if is_open else number_from(parts[0], "The right answer"))
        right = next((at for at, part in enumerate(parts) if part.startswith("*")), None)
        return cls(question, tuple(part.removeprefix("*").strip() for part in parts), right)

    @property
    def right_in_words(self) -> str:
        if self.right is None:
            return ""
        return self.options[int(self.right)] if self.options else number(self.right, 9)

    def values(self, answers: Answers) -> Floats:
        return np.array([value for (value,) in answers.values()], float)

    def votes(self, answers: Answers) -> list[int]:
        return np.bincount(self.values(answers).astype(int), minlength=len(self.options)).tolist()

    def limits(self, answers: Answers) -> tuple[float, float]:
        """Return a range that holds the right number, and all the answers but for wild ones."""
        values = self.values(answers)
        if len(values):
            lower, upper = np.quantile(values, [0.25, 0.75])
            reach = 4 * (upper - lower) or abs(upper) or 1.0
            values = values[(values >= lower - reach) & (values <= upper + reach)]
        values = np.append(values, [] if self.right is None else self.right)
        return (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)

    def outcome(self, answers: Answers) -> str:
        """Return how the class did, in a sentence."""
        if not answers:
            return "Nobody answered."
        if not self.options:
            said = (
                f"The median of {counted(len(answers), 'answer')} is "
                f"{number(float(np.median(self.values(answers))))}."
            )
            return said if self.right is None else f"{said} The right one is {self.right_in_words}."
        votes = self.votes(answers)
        at = int(np.argmax(votes) if self.right is None else self.right)
        kind = "The commonest" if self.right is None else "The right"
        return f"{kind} answer is “{self.options[at]}”, which {votes[at]} of {len(answers)} chose."

    def read(self, sent: list[object]) -> Answer:
        (value,) = expect(sent, 1)
        if not self.options:
            return (number_from(value, "Your answer"),)
        if isinstance(value, bool) or value not in range(len(self.options)):
            raise InputError("Pick one of the choices.")
        return (number_from(value, "The choice"),)

    def made_up(self, random: np.random.Generator) -> Answer:
        if not self.options:
            return (float(f"{(self.right or 1) * math.exp(random.normal(0, 0.4)):.2g}"),)
        knows = self.right is not None and random.random() < 0.3
        return (float(self.right or 0) if knows else float(random.integers(len(self.options))),)

    def table(self, answers: Answers) -> pd.DataFrame:
        values = self.values(answers)
        columns = {
            "question": self.question,
            "answer": [self.options[int(at)] for at in values] if self.options else values,
        }
        return pd.DataFrame(columns | {"right answer": self.right_in_words}, [*answers])

    def screen(self, answers: Answers, is_revealed: bool) -> Screen:
        if is_revealed:
            return {"words": f"{self.question} {self.outcome(answers)}"}
        field = {"label": "Your answer", "hint": "A number", "is_signed": True}
        number_form = {"kind": "fields", "fields": [field], "button": "Send"}
        return {
            "words": self.question,
            "form": {"kind": "choice", "options": self.options} if self.options else number_form,
        }

    def own_screen(self, student: str, answers: Answers, is_revealed: bool) -> Screen:
        (value,) = answers[student]
        mine = f"“{self.options[int(value)]}”" if self.options else number(value, 9)
        return {
            "said": f"You said {mine}."
            + ("" if is_revealed else " You can change it until the reveal.")
        }

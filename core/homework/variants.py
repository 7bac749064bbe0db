"""A fair variant for each student: its fit is sound, and no known slip passes for an answer."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from ..arrays import Floats
from ..checking import SLIPS, Calculation, Descent, slip_values
from ..courses import in_symbols
from ..errors import InputError
from ..progress import watched
from .assignment import MOST_STUDENTS, Assignment, Key, Student, Variant
from .brief import Brief, usual_wording
from .carrying import carrying_formulas
from .class_list import plain_id
from .population import Population, Sampler
from .working import about_model, working

# These give the result of another method than the one that a sheet asks for.
_OTHER_METHODS = ("stopped_early", "one_step", "other_errors")
_PILOTS, _FEWEST_FAIR, _MOST_DRAWS = 24, 4, 400

Clash = tuple[int, str]  # a question's place, and a slip's name


class Setter:
    """This makes variants. A few trial draws show which slips are the likeliest to clash."""

    def __init__(self, population: Population, brief: Brief) -> None:
        if not brief.questions:
            raise InputError("Add a question first.")
        self.population, self.brief, self.model = population, brief, population.as_model()
        self.sampler = Sampler(population, brief.source == "simulated", brief.is_tidy)
        self.slips = [
            (at, name)
            for at, each in enumerate(brief.questions)
            for name, (_, of) in SLIPS.items()
            if each.quantity in of and name not in _OTHER_METHODS
        ]
        pilots = [asked for _, asked in islice(self._draws(""), _PILOTS)]
        found = [
            {clash: words for clash in self.slips if (words := self._clashing(each, clash))}
            for each in pilots
        ]
        often = Counter(clash for each in found for clash in each)
        self.slips.sort(key=lambda clash: -often[clash])  # so that a bad draw is soon found out
        # Some slips are always within a loose tolerance, and no redraw would help.
        self.waived: dict[Clash, str] = {}
        for clash, _ in often.most_common():
            if sum(each.keys() <= self.waived.keys() for each in found) < min(
                _FEWEST_FAIR, len(found)
            ):
                self.waived[clash] = next(each[clash] for each in found if clash in each)
        self.example = pilots[0]

    def assignment(self) -> Assignment:
        """Return it with no student yet."""
        brief = self.brief
        wordings = (
            each.wording.strip() or self._spelt(usual_wording(each, brief))
            for each in brief.questions
        )
        too_close = sorted((at, self._spelt(words)) for (at, _), words in self.waived.items())
        about = self._spelt(about_model(self.sampler.fit, brief))
        return Assignment(
            brief,
            self.population,
            about,
            (*wordings,),
            tuple(each.is_share for each in self.example),
            (*too_close,),
        )

    def variant(self, student: Student) -> Variant:
        """Return the first fair draw of a stream that depends on the seed and the student alone."""
        checked = [clash for clash in self.slips if clash not in self.waived]
        for rows, asked in self._draws(f"student {plain_id(student.id)}"):
            if not any(self._clashing(asked, clash) for clash in checked):
                keys = (self._key(asked, at) for at in range(len(asked)))
                return Variant(student, (*map(tuple, rows.tolist()),), (*keys,))
        raise InputError(
            f"No fair variant was found for {student.title}. Tighten the tolerances, or change "
            "the number of rows."
        )

    def _draws(self, stream: str) -> Iterator[tuple[Floats, list[Calculation]]]:
        """Yield the draws that have every answer. If none has, raise why."""
        digest = hashlib.sha256(f"{self.brief.seed} {stream}".encode()).digest()
        random, fault, is_sound = np.random.default_rng([*digest]), None, False
        for _ in range(_MOST_DRAWS):
            rows = self.sampler.draw(random, self.brief.rows)
            try:
                asked = self._calculations(rows)
                self._refuse_degenerate(asked)
            except InputError as error:
                fault = error
            else:
                is_sound = True
                yield rows, asked
        if not is_sound:
            raise InputError(f"No draw of {self.brief.rows} rows can be used. {fault}")

    def _calculations(self, rows: Floats) -> list[Calculation]:
        brief, frame = self.brief, self.population.table(rows)
        shared = Calculation("r_squared", frame, self.model, brief.loss, level=brief.level)
        return [
            replace(
                shared,
                quantity=each.quantity,
                term=each.term,
                end=each.end,
                at=dict(brief.at) if "at" in each.needs else {},
                descent=Descent(brief.rate, each.steps, brief.standardise)
                if "descent" in each.needs
                else None,
            )
            for each in brief.questions
        ]

    def _refuse_degenerate(self, asked: list[Calculation]) -> None:
        fit, whole = asked[0].exact, self.sampler.fit.design
        if fit.design.coefficient_labels != whole.coefficient_labels:
            raise InputError("Some level or term is missing from so few rows.")
        if not self.model.penalty:
            if fit.design.is_exact or fit.summary.df_residual < 2:
                raise InputError("So few rows are fitted exactly, or all but.")
            if fit.design.leverages.max() > 0.99:
                raise InputError("One row decides a coefficient alone.")
        for at, (each, question) in enumerate(
            zip(asked, self.brief.questions, strict=True), start=1
        ):
            if not math.isfinite(each.value):
                raise InputError(f"This model has no answer to question {at}.")
            if (
                abs(each.value)
                <= max(question.tolerance.about(each.value), 1e-10 * min(np.ptp(fit.design.y), 1))
                and each.descent is None
            ):
                raise InputError(f"The answer to question {at} is as good as zero.")

    def _clashing(self, asked: list[Calculation], clash: Clash) -> str:
        """Return the words of a way to make the slip whose answers overlap the right ones."""
        (at, name), tolerance = clash, self.brief.questions[clash[0]].tolerance
        right = asked[at].value
        near = (
            words
            for words, value in _differing(asked[at], name)
            if abs(value - right) <= tolerance.about(right) + tolerance.about(value)
        )
        return next(near, "")

    def _key(self, asked: list[Calculation], at: int) -> Key:
        each, tolerance = asked[at], self.brief.questions[at].tolerance
        found = (
            pair for name in SLIPS if (at, name) in self.slips for pair in _differing(each, name)
        )
        slips = [
            (self._spelt(words), value)
            for words, value in found
            if not tolerance.allows(value, each.value)
        ]
        carried: list[str] = []
        with suppress(InputError):
            carried = carrying_formulas(each, asked[:at])
        return Key(each.value, (*slips,), (*carried,), self._spelt(working(each)))

    def _spelt(self, text: str) -> str:
        return in_symbols(text, self.brief.symbols)


def _differing(asked: Calculation, slip: str) -> list[tuple[str, float]]:
    """Return what each way of making the slip gives, unless that is the right answer itself."""
    found = ((each.words, each.value) for each in slip_values(asked, slip))
    return [
        pair
        for pair in found
        if not math.isclose(pair[1], asked.value, rel_tol=1e-9, abs_tol=1e-300)
    ]


def set_homework(population: Population, brief: Brief, students: Sequence[Student]) -> Assignment:
    setter = Setter(population, brief)
    return with_students(setter.assignment(), students, setter)


def with_students(
    assignment: Assignment, students: Sequence[Student], setter: Setter | None = None
) -> Assignment:
    """Return it with a variant for each student who has none. Nobody else's changes."""
    known = {plain_id(each.student.id) for each in assignment.variants}
    new = [each for each in students if plain_id(each.id) not in known]
    if len(known) + len(new) > MOST_STUDENTS:
        raise InputError(f"An assignment is for up to {MOST_STUDENTS:,} students.")
    setter = setter or Setter(assignment.population, assignment.brief)
    made = [setter.variant(each) for each in watched(new, len(new))]
    return replace(assignment, variants=(*assignment.variants, *made))

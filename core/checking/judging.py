"""A typed number against the right one and against every slip, to the digits that it has."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, NamedTuple

from ..errors import InputError
from ..progress import Progress, quietly
from ..spelling import narrow
from .slips import SLIPS
from .working import QUANTITIES, Working

_NUMBER = re.compile(r"[-+]?(\d{1,3}(,\d{3})+|\d*)(\.\d*)?([eE][-+]?\d{1,3})?%?")
_MOST_CHANCE = 0.05  # that some slip would match a number like this one by luck


Outcome = Literal["right", "cut off", "explained", "too few digits", "unexplained"]


class Match(NamedTuple):
    slip: str
    words: str
    working: Working
    value: float
    is_in_arithmetic: bool


@dataclass(frozen=True, eq=False)
class Judgement:
    """`matches` are the slips that give the number. Only an explained one is put down to them."""

    outcome: Outcome
    working: Working  # of the right answer that the number was taken to be for
    matches: list[Match]
    tried: int
    is_other_limit: bool = False  # of the interval
    is_percentage: bool = False  # though it had no % sign
    other_errors: Working | None = None  # the same with the other errors that are right too

    @property
    def value(self) -> float:
        return self.working.value


class _Typed(NamedTuple):
    """A number, and the size of its last digit."""

    value: float
    unit: float

    def is_near(self, found: float, tolerance: float) -> bool:
        return abs(found - self.value) <= tolerance * (1 + 1e-9) + 1e-12 * abs(self.value)

    def is_rounded(self, found: float) -> bool:
        return self.is_near(found, self.unit / 2)

    def is_cut_off(self, found: float) -> bool:
        has_two_digits = abs(self.value) >= 10 * self.unit
        return has_two_digits and self.is_rounded(found - math.copysign(self.unit / 2, found))

    def is_too_coarse(self, found: float) -> bool:
        """As 100 is for 147."""
        return self.unit >= 1 and abs(found - self.value) > abs(found) / 10 > 1e-9


def judge(working: Working, typed: str, *, progress: Progress = quietly) -> Judgement:
    """Whether the number is a right answer, and if not, which slips would give it."""
    theirs = _read(typed)
    if is_percentage := working.is_share and 1 < theirs.value <= 100 and "%" not in narrow(typed):
        theirs = _Typed(theirs.value / 100, min(theirs.unit, 1) / 100)
    if math.isnan(working.value):
        raise InputError("This model does not have that quantity.")
    answers = right_answers(working)

    def verdict(outcome: Outcome, answer: Working, matches: list[Match], tried: int) -> Judgement:
        twins = (each for each in answers if each is not answer and each.end == answer.end)
        is_other_limit = answer.end != working.end
        found = _one_of_each(matches)
        return Judgement(
            outcome, answer, found, tried, is_other_limit, is_percentage, next(twins, None)
        )

    agreeing = [each for each in answers if theirs.is_rounded(each.value)]
    if right := next((each for each in agreeing if not theirs.is_too_coarse(each.value)), None):
        others = _slips_from([right], answers, progress)
        matches = [each for each in others if theirs.is_rounded(each.value)]
        return verdict("right", right, matches, len(others))
    if agreeing:
        return verdict("too few digits", agreeing[0], [], 0)
    others = _slips_from(answers, answers, progress)
    if not (matches := [each for each in others if theirs.is_rounded(each.value)]):
        cut = next((each for each in answers if theirs.is_cut_off(each.value)), None)
        return verdict("cut off" if cut else "unexplained", cut or answers[0], [], len(others))
    reach = abs(theirs.value) / 2
    near = {round(each.value / theirs.unit) for each in others if theirs.is_near(each.value, reach)}
    if max(len(near), 1) * theirs.unit > _MOST_CHANCE * abs(theirs.value):
        return verdict("unexplained", answers[0], matches, len(others))
    meant = next(each for each in answers if each.end == matches[0].working.end)
    return verdict("explained", meant, matches, len(others))


def right_answers(working: Working) -> list[Working]:
    """The textbook's as well as the automatic errors', and either limit of an interval.

    They are kept on the working, for the next try.
    """
    if (found := vars(working).get("right answers")) is None:
        found = [working]
        if working.errors.kind == "auto":
            textbook = replace(working, errors=replace(working.errors, kind="classical"))
            if not _is_same(textbook.value, working.value):
                found.insert(0, textbook)
        if "end" in QUANTITIES[working.quantity].needs.split():
            other_end = "upper" if working.end == "lower" else "lower"
            found += [replace(each, end=other_end) for each in found]
        vars(working)["right answers"] = found
    return found


def rivals(working: Working, progress: Progress = quietly) -> list[Match]:
    """Every way that gives a number. They are kept on the working, for the next try."""
    if (found := vars(working).get("rivals")) is None:
        found = []
        for done, (name, (ways, quantities)) in enumerate(SLIPS.items()):
            progress(done / len(SLIPS))
            for way in ways(working) if working.quantity in quantities else ():
                with suppress(InputError):
                    if math.isfinite(value := (way.then or float)(way.working.value)):
                        found.append(Match(name, way.words, way.working, value, bool(way.then)))
        vars(working)["rivals"] = found
    return found


def _slips_from(starts: list[Working], answers: list[Working], progress: Progress) -> list[Match]:
    """The rivals of these workings that give none of the right answers."""
    found = [match for start in starts for match in rivals(start, progress)]
    return [m for m in found if not any(_is_same(m.value, each.value) for each in answers)]


def _is_same(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-9)


def _one_of_each(matches: list[Match]) -> list[Match]:
    """Of the ways of one slip that all fit, the first stands for them."""
    return [*{each.slip: each for each in reversed(matches)}.values()][::-1]


def _read(typed: str) -> _Typed:
    """The typed number. The zeros that end 1200 may only hold places."""
    text = narrow(typed).replace("−", "-").replace(" ", "")
    if re.fullmatch(r"[-+]?(0,\d+|\d+,(\d{1,2}|\d{4,}))%?", text):  # cannot be thousands
        text = text.replace(",", ".")
    if not (_NUMBER.fullmatch(text) and re.match(r"[-+]?\.?\d", text) and len(text) < 40):
        raise InputError("Type one number, such as 0.4852 or -3.1e-4.")
    found = Decimal(text.removesuffix("%").replace(",", ""))
    found = (found if "." in text else found.normalize()).scaleb(-2 * text.endswith("%"))
    if abs(found.adjusted()) > 290:
        raise InputError("That number is too large or too small to check.")
    return _Typed(float(found), 10.0 ** int(found.as_tuple().exponent))

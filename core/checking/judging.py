"""A typed number against the right one and against every slip, to the digits that it has."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, NamedTuple

import numpy as np

from ..errors import InputError
from ..progress import Progress, quietly
from ..spelling import narrow
from . import noise_slips  # noqa: F401  # which lists its own in SLIPS
from .calculation import QUANTITIES, Calculation
from .slips import SLIPS

_NUMBER = re.compile(r"[-+]?(\d{1,3}(,\d{3})+|\d*)(\.\d*)?([eE][-+]?\d{1,3})?%?")
_MOST_CHANCE = 0.05  # that some slip would match a number like this one by luck


Outcome = Literal["right", "cut off", "explained", "too few digits", "unexplained"]


class Match(NamedTuple):
    """A slip, with the number that it gives."""

    slip: str
    words: str
    calculation: Calculation
    value: float
    is_in_arithmetic: bool


@dataclass(frozen=True, eq=False)
class Judgement:
    """The verdict on a number.

    `matches` are the slips that give it. Only an explained number is put down to them.
    """

    outcome: Outcome
    calculation: Calculation  # of the right answer that the number was taken to be for
    matches: list[Match]
    tried: int
    is_other_limit: bool = False  # of the interval
    is_percentage: bool = False  # though it had no % sign
    other_errors: Calculation | None = None  # the same with the other errors that are right too

    @property
    def value(self) -> float:
        return self.calculation.value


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
        """Whether this has too few digits to stand for that value, as 100 has for 147."""
        return self.unit >= 1 and abs(found - self.value) > abs(found) / 10 > 1e-9


def judge(calculation: Calculation, typed: str, *, progress: Progress = quietly) -> Judgement:
    """Return whether the number is a right answer, and if not, which slips would give it."""
    theirs = _read(typed)
    is_percentage = calculation.is_share and 1 < theirs.value <= 100 and "%" not in narrow(typed)
    if is_percentage:
        theirs = _Typed(theirs.value / 100, min(theirs.unit, 1) / 100)
    if math.isnan(calculation.value):
        why = " A penalised fit has no errors or tests." if calculation.penalty else ""
        raise InputError(f"This model does not have that quantity.{why}")
    answers = right_answers(calculation)

    def verdict(
        outcome: Outcome, answer: Calculation, matches: list[Match], tried: int
    ) -> Judgement:
        twins = (each for each in answers if each is not answer and each.end == answer.end)
        is_other_limit = answer.end != calculation.end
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
    matches = [each for each in others if theirs.is_rounded(each.value)]
    if not matches:
        cut = next((each for each in answers if theirs.is_cut_off(each.value)), None)
        return verdict("cut off" if cut else "unexplained", cut or answers[0], [], len(others))
    reach = abs(theirs.value) / 2
    near = {round(each.value / theirs.unit) for each in others if theirs.is_near(each.value, reach)}
    if max(len(near), 1) * theirs.unit > _MOST_CHANCE * abs(theirs.value):
        return verdict("unexplained", answers[0], matches, len(others))
    meant = next(each for each in answers if each.end == matches[0].calculation.end)
    return verdict("explained", meant, matches, len(others))


def right_answers(calculation: Calculation) -> list[Calculation]:
    """Return all that count as right: by textbook or automatic errors, and at either limit.

    They are kept on the calculation, for the next try.
    """
    if (found := vars(calculation).get("right answers")) is None:
        found = [calculation]
        if calculation.errors.kind == "auto":
            textbook = calculation.with_model(errors=replace(calculation.errors, kind="classical"))
            if not _is_same(textbook.value, calculation.value):
                found.insert(0, textbook)
        if "end" in QUANTITIES[calculation.quantity].needs.split():
            other_end = "upper" if calculation.end == "lower" else "lower"
            found += [replace(each, end=other_end) for each in found]
        vars(calculation)["right answers"] = found
    return found


def rivals(calculation: Calculation, progress: Progress = quietly) -> list[Match]:
    """Return what every slip gives."""
    found = []
    for done, (name, (_, quantities)) in enumerate(SLIPS.items()):
        progress(done / len(SLIPS))
        found += slip_values(calculation, name) if calculation.quantity in quantities else []
    return found


def slip_values(calculation: Calculation, slip: str) -> list[Match]:
    """Return what each way of making one slip gives. It is kept on the calculation, for reuse."""
    kept = vars(calculation).setdefault("by slip", {})
    if slip not in kept:
        found = []
        for way in SLIPS[slip][0](calculation):
            with suppress(InputError), np.errstate(all="ignore"):
                value = float((way.then or float)(way.calculation.value))
                if math.isfinite(value):
                    found.append(Match(slip, way.words, way.calculation, value, bool(way.then)))
        kept[slip] = found
    return kept[slip]


def _slips_from(
    starts: list[Calculation], answers: list[Calculation], progress: Progress
) -> list[Match]:
    """Return the rivals of these calculations that give none of the right answers."""
    found = [match for start in starts for match in rivals(start, progress)]
    return [m for m in found if not any(_is_same(m.value, each.value) for each in answers)]


def _is_same(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-9)


def _one_of_each(matches: list[Match]) -> list[Match]:
    """Return the first match of each slip, which stands for its other ways."""
    return [*{each.slip: each for each in reversed(matches)}.values()][::-1]


def _read(typed: str) -> _Typed:
    """Return the typed number. The zeros that end 1200 may only hold places."""
    text = narrow(typed).replace("−", "-").replace(" ", "")
    if re.fullmatch(r"[-+]?(0,\d+|\d+,(\d{1,2}|\d{4,}))%?", text):  # cannot be thousands
        text = text.replace(",", ".")
    if not (_NUMBER.fullmatch(text) and re.match(r"[-+]?\.?\d", text) and len(text) < 40):
        raise InputError("Type one number, such as 0.4852 or -3.1e-4.")
    found = Decimal(text.removesuffix("%").replace(",", ""))
    if "." not in text:
        found = found.normalize()
    if text.endswith("%"):
        found = found.scaleb(-2)
    if abs(found.adjusted()) > 290:
        raise InputError("That number is too large or too small to check.")
    return _Typed(float(found), 10.0 ** int(found.as_tuple().exponent))

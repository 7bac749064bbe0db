"""A typed number against the right one and against every slip, to the digits that it has."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from ..errors import InputError
from ..progress import Progress, quietly
from ..spelling import narrow
from .slips import SLIPS
from .working import Working

_NUMBER = re.compile(r"[-+]?(\d{1,3}(,\d{3})+|\d*)(\.\d*)?([eE][-+]?\d{1,3})?%?")
_MOST_CHANCE = 0.05  # that some slip would match a number like this one by luck


class Match(NamedTuple):
    slip: str
    words: str
    working: Working
    value: float
    is_in_arithmetic: bool


@dataclass(frozen=True, eq=False)
class Judgement:
    """Beside a right answer, `matches` are the slips that its digits cannot rule out."""

    outcome: Literal["right", "cut off", "explained", "too few digits", "unexplained"]
    value: float
    matches: list[Match]
    tried: int


def judge(working: Working, typed: str, *, progress: Progress = quietly) -> Judgement:
    theirs, unit = _read(typed)
    if math.isnan(value := working.value):
        raise InputError("This model does not have that quantity.")

    def agrees(found: float, tolerance: float = unit / 2) -> bool:
        return abs(found - theirs) <= tolerance * (1 + 1e-9) + 1e-12 * abs(theirs)

    others = rivals(working, progress)
    matches = [each for each in others if agrees(each.value)]
    if agrees(value) and unit >= 1 and abs(value - theirs) > abs(value) / 10 > 1e-9:
        return Judgement("too few digits", value, [], len(others))  # as 100 is for 147
    if agrees(value):
        return Judgement("right", value, _one_of_each(matches), len(others))
    near = {round(each.value / unit) for each in others if agrees(each.value, abs(theirs) / 2)}
    is_vague = max(len(near), 1) * unit > _MOST_CHANCE * abs(theirs)
    if not matches:
        is_cut = abs(theirs) >= 10 * unit and agrees(value - math.copysign(unit / 2, value))
        return Judgement("cut off" if is_cut else "unexplained", value, [], len(others))
    return Judgement(
        "too few digits" if is_vague else "explained", value, _one_of_each(matches), len(others)
    )


def rivals(working: Working, progress: Progress = quietly) -> list[Match]:
    """Every way that gives another number. They are kept on the working, for the next try."""
    if (found := vars(working).get("rivals")) is None:
        found = []
        for done, (name, (ways, quantities)) in enumerate(SLIPS.items()):
            progress(done / len(SLIPS))
            for way in ways(working) if working.quantity in quantities else ():
                with suppress(InputError):
                    value = (way.then or float)(way.working.value)
                    if math.isfinite(value) and not math.isclose(
                        value, working.value, rel_tol=1e-9
                    ):
                        found.append(Match(name, way.words, way.working, value, bool(way.then)))
        vars(working)["rivals"] = found
    return found


def _one_of_each(matches: list[Match]) -> list[Match]:
    """Of the ways of one slip that all fit, the first stands for them."""
    return [*{each.slip: each for each in reversed(matches)}.values()][::-1]


def _read(typed: str) -> tuple[float, float]:
    """The number, and the size of its last digit. The zeros that end 1200 may only hold places."""
    text = narrow(typed).replace("−", "-").replace(" ", "")
    if re.fullmatch(r"[-+]?(0,\d+|\d+,(\d{1,2}|\d{4,}))%?", text):  # cannot be thousands
        text = text.replace(",", ".")
    if not (_NUMBER.fullmatch(text) and re.match(r"[-+]?\.?\d", text) and len(text) < 40):
        raise InputError("Type one number, such as 0.4852 or -3.1e-4.")
    found = Decimal(text.removesuffix("%").replace(",", ""))
    found = (found if "." in text else found.normalize()).scaleb(-2 * text.endswith("%"))
    if abs(found.adjusted()) > 290:
        raise InputError("That number is too large or too small to check.")
    return float(found), 10.0 ** int(found.as_tuple().exponent)

"""Marking. It compares numbers with those in the assignment, and fits nothing."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..curves import names_in, smooth_formula, worked_out
from ..errors import InputError
from ..progress import watched
from ..spelling import narrow
from ..steps import parse
from ..tables import Numeral, read_numeral
from .assignment import Assignment, Key, Variant
from .brief import Tolerance
from .submissions import Submissions

OUTCOMES = {
    "right": "Right",
    "carried": "Right, after an earlier error",
    "slip": "A known slip",
    "wrong": "Wrong",
    "blank": "Blank",
    "unreadable": "Not read",
}
_LEAD_IN = re.compile(r"^.{0,30}[=≈]\s*|^~")
_FRACTION = re.compile(r"([-−+]?\d{1,15}) ?/ ?([1-9]\d{0,14})")
_MOST_SWAPS = 4


@dataclass(frozen=True)
class Mark:
    answer: str | None  # as it was written; None if the file has no column for it
    outcome: str
    points: float | None  # None until the teacher has looked at it
    slips: tuple[str, ...] = ()  # any of which would give it
    follows: tuple[int, ...] = ()  # the earlier questions that it was carried from
    is_overruled: bool = False


@dataclass(frozen=True, eq=False)
class Paper:
    variant: Variant
    marks: tuple[Mark, ...]  # none if nothing was handed in

    @property
    def total(self) -> float | None:
        """The points, unless nothing was handed in or some mark is still open."""
        points = [each.points for each in self.marks if each.points is not None]
        return round(sum(points), 9) if self.marks and len(points) == len(self.marks) else None


def mark_class(assignment: Assignment, submissions: Submissions) -> list[Paper]:
    variants, answers = assignment.variants, submissions.answers
    return [
        mark_paper(assignment, each, answers[each.student.id])
        if each.student.id in answers
        else Paper(each, ())
        for each in watched(variants, len(variants))
    ]


def mark_paper(assignment: Assignment, variant: Variant, answers: Sequence[str | None]) -> Paper:
    marking, numerals = assignment.marking, [_numeral(each or "") for each in answers]
    proven = {each.only_mark for each in numerals if each} - {None}
    credits = {"right": 1.0, "carried": marking.carried_credit, "slip": marking.slip_credit}
    own = {
        (each.question, each.answer): each.points
        for each in marking.overrules
        if each.student == variant.student.id
    }
    marks, given = list[Mark](), dict[str, float]()
    for at, (text, numeral, key) in enumerate(zip(answers, numerals, variant.keys, strict=True)):
        question, slips, follows = (
            assignment.brief.questions[at],
            tuple[str, ...](),
            tuple[int, ...](),
        )
        value = numeral and _value(numeral, str(text), key.value, proven, assignment.are_shares[at])
        if value is None:
            outcome = "blank" if text is not None and not text.strip(" -–—") else "unreadable"
        else:
            outcome, slips, follows = _judge(value, key, question.tolerance, given, variant, marks)
            given[f"q{at + 1}"] = value
        points = None if outcome == "unreadable" else question.points * credits.get(outcome, 0.0)
        ruling = (at, text or "")
        marks.append(Mark(text, outcome, own.get(ruling, points), slips, follows, ruling in own))
    return Paper(variant, (*marks,))


def _numeral(text: str) -> Numeral | None:
    text = _LEAD_IN.sub("", narrow(text))
    if fraction := _FRACTION.fullmatch(text):
        value = int(fraction[1].replace("−", "-")) / int(fraction[2])
        return Numeral(value, value)
    return read_numeral(re.sub(r" ?[x×*] ?10\^\(?([-−+]?\d+)\)?", r"e\1", text))


def _value(numeral: Numeral, text: str, right: float, proven: set, is_share: bool) -> float | None:
    """Return the number meant. The student's other answers settle 1,234, or else its size does."""
    value = numeral.likeliest
    if numeral.is_ambiguous and len(proven) == 1:
        value = numeral.value(*proven)
    elif numeral.is_ambiguous and "," in text:
        value = min(
            numeral.point,
            numeral.comma,
            key=lambda each: abs(math.log(abs(each) / (abs(right) or 1))),
        )
    if not math.isfinite(value) or (numeral.unit == "%" and not is_share):
        return None
    return value / 100 if is_share and (numeral.unit == "%" or 1 < value <= 100) else value


def _judge(
    value: float,
    key: Key,
    tolerance: Tolerance,
    given: dict[str, float],
    variant: Variant,
    earlier: list[Mark],
) -> tuple[str, tuple[str, ...], tuple[int, ...]]:
    """Return the outcome, the slips that give this value, and the questions it follows from."""
    if tolerance.allows(value, key.value):
        return "right", (), ()
    slips = tuple(
        dict.fromkeys(words for words, each in key.slips if tolerance.allows(value, each))
    )
    right = {f"q{at + 1}": each.value for at, each in enumerate(variant.keys)}
    used = next(
        filter(
            None, (_carried(formula, value, tolerance, given, right) for formula in key.carried)
        ),
        (),
    )
    if any(earlier[at].outcome != "right" for at in used):
        return "carried", (), tuple(at for at in used if earlier[at].outcome != "right")
    if repeats := tuple(at for at, each in enumerate(earlier) if {*each.slips} & {*slips}):
        return "carried", (), repeats[:1]
    if slips:
        return "slip", slips, ()
    return ("right", (), used) if used else ("wrong", (), ())  # from an answer that was rounded


def _carried(
    formula: str,
    value: float,
    tolerance: Tolerance,
    given: dict[str, float],
    right: dict[str, float],
) -> tuple[int, ...]:
    """Return the fewest earlier questions whose answers, as the student gave them, lead here."""
    with suppress(InputError, KeyError), np.errstate(all="ignore"):
        tree = smooth_formula(formula, parse(formula))
        names = [name for name in names_in(tree) if name in given]
        sets = [each for size in range(1, _MOST_SWAPS) for each in combinations(names, size)]
        for swapped in [*sets, tuple(names)] if names else ():
            found = worked_out(
                tree, right | {name: np.float64(given[name]) for name in swapped}
            ).value
            if np.isfinite(found) and tolerance.allows(value, float(found)):
                return tuple(int(name[1:]) - 1 for name in swapped)
    return ()


def mean_total(papers: Sequence[Paper]) -> float | None:
    totals = [each.total for each in papers if each.total is not None]
    return sum(totals) / len(totals) if totals else None


def commonest_slips(papers: Sequence[Paper]) -> list[tuple[str, list[tuple[Paper, int]]]]:
    """Return each slip's words, with a paper and a question for each student who made it."""
    made: dict[str, dict[Paper, int]] = {}
    for paper in papers:
        for at, mark in enumerate(paper.marks):
            if mark.slips:
                made.setdefault(mark.slips[0], {}).setdefault(paper, at)
    counts = Counter({words: len(each) for words, each in made.items()})
    return [(words, [*made[words].items()]) for words, _ in counts.most_common()]

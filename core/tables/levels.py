"""The order of a column's categories: answers as their scale runs, and others by the alphabet."""

import math
import re
from collections.abc import Callable, Iterable
from functools import cache

from ..spelling import narrow
from .numerals import read_numeral

Place = tuple[float, ...]
Scale = Callable[[str], Place | None]  # an answer's place on it, if it has one

_MOST_ANSWERS = 40
_NO_ANSWER = re.compile(
    r"(i )?(don'?t|do not) know|not sure|unsure|unknown|no (answer|opinion|response)|others?"
    r"|not applicable|n/?a|refused|declined|(i )?(prefer|rather) not to (say|answer)"
)

# Scales with a word for each step. Words that are joined by | share a step.
_LADDERS = (
    "never, almost never|hardly ever|very rarely, rarely|seldom, occasionally, sometimes, "
    "about half the time, often|frequently|regularly, very often|very frequently, "
    "usually|most of the time, almost always, always|all the time|all of the time",
    "never, yearly|annually|once a year, a few times a year, less than once a month, "
    "monthly|once a month, a few times a month|several times a month, less than once a week, "
    "weekly|once a week, twice a week, a few times a week|several times a week, most days, "
    "daily|every day|once a day, several times a day",
    "terrible|awful, very poor|very bad, poor|bad, below average, fair|average|ok|okay|neutral, "
    "above average, good, very good, great, excellent, outstanding",
    "none|absent, minimal, mild|slight, moderate, marked, severe, very severe, extreme|critical",
    "none|not at all, very little, a little|little, some|somewhat, quite a bit|quite a lot, "
    "a lot|much, very much|a great deal",
    "definitely not, probably not, maybe|possibly|might or might not, probably|probably yes, "
    "definitely|definitely yes",
    "beginner|novice, intermediate, advanced, expert",
    "low|lower, lower middle, middle, upper middle, high|upper",
    "xxs, xs, s, m, l, xl, xxl",
)
# Scales that run from a word to its opposite.
_OPPOSITES = (
    *("disagree agree", "dissatisfied|unsatisfied satisfied", "unlikely likely", "low high"),
    *("unhappy happy", "unimportant important", "oppose support|favour|favor", "small large|big"),
    *("negative positive", "disapprove approve", "worse better", "easy difficult|hard"),
    *("uncomfortable comfortable", "unhelpful helpful", "lower higher", "weak strong"),
)
_MIDDLE = re.compile(
    r"neutral|neither( .*)?|undecided|medium|med|mid|middle|moderate|average|normal"
    r"|(about )?the same"
)
_STRENGTHS = {
    **dict.fromkeys(("slightly", "a little", "mildly"), 1),
    **dict.fromkeys(("somewhat", "tend to"), 2),
    **dict.fromkeys(("moderately", "fairly"), 3),
    **dict.fromkeys(("quite", "mostly", ""), 4),
    **dict.fromkeys(("very", "strongly", "highly", "much", "extra"), 5),
    **dict.fromkeys(("extremely", "completely", "totally"), 6),
}
_DENIALS = {"not at all": -2, "not": -1, "not very": 0, "not so": 0, "not too": 0}

_NUMBER = re.compile(r"(?:(?<![\w ])-)?(\d{1,3}(?:,\d{3})+|\d+(?:[.,]\d+)?)(k\b)?")
_BELOW = re.compile(r"(?:<=?|≤|under|below|less than|fewer than|younger than|up to) ?#")
_ABOVE = re.compile(r"(?:>=?|≥|over|above|more than|older than|at least) ?#")
_OR_BELOW = re.compile(r" ?(?:or|and|&) (?:less|fewer|under|below|younger)$")
_OR_ABOVE = re.compile(r"\+| ?(?:or|and|&) (?:more|over|above|older|up)$")
_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30, "year": 365}


def in_order(levels: Iterable[str]) -> list[str]:
    """Return the levels in their natural order, if they have one. The first is the baseline.

    Answers such as "Don't know" are on no scale, and come last.
    """
    levels = alphabetical(levels)
    if len(levels) > _MOST_ANSWERS:
        return levels
    said = {level: _plain(level) for level in levels}
    answers = [level for level in levels if not is_no_answer(level)]
    if len(answers) < 2 or all(map(read_numeral, answers)):
        return levels
    for scale in _scales([said[level] for level in answers]):
        places = {level: place for level in answers if (place := scale(said[level])) is not None}
        if len(places) == len(answers):
            rest = [level for level in levels if level not in places]
            return sorted(places, key=places.__getitem__) + rest
    return levels


def is_no_answer(level: str) -> bool:
    return bool(_NO_ANSWER.fullmatch(_plain(level)))


def alphabetical(levels: Iterable[str]) -> list[str]:
    """Return numeric codes by value, then words by the alphabet."""

    def rank(level: str) -> tuple[float, str, str]:
        numeral = read_numeral(level)
        value = numeral.likeliest if numeral else math.inf
        return value, level.casefold(), level

    return sorted(levels, key=rank)


def _plain(level: str) -> str:
    text = narrow(level).casefold().translate(str.maketrans("–—−’_", "---' "))
    return re.sub(r"(?<=[a-z])-(?=[a-z])", " ", text).removesuffix(".")


def _scales(answers: list[str]) -> list[Scale]:
    """Return the scales that these answers might be on."""
    if {*answers} <= {"s", "m", "l"}:  # initials, which could stand for anything
        return []
    scales = [*_worded_scales(), _degrees_of(max(answers, key=len).split(" ")[-1])]
    return [*scales, _range] if _share_a_unit(answers) else scales


@cache
def _worded_scales() -> list[Scale]:
    return [*map(_ladder, _LADDERS), *map(_between, _OPPOSITES)]


def _ladder(steps: str) -> Scale:
    words = enumerate(steps.split(", "))
    return {word: (at,) for at, step in words for word in step.split("|")}.get


def _between(opposites: str) -> Scale:
    """Return a scale such as strongly disagree, disagree, neutral, agree, strongly agree."""
    places: dict[str, Place] = {"none": (-math.inf,)}
    for sign, words in zip((-1, 1), opposites.split(), strict=True):
        for word in words.split("|"):
            for adverb, strength in _STRENGTHS.items():
                for answer in (f"{adverb} {word}", f"{word} {adverb}"):
                    places[answer.strip()] = (sign * strength,)
    return lambda answer: (0,) if _MIDDLE.fullmatch(answer) else places.get(answer)


def _degrees_of(word: str) -> Scale:
    """Return a scale such as not at all useful, slightly useful, very useful."""
    degrees = (_DENIALS | _STRENGTHS).items()
    alone = {adverb: (degree,) for adverb, degree in degrees if adverb}
    return (alone | {f"{adverb} {word}".strip(): (degree,) for adverb, degree in degrees}).get


def _range(answer: str) -> Place | None:
    """Return where a range such as 3-5, under 18 or 65+ starts and ends."""
    if answer in ("none", "never"):
        return -math.inf, -math.inf
    if not (ends := [_value(found) for found in _NUMBER.finditer(answer)]):
        return None
    if units := re.findall("|".join(_DAYS), answer):
        ends = [ends[0] * _DAYS[units[0]], ends[-1] * _DAYS[units[-1]]]
    form = _form(answer)
    if _BELOW.match(form) or _OR_BELOW.search(form):
        return -math.inf, ends[0]
    return ends[0], (math.inf if _ABOVE.match(form) or _OR_ABOVE.search(form) else ends[-1])


def _value(found: re.Match[str]) -> float:
    numeral = read_numeral(found[0].removesuffix("k"))
    return (numeral.likeliest if numeral else 0) * (1000 if found[2] else 1)


def _form(answer: str) -> str:
    """Return an answer with # for each number, and no sign of a currency."""
    return re.sub("[$€£¥₹]", "", _NUMBER.sub("#", answer))


def _share_a_unit(answers: list[str]) -> bool:
    """Return whether some answers are ranges, and all have the same words beside their numbers."""
    forms = {_form(answer) for answer in answers} - {"none", "never"}
    marks = (_BELOW, _ABOVE, _OR_BELOW, _OR_ABOVE, re.compile(r"# ?(?:-|to|and|,) ?#"))
    has_range = any(mark.search(form) for form in forms for mark in marks)
    for mark in (*marks, re.compile(rf"(?:{'|'.join(_DAYS)})s?|between|\bto\b|[\W\d]")):
        forms = {mark.sub("", form) for form in forms}
    return has_range and len(forms - {""}) <= 1

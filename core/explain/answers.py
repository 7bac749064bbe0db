"""What to say of a student's own number."""

from collections.abc import Iterator

from ..checking import Judgement
from ..courses import loss_words
from ..design import ModelSpec
from ..wording import listing, number


def answer_sentences(found: Judgement) -> tuple[str, str]:
    """Return the verdict as a headline, and the sentences that follow it."""
    headline, rest = _verdict(found)
    return headline, " ".join([*rest, *_how_it_was_read(found)])


def _verdict(found: Judgement) -> tuple[str, list[str]]:
    ours, causes = number(found.value, 8), [match.words for match in found.matches]
    if found.outcome == "right":
        doubts = [f"More digits would rule out {listing(causes, most=3)}."] if causes else []
        return "Right, to the digits you gave.", [f"In full it is {ours}.", *doubts]
    if found.outcome == "cut off":
        return "Your digits are right, but cut off and not rounded.", [f"In full it is {ours}."]
    if found.outcome == "too few digits":
        return f"The answer here is {ours}, and your digits are too few to judge.", ["Give more."]
    if found.outcome == "unexplained":
        why = f"None of {found.tried} slips and conventions gives yours, so the cause is unknown."
        if causes:
            why = "With so few digits a slip could match by chance. Give more to find the cause."
        return f"That is wrong: the answer here is {ours}.", [why]
    answer = f"The answer here is {ours}."
    if len(causes) == 1:
        return f"Your number is what comes out with {causes[0]}.", [answer]
    headline = f"{len(causes)} things would each give your number."
    return headline, [answer, "More digits may tell them apart."]


def _how_it_was_read(found: Judgement) -> Iterator[str]:
    if found.is_other_limit:
        yield f"That is the {found.calculation.end} limit."
    if other := found.other_errors:
        titles = found.calculation.fit.errors.title, other.fit.errors.title
        yield f"It uses {titles[0]} errors; {titles[1]} ones give {number(other.value, 8)}."
    if found.is_percentage:
        yield "Yours was read as a percentage."


def loss_of_descent(spec: ModelSpec, loss: str, penalty_kind: str | None) -> str:
    """Return what J is on Descent and Check. It may be a multiple of the course's ridge loss."""
    plain = (
        loss_words(loss) if spec.family.is_least_squares else f"the mean {spec.family.loss_title}"
    )
    if penalty_kind != "ridge":
        return f"The loss J is {plain}."
    form = spec.convention.penalised_loss("ridge", spec.family).words
    return f"Ridge minimises {form}. The loss J is that, scaled so that it begins with {plain}."

"""What to say of a student's own number."""

from ..checking import Judgement
from ..courses import loss_words
from ..design import ModelSpec
from ..wording import listing, number


def answer_sentences(found: Judgement) -> tuple[str, str]:
    """A headline, and what follows it."""
    ours, causes = number(found.value, 8), [match.words for match in found.matches]
    if found.outcome == "right":
        doubt = f" More digits would rule out {listing(causes, most=3)}." * bool(causes)
        return "Right, to the digits you gave.", f"In full it is {ours}.{doubt}"
    if found.outcome == "cut off":
        return "Your digits are right, but cut off and not rounded.", f"In full it is {ours}."
    if found.outcome == "unexplained":
        tried = f"None of {found.tried} slips and conventions gives yours, so the cause is unknown."
        return f"The answer here is {ours}.", tried
    if found.outcome == "too few digits":
        said = "Some slips agree with it, but could well do so by chance. " * bool(causes)
        said += "Give more digits."
        return f"The answer here is {ours}, and your digits are too few to judge.", said
    if len(causes) == 1:
        return f"Your number is what comes out with {causes[0]}.", f"The answer here is {ours}."
    return (
        f"{len(causes)} things would each give your number.",
        f"The answer here is {ours}. More digits may tell them apart.",
    )


def loss_of_descent(spec: ModelSpec, loss: str, penalty_kind: str | None) -> str:
    """The J of Descent and Check, which may be a multiple of the course's penalised loss."""
    plain = loss_words(loss) if spec.family.has_sigma else "the mean log-loss"
    if penalty_kind != "ridge":
        return f"The loss J is {plain}."
    form = spec.convention.form("ridge", spec.family.has_sigma).words
    return f"Ridge minimises {form}. The loss J is that, scaled so that it begins with {plain}."

"""What differs from one course to the next: symbols, the loss's factor, and the meaning of λ."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from .errors import InputError
from .families import Family
from .wording import listing

# Our own words and formulas mark their symbols like this, so that a course's can replace them and
# leave users' text alone: the coefficients, the number of rows, the prediction, the target, and
# the β of momentum and of Bayes' noise.
PLACEHOLDERS = ("⟦θ⟧", "⟦m⟧", "⟦h⟧", "⟦y⟧", "⟦β⟧")


DIVISORS = ("⟦m⟧", "⟦m⟧ − 1")  # of an SD, by ddof


class PenalisedLoss(NamedTuple):
    """A loss with its penalty, as a course writes it."""

    words: str  # {loss} stands for a family's own, such as log-loss
    share: Callable[[int, float], float]  # of λ beside the mean loss, from m and the target's SD


@dataclass(frozen=True)
class Convention:
    """What a penalty is charged on, and whose meaning its λ has."""

    lambda_as: str = "slopewise"
    standardise: bool = True  # the terms that a penalty is charged on
    penalises_intercept: bool = False
    ddof: int = 0  # the SD divides by m less this
    centres_powers: bool = True  # before they are standardised
    # With no intercept, glmnet still divides a term by its SD, and leaves out one that has none.
    always_takes_sd: bool = False

    @property
    def charges_own_columns(self) -> bool:
        """Whether a penalty sits on the user's terms, and not on powers of centred features."""
        return not (self.standardise and self.centres_powers)

    def takes_inverse(self, family: Family) -> bool:
        """Whether users give C, which is 1/λ, as scikit-learn's classifiers have it."""
        return self.lambda_as == "sklearn" and family.has_classes

    def penalised_loss(self, kind: str, family: Family) -> PenalisedLoss:
        """Return what a model of this family minimises, with this kind of penalty."""
        course = COURSES[self.lambda_as]
        if family.is_least_squares:
            return course.lasso if kind == "lasso" else course.ridge
        words, share = _WITH_C if self.takes_inverse(family) else course.other_ridge
        return PenalisedLoss(words.format(loss=family.loss_title), share)


class Course(NamedTuple):
    """One course's way of writing things."""

    title: str
    symbols: str  # a letter for each of the PLACEHOLDERS
    loss: str  # of least squares, with no penalty
    convention: Convention
    ridge: PenalisedLoss  # of least squares
    lasso: PenalisedLoss
    other_ridge: PenalisedLoss  # of any other family


def _on_the_mean(words: str) -> PenalisedLoss:
    """Return a loss whose λ is weighed against the mean loss."""
    return PenalisedLoss(words, lambda m, spread: 1.0)


def _on_the_total(words: str) -> PenalisedLoss:
    """Return a loss whose λ is weighed against the total loss, and so counts m times less."""
    return PenalisedLoss(words, lambda m, spread: 1 / m)


_WITH_C = _on_the_total("total {loss} + (λ/2)Σ⟦θ⟧², with λ as 1/C")
_RAW = Convention(standardise=False, centres_powers=False)

COURSES = {
    "slopewise": Course(
        title="Slopewise",
        symbols="θmhyβ",
        loss="RSS/2m",
        convention=Convention(),
        ridge=_on_the_mean("RSS/2⟦m⟧ + λ·½Σ⟦θ⟧²"),
        lasso=_on_the_mean("RSS/2⟦m⟧ + λΣ|⟦θ⟧|"),
        other_ridge=_on_the_mean("mean {loss} + λ·½Σ⟦θ⟧²"),
    ),
    "ng": Course(
        title="Ng",
        symbols="θmhyβ",
        loss="RSS/2m",
        convention=replace(_RAW, lambda_as="ng", ddof=1),
        ridge=_on_the_total("RSS/2⟦m⟧ + (λ/2⟦m⟧)Σ⟦θ⟧²"),
        lasso=_on_the_total("RSS/2⟦m⟧ + (λ/⟦m⟧)Σ|⟦θ⟧|"),
        other_ridge=_on_the_total("mean {loss} + (λ/2⟦m⟧)Σ⟦θ⟧²"),
    ),
    "islr": Course(
        title="ISLR",
        symbols="βnfyγ",
        loss="RSS",
        convention=Convention("islr", centres_powers=False, always_takes_sd=True),
        ridge=PenalisedLoss(
            "RSS/2⟦m⟧ + (λ/s)·½Σ⟦θ⟧², with s the target’s SD", lambda m, spread: 1 / spread
        ),
        lasso=_on_the_mean("RSS/2⟦m⟧ + λΣ|⟦θ⟧|"),
        other_ridge=_on_the_mean("mean {loss} + λ·½Σ⟦θ⟧²"),
    ),
    "bishop": Course(
        title="Bishop",
        symbols="wNytβ",
        loss="RSS/2",
        convention=replace(_RAW, lambda_as="bishop", penalises_intercept=True),
        ridge=_on_the_total("RSS/2 + (λ/2)Σ⟦θ⟧²"),
        lasso=PenalisedLoss("RSS/2 + (λ/2)Σ|⟦θ⟧|", lambda m, spread: 0.5 / m),
        other_ridge=_on_the_total("total {loss} + (λ/2)Σ⟦θ⟧²"),
    ),
    "sklearn": Course(
        title="scikit-learn",
        symbols="wnfyβ",
        loss="RSS",
        convention=replace(_RAW, lambda_as="sklearn"),
        ridge=_on_the_total("RSS + λΣ⟦θ⟧², with λ as alpha"),
        lasso=_on_the_mean("RSS/2⟦m⟧ + λΣ|⟦θ⟧|, with λ as alpha"),
        other_ridge=_on_the_mean("mean {loss} + λ·½Σ⟦θ⟧², with λ as alpha"),
    ),
}


def convention_of(course: str | None, standardise: bool | None = None) -> Convention:
    """Return a course's convention, with `standardise` overruled if that is given."""
    if (course or "slopewise") not in COURSES:
        raise InputError(f"There is no convention {course!r}. Try {listing(COURSES, 'or')}.")
    found = COURSES[course or "slopewise"].convention
    return found if standardise is None else replace(found, standardise=standardise)


def in_symbols(text: str, course: str) -> str:
    """Return the text with this course's letters in place of the placeholders."""
    for placeholder, symbol in zip(PLACEHOLDERS, COURSES[course].symbols, strict=True):
        text = text.replace(placeholder, symbol)
    return text


def loss_words(loss: str) -> str:
    """Return a loss's name, with its m as the placeholder that a course respells."""
    return loss.replace("m", "⟦m⟧")

"""What differs from one course to the next: symbols, the loss's factor, and the meaning of λ."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from .errors import InputError
from .wording import listing

# Our own words and formulas mark their symbols like this, so that a course's can replace them and
# leave users' text alone: the coefficients, the number of rows, the prediction, the target, and
# the β of momentum and of Bayes' noise.
PLACEHOLDERS = ("⟦θ⟧", "⟦m⟧", "⟦h⟧", "⟦y⟧", "⟦β⟧")


DIVISORS = ("⟦m⟧", "⟦m⟧ − 1")  # of an SD, by ddof


class Form(NamedTuple):
    """A penalised loss as it is written. `share` is what a λ of 1 is worth beside the mean loss."""

    words: str
    share: Callable[[int, float], float]  # from the rows and the target's SD


@dataclass(frozen=True)
class Convention:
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

    def form(self, kind: str, is_linear: bool) -> Form:
        return COURSES[self.lambda_as].forms[("ridge", "lasso").index(kind) if is_linear else 2]


class Course(NamedTuple):
    title: str
    symbols: str  # for the PLACEHOLDERS
    loss: str
    convention: Convention
    forms: tuple[Form, Form, Form]  # ridge, lasso and logistic ridge


def _whole(rows: int, spread: float) -> float:
    return 1.0


def _by_rows(rows: int, spread: float) -> float:
    return 1 / rows


_LASSO = Form("RSS/2⟦m⟧ + λΣ|⟦θ⟧|", _whole)
_LOGISTIC = Form("mean log-loss + λ·½Σ⟦θ⟧²", _whole)
_SUMMED = Form("total log-loss + (λ/2)Σ⟦θ⟧²", _by_rows)
_RAW = Convention(standardise=False, centres_powers=False)

COURSES = {
    "slopewise": Course(
        "Slopewise",
        "θmhyβ",
        "RSS/2m",
        Convention(),
        (Form("RSS/2⟦m⟧ + λ·½Σ⟦θ⟧²", _whole), _LASSO, _LOGISTIC),
    ),
    "ng": Course(
        "Ng",
        "θmhyβ",
        "RSS/2m",
        replace(_RAW, lambda_as="ng", ddof=1),
        (
            Form("RSS/2⟦m⟧ + (λ/2⟦m⟧)Σ⟦θ⟧²", _by_rows),
            Form("RSS/2⟦m⟧ + (λ/⟦m⟧)Σ|⟦θ⟧|", _by_rows),
            Form("mean log-loss + (λ/2⟦m⟧)Σ⟦θ⟧²", _by_rows),
        ),
    ),
    "islr": Course(
        "ISLR",
        "βnfyγ",
        "RSS",
        Convention("islr", centres_powers=False, always_takes_sd=True),
        (
            Form("RSS/2⟦m⟧ + (λ/s)·½Σ⟦θ⟧², with s the target’s SD", lambda _, spread: 1 / spread),
            _LASSO,
            _LOGISTIC,
        ),
    ),
    "bishop": Course(
        "Bishop",
        "wNytβ",
        "RSS/2",
        replace(_RAW, lambda_as="bishop", penalises_intercept=True),
        (
            Form("RSS/2 + (λ/2)Σ⟦θ⟧²", _by_rows),
            Form("RSS/2 + (λ/2)Σ|⟦θ⟧|", lambda rows, _: 0.5 / rows),
            _SUMMED,
        ),
    ),
    "sklearn": Course(
        "scikit-learn",
        "wnfyβ",
        "RSS",
        replace(_RAW, lambda_as="sklearn"),
        (
            Form("RSS + λΣ⟦θ⟧², with λ as alpha", _by_rows),
            _LASSO._replace(words=f"{_LASSO.words}, with λ as alpha"),
            _SUMMED._replace(words=f"{_SUMMED.words}, with λ as 1/C"),
        ),
    ),
}


def convention_of(course: str | None, standardise: bool | None = None) -> Convention:
    if (course or "slopewise") not in COURSES:
        raise InputError(f"There is no convention {course!r}. Try {listing(COURSES, 'or')}.")
    found = COURSES[course or "slopewise"].convention
    return found if standardise is None else replace(found, standardise=standardise)


def takes_inverse(convention: Convention, is_linear: bool) -> bool:
    """Whether users give C, which is 1/λ."""
    return convention.lambda_as == "sklearn" and not is_linear


def in_symbols(text: str, course: str) -> str:
    for placeholder, symbol in zip(PLACEHOLDERS, COURSES[course].symbols, strict=True):
        text = text.replace(placeholder, symbol)
    return text


def loss_words(loss: str) -> str:
    """A loss's name, with its m as the placeholder that a course respells."""
    return loss.replace("m", "⟦m⟧")

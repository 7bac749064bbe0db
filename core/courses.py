"""What differs from one course to the next: symbols, the loss's factor, and the meaning of λ."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from .errors import InputError
from .wording import listing

# Our own words and formulas are written with these letters, which no keyboard types, so that a
# course's symbols can replace them and leave users' text alone: the coefficients, the number of
# rows, the prediction, the target, and the β of momentum and of Bayes' noise.
PLACEHOLDERS = "𝜃𝑚ℎ𝑦𝛽"


DIVISORS = ("𝑚", "𝑚 − 1")  # of an SD, by ddof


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


_LASSO = Form("RSS/2𝑚 + λΣ|𝜃|", _whole)
_LOGISTIC = Form("mean log-loss + λ·½Σ𝜃²", _whole)
_SUMMED = Form("total log-loss + (λ/2)Σ𝜃²", _by_rows)
_RAW = Convention(standardise=False, centres_powers=False)

COURSES = {
    "slopewise": Course(
        "Slopewise",
        "θmhyβ",
        "RSS/2m",
        Convention(),
        (Form("RSS/2𝑚 + λ·½Σ𝜃²", _whole), _LASSO, _LOGISTIC),
    ),
    "ng": Course(
        "Ng",
        "θmhyβ",
        "RSS/2m",
        replace(_RAW, lambda_as="ng", ddof=1),
        (
            Form("RSS/2𝑚 + (λ/2𝑚)Σ𝜃²", _by_rows),
            Form("RSS/2𝑚 + (λ/𝑚)Σ|𝜃|", _by_rows),
            Form("mean log-loss + (λ/2𝑚)Σ𝜃²", _by_rows),
        ),
    ),
    "islr": Course(
        "ISLR",
        "βnfyγ",
        "RSS",
        Convention("islr", centres_powers=False, always_takes_sd=True),
        (
            Form("RSS/2𝑚 + (λ/s)·½Σ𝜃², with s the target’s SD", lambda _, spread: 1 / spread),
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
            Form("RSS/2 + (λ/2)Σ𝜃²", _by_rows),
            Form("RSS/2 + (λ/2)Σ|𝜃|", lambda rows, _: 0.5 / rows),
            _SUMMED,
        ),
    ),
    "sklearn": Course(
        "scikit-learn",
        "wnfyβ",
        "RSS",
        replace(_RAW, lambda_as="sklearn"),
        (
            Form("RSS + λΣ𝜃², with λ as alpha", _by_rows),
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
    return text.translate(str.maketrans(PLACEHOLDERS, COURSES[course].symbols))


def loss_words(loss: str) -> str:
    """A loss's name, with its m as the placeholder that a course respells."""
    return loss.replace("m", "𝑚")

"""The usual slips and rival conventions. Each yields the ways in which it could have been made."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..courses import COURSES, DIVISORS, convention_of, loss_words
from ..descent import GradientDescent, watchable
from ..design import Basis, Log, Penalty, Term
from ..models import ERROR_KINDS, ErrorChoice
from ..solvers import CONVENTIONS
from ..wording import counted, number
from .working import QUANTITIES, Descent, Working

_MOST_WAYS = 8
_USUAL_RATES, _USUAL_STEPS = (0.01, 0.1), (100, 400, 1_000, 1_500)


class Way(NamedTuple):
    words: str  # as it reads after "with"
    working: Working
    then: Callable[[float], float] | None = None  # for a slip of arithmetic, not of the model


Slip = Callable[[Working], Iterator[Way]]
SLIPS: dict[str, tuple[Slip, set[str]]] = {}
_INTERVALS = "coefficient_interval confidence_interval prediction_interval"
_DESCENTS = "theta loss_after"


def slip(quantities: str = " ".join(QUANTITIES)) -> Callable[[Slip], Slip]:
    def register(ways: Slip) -> Slip:
        SLIPS[ways.__name__] = ways, {*quantities.split()}
        return ways

    return register


def _with_spec(w: Working, **changes: object) -> Working:
    return replace(w, spec=replace(w.spec, **changes))  # type: ignore[arg-type]


@slip()
def swapped(w: Working) -> Iterator[Way]:
    if (
        len(w.spec.terms) == 1
        and w.spec.family.is_least_squares
        and w.spec.terms[0].form == Basis()
    ):
        (x,), y = w.spec.features, w.spec.target
        other = _with_spec(w, target=x, terms=(Term(y),), target_power=1.0)
        term, at = (y if w.term == x else w.term), {y: w.at[x]} if w.at else {}
        yield Way(f"{x} and {y} swapped", replace(other, term=term, at=at))


@slip()
def first_row_lost(w: Working) -> Iterator[Way]:
    yield Way("the first row lost, as if it were a header", replace(w, frame=w.frame.iloc[1:]))


@slip()
def intercept(w: Working) -> Iterator[Way]:
    if w.spec.terms:
        words = "no intercept" if w.spec.intercept else "an intercept"
        yield Way(words, _with_spec(w, intercept=not w.spec.intercept))


@slip()
def feature_left_out(w: Working) -> Iterator[Way]:
    for name in w.spec.features[: 2 * _MOST_WAYS] if w.spec.terms[1:] else ():
        yield Way(f"{name} left out", replace(w, spec=w.spec.without(name)))


@slip("coefficient std_error coefficient_interval")
def standardised_units(w: Working) -> Iterator[Way]:
    for ddof, divisor in enumerate(DIVISORS):
        other = _with_spec(w, convention=replace(w.spec.convention, ddof=ddof))
        if not w.penalty or ddof == w.spec.convention.ddof:
            words = f"standardised features (their SD dividing by {divisor})"
            yield Way(words, replace(other, units="standardised"))
    if w.spec.family.is_least_squares and w.position:
        yield Way(
            "the features and the target standardised", replace(w, units="both standardised"), float
        )


@slip(_DESCENTS)
def other_scaling(w: Working) -> Iterator[Way]:
    if w.descent and not w.penalty:
        words = (
            "features that are not standardised"
            if w.descent.standardise
            else "standardised features"
        )
        yield Way(
            words, replace(w, descent=w.descent._replace(standardise=not w.descent.standardise))
        )
    if w.quantity == "theta":
        yield Way("⟦θ⟧ turned back into the data’s units", replace(w, units="data"))


@slip()
def other_divisor(w: Working) -> Iterator[Way]:
    if w.descent or w.penalty:
        ddof = 1 - w.spec.convention.ddof
        other = _with_spec(w, convention=replace(w.spec.convention, ddof=ddof))
        yield Way(f"an SD that divides by {DIVISORS[ddof]}", other)
    elif w.spec.family.is_least_squares and w.quantity in f"std_error sigma {_INTERVALS}".split():
        for less, divisor in enumerate(DIVISORS):
            other = replace(w, divisor=less, errors=ErrorChoice())
            yield Way(f"RSS divided by {divisor}, where ⟦m⟧ − p belongs", other, float)


@slip(f"loss {_DESCENTS}")
def other_loss(w: Working) -> Iterator[Way]:
    for loss in CONVENTIONS if w.spec.family.is_least_squares else ():
        yield Way(f"{loss_words(loss)} as the loss", replace(w, loss=loss))
    if not w.spec.family.is_least_squares and w.quantity != "theta":
        yield Way("the log-loss summed, not averaged", w, lambda value: value * w.design.n_cases)


@slip(_DESCENTS)
def updated_in_turn(w: Working) -> Iterator[Way]:
    if w.descent:
        words = "each ⟦θ⟧ updated using the new ones before it, not all at once"
        yield Way(words, replace(w, descent=w.descent._replace(is_simultaneous=False)))


@slip(_DESCENTS)
def miscounted_steps(w: Working) -> Iterator[Way]:
    if w.descent:
        earlier = (steps for steps in (1, 10, 50, *_USUAL_STEPS) if steps < w.descent.steps)
        for steps in sorted({*earlier, max(w.descent.steps - 1, 0), w.descent.steps + 1}):
            yield Way(counted(steps, "step"), replace(w, descent=w.descent._replace(steps=steps)))


@slip(_DESCENTS)
def other_rate(w: Working) -> Iterator[Way]:
    if not (run := w.descent):
        return
    for standardise in [run.standardise] if w.penalty else [run.standardise, not run.standardise]:
        for rate in (each for each in _USUAL_RATES if each != run.rate):
            words = f"α = {rate}, on {_features(standardise)}"
            yield Way(words, replace(w, descent=run._replace(rate=rate, standardise=standardise)))


@slip(_DESCENTS)
def uphill(w: Working) -> Iterator[Way]:
    if run := w.descent:
        other = replace(w, descent=run._replace(rate=-run.rate))
        yield Way("the gradient added, not subtracted", other, float)


@slip("theta")
def gradient_for_theta(w: Working) -> Iterator[Way]:
    if (run := w.descent) and run.steps == 1:
        start = run.start[w.position] if run.start else 0.0
        yield Way("the gradient itself, not ⟦θ⟧", w, lambda value: (start - value) / run.rate)
        yield Way("α left out", replace(w, descent=run._replace(rate=1.0)), float)


@slip(_DESCENTS)
def row_by_row(w: Working) -> Iterator[Way]:
    if run := w.descent:
        other = replace(w, descent=run._replace(is_row_by_row=True))
        yield Way("one row to a step, in order, as in stochastic descent", other, float)


@slip("coefficient prediction loss")
def one_step(w: Working) -> Iterator[Way]:
    """Exercises often stop after a step, at their own rate or a round one."""
    if w.penalty and w.penalty.kind != "ridge":
        return
    for standardise in _scalings(w):
        posed = replace(w, descent=Descent(1.0, 1, standardise)).problem
        own = w.rate or watchable(posed, GradientDescent, None).rate
        for rate in dict.fromkeys([own, *_USUAL_RATES]):
            other = replace(w, descent=Descent(rate, 1, standardise))
            words = f"one step of descent on {_features(standardise)}, at α = {number(rate)}"
            yield Way(words, other)
            if standardise and w.quantity == "coefficient":
                yield Way(f"{words}, in those units", replace(other, quantity="theta"))


def _scalings(w: Working) -> list[bool]:
    """Whether the features of a descent could have been standardised. A penalty settles it."""
    return [w.spec.convention.standardise] if w.penalty else [False, True]


def _features(standardise: bool) -> str:
    return "standardised features" if standardise else "raw features"


@slip("coefficient prediction loss")
def stopped_early(w: Working) -> Iterator[Way]:
    for standardise in _scalings(w):
        features = _features(standardise)
        for rate, steps in ((rate, steps) for rate in _USUAL_RATES for steps in _USUAL_STEPS):
            words = f"descent on {features}, stopped at step {steps:,} of α = {rate}"
            if w.exact.family.is_least_squares or w.design.n_cases <= 1_000:
                yield Way(words, replace(w, descent=Descent(rate, steps, standardise)))


@slip("r_squared")
def other_r_squared(w: Working) -> Iterator[Way]:
    if w.spec.family.is_least_squares:
        yield Way("adjusted R²", w, lambda _: w.fit.summary.adj_r_squared)
        sign = np.sign(w.fit.estimates[-1]) if len(w.spec.terms) == 1 else 1
        yield Way("the correlation r, not its square", w, lambda value: sign * max(value, 0) ** 0.5)


@slip("confidence_interval prediction_interval")
def other_interval(w: Working) -> Iterator[Way]:
    kind = "prediction" if w.quantity == "confidence_interval" else "confidence"
    yield Way(f"the {kind} interval", replace(w, quantity=f"{kind}_interval"), float)


@slip(_INTERVALS)
def z_for_t(w: Working) -> Iterator[Way]:
    yield Way("z in place of Student’s t", replace(w, uses_z=True, errors=ErrorChoice()), float)


@slip()
def common_logarithm(w: Working) -> Iterator[Way]:
    """ln(x^(1/ln 10)) is log₁₀ x."""
    logged = [term.column for term in w.spec.terms if term.form == Log()]
    if names := logged + [w.spec.target] * w.spec.response.is_logged:
        frame, power = w.frame.copy(deep=False), 1 / np.log(10)
        frame[names] = frame[names].astype(float) ** power
        at = {name: value**power if name in logged else value for name, value in w.at.items()}
        yield Way("log₁₀ in place of the natural log", replace(w, frame=frame, at=at), float)


@slip("coefficient std_error coefficient_interval")
def other_baseline(w: Working) -> Iterator[Way]:
    for name, variable in w.design.observations.variables.items():
        levels = variable.levels or ()
        for level in levels[1 : _MOST_WAYS + 1]:
            frame = w.frame.copy(deep=False)
            order = [level, *(each for each in levels if each != level)]
            codes = pd.Series(variable.codes(frame[name]), frame.index).replace(-1, np.nan)
            frame[name] = pd.Categorical(codes.map(dict(enumerate(levels))), order)
            term = f"{name} = {levels[0]}" if w.term == f"{name} = {level}" else w.term
            yield Way(f"{level} as the baseline of {name}", replace(w, frame=frame, term=term))


@slip("coefficient coefficient_interval prediction confidence_interval theta")
def other_class(w: Working) -> Iterator[Way]:
    if classes := w.design.target.classes:
        yield Way(f"{classes[0]} as the class that is modelled", _with_spec(w, positive=classes[0]))


@slip("coefficient prediction r_squared")
def default_penalty(w: Working) -> Iterator[Way]:
    if not w.spec.family.is_least_squares and not w.penalty:
        other = _with_spec(w, convention=convention_of("sklearn"))
        words = "scikit-learn’s default penalty, C = 1"
        yield Way(words, replace(other, penalty=Penalty("ridge", 1.0)))


@slip()
def other_course(w: Working) -> Iterator[Way]:
    for name, course in COURSES.items() if w.penalty else ():
        for standardise, terms in ((True, "standardised"), (False, "raw")):
            other = _with_spec(w, convention=convention_of(name, standardise))
            yield Way(f"{course.title}’s λ, on {terms} terms", other)


@slip(f"std_error {_INTERVALS}")
def other_errors(w: Working) -> Iterator[Way]:
    for kind, title in ERROR_KINDS.items() if w.spec.family.is_least_squares else ():
        if kind not in ("auto", "cluster"):
            words = f"{'textbook' if kind == 'classical' else title} standard errors"
            yield Way(words, replace(w, errors=ErrorChoice(kind, time=w.errors.time)))
    if w.spec.family.is_least_squares:
        yield Way("automatic errors", replace(w, errors=ErrorChoice("auto", time=w.errors.time)))

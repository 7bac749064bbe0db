"""The usual slips and rival conventions. Each yields the ways in which it could have been made."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..courses import COURSES, DIVISORS, convention_of, loss_words
from ..descent import GradientDescent, watchable
from ..design import Basis, Log, Penalty, Term
from ..models import CLUSTERED_KINDS, ERROR_KINDS, ErrorChoice, Errors
from ..solvers import CONVENTIONS
from ..wording import counted, number
from .calculation import QUANTITIES, Calculation, Descent

MOST_WAYS = 8
_USUAL_RATES, _USUAL_STEPS = (0.01, 0.1), (100, 400, 1_000, 1_500)


class Way(NamedTuple):
    """One way to make a slip."""

    words: str  # as it reads after "with"
    calculation: Calculation
    then: Callable[[float], float] | None = None  # for a slip of arithmetic, not of the model


Slip = Callable[[Calculation], Iterator[Way]]
SLIPS: dict[str, tuple[Slip, set[str]]] = {}
_INTERVALS = "coefficient_interval ratio_interval confidence_interval prediction_interval"
_DESCENTS = "theta loss_after"


def slip(quantities: str = " ".join(QUANTITIES)) -> Callable[[Slip], Slip]:
    """Return a decorator that lists a slip in `SLIPS`, as one that can affect these quantities."""

    def register(ways: Slip) -> Slip:
        SLIPS[ways.__name__] = ways, {*quantities.split()}
        return ways

    return register


@slip()
def swapped(c: Calculation) -> Iterator[Way]:
    if (
        len(c.spec.terms) == 1
        and c.spec.family.is_least_squares
        and c.spec.terms[0].form == Basis()
    ):
        (x,), y = c.spec.features, c.spec.target
        other = c.with_spec(target=x, terms=(Term(y),), target_power=1.0)
        term, at = (y if c.term == x else c.term), {y: c.at[x]} if c.at else {}
        yield Way(f"{x} and {y} swapped", replace(other, term=term, at=at))


@slip()
def first_row_lost(c: Calculation) -> Iterator[Way]:
    yield Way("the first row lost, as if it were a header", replace(c, frame=c.frame.iloc[1:]))


@slip()
def intercept(c: Calculation) -> Iterator[Way]:
    if c.spec.terms:
        words = "no intercept" if c.spec.intercept else "an intercept"
        yield Way(words, c.with_spec(intercept=not c.spec.intercept))


@slip()
def feature_left_out(c: Calculation) -> Iterator[Way]:
    for name in c.spec.features[: 2 * MOST_WAYS] if c.spec.terms[1:] else ():
        yield Way(f"{name} left out", c.with_model(spec=c.spec.without(name)))


@slip("coefficient std_error coefficient_interval ratio ratio_interval")
def standardised_units(c: Calculation) -> Iterator[Way]:
    for ddof, divisor in enumerate(DIVISORS):
        other = c.with_spec(convention=replace(c.spec.convention, ddof=ddof))
        if not c.penalty or ddof == c.spec.convention.ddof:
            words = f"standardised features (their SD dividing by {divisor})"
            yield Way(words, replace(other, units="standardised"))
    if c.spec.family.link.is_identity and c.position:
        yield Way(
            "the features and the target standardised", replace(c, units="both standardised"), float
        )


@slip(_DESCENTS)
def other_scaling(c: Calculation) -> Iterator[Way]:
    if c.descent and not c.penalty:
        words = (
            "features that are not standardised"
            if c.descent.standardise
            else "standardised features"
        )
        yield Way(
            words, replace(c, descent=c.descent._replace(standardise=not c.descent.standardise))
        )
    if c.quantity == "theta":
        yield Way("⟦θ⟧ turned back into the data’s units", replace(c, units="data"))


@slip()
def other_divisor(c: Calculation) -> Iterator[Way]:
    if c.descent or c.penalty:
        ddof = 1 - c.spec.convention.ddof
        other = c.with_spec(convention=replace(c.spec.convention, ddof=ddof))
        yield Way(f"an SD that divides by {DIVISORS[ddof]}", other)
    elif c.spec.family.is_least_squares and c.quantity in f"std_error sigma {_INTERVALS}".split():
        for less, divisor in enumerate(DIVISORS):
            other = replace(c.with_model(errors=ErrorChoice()), divisor=less)
            yield Way(f"RSS divided by {divisor}, where ⟦m⟧ − p belongs", other, float)


@slip(f"loss {_DESCENTS}")
def other_loss(c: Calculation) -> Iterator[Way]:
    for loss in CONVENTIONS if c.spec.family.is_least_squares else ():
        yield Way(f"{loss_words(loss)} as the loss", replace(c, loss=loss))
    if not c.spec.family.is_least_squares and c.quantity != "theta":
        words = f"the {c.spec.family.loss_title} summed, not averaged"
        yield Way(words, c, lambda value: value * c.design.n_cases)


@slip(_DESCENTS)
def updated_in_turn(c: Calculation) -> Iterator[Way]:
    if c.descent:
        words = "each ⟦θ⟧ updated using the new ones before it, not all at once"
        yield Way(words, replace(c, descent=c.descent._replace(is_simultaneous=False)))


@slip(_DESCENTS)
def miscounted_steps(c: Calculation) -> Iterator[Way]:
    if c.descent:
        earlier = (steps for steps in (1, 10, 50, *_USUAL_STEPS) if steps < c.descent.steps)
        for steps in sorted({*earlier, max(c.descent.steps - 1, 0), c.descent.steps + 1}):
            yield Way(counted(steps, "step"), replace(c, descent=c.descent._replace(steps=steps)))


@slip(_DESCENTS)
def other_rate(c: Calculation) -> Iterator[Way]:
    run = c.descent
    if run is None:
        return
    for standardise in [run.standardise] if c.penalty else [run.standardise, not run.standardise]:
        for rate in (each for each in _USUAL_RATES if each != run.rate):
            words = f"α = {rate}, on {_features(standardise)}"
            yield Way(words, replace(c, descent=run._replace(rate=rate, standardise=standardise)))


@slip(_DESCENTS)
def uphill(c: Calculation) -> Iterator[Way]:
    if run := c.descent:
        other = replace(c, descent=run._replace(rate=-run.rate))
        yield Way("the gradient added, not subtracted", other, float)


@slip("theta")
def gradient_for_theta(c: Calculation) -> Iterator[Way]:
    run = c.descent
    if run and run.steps == 1:
        start = run.start[c.position] if run.start else 0.0
        yield Way("the gradient itself, not ⟦θ⟧", c, lambda value: (start - value) / run.rate)
        yield Way("α left out", replace(c, descent=run._replace(rate=1.0)), float)


@slip(_DESCENTS)
def row_by_row(c: Calculation) -> Iterator[Way]:
    if run := c.descent:
        other = replace(c, descent=run._replace(is_row_by_row=True))
        yield Way("one row to a step, in order, as in stochastic descent", other, float)


@slip("coefficient prediction loss")
def one_step(c: Calculation) -> Iterator[Way]:
    """Yield the results of a single step, where exercises often stop, at any likely rate."""
    if c.penalty and c.penalty.kind != "ridge":
        return
    for standardise in _scalings(c):
        posed = replace(c, descent=Descent(1.0, 1, standardise)).problem
        own = c.rate or watchable(posed, GradientDescent, None).rate
        for rate in dict.fromkeys([own, *_USUAL_RATES]):
            other = replace(c, descent=Descent(rate, 1, standardise))
            words = f"one step of descent on {_features(standardise)}, at α = {number(rate)}"
            yield Way(words, other)
            if standardise and c.quantity == "coefficient":
                yield Way(f"{words}, in those units", replace(other, quantity="theta"))


def _scalings(c: Calculation) -> list[bool]:
    """Return the choices of `standardise` that a descent could have had. A penalty settles it."""
    return [c.spec.convention.standardise] if c.penalty else [False, True]


def _features(standardise: bool) -> str:
    return "standardised features" if standardise else "raw features"


@slip("coefficient prediction loss")
def stopped_early(c: Calculation) -> Iterator[Way]:
    for standardise in _scalings(c):
        features = _features(standardise)
        for rate, steps in ((rate, steps) for rate in _USUAL_RATES for steps in _USUAL_STEPS):
            words = f"descent on {features}, stopped at step {steps:,} of α = {rate}"
            if c.exact.family.is_least_squares or len(c.design.points) <= 1_000:
                yield Way(words, replace(c, descent=Descent(rate, steps, standardise)))


@slip("r_squared")
def other_r_squared(c: Calculation) -> Iterator[Way]:
    if c.spec.family.is_least_squares:
        yield Way("adjusted R²", c, lambda _: c.fit.summary.adj_r_squared)
        sign = np.sign(c.fit.estimates[-1]) if len(c.spec.terms) == 1 else 1
        yield Way("the correlation r, not its square", c, lambda value: sign * max(value, 0) ** 0.5)
    elif not c.spec.family.has_classes:
        words = "1 − RSS/TSS in place of the share of deviance explained"
        yield Way(words, c, lambda _: c.fit.training_score.r_squared)


@slip("confidence_interval prediction_interval")
def other_interval(c: Calculation) -> Iterator[Way]:
    kind = "prediction" if c.quantity == "confidence_interval" else "confidence"
    yield Way(f"the {kind} interval", replace(c, quantity=f"{kind}_interval"), float)


@slip(_INTERVALS)
def z_for_t(c: Calculation) -> Iterator[Way]:
    other = replace(c.with_model(errors=ErrorChoice()), uses_z=True)
    yield Way("z in place of Student’s t", other, float)


@slip()
def common_logarithm(c: Calculation) -> Iterator[Way]:
    """Yield the fit with logs to base 10. It uses the fact that ln(x^(1/ln 10)) is log₁₀ x."""
    logged = [term.column for term in c.spec.terms if term.form == Log()]
    names = [*logged, c.spec.target] if c.spec.response.is_logged else logged
    if names:
        frame, power = c.frame.copy(deep=False), 1 / np.log(10)
        frame[names] = frame[names].astype(float) ** power
        at = {name: value**power if name in logged else value for name, value in c.at.items()}
        yield Way("log₁₀ in place of the natural log", replace(c, frame=frame, at=at), float)


@slip("coefficient std_error coefficient_interval ratio ratio_interval")
def other_baseline(c: Calculation) -> Iterator[Way]:
    for name, variable in c.design.points.variables.items():
        levels = variable.levels or ()
        for level in levels[1 : MOST_WAYS + 1]:
            frame = c.frame.copy(deep=False)
            order = [level, *(each for each in levels if each != level)]
            codes = pd.Series(variable.codes(frame[name]), frame.index).replace(-1, np.nan)
            frame[name] = pd.Categorical(codes.map(dict(enumerate(levels))), order)
            own = f"{name} = {level}"  # after its class's name, if it has one
            is_own = c.term == own or c.term.endswith(f": {own}")
            term = c.term.removesuffix(level) + levels[0] if is_own else c.term
            yield Way(f"{level} as the baseline of {name}", replace(c, frame=frame, term=term))


@slip("coefficient coefficient_interval prediction confidence_interval theta")
def other_class(c: Calculation) -> Iterator[Way]:
    if (classes := c.design.target.classes) and not c.spec.family.is_multiclass:
        yield Way(f"{classes[0]} as the class that is modelled", c.with_spec(positive=classes[0]))


@slip("coefficient ratio prediction r_squared")
def default_penalty(c: Calculation) -> Iterator[Way]:
    if c.spec.family.has_classes and not c.penalty:
        other = c.with_spec(convention=convention_of("sklearn"))
        words = "scikit-learn’s default penalty, C = 1"
        yield Way(words, other.with_model(penalty=Penalty("ridge", 1.0)))


@slip()
def other_course(c: Calculation) -> Iterator[Way]:
    for name, course in COURSES.items() if c.penalty else ():
        for standardise, terms in ((True, "standardised"), (False, "raw")):
            other = c.with_spec(convention=convention_of(name, standardise))
            yield Way(f"{course.title}’s λ, on {terms} terms", other)


@slip(f"std_error {_INTERVALS}")
def other_errors(c: Calculation) -> Iterator[Way]:
    own_words = {"classical": "textbook standard errors", "auto": "automatic errors"}
    # The automatic errors come last, since they are one of the others.
    for kind in sorted(ERROR_KINDS, key=lambda kind: kind == "auto"):
        is_usual = kind in own_words or c.spec.family.outcome == "count"
        is_usual |= c.spec.family.is_least_squares and kind != "quasi"
        if kind in CLUSTERED_KINDS and (cluster := c.fit.errors.cluster):
            yield Way(
                f"{Errors(kind).title} errors", c.with_model(errors=ErrorChoice(kind, cluster))
            )
        elif kind not in CLUSTERED_KINDS and is_usual:
            words = own_words.get(kind, f"{Errors(kind).title} standard errors")
            yield Way(words, c.with_model(errors=replace(c.errors, kind=kind, lags=None)))

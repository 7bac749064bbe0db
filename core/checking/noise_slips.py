"""The slips of a course on counts, proportions and classes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ..families import LINEAR, LOG, NEGATIVE_BINOMIAL, POISSON
from ..spelling import level_name
from .calculation import ALL_FEATURES, Calculation
from .slips import MOST_WAYS, Way, slip

_OF_A_TERM = "coefficient std_error coefficient_interval ratio ratio_interval"


@slip()
def other_noise(c: Calculation) -> Iterator[Way]:
    family = c.spec.family
    if family.takes_exposure:
        for rival in (each for each in (POISSON, NEGATIVE_BINOMIAL) if each != family):
            yield Way(f"{rival.title} noise", c.with_spec(family=rival))
        logged = c.with_spec(family=LINEAR, exposure=None, target_power=0.0)
        if c.spec.exposure is None and c.design.y.min() > 0:
            yield Way(f"least squares on the log of {c.spec.target}", logged)
    if not (family.is_least_squares or family.has_classes or c.spec.size):
        yield Way("least squares", c.with_spec(family=LINEAR))


@slip()
def size_left_out(c: Calculation) -> Iterator[Way]:
    exposure, trials = c.spec.exposure, c.spec.trials
    if exposure is not None:
        yield Way(f"the exposure, {exposure}, left out", c.with_spec(exposure=None))
    if trials is not None and c.spec.weights is None:
        words = f"each share counted once, whatever its {trials}"
        yield Way(words, c.with_spec(weights=trials, weight_power=-1), float)


@slip("prediction confidence_interval successes")
def other_size(c: Calculation) -> Iterator[Way]:
    if c.spec.size is None or c.spec.size not in c.at:
        return
    name, size = c.spec.size, float(c.at[c.spec.size])
    if c.spec.exposure is not None:
        yield Way(f"the rate, not multiplied by {name}", c, lambda value: value / size)
    elif c.quantity == "successes":
        yield Way(f"the probability, not multiplied by {name}", c, lambda value: value / size)
    else:
        yield Way("the expected successes, not their probability", c, lambda value: value * size)


@slip("prediction confidence_interval")
def not_turned_back(c: Calculation) -> Iterator[Way]:
    link = c.spec.family.link
    if link.is_identity or c.spec.family.is_multiclass:
        return
    yield Way(f"the {link.units}, not turned back", c, lambda value: float(link(np.array(value))))
    if link != LOG:
        yield Way("the odds, not the probability", c, lambda value: np.divide(value, 1 - value))


@slip("coefficient coefficient_interval")
def ratio_for_coefficient(c: Calculation) -> Iterator[Way]:
    if c.spec.family.link.ratio_title:
        yield Way("e to the coefficient, which is the ratio", c, lambda v: np.exp(min(v, 700)))


@slip("ratio ratio_interval")
def other_ratio(c: Calculation) -> Iterator[Way]:
    if not c.value > 0:
        return
    yield Way("the coefficient itself, not e to it", c, np.log)
    yield Way("the ratio the other way up", c, np.reciprocal)
    yield Way("the change as a share, which is the ratio less 1", c, lambda value: value - 1)
    yield Way("the change in per cent", c, lambda value: 100 * (value - 1))
    yield Way("1 + the coefficient, not e to it", c, lambda value: 1 + np.log(value))
    yield Way("10 to the coefficient, not e", c, lambda value: 10 ** min(np.log(value), 300))
    if c.quantity == "ratio_interval":
        ratio = replace(c, quantity="ratio").value
        words = "the coefficient’s margin put round the ratio"
        yield Way(words, c, lambda value: ratio + np.log(value / ratio))


@slip("coefficient_interval ratio_interval")
def profile_interval(c: Calculation) -> Iterator[Way]:
    if not (c.spec.family.estimates_scale or c.penalty):
        words = "the profile likelihood, as R’s confint has it"
        yield Way(words, replace(c, is_profiled=True), float)


@slip(_OF_A_TERM)
def other_baseline_class(c: Calculation) -> Iterator[Way]:
    if not c.spec.family.is_multiclass:
        return
    classes = c.design.target.classes or ()
    names = c.frame[c.spec.target].astype(object).map(level_name, na_action="ignore")
    own, column = divmod(c.position, c.design.n_terms)
    for baseline in (*classes[1:MOST_WAYS], classes[-1]):
        frame = c.frame.copy(deep=False)
        frame[c.spec.target] = pd.Categorical(names, [*dict.fromkeys([baseline, *classes])])
        name = classes[0] if classes[own + 1] == baseline else classes[own + 1]
        other = replace(c, frame=frame, term=f"{name}: {c.design.labels[column]}")
        yield Way(f"{baseline} as the baseline class", other, float)


@slip("deviance")
def other_deviance(c: Calculation) -> Iterator[Way]:
    summary = c.fit.summary
    yield Way("the null deviance", c, lambda _: summary.null_deviance)
    yield Way("the factor of 2 left out", c, lambda value: value / 2)
    yield Way("−2 times the log-likelihood", c, lambda _: -2 * summary.log_likelihood)
    yield Way("Pearson’s χ²", c, lambda _: summary.pearson_chi_squared)
    yield Way("AIC", c, lambda _: summary.aic)


@slip("deviance_drop")
def other_drop(c: Calculation) -> Iterator[Way]:
    fit, is_whole = c.exact, c.term == ALL_FEATURES
    every = len(fit.working) - c.spec.intercept * fit.target.n_predictors
    df = every if is_whole else fit.anova().at[c.term, "df"]
    yield Way("the factor of 2 left out", c, lambda value: value / 2)
    yield Way("the drop divided by its degrees of freedom", c, lambda value: value / df)
    words = "the F of quasi-likelihood: the drop over its degrees of freedom and the dispersion"
    yield Way(words, c, lambda value: np.divide(value / df, fit.summary.dispersion))
    if not is_whole:
        in_order = fit.anova(sequential=True).at[c.term, "statistic"]
        yield Way("the terms added in order, as R’s anova adds them", c, lambda _: in_order)
    if c.term in c.design.coefficient_labels:
        wald = fit.coefficients.at[c.term, "statistic"] ** 2
        yield Way("Wald’s z² in its place", c, lambda _: wald)
    if fit.family.has_shape and (is_whole or c.term in c.spec.features):
        spec = replace(c.spec, terms=(), interactions=()) if is_whole else c.spec.without(c.term)
        smaller = replace(c.with_model(spec=spec), quantity="deviance")

        def twice_the_gain(_: float) -> float:
            return 2 * (fit.summary.log_likelihood - smaller.exact.summary.log_likelihood)

        yield Way("a shape of its own for each model, as on Compare", smaller, twice_the_gain)
        words = "the deviances of two fits subtracted, though their shapes differ"
        yield Way(words, smaller, lambda value: value - fit.summary.deviance)


@slip("dispersion")
def other_dispersion(c: Calculation) -> Iterator[Way]:
    summary = c.fit.summary
    words = "the deviance in place of Pearson’s χ², as some books have it"
    yield Way(words, c, lambda _: summary.deviance / summary.df_residual)
    words = "Pearson’s χ² divided by ⟦m⟧, where ⟦m⟧ − p belongs"
    yield Way(words, c, lambda _: summary.pearson_chi_squared / summary.n_used)
    yield Way("its square root, which multiplies the standard errors", c, np.sqrt)
    yield Way("the negative binomial’s shape", c, lambda _: summary.shape)
    yield Way("1 over the negative binomial’s shape", c, lambda _: 1 / summary.shape)

"""Quantile residuals, the checks of each family's noise, and other noise as a cure."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from core import diagnostics, fit_model, read_table
from core.explain import assess, cure_effects, cure_title

TRIALS = 8
FAMILIES = ["poisson", "negative_binomial", "binomial", "laplace", "logistic", "softmax"]


def drawn(family, random, x):
    mean, chance = np.exp(0.8 + 0.6 * x), special.expit(x)
    match family:
        case "poisson":
            return random.poisson(mean)
        case "negative_binomial":
            return random.negative_binomial(1.5, 1.5 / (1.5 + mean))
        case "binomial":
            return random.binomial(TRIALS, chance)
        case "laplace":
            return random.laplace(2 * x)
        case "logistic":
            return random.binomial(1, chance)
    scores = np.outer(x, [0, 1, -1]) + random.gumbel(size=(len(x), 3))
    return np.array(list("abc"))[scores.argmax(axis=1)]


def table(noise, seed=0, rows=200):
    random = np.random.default_rng(seed)
    x = random.normal(size=rows)
    return pd.DataFrame({"x": x, "y": drawn(noise, random, x), "tries": TRIALS})


def fitted(frame, family):
    trials = {"trials": "tries"} if family == "binomial" else {}
    return fit_model(frame, "y", ["x"], family=family, **trials)


def noise_cures(frame, target="y", family="linear"):
    cures = diagnostics.find_cures(fit_model(frame, target, ["x"], family=family))
    return {cure_title(c): cure_effects(cures, c) for c in cures.found if c.kind == "noise"}


@pytest.mark.parametrize("family", ["poisson", "negative_binomial", "binomial", "logistic"])
def test_a_quantile_residual_lies_within_its_count_s_step(family):
    frame = table(family)
    fit = fitted(frame, family)
    mean = np.asarray(fit.fitted)
    if family == "negative_binomial":
        noise = stats.nbinom(fit.summary.shape, fit.summary.shape / (fit.summary.shape + mean))
    elif family == "poisson":
        noise = stats.poisson(mean)
    else:
        noise = stats.binom(TRIALS if family == "binomial" else 1, mean)
    first, again, other = (diagnostics.misses_of(fit, seed).values for seed in (1, 1, 2))
    places = (special.ndtr(first) - noise.cdf(frame["y"] - 1)) / noise.pmf(frame["y"])
    assert places.between(0, 1).all() and stats.kstest(places, "uniform").pvalue > 0.01
    assert first.equals(again) and not first.equals(other)


def test_laplace_s_quantile_residuals_are_scipy_s():
    fit = fitted(table("laplace"), "laplace")
    expected = stats.norm.ppf(stats.laplace.cdf(fit.residuals, scale=fit.summary.scale))
    np.testing.assert_allclose(diagnostics.misses_of(fit).values, expected, atol=1e-9)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_right_noise_gives_a_standard_bell(family):
    misses = diagnostics.misses_of(fitted(table(family, rows=2_000), family))
    assert stats.kstest(misses.values, "norm").pvalue > 0.01


def test_expected_counts_add_up_each_row_s_probabilities():
    frame = table("poisson")
    fit = fitted(frame, "poisson")
    found = diagnostics.frequencies(fit)
    counts = found.starts[:-1, None]
    expected = stats.poisson.pmf(counts, fit.fitted.to_numpy()).sum(axis=1)
    np.testing.assert_allclose(found.expected[:-1], expected)
    np.testing.assert_array_equal(found.observed[:-1], (frame["y"].to_numpy() == counts).sum(1))
    assert found.observed.sum() == len(frame) == pytest.approx(found.expected.sum())


@pytest.mark.parametrize("family", FAMILIES)
def test_the_right_noise_seldom_raises_an_alarm(family):
    fits = (fitted(table(family, seed, 120), family) for seed in range(40))
    alarms = [check.severity > 0 for fit in fits for check in diagnostics.checks_for(fit)]
    assert np.mean(alarms) < 0.12


def test_extra_spread_is_found_and_cured_by_the_negative_binomial():
    frame = table("negative_binomial")
    assert "more spread" in {c.found for c in diagnostics.checks_for(fitted(frame, "poisson"))}
    assert list(noise_cures(frame, family="poisson")) == ["Model a count: negative binomial"]
    assert not noise_cures(table("poisson"), family="poisson")


def test_the_spread_is_not_called_sound_when_fit_calls_it_too_wide():
    votes = read_table("data/votes.csv").frame
    fit = fit_model(votes, "For Dole", ["Left to right"], family="binomial", trials="Voters")
    assert fit.summary.is_overdispersed
    assert diagnostics.checks_for(fit)[1].found == "perhaps more spread"


def test_the_median_s_intervals_are_said_to_allow_for_uneven_spread():
    frame = table("laplace")
    frame["y"] = (frame["y"] - 2 * frame["x"]) * np.exp(frame["x"])
    assert "in use allow for the spread" in assess(fitted(frame, "laplace"))[1]


def test_least_squares_on_counts_is_offered_poisson_with_its_before_and_after():
    effects = noise_cures(table("poisson"))["Model a count: Poisson"]
    before, after = map(int, effects[-1].removeprefix("AIC: ").split(" → "))
    assert after == round(fitted(table("poisson"), "poisson").summary.aic) < before


@pytest.mark.parametrize("name", ["Body mass (g)", "Years"])
def test_a_whole_number_with_a_unit_is_not_offered_a_count_model(name):
    frame = table("poisson").rename(columns={"y": name})
    assert not any("count" in title for title in noise_cures(frame, name))


def test_a_rounded_gaussian_is_offered_no_other_noise():
    frame = table("laplace")
    frame["y"] = np.random.default_rng(1).normal(50 + 5 * frame["x"], 3).round()
    assert not noise_cures(frame)


def test_outliers_are_offered_the_median_line():
    frame = table("laplace", rows=60)
    frame.loc[:2, "y"] += 40
    assert "Fit the median line: Laplace noise" in noise_cures(frame)

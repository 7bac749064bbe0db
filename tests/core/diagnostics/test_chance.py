"""Each 95% band leaves out one in twenty of what a right model gives, by seeded simulation."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from core import fit_linear, fit_logistic, fit_penalised
from core.demos.sampling import Experiment, simulate
from core.diagnostics.chance import count_band
from core.diagnostics.classification import fitted_calibration
from core.diagnostics.gaussian import histogram, quantile_table, usual_bins
from core.diagnostics.misses import projection_of
from core.models import Projection


def residuals_of(x, samples):
    """Raw and standardised residuals of Gaussian samples, a row for each."""
    errors, inverse = np.random.default_rng(7).normal(size=(samples, len(x))), np.linalg.pinv(x)
    residuals = errors - errors @ inverse.T @ x.T
    variances = np.sum(residuals**2, axis=1, keepdims=True) / (len(x) - x.shape[1])
    return residuals, residuals / np.sqrt(variances * (1 - np.sum(x * inverse.T, axis=1)))


def model(rows, features, intercept):
    """Skewed features, so that leverages differ. Gives X and the product's view of it."""
    x = np.random.default_rng(rows).exponential(size=(rows, features + 1))
    frame = pd.DataFrame(x).add_prefix("x")
    fit = fit_linear(frame, "x0", frame.columns[1:], intercept=intercept)
    x[:, 0] = 1
    return x[:, 1 - intercept :], projection_of(fit)


def outside(table, ordered):
    return (ordered < table["lower"].to_numpy()) | (ordered > table["upper"].to_numpy())


def bars_outside(bars):
    return (bars.density < bars.lower) | (bars.density > bars.upper)


@pytest.mark.parametrize(
    "shape",
    [
        (8, 1, True),
        (25, 12, True),
        (60, 1, False),
        (235, 1, True),
        (401, 45, True),
        (500, 2, False),
        (3_000, 5, True),
    ],
)
def test_the_quantile_band_holds_at_every_rank(shape):
    x, projection = model(*shape)
    ordered = np.sort(residuals_of(x, 2_000)[1])
    missed = outside(quantile_table(pd.Series(ordered[0]), projection), ordered)
    assert missed.mean() == pytest.approx(0.05, abs=0.008)
    np.testing.assert_allclose(missed.mean(axis=0), 0.05, atol=0.03)


def test_the_band_on_the_sampling_page():
    first = [simulate(Experiment(samples=20, seed=seed)).first for seed in range(600)]
    ordered = np.sort([sample["standardised"] for sample in first])
    table = quantile_table(first[0]["standardised"], Experiment().projection)
    assert outside(table, ordered).mean() == pytest.approx(0.05, abs=0.012)
    np.testing.assert_allclose(table["theoretical"], stats.norm.ppf((np.arange(25) + 0.5) / 25))


def test_the_band_of_a_penalised_fit():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(60, 3)), columns=[*"abc"])
    fits = [
        fit_penalised(frame.assign(y=frame.a + noise), "y", [*"abc"], "ridge", 0.05)
        for noise in random.normal(size=(150, 60))
    ]
    ordered = np.sort([fit.residuals / fit.residuals.std(ddof=0) for fit in fits])
    table = quantile_table(pd.Series(ordered[0]), projection_of(fits[0]))
    assert outside(table, ordered).mean() == pytest.approx(0.05, abs=0.02)


def test_a_thinned_plot_keeps_its_band_true():
    errors = np.random.default_rng(0).normal(size=(300, 20_000))
    ordered = np.sort(stats.zscore(errors, axis=1))
    table = quantile_table(pd.Series(ordered[0]))
    assert outside(table, ordered[:, table.index]).mean() == pytest.approx(0.05, abs=0.012)


@pytest.mark.parametrize("shape", [(80, 3, True), (401, 45, True), (2_000, 2, False)])
def test_the_histogram_band_allows_for_the_fitted_sigma(shape):
    x, projection = model(*shape)
    missed = [
        bars_outside(histogram(each, np.sqrt(np.mean(each**2)), usual_bins(len(x)), projection))
        for each in residuals_of(x, 120)[0]
    ]
    assert np.mean(missed) == pytest.approx(0.05, abs=0.017)


def test_few_wide_bars_are_where_the_fitted_sigma_tells_most():
    projection = Projection.onto(np.ones((3_000, 1)))
    samples = stats.zscore(np.random.default_rng(0).normal(size=(500, 3_000)), axis=1)
    missed = np.mean([bars_outside(histogram(each, 1, 7, projection)) for each in samples], axis=0)
    assert missed[3] == pytest.approx(0.05, abs=0.025)


@pytest.mark.parametrize("rows", [25, 1_000])
def test_the_histogram_of_true_errors(rows):
    samples = np.random.default_rng(0).normal(0, 2, (200, rows))
    histograms = [histogram(sample, 2, usual_bins(rows)) for sample in samples]
    assert np.mean(list(map(bars_outside, histograms))) == pytest.approx(0.05, abs=0.015)
    first = histograms[0]
    expected = np.histogram(samples[0], first.edges, density=True)[0]
    np.testing.assert_allclose(first.density, expected)
    assert np.trapezoid(first.curve_y, first.curve_x) == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize("trials", [200, 1_000_000])
def test_binomial_limits(trials):
    chances = np.array([0.1, 0.5, 0.97])
    lower, upper = count_band(trials, chances)
    held = stats.binom.cdf(upper, trials, chances) - stats.binom.cdf(lower - 1, trials, chances)
    np.testing.assert_allclose(held, 0.95, atol=0.25 / np.sqrt(trials))


@pytest.mark.parametrize("rows", [100, 1_500])
def test_binned_logistic_residuals_allow_for_the_fit(rows):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 3)), columns=[*"abc"])
    chances, held = special.expit(frame.a - frame.b / 2 - 0.5), []
    for draws in random.uniform(size=(150, rows)):
        table = fitted_calibration(fit_logistic(frame.assign(y=draws < chances), "y", [*"abc"]))
        held += list(table["observed"].between(table["lower"], table["upper"]))
    assert np.mean(held) == pytest.approx(0.95, abs=0.015)

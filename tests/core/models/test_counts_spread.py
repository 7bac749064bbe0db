"""The negative binomial, the tests of fit, and errors for counts that vary more than Poisson's."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import optimize, stats

from core import compare_fits, fit_model, fit_penalised
from core.explain import dispersion_sentence, goodness_of_fit_sentence
from core.families import NEGATIVE_BINOMIAL
from core.solvers import pose, pose_with_ridge, standardised
from tests.support.count_worlds import WORLDS, World

SPREAD = World(80, square=0.6, exposure_sd=0.4).sample(np.random.default_rng(0))
SPREAD = SPREAD.assign(z=np.sin(np.arange(80)), n=1 + np.arange(80) % 3)
X = sm.add_constant(SPREAD[["x", "z"]])


def fitted(family="negative_binomial", features=("x", "z"), frame=SPREAD, **options):
    return fit_model(frame, "y", features, family=family, exposure="exposure", **options)


def test_the_negative_binomial_is_that_of_maximum_likelihood():
    outside = sm.NegativeBinomial(SPREAD["y"], X, exposure=SPREAD["exposure"])
    best = outside.fit(method="newton", start_params=[1.5, 0.5, 0, 0.5], disp=0)
    fit = fitted()
    assert [*fit.estimates, 1 / fit.summary.shape] == pytest.approx([*best.params], rel=1e-6)
    assert fit.summary.aic == pytest.approx(best.aic)
    noise = sm.families.NegativeBinomial(alpha=best.params["alpha"])
    held = sm.GLM(SPREAD["y"], X, noise, exposure=SPREAD["exposure"]).fit(tol=1e-12)
    assert [*fit.coefficients["std_error"]] == pytest.approx([*held.bse], rel=1e-6)
    assert fit.summary.deviance == pytest.approx(held.deviance, rel=1e-6)


@pytest.mark.parametrize("role", ["counts", "weights"])
def test_a_row_that_counts_twice_is_two_rows(role):
    fit, full = fitted(**{role: "n"}), fitted(frame=SPREAD.loc[SPREAD.index.repeat(SPREAD["n"])])
    assert fit.estimates == pytest.approx(full.estimates)
    assert (fit.summary.shape, fit.summary.aic) == pytest.approx(
        (full.summary.shape, full.summary.aic)
    )


def test_every_refit_finds_its_own_shape():
    fit = fitted()
    half = fit.design.observations.part(np.arange(40))
    alone = fitted(frame=SPREAD.head(40))
    assert fit.model.fit(half).summary.shape == pytest.approx(alone.summary.shape)
    assert fit.model.solve(half)[1] == pytest.approx(alone.working)


def test_ridge_minimises_over_the_shape_too():
    fit = fit_penalised(SPREAD, "y", ["x"], strength=0.5, family="negative_binomial")
    x = stats.zscore(SPREAD["x"])

    def loss(at):
        shape, means = np.exp(at[2]), np.exp(at[0] + at[1] * x)
        chances = stats.nbinom.logpmf(SPREAD["y"], shape, shape / (shape + means))
        return 0.5 * at[1] ** 2 / 2 - chances.mean()

    best = optimize.minimize(loss, [1, 0, 0]).x
    assert [*fit.standardised, np.log(fit.summary.shape)] == pytest.approx(best, abs=1e-4)


def test_descent_holds_the_shape_at_its_estimate():
    fit = fitted()
    design = fit.model.design(SPREAD)
    plain = pose(design, standardised(design))
    assert plain.design.family.shape == pytest.approx(fit.summary.shape)
    for problem in (plain, pose_with_ridge(design, 0.5)):
        assert problem.loss.gradient(problem.optimum) == pytest.approx(0, abs=1e-6)


def test_counts_with_no_extra_spread_get_poissons_fit():
    even = SPREAD.assign(y=np.round(5 * SPREAD["exposure"] * np.exp(SPREAD["x"] / 2)))
    fit, poisson = fitted(frame=even), fitted("poisson", frame=even)
    pd.testing.assert_frame_equal(fit.coefficients, poisson.coefficients)
    assert fit.summary.aic == pytest.approx(poisson.summary.aic + 2)
    assert "this is Poisson’s fit" in dispersion_sentence(fit)
    assert "vary less than Poisson" in dispersion_sentence(poisson)


def test_the_slope_and_curvature_are_those_of_the_loss():
    family = type(NEGATIVE_BINOMIAL)(shape=0.7)
    y, at, step = np.array([0.0, 3, 40]), np.array([1.0, -2, 3]), 1e-5
    for value, change in ((family.loss, family.slope), (family.slope, family.curvature)):
        assert (value(y, at + step) - value(y, at - step)) / (2 * step) == pytest.approx(
            change(y, at)
        )


def test_compare_goes_by_likelihood():
    poisson, small, large = fitted("poisson"), fitted(features=["z"]), fitted()
    table = compare_fits(poisson, small, large)
    gain = large.summary.log_likelihood - small.summary.log_likelihood
    assert table["statistic"].iloc[2] == pytest.approx(2 * gain)
    assert [*table["aic"]] == [each.summary.aic for each in (poisson, small, large)]


def test_the_tests_of_fit_and_quasi_errors_are_statsmodels():
    model = sm.GLM(SPREAD["y"], X, sm.families.Poisson(), exposure=SPREAD["exposure"])
    outside, fit = model.fit(scale="X2", use_t=True, tol=1e-12), fitted("poisson", errors="quasi")
    summary = fit.summary
    assert (summary.pearson_chi_squared, summary.dispersion) == pytest.approx(
        (outside.pearson_chi2, outside.scale)
    )
    assert np.log([summary.deviance_p_value, summary.pearson_p_value]) == pytest.approx(
        stats.chi2.logsf([outside.deviance, outside.pearson_chi2], 77)
    )
    assert [*fit.coefficients["p_value"]] == pytest.approx([*outside.pvalues], rel=1e-5)


def test_small_means_are_said_to_spoil_the_test_of_fit():
    small, large = (
        fitted("poisson", ["x"], World(40, mean=mean).sample(np.random.default_rng(0)))
        for mean in (1, 50)
    )
    assert "too few for the test" in goodness_of_fit_sentence(small)
    assert "no more than chance" in goodness_of_fit_sentence(large)


def test_single_trials_have_no_dispersion():
    frame = SPREAD.assign(y=1 * (SPREAD["y"] > 4), one=1)
    fit = fit_model(frame, "y", ["x"], family="binomial", trials="one", errors="auto")
    assert fit.errors.is_textbook
    assert dispersion_sentence(fit) == goodness_of_fit_sentence(fit) == ""


def test_the_library_warns_and_automatic_tests_allow_for_the_spread():
    plain, automatic = fitted("poisson"), fitted("poisson", errors="auto")
    assert plain.errors.is_textbook
    assert any("textbook intervals are too narrow" in note for note in plain.notes)
    assert any("times the variance of Poisson noise" in note for note in automatic.notes)
    assert (automatic.anova()["p_value"] > plain.anova()["p_value"]).all()
    test = compare_fits(fitted("poisson", ["x"], errors="auto"), automatic).iloc[1]
    assert test["p_value"] == pytest.approx(automatic.coefficients.loc["z", "p_value"])


@pytest.mark.parametrize(
    "name", ["variance mean + mean², 30 rows", "trials correlated 0.2, 200 rows"]
)
def test_automatic_intervals_hold_when_the_textbooks_do_not(name):
    plain, automatic, _ = WORLDS[name].coverage(50)
    assert plain < 0.7
    assert automatic >= 0.9


def test_they_are_little_wider_when_poisson_is_right():
    assert WORLDS["Poisson, 30 rows"].coverage(40)[2] < 1.2

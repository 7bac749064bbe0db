"""A table of frequencies is checked as the same table written out in full is."""

from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from core import diagnostics
from core.demos import own_coverage
from core.design import model_spec, observe, with_test_rows
from core.explain import cure_effects, cure_title
from core.models import ErrorChoice, Model
from core.validation import Split
from tests.support.gamma import Gamma, claims

MODELS = {
    "linear": {"target": "cost"},
    "weighted": {"target": "cost", "weights": "w", "offset": "size", "target_power": 0.5},
    "gamma": {"target": "cost", "family": Gamma(), "weights": "w", "offset": "size"},
    "logistic": {"target": "dear", "family": "logistic", "offset": "size"},
}


def both_fits(name, times=1, time=None):
    """The fit to a counted table, and to that table written out. Each has a test set."""
    table = claims(rows=160).eval("n = n * @times\ndear = cost > 2_000")
    fits = []
    for counts, frame in (("n", table), (None, table.loc[table.index.repeat(table["n"])])):
        spec = model_spec(features=["age", "group"], counts=counts, **MODELS[name])
        rows = with_test_rows(observe(frame.loc[:119], spec), frame.loc[120:])
        fits.append(Model(spec, errors=ErrorChoice(time=time)).fit(rows))
    return fits


def assert_alike(find, fits):
    counted, written_out = (np.asarray(find(fit), float) for fit in fits)
    np.testing.assert_allclose(counted, written_out, rtol=1e-6, atol=1e-12)


@pytest.mark.parametrize("times", [1, 25])
@pytest.mark.parametrize("name", MODELS)
def test_the_checks(name, times):
    fits = both_fits(name, times, time="size")
    counted, written_out = map(diagnostics.checks_for, fits)
    assert [astuple(each)[:4] for each in counted] == [astuple(each)[:4] for each in written_out]
    assert "unknown" not in {each.status for each in counted}
    assert_alike(lambda fit: [astuple(each)[4:] for each in diagnostics.checks_for(fit)], fits)


@pytest.mark.parametrize("times", [1, 25])
def test_the_plots(times):
    def quantiles(fit):
        scaled = diagnostics.standardised_residuals(fit, diagnostics.misses_of(fit))
        return diagnostics.quantile_table(scaled, diagnostics.projection_of(fit)).reset_index()

    def bars(fit):
        residuals, span = fit.weighted_residuals.to_numpy(), diagnostics.projection_of(fit)
        found = diagnostics.histogram(residuals, fit.summary.sigma_ml, 15, span)
        return found.density, found.lower, found.upper

    def trend(fit):
        points = fit.design.points
        residuals = fit.residuals.to_numpy()
        return diagnostics.local_means(points.inputs["age"], residuals, counts=points.counts)

    fits = both_fits("weighted", times)
    for find in (quantiles, bars, trend):
        assert_alike(find, fits)
    counted, written_out = (set(diagnostics.outlying_rows(fit).index) for fit in fits)
    assert counted == written_out


def test_a_table_that_is_sorted_by_its_target_gets_no_false_trend():
    x, misses = np.repeat([1.0, 2.0, 3.0], 2), np.tile([-1.0, 1.0], 3)
    across, up = diagnostics.local_means(x, misses, counts=np.full(6, 100.0))
    np.testing.assert_allclose(across, np.repeat([1, 2, 3], 4))
    np.testing.assert_allclose(up, 0)


@pytest.mark.parametrize("name", ["linear", "weighted"])
def test_the_cures(name):
    def said(fit):
        cures = diagnostics.find_cures(fit)
        return [(cure_title(each), cure_effects(cures, each)) for each in cures.found]

    counted, written_out = map(said, both_fits(name, time="age"))
    assert counted == written_out != []


def test_the_classifier():
    fits = both_fits("logistic")
    counted, written_out = map(diagnostics.score_classifier, fits)
    for part in ("training", "held_out", "test"):
        ours, theirs = getattr(counted, part), getattr(written_out, part)
        assert ours.confusion(0.4) == theirs.confusion(0.4)
        assert ours.auc == pytest.approx(theirs.auc)
        assert np.trapezoid(*ours.roc[::-1]) == pytest.approx(theirs.auc)
    pd.testing.assert_frame_equal(counted.calibration, written_out.calibration)
    pd.testing.assert_frame_equal(counted.held_out_calibration, written_out.held_out_calibration)
    lines = [diagnostics.straight_line_fit(fit.design) for fit in fits]
    assert diagnostics.impossible_counts(lines[0]) == diagnostics.impossible_counts(lines[1])


@pytest.mark.parametrize("name", ["weighted", "gamma"])
def test_the_learning_curve_and_the_errors_of_a_form(name):
    def errors(fit):
        score = diagnostics.plain_forms(diagnostics.Judge(fit.model, fit.design, "age", Split()))[1]
        return score.training, score.validation, score.std_error, score.test

    fits = both_fits(name)
    assert_alike(errors, fits)
    if name == "weighted":
        assert_alike(lambda fit: diagnostics.learning_curve(fit).iloc[3:], fits)


def test_the_simulated_intervals():
    def margins(fit):
        return [each.margins for each in own_coverage(fit, 1, 5, 0).automatic.values()]

    assert_alike(margins, both_fits("weighted", time="size"))


@pytest.mark.parametrize("family", ["linear", "logistic"])
def test_trillions_of_cases_are_never_written_out(family):
    table = pd.DataFrame({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1], "n": np.array([4, 1, 2, 5]) * 1e12})
    fit = Model(model_spec("y", ["x"], family=family, counts="n")).fit(table)
    noise = sm.families.Gaussian() if family == "linear" else sm.families.Binomial()
    oracle = sm.GLM(table.y, sm.add_constant(table.x), noise, freq_weights=table.n / 1e12)
    spreads = diagnostics.bootstrap(fit, 400, 0).table["std_error"]
    np.testing.assert_allclose(spreads, oracle.fit(cov_type="HC0").bse / 1e6, rtol=0.12)
    failed = [each.topic for each in diagnostics.find_cures(fit).before.checks if each.severity]
    assert ("Normality" in failed) == (family == "linear")
    unseen = diagnostics.learning_curve(fit)["unseen"].iloc[-1]
    assert unseen == pytest.approx(fit.training_score.error, rel=0.02)

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from statsmodels.tsa.adfvalues import mackinnoncrit

from core import evaluate, fit_linear
from core.design import Log
from core.models.series.differences import differences_of
from core.models.series.walks import unit_root_limit
from tests.support.data import example

YEARS = np.arange(1900, 2000)


def remembering(random, memory, drift=0.0):
    return lfilter([1], [1, -memory], random.standard_normal(len(YEARS)) + drift)


def fitted(x, y, errors="auto"):
    return fit_linear(pd.DataFrame({"year": YEARS, "x": x, "y": y}), "y", ["x"], errors=errors)


@pytest.mark.parametrize("drift", [0, 0.5])
def test_unrelated_walks_are_seldom_said_to_be_related(drift):
    random = np.random.default_rng(0)
    fits = [fitted(*(remembering(random, 1, drift) for _ in "xy")) for _ in range(40)]
    assert np.mean([fit.errors.wandering == ("y", "x") for fit in fits]) >= 0.75
    assert np.mean([fit.coefficients.loc["x", "p_value"] < 0.05 for fit in fits]) <= 0.125


@pytest.mark.parametrize(
    "feature",
    [
        lambda random: remembering(random, 0.5),
        lambda random: remembering(random, 1, 0.3),
        lambda _: YEARS / 10,
        lambda _: (YEARS - 1900) ** 2 / 1000,
        lambda _: 5.0 * (YEARS > 1950),
    ],
    ids=["stationary", "cointegrated", "trend", "curved trend", "switch"],
)
def test_a_true_relation_with_noise_that_comes_back_keeps_its_interval(feature):
    random = np.random.default_rng(0)
    for x in (feature(random) for _ in range(8)):
        assert fitted(x, x + remembering(random, 0.6)).coefficients.notna().all(axis=None)


@pytest.mark.parametrize(("name", "time"), [("nile", "Year"), ("co2", "Date")])
def test_the_examples_keep_their_trends(name, time):
    frame = example(name)
    fit = fit_linear(frame, frame.columns.drop(time)[0], [time], errors="auto")
    assert fit.errors.kind == "ar1" and fit.coefficients["p_value"].iloc[1] < 0.05


def test_what_is_withheld_is_withheld_everywhere_and_other_errors_are_warned_of():
    random = np.random.default_rng(1)
    x, y = (remembering(random, 1, 0.5) for _ in "xy")
    fit = fitted(x, y)
    assert fit.coefficients.drop(columns="estimate").isna().all(axis=None)
    assert fit.anova()["p_value"].isna().all() and np.isnan(fit.summary.f_p_value)
    assert "are withheld" in " ".join(fit.notes) and "are withheld" in repr(fit)
    for kind in ("classical", "hc3", "newey_west"):
        (note,) = fitted(x, y, kind).notes
        assert "do not hold" in note and "diff()" in note


def test_the_changes_are_of_what_was_modelled_and_show_the_true_slope():
    random = np.random.default_rng(0)
    x, own = (remembering(random, 1, 0.5) / 20 for _ in "xy")
    frame = pd.DataFrame({"year": YEARS, "my x": np.exp(x), "y": np.exp(2 * x + own)})
    logs = {"forms": {"my x": Log()}, "log_target": True}
    fit = fit_linear(frame, "y", ["year", "my x"], errors="auto", **logs)
    changes = differences_of(fit)
    assert (changes.target, changes.features) == ("change in log y", ["change in log my x"])
    for step in changes.steps:
        frame[step.name] = evaluate(frame, step.formula)
    slope = fit_linear(frame, changes.target, changes.features, errors="auto").coefficients.iloc[1]
    assert 1.5 < slope["lower"] < 2 < slope["upper"]


@pytest.mark.parametrize("n_rows", [30, 100, 1000])
def test_the_limits_are_mackinnons(n_rows):
    for n_fitted in range(6):
        wanted = mackinnoncrit(n_fitted + 1, "c", n_rows)[1]
        assert unit_root_limit(n_rows, n_fitted) == pytest.approx(wanted, rel=0.03)

"""Each kind of errors against statsmodels, and the automatic ones against their promise."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.linalg import toeplitz
from scipy.signal import lfilter
from statsmodels.stats.stattools import durbin_watson

from core import InputError, fit_bayesian, fit_linear
from core.diagnostics import check_assumptions
from core.explain import predict_rows
from core.models import Projection, Series, automatic, critical_value
from tests.support.data import example, mixed_frame

ENGEL = example("engel")
INCOMES = ENGEL["Income"].to_numpy()
KINDS = {
    "hc1": ({}, {"cov_type": "HC1"}),
    "hc3": ({}, {"cov_type": "HC3"}),
    "cluster": ({"cluster": "school"}, {"cov_type": "cluster"}),
    "newey_west": (
        {"lags": 4},
        {"cov_type": "HAC", "cov_kwds": {"maxlags": 4, "use_correction": True}},
    ),
}


@pytest.mark.parametrize("weights", [None, "c"])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_statsmodels_own(kind, weights):
    frame, (ours, theirs) = mixed_frame().assign(school=np.arange(80) % 11), KINDS[kind]
    frame.loc[5, "a"] = np.nan
    fit = fit_linear(frame, "y", ["a", "b"], errors=kind, weights=weights, **ours)
    frame = frame.dropna()
    theirs = theirs | ({"cov_kwds": {"groups": frame.school}} if kind == "cluster" else {})
    model = sm.WLS(frame.y, sm.add_constant(frame[["a", "b"]]), frame.get(weights, 1))
    found = model.fit(use_t=True, **theirs)
    expected = np.column_stack([found.bse, found.pvalues, found.conf_int()])
    np.testing.assert_allclose(
        fit.coefficients[["std_error", "p_value", "lower", "upper"]], expected
    )
    np.testing.assert_allclose(fit.textbook.coefficients["std_error"], model.fit().bse)


def test_the_default_stays_the_textbook_and_says_when_it_should_not():
    plain = fit_linear(ENGEL, "Food spending", ["Income"])
    robust = fit_linear(ENGEL, "Food spending", ["Income"], errors="auto")
    assert "uneven" in " ".join(plain.notes) and robust.errors.kind == "hc3"
    ends = [each.coefficients.loc["Income", ["lower", "upper"]] for each in (plain, robust)]
    np.testing.assert_allclose(ends, [[0.4569, 0.5135], [0.3544, 0.6160]], atol=5e-5)


def test_ar1_errors_are_those_of_the_whole_matrix_however_the_rows_are_shuffled():
    nile = example("nile")
    fit = fit_linear(nile.sample(frac=1, random_state=0), "Flow", ["Year"], errors="auto")
    x = sm.add_constant(nile["Year"].to_numpy(float))
    e, solve = sm.OLS(nile["Flow"].to_numpy(), x).fit().resid, np.linalg.pinv(x)
    r = e[1:] @ e[:-1] / (e @ e)
    alike = toeplitz((r + (2 + 4 * r) / 100) ** np.arange(100))
    covariance = e @ e / (100 - np.trace(x @ solve @ alike)) * solve @ alike @ solve.T
    np.testing.assert_allclose(fit.coefficients["std_error"], np.sqrt(np.diag(covariance)))
    assert check_assumptions(fit)[3].statistic == pytest.approx(durbin_watson(e))


def test_sorted_rows_count_as_time_only_when_the_user_says_so():
    frame = example("nile").rename(columns={"Year": "x"})
    unasked = fit_linear(frame, "Flow", ["x"], errors="auto")
    assert unasked.errors.is_textbook and "time order" in unasked.notes[-1]
    assert fit_linear(frame, "Flow", ["x"], errors="auto", time="(row order)").errors.kind == "ar1"


@pytest.mark.parametrize("by", ["Year", "shop"])
def test_a_panel_is_taken_series_by_series_however_it_is_sorted(by):
    random = np.random.default_rng(0)
    x, noise = lfilter([1], [1, -0.8], random.standard_normal((2, 5, 60))).reshape(2, -1)
    frame = pd.DataFrame({"shop": np.repeat([*"abcde"], 60), "Year": [*range(1950, 2010)] * 5})
    frame = frame.assign(x=x, y=x + noise).sort_values(by, kind="stable")
    fit = fit_linear(frame, "y", ["x"], errors="auto")
    assert fit.inference.timeline.name == "Year within shop"
    assert fit.errors.correlation == pytest.approx(0.8, abs=0.08)
    assert "miss alike" in " ".join(fit_linear(frame, "y", ["x"], errors="hc3").notes)


def test_a_level_that_is_one_whole_cluster_has_no_standard_error():
    fit = fit_linear(mixed_frame(), "y", ["g"], errors="cluster", cluster="g")
    assert fit.coefficients["std_error"].isna().all()


def drifting(memory):
    return lambda noise, x: lfilter([1], [1, -memory], noise)


def fanning(noise, x):
    return noise * x


SCENES = {
    "even": (INCOMES, lambda noise, x: noise, False),
    "spread as income": (INCOMES, fanning, False),
    "spread as x, 50 rows": (-np.log(np.arange(0.5, 50) / 50), fanning, False),
    "wide at both ends": (np.linspace(-1, 1, 200), fanning, False),
    "correlation 0.5": (np.arange(100.0), drifting(0.5), True),
    "correlation 0.8": (np.arange(100.0), drifting(0.8), True),
    "even, in time": (np.arange(100.0), lambda noise, x: noise, True),
}


def simulated(x, shape, has_time, samples=750):
    """Coverage of the slope by the automatic interval, and its width against the textbook's."""
    span = Projection.onto(np.vander(x, 2, increasing=True))
    errors = shape(np.random.default_rng(0).standard_normal((samples, len(x))), x)
    residuals = errors - span.part_of(errors.T).T
    series = Series(span, np.arange(len(x))) if has_time else None
    found = [automatic(span, e, series)[1] for e in residuals]
    margins = np.array([critical_value(0.95, c.df) * c.matrix[1, 1] ** 0.5 for c in found])
    textbook = critical_value(0.95, span.df) * np.sqrt(np.sum(residuals**2, axis=1) / span.df)
    return np.mean(np.abs(errors @ span.matrix[:, 1]) <= margins), margins.mean() / textbook.mean()


@pytest.mark.parametrize("scene", SCENES)
def test_automatic_intervals_hold(scene):
    coverage, width = simulated(*SCENES[scene])
    assert 0.90 <= coverage <= 0.975
    assert width <= 1.05 or not scene.startswith("even")


def test_prediction_intervals_hold_for_poor_and_rich_alike():
    random, held = np.random.default_rng(0), []
    for _ in range(40):
        old, new = 100 + 0.5 * INCOMES + 0.1 * INCOMES * random.standard_normal((2, len(INCOMES)))
        frame = pd.DataFrame({"x": INCOMES, "y": old})
        found = predict_rows(fit_linear(frame, "y", ["x"], errors="auto"), frame)
        held.append((found["prediction_lower"] <= new) & (new <= found["prediction_upper"]))
    by_fifth = pd.Series(np.mean(held, axis=0)).groupby(pd.qcut(INCOMES, 5, labels=False)).mean()
    assert by_fifth.between(0.93, 0.975).all()


def test_bayes_allows_for_having_estimated_the_noise():
    random, x, held = np.random.default_rng(0), np.arange(5.0), []
    for _ in range(200):  # with z in place of t, about 85% would hold
        frame = pd.DataFrame({"x": x, "y": 3 * x + random.standard_normal(5)})
        slope = fit_bayesian(frame, "y", ["x"]).coefficients.loc["x"]
        held.append(slope["lower"] <= 3 <= slope["upper"])
    assert 0.92 <= np.mean(held) <= 0.98


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"errors": "robust"}, "no errors 'robust'"),
        ({"errors": "cluster"}, "a cluster column"),
        ({"errors": "cluster", "cluster": "gaps"}, "missing in row 1"),
        ({"errors": "cluster", "cluster": "flat"}, "same in every row"),
        ({"errors": "newey_west", "lags": 80}, "at most 79 lags"),
        ({"errors": "auto", "time": "g"}, "neither dates nor numbers"),
        ({"weights": "g"}, "does not hold numbers"),
        ({"weights": "signed"}, "must be above zero"),
    ],
)
def test_what_cannot_serve_is_refused_by_name(options, message):
    frame = mixed_frame().assign(flat=1, gaps=[None, *"ab" * 39, "a"], signed=lambda f: f.a - 5)
    with pytest.raises(InputError, match=message):
        fit_linear(frame, "y", ["a"], **options)

"""fit.py gives the app's standard errors, whatever their kind and whatever chose it."""

import io
import runpy
import zipfile
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from core import fit_linear, fit_logistic, fit_model
from core.export import reproduction_of, zipped
from core.models import COVARIANCES, ERROR_KINDS
from tests.support.gamma import Gamma

SPREADS = {
    "even": lambda x: 1 + 0 * x,
    "fanned": lambda x: 1.1 + x,
    "wide at both ends": lambda x: 0.1 + x**2,
    "humped": lambda x: 1.05 - x**2,
}
NEEDS = {"cluster": {"cluster": "school"}, "cr2": {"cluster": "school"}}
ERRORS = [
    *({"errors": kind, **NEEDS.get(kind, {})} for kind in ERROR_KINDS),
    {"errors": "cluster", "cluster": "g"},
    {"errors": "auto", "cluster": "g"},
    {"errors": "newey_west", "lags": 0, "time": "(row order)"},
]
MODELS = {
    "plain": (["x"], {}),
    "no intercept": (["x"], {"intercept": False}),
    "a level of one row": (["x", "lone"], {}),
    "levels that are clusters": (["g"], {}),
    "centred": (["year"], {"degree": 3}),
    "weights": (["x"], {"weights": "w", "weight_power": -2}),
    "counts": (["x"], {"counts": "w"}),
    "counts and weights": (["x"], {"counts": "w", "weights": "year", "weight_power": 20}),
    "log": (["x"], {"log_target": True}),
}


def assert_same_errors(fit, folder):
    zipfile.ZipFile(io.BytesIO(zipped(reproduction_of(fit).files))).extractall(folder)
    theirs = runpy.run_path(folder / "fit.py")["coefficients"]
    ours = fit.coefficients[["estimate", "std_error"]]
    if not fit.errors.is_textbook:
        ours = ours.assign(df=fit.degrees_of_freedom)
    np.testing.assert_allclose(theirs, ours, rtol=1e-6)
    return theirs


def series(spread, seed=0, rows=120):
    """Errors that drift, in shuffled rows, with a gap."""
    random, x = np.random.default_rng(seed), np.linspace(-1, 1, rows)
    noise = lfilter([1], [1, -0.5], random.standard_normal(rows)) * SPREADS[spread](x)
    at = np.arange(rows)
    frame = pd.DataFrame({"year": 1900 + at, "x": x, "y": 30 + x + noise, "school": at % 11 / 2})
    frame = frame.assign(g=np.array([*"abc"])[at % 3], lone=np.where(at == 7, "it", "the rest"))
    frame.loc[20, "y"] = np.nan
    return frame.assign(w=1 + at % 3).sample(frac=1, random_state=seed)


def test_years_whose_spread_is_wide_at_both_ends(tmp_path):
    y = [20, 15, 12, 15, 17, 17, 18, 19, 18, 18, 19, 17, 17, 18, 21, 23]
    frame = pd.DataFrame({"year": range(2001, 2017), "y": y})
    theirs = assert_same_errors(fit_linear(frame, "y", ["year"], errors="auto"), tmp_path)
    assert theirs.at["year", "std_error"] == pytest.approx(0.232, abs=5e-4)


@pytest.mark.parametrize("model", MODELS)
def test_every_kind_of_errors(model, tmp_path):
    frame, (features, options) = series("fanned"), MODELS[model]
    for errors in ERRORS:
        assert_same_errors(fit_linear(frame, "y", features, **options, **errors), tmp_path)


def test_every_covariance_is_tried_by_its_own_source(tmp_path):
    frame, met = series("fanned"), set()
    for errors in ERRORS:
        fit = fit_linear(frame, "y", ["x"], counts="w", **{"time": "year"} | errors)
        assert_same_errors(fit, tmp_path)
        met.update(fit.errors.kinds)
        script = (tmp_path / "fit.py").read_text("utf-8")
        assert "statsmodels" not in script and "core" not in script
    # The first test has the small table that HC2 is for, and those of other families have counts.
    assert met == {"classical", *COVARIANCES} - {"hc2", "quasi"}


@pytest.mark.parametrize("kind", ["auto", "cluster", "hc3"])
def test_other_families_and_rows_with_no_label(kind, tmp_path):
    frame = series("fanned").dropna()
    frame = frame.assign(won=frame.y > 30, school=frame.school.where(frame.x < 0.9))
    options = {"errors": kind, "cluster": {"auto": "school", "cluster": "g"}.get(kind)}
    assert_same_errors(fit_logistic(frame, "won", ["x"], counts="w", **options), tmp_path)
    gamma = fit_model(frame, "y", ["x"], family=Gamma(), weights="w", **options)
    assert_same_errors(gamma, tmp_path)


def test_every_way_that_automatic_errors_can_go(tmp_path):
    met = set()
    for spread, (features, options) in product(SPREADS, MODELS.values()):
        frame = series(spread, seed=1)
        fit = fit_linear(frame, "y", features, errors="auto", **options)
        assert_same_errors(fit, tmp_path)
        met.add((fit.errors.kind, fit.errors.is_uneven))
    assert met == {("classical", False), ("hc3", True), ("ar1", False), ("ar1", True)}


@pytest.mark.parametrize("counts", [None, "n"])
def test_ar1_errors_keep_their_gaps_and_seams(counts, tmp_path):
    x, noise = lfilter([1], [1, -0.6], np.random.default_rng(0).standard_normal((2, 90)))
    frame = pd.DataFrame({"shop": np.repeat([*"abc"], 30), "year": [*range(1990, 2020)] * 3})
    frame = frame.assign(x=x, y=x + noise, n=[1, 2] * 45).drop([7, 8, 50]).iloc[::-1]
    frame.loc[20, "year"] = np.nan
    fit = fit_linear(frame, "y", ["x"], errors="auto", cluster="(none)", time="year", counts=counts)
    assert fit.errors.kind == "ar1"
    assert_same_errors(fit, tmp_path)


def test_errors_that_are_withheld_stay_so(tmp_path):
    x, y = np.random.default_rng(1).normal(0.5, size=(2, 100)).cumsum(axis=1)
    fit = fit_linear(pd.DataFrame({"t": range(100), "x": x, "y": y}), "y", ["x"], errors="auto")
    assert fit.errors.wandering
    assert_same_errors(fit, tmp_path)

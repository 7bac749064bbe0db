"""fit.py gives the app's numbers for counts, trials, classes and medians, with any settings."""

import io
import runpy
import zipfile

import numpy as np
import pandas as pd
import pytest

from core import fit_model, fit_penalised
from core.export import reproduction_of, zipped

ROWS = 72


def table():
    random, at = np.random.default_rng(0), np.arange(ROWS)
    x, trials = random.normal(size=ROWS), random.integers(2, 30, ROWS)
    won = random.binomial(trials, random.beta(2 * np.exp(x / 2), 2))
    columns = {
        "x": x,
        "year": 1990 + random.permutation(ROWS),
        "site": [f"site {each}" for each in at % 9],
        "w": random.uniform(0.5, 3, ROWS),
        "n": 1 + at % 3,
        "trials": trials,
        "won": won,
        "percent": np.round(100 * won / trials),
        "events": random.poisson(trials * random.gamma(2, np.exp(x / 2) / 8)),
        "kind": np.array(["=a", "b{", "c"])[np.argmax(random.gumbel([0 * x, x, -x]), 0)],
        "size": x + random.laplace(size=ROWS),
    }
    return pd.DataFrame(columns)


FRAME = table()
MODELS = {
    "poisson": ("events", {"exposure": "trials"}),
    "negative_binomial": ("events", {"exposure": "trials"}),
    "binomial": ("won", {"trials": "trials"}),
    "softmax": ("kind", {}),
    "laplace": ("size", {}),
}
BOTH = {"weights": "w", "counts": "n"}
SETTINGS = {
    "automatic": {"errors": "auto"},
    "weighted and centred": {"weights": "w", "degree": 3},
    "in groups": {"errors": "auto", "cluster": "site", **BOTH},
    "ridge": {"strength": 0.1, "degree": 2, **BOTH},
}


def assert_same(fit, folder, capsys):
    zipfile.ZipFile(io.BytesIO(zipped(reproduction_of(fit).files))).extractall(folder)
    theirs = runpy.run_path(folder / "fit.py")["coefficients"]
    ours = fit.coefficients.assign(df=fit.degrees_of_freedom)
    np.testing.assert_allclose(theirs, ours[theirs.columns], rtol=1e-5)
    assert ("std_error" in theirs) == (fit.penalty is None)
    deviance = capsys.readouterr().out.split("Deviance:")[1]
    assert float(deviance) == pytest.approx(fit.summary.deviance, rel=1e-6)


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("family", MODELS)
def test_every_family(family, settings, tmp_path, capsys):
    target, sizes = MODELS[family]
    fitting = fit_penalised if settings == "ridge" else fit_model
    fit = fitting(FRAME, target, ["x", "year"], family=family, **sizes, **SETTINGS[settings])
    assert_same(fit, tmp_path, capsys)


@pytest.mark.parametrize("family", ["softmax", "laplace"])
def test_errors_for_runs_in_time(family, tmp_path, capsys):
    errors = {"errors": "newey_west", "time": "year", "counts": "n"}
    assert_same(
        fit_model(FRAME, MODELS[family][0], ["x"], family=family, **errors), tmp_path, capsys
    )


def test_rounded_percentages(tmp_path, capsys):
    fit = fit_model(FRAME, "percent", ["x"], family="binomial", trials="trials", errors="quasi")
    assert_same(fit, tmp_path, capsys)


def test_a_negative_binomial_with_no_extra_spread(tmp_path, capsys):
    fit = fit_model(FRAME, "n", ["x"], family="negative_binomial")
    assert fit.summary.shape == np.inf
    assert_same(fit, tmp_path, capsys)


def test_a_median_fit_that_ties_with_others(tmp_path, capsys):
    assert_same(fit_model(FRAME, "size", ["site"], family="laplace"), tmp_path, capsys)

"""The exported script, run as a user would run it, gives the fit's own numbers."""

import io
import os
import runpy
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import Fourier, Log, Power, fit_linear, fit_logistic, fit_penalised, read_table
from core.design.bases import BASES
from core.export import reproduction_of, zipped
from tests.support.data import as_csv, example, mixed_frame

A, B, C, G, H = "=price ($)", 'say "hi"\nimport os # \\', "Größe m² {x}", "'; 1/0 #", "-h"
DATE, Y, WON = "@when", 'y, "total"', "+won"
MODELS = {
    **{name: ([A, B], {"forms": {A: basis()}}) for name, basis in BASES.items()},
    "mean": ([], {}),
    "categories": ([A, G, H], {}),
    "no intercept": ([A, G], {"intercept": False, "degree": 2}),
    "interactions": ([A, C, G], {"interactions": [(A, G), (A, C)], "forms": {C: Log()}}),
    "cross terms": ([A, B], {"degree": 3, "cross_terms": True}),
    "fractional power": ([A], {"forms": {A: Power(-0.5)}}),
    "dates": ([DATE], {"forms": {DATE: Fourier(2, period=1, trend=2)}}),
    "years": (["year"], {"degree": 5}),
    "redundant": ([A, "twin", "flat"], {}),
}


def awkward_frame():
    frame = mixed_frame(rows=250).set_axis([A, B, C, G, H, Y, WON], axis=1)
    frame = frame.replace({"low": "=1+1", "mid": "NA", "top": "'=1+1", "no": " None", "yes": "007"})
    frame[WON] = np.where(frame[WON], "=yes", "-no")
    frame[DATE] = pd.date_range("2015-03-01 06:30", periods=250, freq="11D")
    frame.loc[[3, 40], A] = np.nan
    return frame.assign(year=1990 + frame.index % 31, twin=2 * frame[A], flat=7)


def unpack(fit, frame, folder):
    zipfile.ZipFile(io.BytesIO(zipped(reproduction_of(fit).files))).extractall(folder)
    return folder / "fit.py"


def assert_reproduced(fit, frame, folder):
    result = runpy.run_path(unpack(fit, frame, folder))
    theirs = result["coefficients"].filter(["estimate", "std_error"])
    assert list(theirs.index) == list(fit.coefficients.index)
    ours = fit.coefficients.dropna(axis=1).filter(["estimate", "std_error"])
    np.testing.assert_allclose(theirs, ours, rtol=1e-6, atol=1e-300)
    np.testing.assert_allclose(result["fitted"], fit.fitted, rtol=1e-7, atol=1e-12)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize(("fit_model", "target"), [(fit_linear, Y), (fit_logistic, WON)])
def test_every_kind_of_term_in_both_families(fit_model, target, name, tmp_path):
    frame, (features, options) = awkward_frame(), MODELS[name]
    assert_reproduced(fit_model(frame, target, features, **options), frame, tmp_path)


@pytest.mark.parametrize("name", ["categories", "no intercept", "interactions", "years", "mean"])
@pytest.mark.parametrize(
    ("target", "family", "penalty"),
    [(Y, "linear", "ridge"), (Y, "linear", "lasso"), (WON, "logistic", "ridge")],
)
def test_penalties(target, family, penalty, name, tmp_path):
    frame, (features, options) = awkward_frame(), MODELS[name]
    fit = fit_penalised(frame, target, features, penalty, 0.02, family=family, **options)
    assert_reproduced(fit, frame, tmp_path)


def test_a_log_target_and_one_class_against_the_rest(tmp_path):
    frame = awkward_frame()
    assert_reproduced(fit_linear(frame, Y, [A], log_target=True), frame, tmp_path)
    assert_reproduced(fit_logistic(frame, G, [Y], positive="=1+1"), frame, tmp_path)


CLASSES = [
    ("0", "1"),
    ("0.0", "1.0"),
    ("-1", "1"),
    ("-1.0", "-2.0"),
    ("0.5", "1.50"),
    ("TRUE", "FALSE"),
    ("-no", "a;=1"),
    ("01", "02"),
]


@pytest.mark.parametrize("blanks", [[], [7]])
@pytest.mark.parametrize("classes", CLASSES)
def test_however_a_file_writes_its_classes(classes, blanks, tmp_path):
    frame = mixed_frame()
    frame["won"] = np.array(classes)[frame.won]
    frame.loc[blanks, "won"] = None
    frame = read_table(as_csv(frame)).frame
    for positive in (frame.won[0], frame.won[frame.won != frame.won[0]].dropna().iloc[0]):
        fit = fit_logistic(frame, "won", ["a", "b"], positive=positive)
        assert_reproduced(fit, frame, tmp_path)


TWO_VALUED = ["bool", "boolean", "int8", "Int64", "float32", "Float64", "object", "category", "str"]
FEATURES = {
    "plain": lambda f: f.b,
    "single precision": lambda f: (1000 + f.c).astype("float32"),
    "whole": lambda f: f.b.round().astype("Int64").mask(f.index == 5),
    "codes": lambda f: pd.Categorical(f.index % 3 - 1.0),
    "flag": lambda f: f.h == "yes",
    "flag with a gap": lambda f: (f.h == "yes").astype(object).mask(f.index == 9),
    "words": lambda f: f.g.replace({"low": "a;=b", "mid": "-1", "top": "x\n+y"}),
    "clock changes": lambda f: pd.date_range("2020", periods=len(f), freq="50h", tz="Europe/Rome"),
    "months": lambda f: pd.period_range("2001-01", periods=len(f), freq="M"),
}


@given(
    st.integers(0, 999),
    st.sampled_from([fit_linear, fit_logistic]),
    st.sampled_from(TWO_VALUED),
    st.lists(st.sampled_from(list(FEATURES)), min_size=1, max_size=2, unique=True),
    st.booleans(),
    st.booleans(),
)
@settings(max_examples=80)
def test_generated_tables(tmp_path_factory, seed, fit_model, dtype, kinds, intercept, crossed):
    source = mixed_frame(seed, rows=200)
    if fit_model is fit_linear and dtype in ("category", "str"):
        dtype = "float"
    columns = {kind: FEATURES[kind](source) for kind in kinds}
    frame = pd.DataFrame({"won": source.won.astype(dtype), "a": source.a, **columns})
    frame = frame.set_axis(frame.index * 2)
    pairs = [("a", kinds[0])] * crossed
    fit = fit_model(frame, "won", ["a", *kinds], intercept=intercept, interactions=pairs)
    assert_reproduced(fit, frame, tmp_path_factory.mktemp("script"))


def test_it_prints_where_the_output_lacks_the_letters_of_a_term(tmp_path):
    frame = mixed_frame().rename(columns={"a": "θ"})
    fit = fit_linear(frame, "y", ["θ"], degree=4)
    command = [sys.executable, unpack(fit, frame, tmp_path)]
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.run(command, capture_output=True, check=True, env=windows).stdout
    estimates = [float(line.split()[1]) for line in printed.decode("cp1252").splitlines()[1:6]]
    np.testing.assert_allclose(estimates, fit.estimates, rtol=1e-6)


def test_it_is_short_and_runs_alone(tmp_path):
    loans = example("loans")
    fit = fit_linear(loans, "Loan Limit", ["Age", "Monthly Income"])
    command = [sys.executable, "-I", unpack(fit, loans, tmp_path)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert all(figure in printed for figure in ("62005.065", "-3759.67", "14.6981", "0.9664"))
    assert len((tmp_path / "fit.py").read_text().splitlines()) < 45


@pytest.mark.parametrize("weights", [{}, {"weights": C, "weight_power": -0.5}])
@pytest.mark.parametrize("degree", [1, 5])
@pytest.mark.parametrize(
    "errors",
    [
        {"errors": "classical"},
        {"errors": "hc1"},
        {"errors": "hc3"},
        {"errors": "cluster", "cluster": G},
        {"errors": "newey_west", "lags": 3},
        {"errors": "auto"},
    ],
    ids=lambda options: options["errors"],
)
def test_every_kind_of_errors_with_and_without_weights(errors, degree, weights, tmp_path):
    frame = awkward_frame()
    frame[Y] += 3 * np.sin(frame.index / 9) * frame[A]
    frame = frame.sample(frac=1, random_state=0)
    fit = fit_linear(frame, Y, [A, "year"], degree=degree, **errors, **weights)
    assert fit.errors.kind == errors["errors"].replace("auto", "ar1")
    result = runpy.run_path(unpack(fit, frame, tmp_path))["coefficients"]
    np.testing.assert_allclose(
        result, fit.coefficients.join(fit.degrees_of_freedom)[[*result]], rtol=1e-6
    )


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
@pytest.mark.parametrize("rows", [{"weights": C}, {"counts": "flat"}])
def test_penalties_with_weights_or_counts(rows, penalty, intercept, tmp_path, capsys):
    frame = awkward_frame().assign(flat=lambda frame: frame.index % 4)
    fit = fit_penalised(frame, Y, [A, B, G], penalty, 0.05, intercept=intercept, **rows)
    result = runpy.run_path(unpack(fit, frame, tmp_path))["coefficients"]
    np.testing.assert_allclose(result["estimate"], fit.estimates, rtol=1e-6)
    assert float(capsys.readouterr().out.split()[-1]) == pytest.approx(fit.summary.r_squared)

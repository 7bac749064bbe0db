"""The exported script, run as a user would run it, gives the fit's own numbers."""

import io
import runpy
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

from core import Fourier, Log, Power, fit_linear, fit_logistic, fit_penalised
from core.design import BASES
from core.export.script import reproduction_zip, script
from tests.support.data import example, mixed_frame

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
    zipfile.ZipFile(io.BytesIO(reproduction_zip(fit, frame))).extractall(folder)
    return folder / "fit.py"


def assert_reproduced(fit, frame, folder):
    result = runpy.run_path(unpack(fit, frame, folder))
    theirs = result["coefficients"]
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


def test_it_is_short_and_runs_alone(tmp_path):
    loans = example("loans")
    fit = fit_linear(loans, "Loan Limit", ["Age", "Monthly Income"])
    command = [sys.executable, "-I", unpack(fit, loans, tmp_path)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert all(figure in printed for figure in ("62005.065", "-3759.67", "14.6981", "0.9664"))
    assert len(script(fit).splitlines()) < 40

"""fit.py repeats a typed curve with scipy, under every setting that a curve can have."""

import io
import runpy
import zipfile

import numpy as np
import pandas as pd
import pytest

from core import fit_curve
from core.export import reproduction_of, zipped
from tests.support.lab_curves import WORLDS, lab_table

DECAY = "A*exp(-x/tau) + c"


def decays():
    random, x = np.random.default_rng(0), np.linspace(0, 9, 48)
    y = 6 * np.exp(-x / 2) + 2 + random.normal(0, 0.1, 48)
    more = {"w": random.uniform(1, 4, 48), "n": random.integers(1, 4, 48), "g": np.arange(48) % 8}
    return pd.DataFrame({"x": x, "y": y, "shift": random.normal(0, 0.1, 48), **more})


def assert_reproduced(fit, folder):
    zipfile.ZipFile(io.BytesIO(zipped(reproduction_of(fit).files))).extractall(folder)
    found = runpy.run_path(folder / "fit.py")
    columns = ["estimate", "std_error"]
    assert [*found["coefficients"].index] == [*fit.coefficients.index]
    np.testing.assert_allclose(found["coefficients"][columns], fit.coefficients[columns], rtol=1e-5)
    np.testing.assert_allclose(found["fitted"], fit.fitted, atol=1e-7 * np.ptp(fit.fitted))
    assert 1 - found["rss"] / found["tss"] == pytest.approx(fit.summary.r_squared)


@pytest.mark.parametrize("formula", [*WORLDS][::3])
def test_curves_in_awkward_units(formula, tmp_path):
    assert_reproduced(fit_curve(lab_table(formula, 1)[0], "y", formula), tmp_path)


@pytest.mark.parametrize(
    "options",
    [
        {"weights": "w", "counts": "n", "offset": "shift"},
        {"weights": "w", "errors": "hc3"},
        {"counts": "n", "errors": "cr2", "cluster": "g"},
        {"errors": "newey_west", "time": "x", "target_power": 0.5},
        {"fixed": {"c": 2}},
        {"bounds": {"tau": (0, 1.5), "A": (0, None)}},
    ],
    ids=str,
)
def test_each_setting(options, tmp_path):
    assert_reproduced(fit_curve(decays(), "y", DECAY, **options), tmp_path)


def test_names_stay_text(tmp_path):
    frame = decays().rename(columns={"x": "t'); import os #"})
    formula = "`{a}\"]`*logistic(-`t'); import os #`/lambda) + atan(pi*np)"
    assert_reproduced(fit_curve(frame.assign(y=frame["y"] - 1.5), "y", formula), tmp_path)

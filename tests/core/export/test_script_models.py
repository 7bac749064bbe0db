"""fit.py honours the family, weights, counts, an offset and the target's power, all at once."""

import io
import runpy
import zipfile

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from core import fit_linear
from core.design import Penalty, model_spec
from core.export import reproduction_of, zipped
from core.models import Model
from tests.support.gamma import Gamma, claims

FRAME = claims().assign(is_dear=lambda frame: frame["cost"] > 2_000)
ROWS = {
    "alike": {},
    "weights": {"weights": "w"},
    "counts": {"counts": "n"},
    "offset": {"offset": "size"},
    "all three": {"weights": "w", "counts": "n", "offset": "size"},
}


def run(fit, folder):
    zipfile.ZipFile(io.BytesIO(zipped(reproduction_of(fit).files))).extractall(folder)
    return runpy.run_path(folder / "fit.py")


def assert_same(fit, folder, capsys):
    found = run(fit, folder)
    coefficients = found["coefficients"].filter(["estimate", "std_error"])
    np.testing.assert_allclose(coefficients, fit.coefficients[[*coefficients]], rtol=1e-6)
    np.testing.assert_allclose(found["fitted"], fit.fitted, rtol=1e-6)
    headline = fit.summary.r_squared if fit.family.is_least_squares else fit.summary.deviance
    assert float(capsys.readouterr().out.split()[-1]) == pytest.approx(headline)


@pytest.mark.parametrize("rows", ROWS)
@pytest.mark.parametrize(
    "options", [{"target_power": 0.5}, {"target_power": -1}, {"family": Gamma()}], ids=str
)
def test_a_number(options, rows, tmp_path, capsys):
    spec = model_spec("cost", ["age", "group"], **options, **ROWS[rows])
    for penalty in (None, *(Penalty(kind, 1e-6) for kind in spec.family.penalties)):
        assert_same(Model(spec, penalty).fit(FRAME), tmp_path, capsys)
    assert_same(Model(spec, Penalty("ridge", 0.3)).fit(FRAME), tmp_path, capsys)


@pytest.mark.parametrize("penalty", [None, Penalty("ridge", 0.1)])
def test_classes(penalty, tmp_path, capsys):
    spec = model_spec("is_dear", ["age", "group"], family="logistic", counts="n", offset="size")
    assert_same(Model(spec, penalty).fit(FRAME), tmp_path, capsys)


@pytest.mark.parametrize("level", [1e-3, 1_500])
def test_a_ridge_that_keeps_the_fit_far_from_the_data(level, tmp_path, capsys):
    spec = model_spec("cost", ["age"], family=Gamma(), intercept=False)
    assert_same(Model(spec, Penalty("ridge", 5)).fit(claims(level)), tmp_path, capsys)


def test_a_ridge_that_alone_keeps_separated_classes_finite(tmp_path):
    frame = pd.DataFrame({"x": range(30), "y": [0] * 15 + [1] * 15})
    fit = Model(model_spec("y", ["x"], family="logistic"), Penalty("ridge", 1e-7)).fit(frame)
    np.testing.assert_allclose(run(fit, tmp_path)["theta"], fit.estimates, rtol=1e-6)


def test_a_gamma_script_is_the_glm_of_the_table_written_out(tmp_path):
    spec = model_spec("cost", ["age", "group"], family=Gamma(), counts="n")
    found = run(Model(spec).fit(FRAME), tmp_path)["coefficients"]
    family = sm.families.Gamma(sm.families.links.Log())
    whole = FRAME.loc[FRAME.index.repeat(FRAME["n"])]
    oracle = smf.glm("cost ~ age + group", whole, family=family).fit(tol=1e-13)
    expected = pd.concat([oracle.params, oracle.bse], axis=1).iloc[[0, 3, 1, 2]]
    np.testing.assert_allclose(found, expected, rtol=1e-6)


@pytest.mark.parametrize("errors", [{}, {"errors": "hc3"}, {"errors": "cluster", "cluster": "g"}])
def test_millions_of_cases_cost_their_rows(errors, tmp_path, capsys):
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "y": [2, 1, 5, 4], "g": [*"abca"], "n": 12_000_000})
    assert_same(fit_linear(frame, "y", ["x"], counts="n", **errors), tmp_path, capsys)
    assert len(pd.read_csv(tmp_path / "data.csv")) == 4


def test_a_family_that_statsmodels_lacks_gets_its_data_and_no_script():
    class Unnamed(Gamma):
        statsmodels_name = ""

    fit = Model(model_spec("cost", ["age"], family=Unnamed())).fit(FRAME)
    assert list(reproduction_of(fit).files) == ["data.csv"]

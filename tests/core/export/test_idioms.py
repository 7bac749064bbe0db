"""The lines in R and in Python's libraries, and the notebook, are run and held to the fit."""

import io
import json
import shutil
import subprocess
import zipfile
from functools import cache

import matplotlib
import nbformat
import numpy as np
import pandas as pd
import pytest

from core import fit_curve, fit_model
from core.design import Fourier, Gaussian, Log, Penalty, Sigmoid, Spline, model_spec
from core.export import reproduction_of, zipped
from core.models import Model
from tests.support.data import mixed_frame

LEVELS = ["Süd", "NA", "=1+1\"); stop('\\", "01"]
NAME = "dose, `mg` \"); stop('"


@cache
def table():
    frame, random = mixed_frame(rows=90), np.random.default_rng(1)
    trials = random.integers(5, 30, 90)
    hits = random.binomial(trials, 1 / (1 + np.exp(1 - 0.2 * frame.a)))
    return frame.assign(
        **{NAME: frame.a, "in": pd.Categorical(random.choice(LEVELS, 90), LEVELS), "C": frame.c},
        visits=random.negative_binomial(3, 3 / (3 + np.exp(0.3 * frame.a))),
        trials=trials,
        hits=hits,
        share=hits / trials,
        n=random.integers(1, 4, 90),
        school=np.arange(90) % 15,
        day=pd.date_range("2020-01-01", periods=90, freq="5D"),
        sd=random.uniform(0.8, 1.2, 90),
        rate=9 * frame.a / (2 + frame.a) + 0.3 * random.normal(size=90),
    )


def plain(target="y", features=("a", "g"), **model):
    return lambda: fit_model(table(), target, features, **model)


def penalised(kind, target="y", features=("a", "b", "g"), **model):
    return lambda: Model(model_spec(target, features, **model), Penalty(kind, 0.05)).estimate(
        table()
    )


MODELS = {
    "plain": plain(),
    "awkward text": plain(features=[NAME, "in", "C"]),
    "no intercept": plain(intercept=False, interactions=[("a", "g")]),
    "powers": plain(features=["a", "c"], degree=2, cross_terms=True, interactions=[("a", "c")]),
    "logs": plain(forms={"a": Log()}, log_target=True),
    "root": plain(target_power=0.5, offset="c"),
    "spline": plain(forms={"a": Spline(5)}),
    "bumps": plain(features=["a", "b"], forms={"a": Gaussian(3), "b": Sigmoid(2)}),
    "cycle": plain(forms={"a": Fourier(2, 7.0, 1)}),
    "date": plain(features=["day"]),
    "weights": plain(weights="n", weight_power=-2),
    "counts": plain(counts="n", errors="hc1"),
    "error bars": plain(error_bars="sd"),
    "log with bars": plain(error_bars="sd", log_target=True),
    "hc3": plain(errors="hc3", weights="n"),
    "cluster": plain(errors="cluster", cluster="school"),
    "cr2": plain(errors="cr2", cluster="school"),
    "newey_west": plain(errors="newey_west", time="day", lags=3),
    "logistic": plain("h", family="logistic", positive="no"),
    "logistic in groups": plain("won", family="logistic", errors="cluster", cluster="school"),
    "poisson": plain("visits", family="poisson", exposure="trials"),
    "quasi": plain("visits", family="poisson", errors="quasi"),
    "robust poisson": plain("visits", family="poisson", errors="hc3"),
    "negative binomial": plain("visits", family="negative_binomial"),
    "binomial": plain("hits", family="binomial", trials="trials", weights="n"),
    "shares": plain("share", family="binomial", trials="trials", errors="quasi"),
    "softmax": plain("g", ["a", "h"], family="softmax"),
    "median": plain(features=["a", "b"], family="laplace"),
    "curve": lambda: fit_curve(table(), "rate", "Vmax*a/(Km+a)"),
    "curve with bars": lambda: fit_curve(table(), "rate", "top*(1-exp(-a/tau))", error_bars="sd"),
    "ridge": penalised("ridge"),
    "lasso": penalised("lasso"),
    "ridge on one": penalised("ridge", features=["a"], convention="islr"),
    "raw ridge": penalised("ridge", convention="sklearn"),
    "centred ridge": penalised("ridge", features=["a"], degree=3),
    "logistic ridge": penalised("ridge", "won", family="logistic"),
    "poisson ridge": penalised("ridge", "visits", family="poisson", counts="n"),
}
# Where a library's errors are not ours. Every other model's must be the same.
OTHER_ERRORS = {
    "R": {"median"},
    "Python": {"median", "cr2", "logistic in groups", "robust poisson", "shares"},
}
R_PACKAGES = ("MASS", "nnet", "sandwich", "lmtest", "clubSandwich", "glmnet", "quantreg")
IN_R = """
for (folder in list.dirs(recursive = FALSE)) try({
  shown <- source(file.path(folder, "fit.R"), local = (own <- new.env()), chdir = TRUE)$value
  found <- if (is.data.frame(shown)) cbind(shown$beta, shown$SE)
    else if (inherits(shown, "summary.multinom")) cbind(c(coef(shown)), c(shown$standard.errors))
    else if (is.list(shown)) coef(shown)[, 1:2]
    else if (is.matrix(shown)) shown[, 1:2] else cbind(shown, NA)
  write.csv(unname(found), file.path(folder, "found.csv"), row.names = FALSE)
})
"""


@cache
def made(name):
    fit = MODELS[name]()
    return fit, reproduction_of(fit)


def unpack(name, folder):
    zipfile.ZipFile(io.BytesIO(zipped(made(name)[1].files))).extractall(folder)


def assert_the_same(name, language, estimates, errors):
    """Libraries have orders of their own, so both are sorted."""
    fit, held = made(name)
    code, ours = held.idioms[language], fit.coefficients.sort_values("estimate")
    if name == "centred ridge":  # only the highest power's coefficient is the same
        assert "centred terms" in code
        assert estimates[-1] == pytest.approx(fit.coefficients.estimate.iloc[-1], rel=1e-4)
        return
    order = np.argsort(estimates)
    assert estimates[order] == pytest.approx(ours.estimate.to_numpy(), rel=2e-4, abs=1e-9)
    assert ("not the page's" in code) == (name in OTHER_ERRORS[language])
    if not (fit.penalty or name in OTHER_ERRORS[language]):
        assert errors[order] == pytest.approx(ours.std_error.to_numpy(), rel=1e-3)


@pytest.mark.filterwarnings("ignore::statsmodels.tools.sm_exceptions.SpecificationWarning")
@pytest.mark.parametrize("name", MODELS)
def test_the_python_lines_give_the_fit(name, tmp_path, monkeypatch):
    unpack(name, tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(made(name)[1].idioms["Python"], own := {})
    if "slopes" in own:
        found = np.append(own["fit"].intercept_, own["slopes"]), None
    elif "best" in own:
        found = own["best"], np.diag(own["covariance"]) ** 0.5
    else:
        found = np.ravel(own["fit"].params), np.ravel(own["fit"].bse)
    assert_the_same(name, "Python", *found)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_the_r_scripts_give_the_fit(tmp_path, subtests):
    listed = subprocess.check_output(["Rscript", "-e", "cat(.packages(TRUE))"], text=True).split()
    absent = [each for each in R_PACKAGES if each not in listed]
    names = [n for n in MODELS if not any(f"{p}::" in made(n)[1].idioms["R"] for p in absent)]
    for name in names:
        unpack(name, tmp_path / name)
    (tmp_path / "all.R").write_text(IN_R)
    ran = subprocess.run(["Rscript", "all.R"], cwd=tmp_path, capture_output=True, text=True)
    assert "Error" not in ran.stderr
    for name in names:
        with subtests.test(name):
            assert_the_same(name, "R", *pd.read_csv(tmp_path / name / "found.csv").to_numpy().T)


@pytest.mark.parametrize(
    "name", ["awkward text", "logistic", "softmax", "curve", "lasso", "median"]
)
def test_the_notebook_is_valid_and_ends_with_the_fits_numbers(name, tmp_path, monkeypatch):
    fit, held = made(name)
    nbformat.validate(book := json.loads(held.files["fit.ipynb"]))
    unpack(name, tmp_path)
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    own = {}
    for cell in book["cells"]:
        if cell["cell_type"] == "code":
            exec(cell["source"], own)
    np.testing.assert_allclose(own["coefficients"].estimate, fit.coefficients.estimate, 1e-6, 1e-12)


def test_a_plain_model_takes_three_lines_of_r():
    lines = reproduction_of(fit_model(table(), "y", ["a", "b"])).idioms["R"].split("\n")
    assert lines[2:] == ["fit <- lm(y ~ a + b, data)", "summary(fit)", ""]


def test_a_model_that_the_libraries_lack_has_no_such_lines():
    held = reproduction_of(penalised("ridge", convention="bishop")())
    assert not held.idioms and {*held.files} == {"fit.py", "fit.ipynb", "data.csv"}

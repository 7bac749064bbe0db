"""Logistic, Poisson and softmax fits with their errors, beside scikit-learn, glum and statsmodels.

glum is used here alone, so it is not among the tests' requirements: `pip install glum` adds it.
"""

import time
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression, PoissonRegressor

from core import fit_model
from tests.benchmarks.timing import best_times

ROWS, FEATURES = 200_000, 20
SAME_ANSWER = 0.001  # of a standard error, in every coefficient
TOLERANCES = (1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-10)
# sag, saga and liblinear take several times as long as these on so many rows.
SOLVERS = {
    "logistic": ("newton-cholesky", "lbfgs", "newton-cg"),
    "poisson": ("newton-cholesky", "lbfgs"),
    "softmax": ("newton-cholesky", "lbfgs", "newton-cg"),
}


def table(correlation):
    """Return features of which every two have this correlation, and a target for each family."""
    random = np.random.default_rng(0)
    own, common = random.normal(size=(ROWS, FEATURES)), random.normal(size=(ROWS, 1))
    x = np.sqrt(1 - correlation) * own + np.sqrt(correlation) * common
    signals = x @ random.normal(size=(FEATURES, 3))
    signals /= signals.std(axis=0)
    return pd.DataFrame(x).add_prefix("x"), {
        "logistic": 1 * (1.5 * signals[:, 0] > random.logistic(size=ROWS)),
        "poisson": random.poisson(np.exp(0.5 + 0.5 * signals[:, 0])),
        "softmax": np.argmax(signals + random.gumbel(size=signals.shape), axis=1),
    }


def slopewise(family, frame):
    return fit_model(frame, "y", frame.columns.drop("y"), family=family).coefficients


def scikit_learn(family, x, y, solver, tolerance):
    """Return its coefficients. It gives no errors."""
    kind = partial(PoissonRegressor, alpha=0)
    if family != "poisson":
        kind = partial(LogisticRegression, C=np.inf)
    fit = kind(solver=solver, tol=tolerance, max_iter=1000).fit(x, y)
    found = np.column_stack([fit.intercept_, np.atleast_2d(fit.coef_)])
    return (found[1:] - found[0] if family == "softmax" else found).ravel()


def glum(family, x, y, tolerance):
    from glum import GeneralizedLinearRegressor

    noise = {"logistic": "binomial", "poisson": "poisson"}[family]
    fit = GeneralizedLinearRegressor(family=noise, alpha=0, gradient_tol=tolerance).fit(x, y)
    fit.std_errors(x, y, robust=False, dispersion=1.0)
    return np.append(fit.intercept_, fit.coef_)


def statsmodels(family, x, y):
    kind = {"logistic": sm.Logit, "poisson": sm.Poisson, "softmax": sm.MNLogit}[family]
    return kind(y, sm.add_constant(x)).fit(disp=0).bse


def loosest(job, exact):
    """Return the job at the loosest tolerance that reaches the same answer, or None."""
    for tolerance in TOLERANCES:
        if np.all(np.abs(job(tolerance) - exact["estimate"]) < SAME_ANSWER * exact["std_error"]):
            return partial(job, tolerance)
    return None


def compare(family, x, y, clock):
    ours = partial(slopewise, family, x.assign(y=y))
    exact, solvers = ours(), SOLVERS[family]
    jobs = {name: loosest(partial(scikit_learn, family, x, y, name), exact) for name in solvers}
    if family != "softmax" and find_spec("glum"):  # it has no softmax
        jobs["glum"] = loosest(partial(glum, family, x, y), exact)
    jobs["statsmodels"] = partial(statsmodels, family, x, y)
    jobs = {name: job for name, job in jobs.items() if job}
    own, *others = best_times(ours, *jobs.values(), repeats=3, clock=clock)
    times = dict(zip(jobs, others, strict=True))
    fastest = min((name for name in solvers if name in times), key=times.get)
    print(f"  {family}: {own:.3f} s")
    for name in (fastest, "glum", "statsmodels"):
        title, aim = (f"scikit-learn {name}", " (aim 2)") if name == fastest else (name, "")
        if name in times:
            print(f"    {title} {times[name]:.3f} s: {times[name] / own:.1f} times as fast{aim}")


def measure(clock=time.perf_counter):
    if not find_spec("glum"):
        print("glum is not installed, and so is left out.")
    for correlation in (0.5, 0.9):
        print(f"fit_model, {ROWS:,} x {FEATURES} correlated at {correlation}")
        x, targets = table(correlation)
        for family, y in targets.items():
            compare(family, x, y, clock)

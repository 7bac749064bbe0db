"""Typed curves with no starting values, beside scipy's curve_fit and its global search."""

import time
import warnings
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd
from scipy.optimize import curve_fit, differential_evolution

from core import InputError, fit_curve
from core.curves import READY_CURVES, read_curve
from tests.benchmarks.timing import best_times
from tests.support.lab_curves import WORLDS, by_numpy, lab_table

SEEDS = range(100, 110)
WAVE, TRUTH = READY_CURVES["wave"].formula, np.array([2, 0.3, 7.4, 0.6, 5])


def as_function(formula):
    names = read_curve(formula, ["x"]).names
    return lambda x, *values: by_numpy(formula, x, dict(zip(names, values, strict=True))), names


def ours(formula, frame):
    with suppress(InputError):
        return fit_curve(frame, "y", formula).summary.rss
    return np.inf


def scipys(formula, frame, start=None):
    (curve, names), x, y = as_function(formula), frame["x"].to_numpy(), frame["y"].to_numpy()
    with suppress(RuntimeError), warnings.catch_warnings(action="ignore"):
        found, _ = curve_fit(curve, x, y, np.ones(len(names)) if start is None else start)
        return np.sum((y - curve(x, *found)) ** 2)
    return np.inf


def scipys_search(frame):
    """Differential evolution, which has to be told a range for each parameter."""
    (curve, _), x, y = as_function(WAVE), frame["x"].to_numpy(), frame["y"].to_numpy()
    ranges = [(0, 3 * each) for each in TRUTH]
    return differential_evolution(lambda v: np.sum((y - curve(x, *v)) ** 2), ranges, seed=0)


def measure():
    tables = [(formula, *lab_table(formula, seed)) for formula in WORLDS for seed in SEEDS]
    for title, solve in (("fit_curve", ours), ("scipy's curve_fit", scipys)):
        solved, times = 0, []
        for formula, frame, least in tables:
            start = time.perf_counter()
            solved += solve(formula, frame) <= least * (1 + 1e-6)
            times.append(time.perf_counter() - start)
        print(
            f"{title}, with no start: {solved} of {len(tables)} tables; "
            f"median {np.median(times):.3f} s, longest {max(times):.3f} s"
        )
    for n_rows in (100, 100_000):
        x = np.linspace(0, 8, n_rows)
        y = as_function(WAVE)[0](x, *TRUTH) + np.random.default_rng(0).normal(0, 0.1, n_rows)
        frame = pd.DataFrame({"x": x, "y": y})
        jobs = {"curve_fit begun at the truth": partial(scipys, WAVE, frame, TRUTH)}
        if n_rows < 1_000:
            jobs["differential_evolution"] = partial(scipys_search, frame)
        own, *others = best_times(partial(ours, WAVE, frame), *jobs.values(), repeats=3)
        said = (
            f"{own / each:.2f} of the time of {n}" for n, each in zip(jobs, others, strict=True)
        )
        print(f"a damped wave, {n_rows:,} rows: {own:.3f} s; {'; '.join(said)}")

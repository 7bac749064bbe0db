"""Worlds in which x has a slope of 1, and how often automatic intervals hold it.

`python -m tests.support.worlds [SAMPLES]` prints the table of docs/modelling/intervals.md.
"""

import sys
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import logit, ndtr

from core.design import model_spec
from core.models import ErrorChoice, Model


def schools(random, alike, sizes=(25,) * 20):
    """Half of x's variance, and `alike` of the noise's, lies between the schools."""
    school = np.repeat(np.arange(len(sizes)), sizes)
    shared, own = (
        random.normal(size=(2, len(sizes)))[:, school],
        random.normal(size=(2, sum(sizes))),
    )
    x = (shared[0] + own[0]) / 2**0.5
    noise = alike**0.5 * shared[1] + (1 - alike) ** 0.5 * own[1]
    return pd.DataFrame({"school": [f"s{each}" for each in school], "x": x, "y": x + noise})


def treated(random, count, n_groups):
    frame = schools(random, 0.2, (20,) * n_groups)
    x = 1.0 * (np.arange(len(frame)) < 20 * count)
    return frame.assign(x=x, y=frame.y - frame.x + x)


def panel(random, of_firms, of_years):
    firm, year = np.divmod(np.arange(360), 12)
    x, noise = (
        random.normal(size=360)
        + of_firms * random.normal(size=30)[firm]
        + of_years * random.normal(size=12)[year]
        for _ in range(2)
    )
    firms = [f"f{each}" for each in firm]
    return pd.DataFrame({"firm": firms, "year": 2000 + year, "x": x, "y": x + noise})


def classes(random, alike):
    """Each row's noise is logistic, so the slope over all the schools is still 1."""
    frame = schools(random, alike)
    noise = logit(ndtr(frame.y - frame.x))
    return frame.assign(y=frame.x + noise > 0)


def skewed(random, rows, power):
    x = random.lognormal(size=rows)
    return pd.DataFrame({"x": x, "y": x + x**power * random.normal(size=rows)})


UNEQUAL = (3, 5, 8, 10, 15, 20, 30, 40, 50, 70, 90, 120)
WORLDS = {
    "20 groups that differ in name only": partial(schools, alike=0),
    "20 schools of 25, intraclass correlation 0.05": partial(schools, alike=0.05),
    "the same, 0.2": partial(schools, alike=0.2),
    "12 groups of 3 to 120 rows, 0.2": partial(schools, alike=0.2, sizes=UNEQUAL),
    "30 firms by 12 years, with firm effects": partial(panel, of_firms=1, of_years=0),
    "the same, with yearly shocks": partial(panel, of_firms=0, of_years=1),
    "the same, with both": partial(panel, of_firms=1, of_years=1),
    "3 treated groups of 16": partial(treated, count=3, n_groups=16),
    "logistic, 20 groups that differ in name only": partial(classes, alike=0),
    "logistic, 20 schools of 25, 0.3": partial(classes, alike=0.3),
    "spread in proportion to a log-normal x, 20 rows": partial(skewed, rows=20, power=1),
    "the same, 30 rows": partial(skewed, rows=30, power=1),
    "the same, 50 rows": partial(skewed, rows=50, power=1),
    "an even spread on a log-normal x, 30 rows": partial(skewed, rows=30, power=0),
}


def coverage(world, samples):
    """The share held by the textbook's intervals and by automatic ones, and the ratio of widths."""
    random, ends = np.random.default_rng(0), []
    for _ in range(samples):
        frame = world(random)
        spec = model_spec("y", ["x"], family="logistic" if frame.y.dtype == bool else "linear")
        fit = Model(spec, errors=ErrorChoice("auto")).fit(frame)
        ends.append([each.coefficients.to_numpy()[1, -2:] for each in (fit.textbook or fit, fit)])
    lower, upper = np.transpose(ends)
    textbook, automatic = np.mean((lower <= 1) & (upper >= 1), axis=1)
    widths = np.mean(upper - lower, axis=1)
    return textbook, automatic, widths[1] / widths[0]


if __name__ == "__main__":
    for name, world in WORLDS.items():
        found = coverage(world, int(sys.argv[1]) if sys.argv[1:] else 1_000)
        print("| {} | {:.0%} | {:.1%} | {:.2f}× |".format(name, *found), flush=True)

"""Counts that vary more than their family's, and how often an interval holds the true slope.

`python -m tests.support.count_worlds 600` prints the table in docs/modelling/intervals.md.
"""

import sys
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from core import InputError
from core.design import model_spec
from core.models import ErrorChoice, Model

SLOPE = 0.5


class World(NamedTuple):
    rows: int
    family: str = "poisson"
    mean: float = 5.0
    times: float = 1.0  # the variance is this multiple of the mean
    square: float = 0.0  # or the mean, plus this multiple of its square
    likeness: float = 0.0  # the correlation of a row's trials
    exposure_sd: float = 0.0  # of its log
    group_sd: float = 0.0  # of the levels of groups of ten rows

    def sample(self, random):
        n, groups = self.rows, np.arange(self.rows) // 10
        x, exposure = random.normal(size=n), np.exp(random.normal(0, self.exposure_sd, n))
        frame, trials = pd.DataFrame(index=range(n)), random.integers(5, 60, n)
        if self.group_sd:
            x = (x + random.normal(size=n)[groups]) / 2**0.5
            frame["site"] = [f"site {each}" for each in groups]
        linear = SLOPE * x + random.normal(0, self.group_sd, n)[groups]
        if self.family == "binomial":
            chance = expit(linear)
            if self.likeness:
                size = 1 / self.likeness - 1
                chance = random.beta(size * chance, size * (1 - chance))
            return frame.assign(x=x, trials=trials, y=random.binomial(trials, chance))
        means = self.mean * exposure * np.exp(linear)
        if self.times > 1 or self.square:
            shape = 1 / self.square if self.square else means / (self.times - 1)
            means = random.gamma(shape, means / shape)
        return frame.assign(x=x, exposure=exposure, y=random.poisson(means))

    def coverage(self, samples):
        """Return the textbook's coverage, the automatic one, and the mean ratio of their widths."""
        size = {"trials": "trials"} if self.family == "binomial" else {"exposure": "exposure"}
        spec = model_spec("y", ["x"], family=self.family, **size)
        model, random, found = Model(spec, errors=ErrorChoice("auto")), np.random.default_rng(1), []
        for _ in range(samples):
            try:
                fit = model.fit(self.sample(random))
            except InputError:
                continue
            plain, own = (each.coefficients.loc["x"] for each in (fit.textbook or fit, fit))
            holds = [each["lower"] < SLOPE < each["upper"] for each in (plain, own)]
            found.append(
                [*holds, (own["upper"] - own["lower"]) / (plain["upper"] - plain["lower"])]
            )
        return np.mean(found, axis=0)


WORLDS = {
    "Poisson, 12 rows": World(12),
    "Poisson, 30 rows": World(30),
    "Poisson, 1,000 rows": World(1_000),
    "variance 2 × mean, 12 rows": World(12, times=2),
    "variance 4 × mean, 30 rows": World(30, times=4),
    "variance 4 × mean, 1,000 rows": World(1_000, times=4),
    "variance mean + 0.2 mean², 12 rows": World(12, square=0.2),
    "variance mean + mean², 30 rows": World(30, square=1),
    "variance mean + mean², 1,000 rows": World(1_000, square=1),
    "the same, with means near 0.1 and very unequal exposures": World(
        1_000, mean=0.1, square=1, exposure_sd=1.3
    ),
    "variance mean + 0.5 mean², 15 groups of 10": World(150, square=0.5, group_sd=0.5),
    "binomial, 20 rows": World(20, "binomial"),
    "trials correlated 0.05, 12 rows": World(12, "binomial", likeness=0.05),
    "trials correlated 0.2, 200 rows": World(200, "binomial", likeness=0.2),
    "negative binomial fit, 12 rows": World(12, "negative_binomial", square=0.5),
    "negative binomial fit, 30 rows": World(30, "negative_binomial", square=0.5),
    "negative binomial fit, 200 rows, variance 4 × mean": World(200, "negative_binomial", times=4),
}

if __name__ == "__main__":
    for name, world in WORLDS.items():
        plain, own, width = world.coverage(int(sys.argv[1]))
        print(f"| {name} | {plain:.0%} | {own:.1%} | {width:.2f}× |", flush=True)

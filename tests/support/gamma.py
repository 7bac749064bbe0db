"""All that a new family needs. Nothing outside the tests knows of it."""

from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy import stats

from core.families import FAMILIES, LOG, Family
from pages._ui.state import settings


class Gamma(Family):
    name, link, outcome, estimates_scale = "gamma", LOG, "number", True
    statsmodels_name = "Gamma"

    def allows(self, y):
        return y > 0

    def variance(self, linear):
        return self.mean(linear) ** 2

    def loss(self, y, linear):
        return y * self.mean(-linear) - np.log(y) + linear - 1

    def slope(self, y, linear):
        return 1 - y * self.mean(-linear)

    def curvature(self, y, linear):
        return y * self.mean(-linear)

    def log_density(self, y, linear, scale):
        return stats.gamma.logpdf(y, 1 / scale, scale=self.mean(linear) * scale)


@contextmanager
def registered():
    """As if `FAMILIES` had held it when the app started, so that `family=gamma` chooses it."""
    with (
        patch.dict(FAMILIES, gamma=Gamma()),
        patch.object(settings, "FAMILY", replace(settings.FAMILY, parse=str)),
    ):
        yield


def claims(level=1_500, rows=120):
    """A positive cost that grows with age and differs by group, with weights, counts and a size."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "age": random.normal(50, 10, rows).round(1),
            "group": random.choice([*"pqr"], rows),
            "w": random.uniform(0.5, 3, rows).round(2),
            "n": random.integers(1, 5, rows),
            "size": random.normal(0, 0.3, rows).round(2),
        }
    )
    mean = level * np.exp((frame["age"] - 50) / 25 + (frame["group"] == "q"))
    return frame.assign(cost=random.gamma(6, mean / 6))

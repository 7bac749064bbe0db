"""How often automatic errors withhold an interval for two series, or give one that misses.

Run it as `python -m tests.benchmarks.wandering [samples]`.
It prints the table in docs/modelling/time.md.
"""

import sys
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from core import fit_linear

SIZES = (30, 100, 300)


class Process(NamedTuple):
    """Each value is `memory` times the one before, plus the drift and a fresh shock."""

    memory: float
    drift: float = 0.0
    shock: float = 1.0

    def draw(self, random: np.random.Generator, n_rows: int) -> np.ndarray:
        shocks = self.drift + self.shock * random.standard_normal(50 + n_rows)
        return lfilter([1], [1, -self.memory], shocks)[50:]


WORLDS = {  # x, the noise, and the true slope
    "Unrelated walks": (Process(1), Process(1), 0),
    "The same, with drift": (Process(1, 0.5), Process(1, 0.5), 0),
    "Unrelated AR(1) series, ρ = 0.5": (Process(0.5), Process(0.5), 0),
    "Related AR(1) series, ρ = 0.8": (Process(0.8), Process(0.8), 1),
    "Cointegrated, with noise of ρ = 0.5": (Process(1, 0.3), Process(0.5), 1),
    "A true trend, with noise of ρ = 0.8": (Process(1, 0.1, shock=0), Process(0.8), 1),
    "A walk, fitted to the time": (Process(1, 0.1, shock=0), Process(1), 0),
}


def outcomes(feature: Process, noise: Process, slope: float, n_rows: int, samples: int) -> str:
    random, withheld, missed = np.random.default_rng(0), 0, 0
    for _ in range(samples):
        x = feature.draw(random, n_rows)
        y = slope * x + noise.draw(random, n_rows)
        frame = pd.DataFrame({"t": np.arange(n_rows), "x": x, "y": y})
        found = fit_linear(frame, "y", ["x"], errors="auto").coefficients.loc["x"]
        withheld += np.isnan(found["lower"])
        missed += found["lower"] > slope or found["upper"] < slope
    return f"{withheld / samples:.0%}, {missed / samples:.0%}"


def main(samples: int = 200) -> None:
    print("| Withheld, missed |", " | ".join(f"{size} rows" for size in SIZES), "|")
    print("|---|---|---|---|")
    for name, world in WORLDS.items():
        print(f"| {name} |", " | ".join(outcomes(*world, size, samples) for size in SIZES), "|")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

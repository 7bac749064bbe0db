"""A noisy sine, and what refitting it to fresh noise says about bias and variance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import Basis, Design, encode_design, model_spec, observe, of_full_rank
from ..diagnostics import size_of

REFITS = 200
_GRID = np.linspace(0, 1, 161)


@dataclass(frozen=True)
class Sine:
    """y = sin(2πx) + ε at evenly spaced x from 0 to 1, with ε from N(0, noise²)."""

    rows: int = 20
    noise: float = 0.3
    seed: int = 0

    @staticmethod
    def truth(x: Floats) -> Floats:
        return np.sin(2 * np.pi * x)

    @property
    def x(self) -> Floats:
        return np.linspace(0, 1, self.rows)

    def samples(self, count: int) -> Floats:
        """Sets of targets, in rows. The first is always the same one."""
        errors = np.random.default_rng(self.seed).standard_normal((count, self.rows))
        return self.truth(self.x) + self.noise * errors

    def design(self, form: Basis) -> Design:
        frame = pd.DataFrame({"x": self.x, "y": self.samples(1)[0]})
        return encode_design(observe(frame, model_spec("y", ["x"], forms={"x": form})))


@dataclass(frozen=True, eq=False)
class Refits:
    x: Floats
    truth: Floats
    curves: Floats  # a row for each refit

    @property
    def average(self) -> Floats:
        return self.curves.mean(axis=0)

    @property
    def bias_squared(self) -> float:
        """How far the average fit is from the truth."""
        return float(np.mean((self.average - self.truth) ** 2))

    @property
    def variance(self) -> float:
        """How far a fit is from the average fit."""
        return float(self.curves.var(axis=0).mean())


def refit(sine: Sine, form: Basis, count: int = REFITS) -> Refits:
    """Least squares on `count` samples. They share their x, so one factorisation serves all."""
    design = of_full_rank(sine.design(form))
    working = np.linalg.lstsq(design.matrix, sine.samples(count).T)[0]
    return Refits(_GRID, sine.truth(_GRID), (design.encode({"x": _GRID}, len(_GRID)) @ working).T)


def trade_off(sine: Sine, forms: tuple[Basis, ...]) -> pd.DataFrame:
    """By size: the expected squared error on a new point is bias² + variance + noise²."""
    rows = {}
    for form in forms:
        refits = refit(sine, form)
        rows[size_of(form)] = refits.bias_squared, refits.variance, sine.noise**2
    table = pd.DataFrame.from_dict(rows, "index", columns=["bias_squared", "variance", "noise"])
    return table.assign(expected=table.sum(axis=1))

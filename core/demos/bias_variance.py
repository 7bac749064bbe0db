"""A noisy sine, and what refitting it to fresh noise says about bias and variance."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import Basis, Design, encode_design, model_spec, observe, of_full_rank, triangle
from ..progress import watched
from ..solvers import StandardTerms
from ..validation import strength_grid

REFITS = 200
_GRID = np.linspace(0, 1, 161)
_EVERY_NTH_STRENGTH = 3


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
        """Return sets of targets, in rows. The first is always the same one."""
        errors = np.random.default_rng(self.seed).standard_normal((count, self.rows))
        return self.truth(self.x) + self.noise * errors

    def design(self, form: Basis) -> Design:
        frame = pd.DataFrame({"x": self.x, "y": self.samples(1)[0]})
        return encode_design(observe(frame, model_spec("y", ["x"], forms={"x": form})))


@dataclass(frozen=True, eq=False)
class Refits:
    """One model, fitted to many samples of the sine."""

    columns: Floats  # the model's, at each x of the picture
    coefficients: Floats  # a row for each refit

    @property
    def x(self) -> Floats:
        return _GRID

    @property
    def truth(self) -> Floats:
        return Sine.truth(_GRID)

    @property
    def curves(self) -> Floats:
        """The fitted curves, a row for each refit."""
        return self.coefficients @ self.columns.T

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
    """Return least squares on `count` samples. They share x, so one factorisation serves all."""
    design = of_full_rank(sine.design(form))
    working = np.linalg.lstsq(design.matrix, sine.samples(count).T)[0]
    return Refits(design.encode({"x": _GRID}, len(_GRID)), working.T.astype(float))


def penalised_refits(
    sine: Sine, design: Design, kind: str, strengths: tuple[float, ...], count: int = REFITS
) -> dict[float, Refits]:
    """Return the refits of a design of the sine at each λ, as its convention means λ."""
    paths = []
    for y in watched(sine.samples(count), count):
        factor = triangle(np.column_stack([design.matrix, y]))
        rows = replace(design.observations, y=y)
        terms = StandardTerms(replace(design, observations=rows, target_shift=0.0, factor=factor))
        paths.append(terms.working(terms.path(kind, np.array(strengths))))
    columns, by_strength = design.encode({"x": _GRID}, len(_GRID)), np.stack(paths, axis=1)
    return {each: Refits(columns, by_strength[at]) for at, each in enumerate(strengths)}


def strengths_to_sweep(design: Design, kind: str) -> tuple[float, ...]:
    """Return falling values of λ, from one that flattens the fit to one that hardly tells."""
    grid = strength_grid(design, kind)[::_EVERY_NTH_STRENGTH]
    return tuple(float(f"{strength:.2g}") for strength in grid)


def trade_off(sine: Sine, refits: Mapping[float, Refits]) -> pd.DataFrame:
    """Return, by size or by λ, the error to expect on a new point: bias² + variance + noise²."""
    rows = {at: (each.bias_squared, each.variance, sine.noise**2) for at, each in refits.items()}
    table = pd.DataFrame.from_dict(rows, "index", columns=["bias_squared", "variance", "noise"])
    return table.assign(expected=table.sum(axis=1)).sort_index()

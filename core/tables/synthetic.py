"""Made-up data whose true coefficients are known."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..wording import number
from .table import Table, Truth, table_from_frame

MOST_SYNTHETIC_ROWS = 1_000_000
MOST_FEATURES = 20


@dataclass(frozen=True)
class Synthetic:
    """These settings describe made-up data in which y = θ₀ + θ₁x₁ + … + ε.

    Each x is uniform on [0, 10], and ε is drawn from N(0, noise²).
    """

    coefficients: tuple[float, ...] = (4.0, 3.0)
    size: int = 100
    noise: float = 3.0
    seed: int = 0

    def __post_init__(self) -> None:
        if not 2 <= len(self.coefficients) <= MOST_FEATURES + 1:
            raise InputError(f"Give an intercept and from 1 to {MOST_FEATURES} slopes.")
        if not np.all(np.abs([*self.coefficients, self.noise]) < 1e100) or self.noise < 0:
            raise InputError("The coefficients must be finite and the noise zero or more.")
        if not 2 <= self.size <= MOST_SYNTHETIC_ROWS:
            raise InputError(f"Synthetic data has from 2 to {MOST_SYNTHETIC_ROWS:,} rows.")


def synthetic_table(recipe: Synthetic) -> Table:
    intercept, *slopes = recipe.coefficients
    # Separate streams, so that more rows extend the same sample and more noise stretches it.
    features, errors = np.random.default_rng(recipe.seed).spawn(2)
    x = features.uniform(0, 10, (recipe.size, len(slopes)))
    names = ["x"] if len(slopes) == 1 else [f"x{index + 1}" for index in range(len(slopes))]
    means = intercept + x @ slopes
    y = means + recipe.noise * errors.standard_normal(recipe.size)
    terms = "".join(
        f" {'−' if slope < 0 else '+'} {number(abs(slope), 8)}·{name}"
        for slope, name in zip(slopes, names, strict=True)
    )
    truth = (
        f"The truth is y = {number(intercept, 8)}{terms}, plus Gaussian errors with standard "
        f"deviation {number(recipe.noise, 8)}."
    )
    table = table_from_frame(pd.DataFrame(x, columns=names).assign(y=y), [truth])
    return replace(table, truth=Truth(pd.Series(means), tuple(names)))

"""A table in which some coefficients matter far less than others."""

import numpy as np
import pandas as pd


def uneven_frame(seed, rows=120):
    """c follows b and adds next to nothing to it, so its coefficient is small and slow."""
    random = np.random.default_rng(seed)
    a, b = random.uniform(0, 300, rows), random.uniform(0, 50, rows)
    c = 0.5 * b + random.exponential(20, rows)
    signal = 0.05 * a + 0.2 * b - 0.001 * c
    y = 3 + signal + random.normal(0, 0.3, rows)
    won = 1 * (signal - 12 + 4 * random.logistic(size=rows) > 0)
    return pd.DataFrame({"a": a, "b": b, "c": c, "y": y, "won": won})

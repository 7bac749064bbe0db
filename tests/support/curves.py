"""Tables whose target is a known curve of x, plus noise."""

import numpy as np
import pandas as pd

SHAPES = {
    "line": lambda x: x / 10,
    "log": lambda x: 5 * np.log(x),
    "bend": lambda x: (x - 60) ** 2 / 300,
    "wave": lambda x: 3 * np.sin(x / 12),
    "rippled bend": lambda x: (x - 60) ** 2 / 300 + 0.2 * np.sin(x / 9),
}


def curve_frame(shape, seed=0, rows=200, noise=0.5):
    random = np.random.default_rng(seed)
    x = random.uniform(0.1, 100, rows)
    return pd.DataFrame({"x": x, "y": SHAPES[shape](x) + random.normal(0, noise, rows)})

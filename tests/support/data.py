"""Tables to test on."""

import numpy as np
import pandas as pd

from core.design import of_full_rank
from core.models import Model
from tests.support.server import ROOT

CASES = ROOT / "tests" / "cases"
HOSTILE_NAMES = [
    "price ($) *net* $x$",
    "<b>a</b>",
    "[a](b)",
    ":red[x]",
    "a_b%",
    "Intercept",
    "Größe m²",
    "a -> b -- c :smile: :material/home:",
    "www.example.test {x} \\n `q` &amp; ~y~",
]


def example(name):
    """Read by pandas, so that tests of the models do not lean on the reader."""
    return pd.read_csv(
        ROOT / "data" / f"{name}.csv", parse_dates=["Date"] if name == "co2" else None
    )


def mixed_frame(seed=0, rows=80):
    """Numbers on unlike scales, two categories, a linear target y and a binary one."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "a": random.uniform(1, 9, rows),
            "b": random.normal(500, 80, rows),
            "c": random.exponential(0.02, rows),
            "g": random.choice(["low", "mid", "top"], rows),
            "h": random.choice(["no", "yes"], rows),
        }
    )
    signal = 0.6 * frame.a - 0.01 * frame.b + 30 * frame.c + (frame.g == "top") + 1
    noise = random.normal(size=rows)
    return frame.assign(
        y=20 + signal + noise, won=1 * (signal + 2 * random.logistic(size=rows) > 0)
    )


def as_csv(frame):
    return frame.to_csv(index=False).encode()


def build_design(frame, spec):
    return of_full_rank(Model(spec).design(frame))

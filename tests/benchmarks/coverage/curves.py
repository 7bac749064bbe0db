"""How often a curve's 95% intervals hold the truth.

Run it as `python -m tests.benchmarks.coverage.curves [samples]`. It prints the table in
docs/laboratory/curves.md.
"""

import sys
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from core import InputError, fit_curve
from core.curves import read_curve
from core.models import intervals


class Lab(NamedTuple):
    formula: str
    truth: dict[str, float]
    x: np.ndarray
    noise: float


LABS = {
    "Decay, 12 rows": Lab("a*exp(-k*x) + c", {"a": 10, "k": 0.5, "c": 1}, np.arange(12.0), 0.3),
    "Saturation, 8 rows": Lab("v*x/(k+x)", {"v": 10, "k": 2}, np.geomspace(0.3, 20, 8), 0.4),
    "Power, 10 rows": Lab("a*x^b", {"a": 2, "b": 1.5}, np.arange(1.0, 11), 2),
    "Peak, 25 rows": Lab(
        "h*exp(-(x-m)^2/(2*s^2))", {"h": 5, "m": 6, "s": 1.5}, np.linspace(0, 12, 25), 0.4
    ),
    "Damped wave, 40 rows": Lab(
        "a*exp(-k*x)*cos(w*x)", {"a": 3, "k": 0.2, "w": 2.5}, np.linspace(0, 10, 40), 0.3
    ),
    "Saturation that barely bends, 8 rows": Lab(
        "v*x/(k+x)", {"v": 10, "k": 2}, np.linspace(0.15, 1.2, 8), 0.2
    ),
}


def coverage(lab: Lab, samples: int, errors: str = "auto") -> pd.Series:
    """Return the share of intervals that hold each parameter, the curve and a new row."""
    random, held = np.random.default_rng(0), []
    frame = pd.DataFrame({"x": lab.x, "y": random.normal(size=len(lab.x))})
    curve = read_curve(lab.formula, ["x"])
    values = np.array([lab.truth[name] for name in curve.names], float)
    heights = curve.at({"x": lab.x}, values)
    first = fit_curve(frame.assign(y=heights + 1e-3 * frame.y), "y", lab.formula, errors=errors)
    for _ in range(samples):
        y, new = heights + lab.noise * random.normal(size=(2, len(heights)))
        try:
            fit = first.model.fit(replace(first.design.observations, y=y))
        except InputError:
            continue
        table, band = fit.coefficients, intervals(fit, {"x": lab.x}, len(y))
        held.append(
            dict((table.lower <= values) & (values <= table.upper))
            | {
                "curve": np.mean((band.lower <= heights) & (heights <= band.upper)),
                "new row": np.mean((band.prediction_lower <= new) & (new <= band.prediction_upper)),
            }
        )
    return pd.DataFrame(held).mean()


def main(samples: int = 1_000) -> None:
    print("| Curve | Parameters | The curve | A new row |\n|---|---|---|---|")
    for name, lab in LABS.items():
        found = coverage(lab, samples).map("{:.1%}".format)
        print(f"| {name} | {', '.join(found[:-2])} | {found['curve']} | {found['new row']} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

"""How often intervals hold with error bars, for a quantity and for an unknown.

Run it as `python -m tests.benchmarks.coverage.laboratory`. It prints the tables in docs/laboratory.
"""

from contextlib import suppress

import numpy as np
import pandas as pd

from core import InputError, fit_curve, fit_linear, quantity, x_from_y
from core.models import critical_value

SAMPLES = 1_000
X = np.linspace(0.3, 4, 10)
# The truth, its noise, the model, and a formula with its true value.
QUANTITIES = {
    "1/slope, of a clear slope": (3 + 2 * X, 0.5, 1, "1/b1", 0.5),
    "1/slope, of a slope that could be zero": (3 + X / 4, 1, 1, "1/b1", 4),
    "A parabola's turning point, near the edge": (-((X - 3.8) ** 2) / 4, 0.5, 2, "-b1/(2*b2)", 3.8),
    "A decay's half-life": (9 * np.exp(-X / 2) + 1, 0.2, "a*exp(-k*x) + c", "log(2)/k", np.log(4)),
    "Vmax/Km": (10 * X / (2 + X), 0.4, "v*x/(k + x)", "v/k", 5),
}


def fitted(y, model):
    frame = pd.DataFrame({"x": X, "y": y})
    if isinstance(model, str):
        return fit_curve(frame, "y", model, errors="auto")
    return fit_linear(frame, "y", ["x"], model, errors="auto")


def with_bars(n_rows, too_short):
    random, x = np.random.default_rng(0), np.arange(float(n_rows))
    sd, held = 0.2 + x / n_rows, []
    for _ in range(2 * SAMPLES):
        frame = pd.DataFrame({"x": x, "y": 2 * x + too_short * random.normal(0, sd), "sd": sd})
        row = fit_linear(frame, "y", ["x"], error_bars="sd", errors="auto").coefficients.loc["x"]
        held.append(row.lower <= 2 <= row.upper)
    return np.mean(held)


def of_quantity(means, noise, model, formula, truth):
    random, held = np.random.default_rng(0), []
    for _ in range(SAMPLES):
        with suppress(InputError):
            fit = fitted(random.normal(means, noise), model)
            found = quantity(fit, formula)
            is_in_gap = bool(found.gap and found.gap[0] < truth < found.gap[1])
            margin = critical_value(0.95, fit.inference.df) * found.std_error
            ours = found.lower <= truth <= found.upper and not is_in_gap
            held.append((ours, abs(found.estimate - truth) <= margin))
    return np.mean(held, axis=0)


def of_unknown(means, noise, model, *_):
    random, held = np.random.default_rng(0), []
    for _ in range(SAMPLES):
        with suppress(InputError):
            fit = fitted(random.normal(means, noise), model)
            found = x_from_y(fit, random.normal(means[3], noise, 2))
            held.append(((found.lower <= X[3]) & (found.upper >= X[3])).any())
    return np.mean(held)


def main():
    print("| Rows | Bars right | Scatter twice the bars | Four times |\n|---|---|---|---|")
    for n_rows in (6, 20):
        print(f"| {n_rows} |", *(f"{with_bars(n_rows, times):.0%} |" for times in (1, 2, 4)))
    print("\n| From 10 rows | Slopewise | Delta method |\n|---|---|---|")
    for name, world in QUANTITIES.items():
        print(f"| {name} |", *(f"{share:.1%} |" for share in of_quantity(*world)))
    print(f"| x from two readings, on a line | {of_unknown(3 + 2 * X, 0.5, 1):.1%} | |")
    print(f"| The same, on a saturation | {of_unknown(*QUANTITIES['Vmax/Km']):.1%} | |")


if __name__ == "__main__":
    main()

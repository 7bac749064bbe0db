"""Automatic prediction intervals hold all along a feature, however the spread changes with it."""

import numpy as np
import pandas as pd
import pytest
from scipy import special

from core import fit_linear
from core.diagnostics import check_assumptions
from core.explain import predict_rows

# σ by a row's place along the first feature, from 0 to 1.
SPREADS = {
    "even": lambda place: 1 + 0 * place,
    "fanned": lambda place: 0.2 + 2 * place,
    "U-shaped": lambda place: 0.4 + 8 * (place - 0.5) ** 2,
    "humped": lambda place: 0.3 + 2 * np.exp(-25 * (place - 0.5) ** 2),
}
LAYOUTS = {
    "one feature": (1, lambda place: 300 * place),
    "six features": (6, lambda place: 2 * place - 1),
    "a log-normal feature": (1, lambda place: np.exp(special.ndtri(place))),
}


def drawn(random, spread, layout, rows):
    """A table, and each row's place."""
    n_features, values_at = LAYOUTS[layout]
    places = random.uniform(size=(rows, n_features))
    frame = pd.DataFrame(values_at(places)).add_prefix("x")
    noise = SPREADS[spread](places[:, 0]) * random.standard_normal(rows)
    return frame.assign(y=frame.sum(axis=1) + noise), places[:, 0]


def coverage_by_fifth(spread, layout, rows=200, samples=20):
    """The share of new rows within their 95% interval, in each fifth of the first feature."""
    random, shares = np.random.default_rng(0), []
    for _ in range(samples):
        (old, _), (new, places) = (drawn(random, spread, layout, n) for n in (rows, 2_000))
        found = predict_rows(fit_linear(old, "y", [*old][:-1], errors="auto"), new)
        held = new["y"].between(found["prediction_lower"], found["prediction_upper"])
        shares.append(held.groupby((5 * places).astype(int)).mean())
    return np.mean(shares, axis=0)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("spread", SPREADS)
def test_each_fifth_of_the_feature_is_covered(spread, layout):
    shares = coverage_by_fifth(spread, layout)
    assert shares.min() > 0.91 and shares.max() < 0.99
    assert shares.mean() == pytest.approx(0.95, abs=0.015)


def test_the_check_and_the_errors_agree_on_a_hump_among_many_features():
    random, tests = np.random.default_rng(0), set()
    for _ in range(10):
        frame, _ = drawn(random, "humped", "six features", 200)
        fit = fit_linear(frame, "y", [*frame][:-1], errors="auto")
        variance = check_assumptions(fit)[1]
        assert (variance.status != "passes") == (fit.errors.kind == "hc3")
        tests.add(variance.test)
    assert "Rank correlation with distance from the middle" in tests


def test_an_even_spread_is_seldom_taken_for_uneven():
    random = np.random.default_rng(0)
    frames = (drawn(random, "even", "six features", 60)[0] for _ in range(150))
    fits = (fit_linear(frame, "y", [*frame][:-1], errors="auto") for frame in frames)
    assert np.mean([fit.errors.is_uneven for fit in fits]) < 0.11

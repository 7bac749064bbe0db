"""The shrinking squares start at TSS and end at RSS, whatever the model."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core import demos, fit_linear, fit_logistic, fit_penalised

_RANDOM = np.random.default_rng(3)
FRAME = pd.DataFrame(_RANDOM.uniform(1, 5, (60, 3)), columns=["a", "b", "w"]).assign(
    n=_RANDOM.integers(1, 6, 60), y=lambda f: 9 + 2 * f.a - f.b + _RANDOM.normal(size=60)
)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"weights": "w"},
        {"counts": "n"},
        {"weights": "w", "counts": "n"},
        {"intercept": False},
        {"penalty": "ridge", "strength": 2},
        {"penalty": "lasso", "strength": 0.3},
        {"log_target": True},
    ],
    ids=str,
)
def test_the_totals_are_those_of_the_squares_and_leave_one_less_r_squared(options):
    fit = (fit_penalised if "penalty" in options else fit_linear)(FRAME, "y", ["a", "b"], **options)
    y = np.log(FRAME.y) if "log_target" in options else FRAME.y
    shares = FRAME[[options[each] for each in ("weights", "counts") if each in options]].prod(
        axis=1
    )
    start = np.average(y, weights=shares) if options.get("intercept", True) else 0
    guesses = [start + part * (fit.fitted - start) for part in np.linspace(0, 1, 5)]
    path = demos.shrinking(fit, 5)
    assert_allclose(path.baseline, start)
    assert_allclose(path.totals, [shares @ (y - guess) ** 2 for guess in guesses])
    assert_allclose(path.totals[[0, -1]], [fit.summary.tss, fit.summary.rss])
    assert 1 - path.unexplained[-1] == pytest.approx(fit.summary.r_squared)


def test_only_least_squares_with_features_has_squares():
    assert demos.has_squares(fit_linear(FRAME, "y", ["a"]))
    assert not demos.has_squares(fit_linear(FRAME, "y"))
    assert not demos.has_squares(fit_logistic(FRAME.assign(y=FRAME.n > 2), "y", ["a"]))

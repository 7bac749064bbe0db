import numpy as np
import pandas as pd
import pytest

from core import fit_bayesian
from core.models import critical_value
from tests.support.data import example

ENGEL = example("engel")
(FOOD,) = ENGEL.columns.drop("Income")
INCOMES = np.sort(ENGEL["Income"].to_numpy())


def test_bands_hold_from_end_to_end_when_the_spread_grows_with_income():
    random, line, slopes, means, rows = np.random.default_rng(0), 100 + INCOMES / 2, [], [], []
    for _ in range(100):
        y, new = line + INCOMES / 10 * random.standard_normal((2, len(INCOMES)))
        frame = pd.DataFrame({"x": INCOMES, "y": y})
        posterior = fit_bayesian(frame, "y", ["x"])
        bands, t = posterior.predictive(frame), critical_value(0.95, posterior.inference.df)
        slopes.append(posterior.coefficients.eval("lower <= 0.5 <= upper")["x"])
        means.append(abs(bands["mean"] - line) <= t * bands["coefficient_sd"])
        rows.append(abs(bands["mean"] - new) <= t * bands["sd"])
    # Each is about 93%, give or take 2.5% in 100 samples. An even noise holds the slope in 55%.
    assert min(np.mean(slopes), *np.reshape(means, (100, 5, -1)).mean(axis=(0, 2))) >= 0.85
    assert np.reshape(rows, (100, 5, -1)).mean(axis=(0, 2)) == pytest.approx(0.95, abs=0.025)


def test_the_posterior_and_evidence_are_those_of_each_rows_own_noise():
    posterior = fit_bayesian(ENGEL, FOOD, ["Income"], prior_precision=1e-4, standardise=False)
    x, y = np.column_stack([np.ones(len(ENGEL)), ENGEL["Income"]]), ENGEL[FOOD]
    variances = posterior.predictive(ENGEL)["noise_sd"].to_numpy() ** 2
    assert variances.max() > 25 * variances.min()
    covariance = np.linalg.inv(1e-4 * np.eye(2) + x.T / variances @ x)
    np.testing.assert_allclose(posterior.covariance, covariance, rtol=1e-6)
    np.testing.assert_allclose(posterior.mean, covariance @ x.T @ (y / variances), rtol=1e-6)
    whole = np.diag(variances) + 1e4 * x @ x.T
    evidence = -(np.linalg.slogdet(2 * np.pi * whole)[1] + y @ np.linalg.solve(whole, y)) / 2
    assert posterior.log_evidence == pytest.approx(evidence)
    twice = np.linalg.inv(1e-4 * np.eye(2) + 2 * x.T / variances @ x)
    np.testing.assert_allclose(posterior.update(ENGEL).covariance, twice, rtol=1e-6)


def test_a_noise_that_is_set_by_hand_stays_even():
    posterior = fit_bayesian(ENGEL, FOOD, ["Income"], noise_precision=1e-4)
    assert posterior.predictive(ENGEL)["noise_sd"].to_numpy() == pytest.approx(100)

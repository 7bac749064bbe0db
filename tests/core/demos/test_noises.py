import numpy as np
import pytest
from scipy import stats

from core import fit_model, read_table
from core.demos import likely_range, under_each_noise
from core.tables import examples

VISITS = read_table(examples()["visits"].path).frame.assign(Decades=lambda f: f["Age"] / 10)
VOTES = read_table(examples()["votes"].path).frame


def noises(target="Doctor visits", frame=VISITS, **model):
    return under_each_noise(fit_model(frame, target, ["Age"], **model).design)


@pytest.mark.parametrize(
    ("model", "names"),
    [
        ({}, ["linear", "laplace", "poisson", "negative_binomial"]),
        ({"target": "Chronic diseases"}, ["linear", "laplace"]),
        ({"family": "poisson", "exposure": "Decades"}, ["poisson", "negative_binomial"]),
        (
            {"frame": VOTES, "target": "For Dole", "family": "binomial", "trials": "Voters"},
            ["binomial"],
        ),
    ],
)
def test_each_noise_that_the_target_allows_has_a_whole_density(model, names):
    found = noises(**model)
    assert list(found) == names
    for noisy in found.values():
        x, heights = noisy.density(noisy.x[noisy.row])
        total = heights.sum() if noisy.is_discrete else np.trapezoid(heights, x)
        assert total == pytest.approx(1, abs=0.006)


def test_the_loss_is_minus_the_log_of_the_density():
    found = noises()
    means = likely_range([*found.values()])
    means = means[means > 0]
    densities = {
        "linear": lambda y, h, noisy: stats.norm.logpdf(y, h, noisy.fit.summary.sigma_ml),
        "laplace": lambda y, h, noisy: stats.laplace.logpdf(y, h, noisy.fit.residuals.abs().mean()),
        "poisson": lambda y, h, _: stats.poisson.logpmf(y, h),
    }
    for name, log_p in densities.items():
        noisy = found[name]
        y = noisy.y[noisy.row]
        np.testing.assert_allclose(noisy.loss(means), log_p(y, y, noisy) - log_p(y, means, noisy))

from functools import cache

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from core import InputError
from core.demos import sampling
from core.demos.lines import fit_lines
from core.demos.sampling import SLOPE, VIOLATIONS, Experiment, simulate
from core.explain.simulations import coverage_sentence


@cache
def run(violation="none", rows=25, **more):
    return simulate(Experiment(rows, violation=violation, samples=5000, **more))


def long_sample(violation):
    return run(violation, 1000).first


def test_lines_solved_together_are_each_the_least_squares_line():
    random = np.random.default_rng(1)
    x, samples = random.uniform(1990, 2020, 12), random.normal(size=(4, 12))
    lines = fit_lines(x, samples)
    for at, y in enumerate(samples):
        peer = sm.OLS(y, sm.add_constant(x)).fit()
        assert [lines.at(0)[at], lines.slope[at]] == pytest.approx(peer.params)
        assert lines.residuals[at] == pytest.approx(peer.resid)
        assert lines.sigma[at] ** 2 == pytest.approx(peer.scale)
        assert lines.leverage == pytest.approx(peer.get_influence().hat_matrix_diag)


def test_a_thousand_samples_take_one_solve(monkeypatch):
    shapes = []
    monkeypatch.setattr(
        sampling, "fit_lines", lambda x, y: shapes.append(y.shape) or fit_lines(x, y)
    )
    simulate(Experiment())
    assert shapes == [(1000, 25)]


@pytest.mark.parametrize("violation", VIOLATIONS)
def test_the_first_sample_and_its_intervals_are_those_of_statsmodels(violation):
    simulation = run(violation)
    first, slopes, middles = simulation.first, simulation.slopes, simulation.middles
    peer = sm.OLS(first.y.to_numpy(), sm.add_constant(first.x.to_numpy())).fit()
    either = np.array([-1, 1])
    assert slopes.estimates[0] + either * slopes.margins[0] == pytest.approx(peer.conf_int()[1])
    middle = peer.get_prediction([[1, 5]]).conf_int()[0]
    assert middles.estimates[0] + either * middles.margins[0] == pytest.approx(middle)
    assert first.standardised.to_numpy() == pytest.approx(
        peer.get_influence().resid_studentized_internal
    )
    assert first.error.to_numpy() == pytest.approx(first.y - first.truth)


@pytest.mark.parametrize("rows", [5, 25, 200])
@pytest.mark.parametrize("level", [0.8, 0.95])
def test_coverage_is_as_promised_within_simulation_error(rows, level):
    simulation = run(rows=rows, level=level)
    error = np.sqrt(level * (1 - level) / 5000)
    assert simulation.slopes.coverage == pytest.approx(level, abs=3 * error)
    assert simulation.middles.coverage == pytest.approx(level, abs=3 * error)
    assert "within chance of" in coverage_sentence(simulation)


def test_slopes_follow_their_theoretical_curve():
    simulation = run()
    assert simulation.slope_sd == pytest.approx(2 / np.sqrt(25 * np.var(np.linspace(0, 10, 25))))
    theory = stats.norm(SLOPE, simulation.slope_sd)
    assert stats.kstest(simulation.slopes.estimates, theory.cdf).pvalue > 0.01
    assert simulation.slope_density(np.array([0.4])) == pytest.approx(theory.pdf(0.4))


ROWS = pytest.mark.parametrize("rows", [8, 25, 1000])


@ROWS
def test_heavy_tails_bend_the_quantiles_and_leave_coverage(rows):
    assert stats.kurtosis(long_sample("heavy_tails").residual) > 2
    assert run("heavy_tails", rows).slopes.coverage == pytest.approx(0.95, abs=0.012)


@ROWS
def test_unequal_variance_fans_out_and_narrows_the_interval_without_bias(rows):
    residuals, simulation = long_sample("unequal_variance").residual, run("unequal_variance", rows)
    assert residuals[500:].std() > 2 * residuals[:500].std()
    assert abs(simulation.slopes.estimates.mean() - SLOPE) < 0.06 * simulation.slope_sd
    assert simulation.slopes.coverage < 0.92
    assert "short of" in coverage_sentence(simulation)


@ROWS
def test_curvature_leaves_a_u_a_wide_interval_and_a_line_too_high_in_the_middle(rows):
    left, middle, right = np.array_split(long_sample("curvature").residual.to_numpy(), 3)
    assert min(left.mean(), right.mean()) > 0 > middle.mean()
    simulation = run("curvature", rows)
    assert abs(simulation.slopes.estimates.mean() - SLOPE) < 0.06 * simulation.slope_sd
    assert simulation.slopes.coverage > 0.99
    assert np.mean(simulation.middles.estimates > simulation.middles.truth) > 0.99


@ROWS
def test_an_outlier_stands_out_raises_the_slope_and_widens_the_interval(rows):
    clean, spoilt = run(rows=rows), run("outlier", rows)
    assert spoilt.first.standardised.abs().idxmax() == rows - 1
    assert np.all(spoilt.slopes.estimates > clean.slopes.estimates)
    assert spoilt.slopes.margins.mean() > 1.02 * clean.slopes.margins.mean()


@ROWS
def test_correlated_errors_wander_and_ruin_coverage(rows):
    sample = long_sample("correlated")
    assert sample.residual.autocorr() == pytest.approx(0.8, abs=0.05)
    assert sample.error.std() == pytest.approx(2, rel=0.15)
    assert run("correlated", rows).slopes.coverage < 0.7


def test_the_seed_alone_decides_the_first_sample():
    few = simulate(Experiment(samples=20))
    assert few.first.y.tolist() == run().first.y.tolist()
    assert few.first.y.tolist() != simulate(Experiment(samples=20, seed=1)).first.y.tolist()


@pytest.mark.parametrize("setting", [{"rows": 2}, {"samples": 10**9}, {"sigma": 0}])
def test_impossible_sizes_are_refused(setting):
    with pytest.raises(InputError):
        Experiment(**setting)

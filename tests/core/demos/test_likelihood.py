from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core import fit_linear
from core.demos.likelihood import Trial, as_power_of_ten, baseline, design_rows, normal_equation
from core.tables.examples import examples


@pytest.fixture(scope="module")
def loans():
    frame = pd.read_csv(examples()["loans"].path)
    return fit_linear(frame, "Loan Limit", ["Age", "Monthly Income"])


def test_the_loan_table_gives_the_figures_worked_by_hand(loans):
    xtx, xty = normal_equation(loans.design, np.arange(3))
    assert xtx.tolist() == [[5, 156, 36500], [156, 4998, 1207500], [36500, 1207500, 305250000]]
    assert xty.tolist() == [260000, 8630000, 2210000000]
    assert design_rows(loans.design, slice(0, 2)).tolist() == [[1, 25, 4000], [1, 30, 8000]]
    best = Trial(loans, 1)
    assert best.sigma == pytest.approx(4281.99, abs=0.005)
    assert best.log_likelihood == pytest.approx(-48.91, abs=0.005)
    assert best.constant == pytest.approx(-46.41, abs=0.005)


@given(
    seed=st.integers(0, 999),
    intercept=st.booleans(),
    term=st.integers(0, 3),
    nudge=st.floats(-1.5, 1.5),
    stretch=st.floats(0.4, 3),
)
def test_a_trial_agrees_with_sums_over_the_rows(seed, intercept, term, nudge, stretch):
    frame = pd.DataFrame(np.random.default_rng(seed).normal(3, 2, (15, 3)), columns=[*"aby"])
    fit = fit_linear(frame, "y", ["a", "b"], degree=2, intercept=intercept)
    x = np.column_stack([np.ones(15), frame.a, frame.a**2, frame.b, frame.b**2])[:, 1 - intercept :]
    trial = Trial(fit, term, nudge, stretch)
    misses = frame.y.to_numpy() - x @ trial.theta
    assert trial.misses(np.arange(15)) == pytest.approx(misses)
    assert trial.rss == pytest.approx(misses @ misses)
    assert trial.cost == pytest.approx(misses @ misses / 30)
    assert trial.log_likelihood == pytest.approx(stats.norm.logpdf(misses, 0, trial.sigma).sum())
    assert trial.gradient == pytest.approx(-x.T @ misses / 15, abs=1e-8)
    peak = replace(trial, nudge=0.0)
    assert trial.shortfall == pytest.approx(peak.log_likelihood - trial.log_likelihood, abs=1e-9)


@pytest.mark.parametrize("stretch", [0.4, 1, 3])
def test_sigma_does_not_move_the_best_theta(loans, stretch):
    trials = [Trial(loans, 2, nudge, stretch) for nudge in np.linspace(-1, 1, 21)]
    likeliest = max(trials, key=lambda trial: trial.log_likelihood)
    assert likeliest.theta == pytest.approx(loans.estimates)
    assert likeliest.log_likelihood <= loans.summary.log_likelihood + 1e-12


def test_a_moved_slope_turns_the_line_about_the_means():
    frame = pd.read_csv(examples()["nile"].path)
    trial = Trial(fit_linear(frame, "Flow", ["Year"]), 1, nudge=1.0)
    assert trial.theta @ [1, frame.Year.mean()] == pytest.approx(frame.Flow.mean())


def test_an_exact_fit_still_has_bells_and_a_bowl():
    fit = fit_linear(pd.DataFrame({"x": [0.1, 0.2, 0.4], "y": [0.3, 0.6, 1.2]}), "y", ["x"])
    best, moved = Trial(fit, 1), Trial(fit, 1, nudge=1.0)
    assert best.misses(np.arange(3)).tolist() == [0, 0, 0]
    assert moved.rss == pytest.approx(np.sum(moved.misses(np.arange(3)) ** 2))
    assert -np.inf < moved.log_likelihood < best.log_likelihood < np.inf


@pytest.mark.parametrize("intercept", [True, False])
def test_tss_splits_into_explained_and_residual(intercept):
    frame = pd.read_csv(examples()["engel"].path)
    fit = fit_linear(frame, "Food spending", ["Income"], intercept=intercept)
    y, parts = frame["Food spending"], fit.summary
    assert baseline(fit.design) == pytest.approx(y.mean() * intercept)
    assert parts.tss == pytest.approx(np.sum((y - baseline(fit.design)) ** 2))
    assert parts.explained == pytest.approx(np.sum((fit.fitted - baseline(fit.design)) ** 2))
    assert parts.explained + parts.rss == pytest.approx(parts.tss)


def test_a_likelihood_too_small_for_a_float_can_be_written():
    assert as_power_of_ten(np.log(2.5) - 5000 * np.log(10)) == (pytest.approx(2.5), -5000)

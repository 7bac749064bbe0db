"""Formulas of coefficients, against statsmodels, Fieller's quadratic and simulation."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from core import InputError, fit_curve, fit_linear, fit_logistic, quantity
from core.laboratory import with_uncertainty


def line(slope, seed=0, n_rows=12):
    random, x = np.random.default_rng(seed), np.linspace(1, 4, n_rows)
    y = 3 + slope * x + random.normal(size=n_rows)
    return pd.DataFrame({"a": x, "b": random.normal(size=n_rows), "y": y})


def fieller(theirs):
    """The roots r of (b0 − r·b1)² = t² · its variance."""
    (b0, b1), v = theirs.params, theirs.cov_params().to_numpy() * stats.t.ppf(0.975, 10) ** 2
    return sorted(np.roots([b1**2 - v[1, 1], -2 * (b0 * b1 - v[0, 1]), b0**2 - v[0, 0]]))


@pytest.mark.parametrize("formula", ["b1 - 2*b2 - 0.5", "a = 2 * θ2 + 1/2", "(`a` - 0.5) - B - b"])
def test_a_linear_formula_has_a_test(formula):
    found = quantity(fit_linear(line(1), "y", ["a", "b"], errors="hc3"), formula)
    theirs = smf.ols("y ~ a + b", line(1)).fit(cov_type="HC3", use_t=True).t_test("a - 2*b = 0.5")
    assert [found.std_error, found.p_value] == pytest.approx(
        [theirs.sd.item(), float(theirs.pvalue)]
    )
    assert [found.lower + 0.5, found.upper + 0.5] == pytest.approx(theirs.conf_int()[0])


@pytest.mark.parametrize("errors", ["classical", "hc3"])
def test_a_ratio_has_fiellers_interval_and_the_delta_methods_error(errors):
    found = quantity(fit_linear(line(1), "y", ["a"], errors=errors), "r = intercept/slope")
    theirs = smf.ols("y ~ a", line(1)).fit(cov_type="HC3" if errors == "hc3" else "nonrobust")
    b0, b1 = theirs.params
    slopes = np.array([1 / b1, -b0 / b1**2])
    assert found.std_error == pytest.approx(np.sqrt(slopes @ theirs.cov_params() @ slopes))
    assert [found.lower, found.upper] == pytest.approx(fieller(theirs), rel=1e-5)
    assert found.is_lopsided and found.name == "r"


def test_a_ratio_whose_denominator_could_be_zero_rules_out_only_a_gap():
    found = quantity(fit_linear(line(0), "y", ["a"]), "b0/b1")
    assert (found.lower, found.upper, found.divisor) == (-np.inf, np.inf, "b1")
    assert found.gap == pytest.approx(fieller(smf.ols("y ~ a", line(0)).fit()), rel=1e-5)
    lower, upper = smf.ols("y ~ a", line(0)).fit().conf_int().loc["a"]
    squared = quantity(fit_linear(line(0), "y", ["a"]), "1/b1^2")
    assert [squared.lower, squared.upper] == pytest.approx([max(-lower, upper) ** -2, np.inf], 1e-5)


def test_a_formula_of_one_coefficient_takes_its_interval_along():
    frame = line(1, n_rows=60).assign(y=lambda rows: rows.y > 5.5)
    fit = fit_logistic(frame, "y", ["a"])
    found = quantity(fit, "exp(b1)")
    assert [found.lower, found.upper] == pytest.approx(fit.odds_ratios.loc["a"].iloc[1:], 1e-6)
    root = quantity(fit_linear(line(0), "y", ["a"]), "sqrt(abs(b1))")
    assert root.lower == pytest.approx(0, abs=0.02)


def saturation(random):
    x = np.geomspace(0.2, 3, 8)
    return pd.DataFrame({"x": x, "y": 10 * x / (2 + x) + random.normal(0, 0.3, 8)})


def test_a_curves_interval_is_its_profile():
    frame = saturation(np.random.default_rng(1))
    fit = fit_curve(frame, "y", "v*x/(k+x)")
    found, most = quantity(fit, "v/k"), fit.summary.rss * (1 + stats.f.ppf(0.95, 1, 6) / 6)
    for ratio in (found.lower, found.upper):
        held = optimize.least_squares(
            lambda k, r=ratio: r * k * frame.x / (k + frame.x) - frame.y, 2
        )
        assert 2 * held.cost == pytest.approx(most, rel=1e-5)


def test_intervals_hold_where_the_delta_methods_do_not():
    held, by_delta = [], []
    for seed in range(200):
        found = quantity(fit_linear(line(0.25, seed), "y", ["a"]), "1/b1")
        is_in_gap = found.gap and found.gap[0] < 4 < found.gap[1]
        held.append(found.lower <= 4 <= found.upper and not is_in_gap)
        by_delta.append(abs(found.estimate - 4) <= stats.t.ppf(0.975, 10) * found.std_error)
    assert np.mean(by_delta) < 0.8 and 0.92 <= np.mean(held) <= 0.98


@pytest.mark.parametrize("formula", ["3", "b1 > 0", "mean(b1)", "b9", "log(-b1)", "b1 +", "'a'"])
def test_what_is_no_quantity_is_refused(formula):
    with pytest.raises(InputError):
        quantity(fit_linear(line(1), "y", ["a"]), formula)


@pytest.mark.parametrize(
    ("value", "error", "written"),
    [
        (9.8123, 0.0412, "9.81 ± 0.04"),
        (1911.4, 21.8, "1,911 ± 22"),
        (-0.004, 0.096, "0.00 ± 0.10"),
        (6051.78, 345, "6,100 ± 300"),
        (-1.6021e-19, 1.27e-21, "(−1.602 ± 0.013) × 10⁻¹⁹"),
        (2.5, 0.0, "2.5"),
    ],
)
def test_a_value_is_rounded_to_its_uncertainty(value, error, written):
    assert with_uncertainty(value, error) == written


@given(st.floats(-1e3, 1e3), st.floats(0.002, 50))
def test_rounding_moves_a_value_by_little_of_its_uncertainty(value, error):
    written = with_uncertainty(value, error).replace("−", "-").replace(",", "").split(" ± ")
    assert [*map(float, written)] == pytest.approx([value, error], abs=0.17 * error)
    assert len({len(each.partition(".")[2]) for each in written}) == 1

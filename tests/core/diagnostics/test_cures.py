"""A planted fault gets the cure that undoes it, and a sound model gets none."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from core import Fourier, Log, Polynomial, fit_linear, fit_logistic
from core.design import Term
from core.diagnostics import check_assumptions, find_cures
from core.diagnostics.cures import box_cox_power
from core.explain import assess, cure_effects, cure_title
from tests.support.data import example


def planted(truth, rows=400, seed=0):
    random = np.random.default_rng(seed)
    a, b = random.uniform(1, 10, (2, rows))
    frame = pd.DataFrame({"a": a, "b": b, "y": truth(a, b, random.standard_normal(rows))})
    return fit_linear(frame, "y", ["a", "b"])


@pytest.mark.parametrize("rows", [400, 30_000])
@pytest.mark.parametrize(
    ("truth", "title"),
    [
        (lambda a, b, e: np.exp(0.3 * a + 0.1 * b + 0.3 * e), "Take the log of y"),
        (lambda a, b, e: b**2 * np.exp(0.1 * a + 0.2 * e), "Take logs of y and b"),
        (lambda a, b, e: (a + b + 0.3 * e) ** 2, "Model √y (Box–Cox)"),
        (lambda a, b, e: a + (b - 5) ** 2 + e - 20, "Curve b: degree 2"),
        (lambda a, b, e: b + 9 * np.log(a) + e - 20, "Curve a: logarithm"),
        (lambda a, b, e: a + b + b * e - 20, "Weight by 1 / b²"),
    ],
)
def test_the_best_cure_is_the_one_that_undoes_the_fault(truth, title, rows):
    cures = find_cures(planted(truth, rows))
    assert cure_title(cures.found[0]) == title
    assert cures.found[0].severity < cures.before.severity / 2


def test_a_sound_model_is_seldom_offered_a_cure():
    fits = [planted(lambda a, b, e: 9 + a + b + e, 100, seed) for seed in range(60)]
    assert np.mean([bool(find_cures(fit).found) for fit in fits]) <= 0.25


def test_an_outlier_is_named_and_the_fit_without_it_is_shown():
    fit = planted(lambda a, b, e: a + b + e - 30 * (np.arange(400) == 6) - 50)
    assert "Row 7 is an outlier" in assess(fit)[1]
    cure = (cures := find_cures(fit)).found[-1]
    rest = np.arange(400) != 6
    x = sm.add_constant(pd.DataFrame(fit.design.observations.inputs))
    assert cure_title(cure) == "Leave out row 7"
    np.testing.assert_allclose(cure.fit.estimates, sm.OLS(fit.design.y[rest], x[rest]).fit().params)
    assert cure_effects(cures, cure)[0].endswith("→ fine")


def test_bent_log_odds_get_a_curve():
    random = np.random.default_rng(0)
    x = random.uniform(0.05, 10, 3_000)
    frame = pd.DataFrame({"x": x, "y": 1 * (2 * np.log(x) - 2 > random.logistic(size=3_000))})
    best = find_cures(fit_logistic(frame, "y", ["x"])).found[0]
    assert best.fit.design.spec.terms[0] in (Term("x", Log()), Term("x", Polynomial(3)))


@pytest.mark.parametrize("power", [-1, 0, 0.5])
def test_the_box_cox_power_is_scipys(power):
    y = stats.norm.rvs(0, 0.2, 2_000, random_state=0)
    y = np.exp(y) if power == 0 else (1 + power * y) ** (1 / power)
    found = box_cox_power(fit_linear(pd.DataFrame({"y": y}), "y"))
    assert found == pytest.approx(stats.boxcox(y)[1], abs=0.051)


def test_a_trivial_fault_in_a_big_table_is_slight():
    fit = planted(lambda a, b, e: a + b + 0.005 * b**2 + (1 + 0.01 * a) * e, 200_000)
    _, variance, curvature, _ = check_assumptions(fit)
    assert max(variance.p_value, curvature.p_value) < 1e-4
    assert (variance.status, curvature.status) == ("slight", "slight")
    assert "too small to matter" in assess(fit)[1] and not find_cures(fit).found


def test_a_cycle_is_kept_when_its_trend_is_bent():
    fit = fit_linear(example("co2"), "CO2 (ppm)", ["Date"], forms={"Date": Fourier(2, 1, 2)})
    (curved,) = (cure.fit for cure in find_cures(fit).found if cure.kind == "curve")
    assert curved.design.spec.terms[0].form == Fourier(2, 1, 3)

"""Checks, cures and resamples follow the model's family and every one of its settings."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from core import diagnostics
from core.demos import own_coverage
from core.design import Penalty, model_spec
from core.diagnostics.bootstrap import draw_counts
from core.explain import cure_title
from core.models import ErrorChoice, Model
from core.validation import Split
from tests.support.gamma import Gamma, claims

EVERY_SETTING = {"weights": "w", "counts": "n", "offset": "size"}


def model_of(**settings):
    return Model(model_spec("cost", ["age", "group"], **settings))


@pytest.mark.filterwarnings("ignore:score test has not been verified")
def test_gammas_residuals_and_link_test_are_statsmodels():
    frame, noise = claims(), sm.families.Gamma(sm.families.links.Log())
    fit = model_of(family=Gamma(), weights="w").fit(frame)
    oracle = smf.glm("cost ~ age + group", frame, family=noise, var_weights=frame.w).fit(tol=1e-14)
    misses = diagnostics.misses_of(fit).values  # Gamma states no distribution
    np.testing.assert_allclose(misses * np.sqrt(oracle.scale), oracle.resid_deviance, atol=1e-6)
    square = np.log(oracle.fittedvalues.to_numpy())[:, None] ** 2
    expected = oracle.score_test(exog_extra=square, observed=False)[1]
    assert diagnostics.checks_for(fit)[2].p_value == pytest.approx(expected, rel=1e-5)


def test_a_sound_gamma_model_fails_each_check_one_time_in_twenty():
    frame, model = claims(), model_of(family=Gamma())
    means, random = model.fit(frame).fitted.to_numpy(), np.random.default_rng(0)
    fits = (model.estimate(frame.assign(cost=random.gamma(3, means / 3))) for _ in range(200))
    p_values = np.array([[each.p_value for each in diagnostics.checks_for(fit)] for fit in fits])
    np.testing.assert_allclose(np.mean(p_values < 0.05, axis=0), 0.05, atol=0.035)


@pytest.mark.parametrize(
    ("draw", "title"),
    [
        (lambda gamma, x: gamma(9, np.exp((x - 5) ** 2 / 9) / 9), "Curve x: degree 2"),
        (lambda gamma, x: gamma(400 / x**2, np.exp(x / 5) * x**2 / 400), "Weight by 1 / x²"),
    ],
)
def test_a_fault_in_a_gamma_model_gets_its_cure(draw, title):
    random = np.random.default_rng(0)
    x = random.uniform(1, 10, 500)
    frame = pd.DataFrame({"x": x, "y": draw(random.gamma, x)})
    fit = Model(model_spec("y", ["x"], family=Gamma())).fit(frame)
    assert cure_title(diagnostics.find_cures(fit).found[0]) == title


@pytest.mark.parametrize("start", [0, -1, 0.5, 2])
@pytest.mark.parametrize(("truth", "title"), [(1, "Model y itself"), (0.5, "Model √y")])
def test_box_cox_finds_the_same_power_from_any_other(start, truth, title):
    random = np.random.default_rng(0)
    x = random.uniform(2, 20, 500)
    frame = pd.DataFrame({"x": x, "y": (x + random.normal(0, 0.3, 500)) ** (1 / truth)})
    cures = diagnostics.find_cures(Model(model_spec("y", ["x"], target_power=start)).fit(frame))
    if start == truth:
        assert not cures.found
    else:
        assert cure_title(cures.found[0]) == f"{title} (Box–Cox)"
        np.testing.assert_allclose(cures.found[0].fit.design.y, frame.y**truth)


@pytest.mark.parametrize(
    "model",
    [
        model_of(**EVERY_SETTING, target_power=0.5, degree=2),
        model_of(weights="w", intercept=False, log_target=True),
        model_of(**EVERY_SETTING, family=Gamma()),
        replace(model_of(counts="n"), penalty=Penalty("ridge", 0.5)),
    ],
)
def test_a_resample_is_the_models_fit_to_the_cases_drawn(model):
    fit, frame = model.fit(claims()), claims()
    drawn = draw_counts(np.random.default_rng(7), 20, fit.design.observations)[:4]
    refits = [model.with_spec(counts="n").fit(frame.assign(n=each)).estimates for each in drawn]
    np.testing.assert_allclose(diagnostics.bootstrap(fit, 20, 7).estimates[:4], refits, rtol=1e-7)


@pytest.mark.parametrize("family", ["linear", Gamma()])
def test_a_forms_training_error_is_the_models(family):
    fit = model_of(**EVERY_SETTING, family=family).fit(claims())
    judge = diagnostics.Judge(fit.model, fit.design, "age", Split("holdout"))
    score = diagnostics.plain_forms(judge)[1]
    refit = judge.model_with(score.form).fit(claims())
    assert score.training == pytest.approx(refit.training_score.error)


@pytest.mark.parametrize("time", [None, "size"])
def test_a_simulated_interval_is_the_models_own(time):
    random, frame = np.random.default_rng(1), claims().assign(x=lambda f: f["age"].rank() / 120)
    humped = 0.2 + 4 * frame["x"] * (1 - frame["x"])  # which only the last test of spread finds
    frame["cost"] = frame["age"] + humped * random.normal(size=120) / np.sqrt(frame["w"])
    model = replace(model_of(weights="w", offset="size"), errors=ErrorChoice("auto", time=time))
    fit = model.fit(frame)
    found = own_coverage(fit, 1, 12, seed=3)
    errors = np.random.default_rng(3).standard_normal((12, 120)) * fit.rows["standardised"].values
    noises = errors * fit.summary.sigma / np.sqrt(frame["w"].to_numpy())
    refits = [model.fit(frame.assign(cost=fit.fitted + noise)) for noise in noises]
    for intervals, fits in (
        (found.automatic["own"], refits),
        (found.textbook["own"], [each.textbook or each for each in refits]),
    ):
        rows = pd.DataFrame([each.coefficients.iloc[1] for each in fits])
        np.testing.assert_allclose(intervals.estimates, rows["estimate"])
        np.testing.assert_allclose(intervals.margins, rows["upper"] - rows["estimate"])

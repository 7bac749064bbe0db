"""A family that exists only in this file fits, descends and cross-validates."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special
from sklearn.linear_model import PoissonRegressor

from core import fit_penalised
from core.descent.defaults import watchable
from core.descent.loop import Run, descend
from core.descent.problem import pose
from core.descent.rules import OPTIMISERS
from core.design.design import build_design
from core.design.spec import model_spec
from core.explain.effects import term_sentences
from core.families.family import Family
from core.models.fitting import fit_model
from core.solvers.coordinates import standardised
from core.validation.held_out import held_out_predictions
from core.validation.splits import Split


class Poisson(Family):
    name = "Poisson"

    def mean(self, linear):
        return np.exp(linear)

    def link(self, mean):
        return np.log(mean)

    def loss(self, y, linear):
        return special.xlogy(y, y) - y * linear - y + np.exp(linear)

    def curvature(self, linear):
        return np.exp(linear)

    def log_likelihood(self, y, deviance):
        return np.sum(special.xlogy(y, y) - y - special.gammaln(y + 1)) - deviance / 2


def counts(level):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.normal(50, 10, 120), "g": random.choice([*"pqr"], 120)})
    return frame.assign(
        y=random.poisson(level * np.exp((frame["a"] - 50) / 25 + (frame["g"] == "q")))
    )


def glm(frame):
    return smf.glm("y ~ a + g", frame, family=sm.families.Poisson()).fit(tol=1e-13)


def design_of(frame):
    return build_design(frame, model_spec("y", ["a", "g"], family=Poisson()))


FRAME = counts(1.5)
IN_OUR_ORDER = ["Intercept", "a", "g[T.q]", "g[T.r]"]


@pytest.mark.parametrize("level", [0.3, 1.5, 20_000])
def test_it_fits_as_statsmodels_does(level):
    fit, oracle = fit_model(design_of(counts(level))), glm(counts(level))
    np.testing.assert_allclose(fit.estimates, oracle.params[IN_OUR_ORDER], rtol=1e-9)
    np.testing.assert_allclose(fit.coefficients["std_error"], oracle.bse[IN_OUR_ORDER], rtol=1e-6)
    found = fit.summary.deviance, fit.summary.null_deviance, fit.summary.aic
    assert found == pytest.approx((oracle.deviance, oracle.null_deviance, oracle.aic))
    np.testing.assert_allclose(fit.predict(FRAME), oracle.predict(FRAME))
    influence = oracle.get_influence()
    np.testing.assert_allclose(fit.rows["leverage"], influence.hat_matrix_diag, rtol=1e-6)
    np.testing.assert_allclose(fit.rows["cooks_distance"], influence.cooks_distance[0], rtol=1e-5)


@pytest.mark.parametrize("rule", OPTIMISERS.values())
def test_it_descends_at_the_default_rates(rule):
    design = design_of(FRAME)
    problem = pose(design, standardised(design))
    trace = descend(problem, Run(watchable(problem, rule), 2_000))
    assert trace.outcome == "converged"
    reached = problem.in_original_units(trace.path[-1])
    np.testing.assert_allclose(reached, glm(FRAME).params[IN_OUR_ORDER], rtol=1e-3)


def test_descent_can_be_its_solver():
    fit = fit_model(design_of(FRAME), "gd")
    np.testing.assert_allclose(fit.estimates, glm(FRAME).params[IN_OUR_ORDER], rtol=1e-6)


def test_it_cross_validates():
    design, split = design_of(FRAME), Split("kfold", 5)
    folds = split.assign(design.observations)
    expected = pd.concat(glm(FRAME[folds != k]).predict(FRAME[folds == k]) for k in range(5))
    held_out = held_out_predictions(design, split)
    np.testing.assert_allclose(held_out.predictions, expected.sort_index())
    deviance = sm.families.Poisson().deviance(FRAME["y"], expected.sort_index())
    assert held_out.error() == pytest.approx(deviance / 2 / len(FRAME))


def test_it_takes_a_ridge_penalty_chosen_by_validation():
    fit = fit_penalised(FRAME, "y", ["a", "g"], family=Poisson())
    x = np.column_stack([FRAME["a"], FRAME["g"] == "q", FRAME["g"] == "r"])
    peer = PoissonRegressor(alpha=fit.penalty.strength, solver="newton-cholesky", tol=1e-12)
    peer.fit((x - x.mean(axis=0)) / x.std(axis=0), FRAME["y"])
    np.testing.assert_allclose(fit.standardised, [peer.intercept_, *peer.coef_], rtol=1e-6)


def test_its_effects_are_read_as_ratios():
    ratio = np.exp(glm(FRAME).params["g[T.q]"])
    assert f"multiplies y by {ratio:.3g}" in " ".join(term_sentences(fit_model(design_of(FRAME))))

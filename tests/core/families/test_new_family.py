"""A family that exists only in the tests fits, descends and cross-validates as statsmodels does."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import special, stats
from sklearn.linear_model import GammaRegressor

from core import InputError, fit_model, fit_penalised
from core.descent import OPTIMISERS, Run, descend, watchable
from core.explain.effects import term_sentences
from core.families import LOG, Family
from core.solvers import pose, standardised
from core.validation import Split, held_out_predictions
from tests.support.gamma import Gamma, claims

FRAME, FEATURES = claims(), ["age", "group"]
IN_OUR_ORDER = ["Intercept", "age", "group[T.q]", "group[T.r]"]
ORACLE = sm.families.Gamma(sm.families.links.Log())
ROWS = {
    "plain": {},
    "weights": {"weights": "w"},
    "counts": {"counts": "n"},
    "offset": {"offset": "size"},
    "all three": {"weights": "w", "counts": "n", "offset": "size"},
}


class Poisson(Family):
    name, link, outcome, estimates_scale = "Poisson", LOG, "count", False

    def variance(self, linear):
        return self.mean(linear)

    def loss(self, y, linear):
        return special.xlogy(y, y) - y * linear - y + self.mean(linear)

    def log_density(self, y, linear, scale):
        return stats.poisson.logpmf(y, self.mean(linear))


def ours(frame=FRAME, family=None, **options):
    return fit_model(frame, "cost", FEATURES, family=family or Gamma(), **options)


def glm(frame=FRAME, family=ORACLE, formula="age + group", weights=None, counts=None, offset=None):
    frame = frame.loc[frame.index.repeat(frame[counts])].reset_index() if counts else frame
    columns = {"var_weights": weights, "offset": offset}
    more = {role: frame[name] for role, name in columns.items() if name}
    model = smf.glm(f"cost ~ {formula}", frame, family=family, **more)
    return model.fit(tol=1e-14, tol_criterion="params", use_t=family is ORACLE)


@pytest.mark.parametrize("level", [0.003, 1_500, 2e7])
@pytest.mark.parametrize("rows", ROWS.values(), ids=ROWS)
def test_it_fits_as_statsmodels_does(level, rows):
    fit, oracle = ours(claims(level), **rows), glm(claims(level), **rows)
    table, summary = fit.coefficients, fit.summary
    assert_allclose(table["estimate"], oracle.params[IN_OUR_ORDER], rtol=1e-8)
    assert_allclose(table["std_error"], oracle.bse[IN_OUR_ORDER], rtol=1e-7)
    assert_allclose(table[["lower", "upper"]], oracle.conf_int().loc[IN_OUR_ORDER], rtol=1e-6)
    null = glm(claims(level), formula="1", **rows)
    found = summary.deviance, summary.null_deviance, summary.scale, summary.log_likelihood
    assert found == pytest.approx((oracle.deviance, null.deviance, oracle.scale, oracle.llf))
    assert summary.aic == pytest.approx(oracle.aic + 2)  # statsmodels does not count the scale
    f = (null.deviance - oracle.deviance) / 3 / oracle.scale
    assert summary.model_p_value == pytest.approx(stats.f.sf(f, 3, oracle.df_resid), 1e-6, 0)
    offset = FRAME["size"] if "offset" in rows else None
    assert_allclose(fit.predict(FRAME), oracle.predict(FRAME, offset=offset), rtol=1e-7)


def test_its_rows_tests_and_effects_are_statsmodels_too():
    fit, oracle = ours(), glm()
    influence = oracle.get_influence(observed=False)
    assert_allclose(fit.rows["leverage"], influence.hat_matrix_diag, rtol=1e-6)
    assert_allclose(fit.rows["cooks_distance"], influence.cooks_distance[0], rtol=1e-5)
    drop = glm(formula="age").deviance - oracle.deviance
    assert fit.anova().loc["group", "statistic"] == pytest.approx(drop / 2 / oracle.scale)
    slope = oracle.params["age"] * oracle.fittedvalues.mean()
    assert fit.effects().loc["age", "estimate"] == pytest.approx(slope)
    assert fit.score(FRAME).error == pytest.approx(oracle.deviance / len(FRAME))


def test_a_family_with_no_scale_has_z_and_no_weights():
    frame = FRAME.assign(cost=np.random.default_rng(1).poisson(FRAME["cost"] / 900))
    fit, oracle = (
        ours(frame, Poisson(), offset="size"),
        glm(frame, sm.families.Poisson(), offset="size"),
    )
    assert_allclose(fit.coefficients["p_value"], oracle.pvalues[IN_OUR_ORDER], rtol=1e-6)
    assert fit.summary.aic == pytest.approx(oracle.aic)


def test_a_target_that_it_cannot_give_is_refused():
    with pytest.raises(InputError, match="values that gamma regression cannot give"):
        ours(FRAME.assign(cost=FRAME["cost"] - 900))


@pytest.mark.parametrize("rule", OPTIMISERS.values())
def test_it_descends_at_the_default_rates(rule):
    design = ours(claims(1.5)).design
    problem = pose(design, standardised(design))
    trace = descend(problem, Run(watchable(problem, rule), 2_000))
    assert trace.outcome == "converged"
    reached = problem.in_original_units(trace.path[-1])
    assert_allclose(reached, glm(claims(1.5)).params[IN_OUR_ORDER], rtol=1e-3)


def test_descent_can_be_its_solver():
    reached = ours(claims(1.5), solver="gd").solver_check.solution.original
    assert_allclose(reached, glm(claims(1.5)).params[IN_OUR_ORDER], rtol=1e-6)


def test_it_cross_validates():
    fit, split = ours(), Split("kfold", 5)
    folds = split.assign(fit.design.observations)
    expected = pd.concat(glm(FRAME[folds != k]).predict(FRAME[folds == k]) for k in range(5))
    held_out = held_out_predictions(fit.model, FRAME, split)
    assert_allclose(held_out.predictions, expected.sort_index())
    deviance = ORACLE.deviance(FRAME["cost"], expected.sort_index())
    assert held_out.error() == pytest.approx(deviance / len(FRAME))


def test_it_takes_a_ridge_penalty_chosen_by_validation():
    fit = fit_penalised(FRAME, "cost", FEATURES, family=Gamma())
    x = np.column_stack([FRAME["age"], FRAME["group"] == "q", FRAME["group"] == "r"])
    peer = GammaRegressor(alpha=fit.model.penalty.strength, solver="newton-cholesky", tol=1e-12)
    peer.fit((x - x.mean(axis=0)) / x.std(axis=0), FRAME["cost"])
    assert_allclose(fit.standardised, [peer.intercept_, *peer.coef_], rtol=1e-6)


def test_its_effects_are_read_as_ratios():
    ratio = np.exp(glm().params["group[T.q]"])
    assert f"multiplies cost by {ratio:.3g}" in " ".join(term_sentences(ours()))

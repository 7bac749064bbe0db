"""A counted table gives the teaching pages what it gives when it is written out in full."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import hypergeom
from sklearn.linear_model import GammaRegressor

from core import demos, fit_bayesian, fit_linear
from core.design import Penalty, model_spec
from core.models import Assumptions, Model
from core.solvers import in_scikit_learn
from tests.support.gamma import Gamma, claims

COUNTED = claims(rows=12)
FULL = COUNTED.loc[COUNTED.index.repeat(COUNTED["n"])].reset_index(drop=True)
MODEL = "cost", ["age", "size"]


def test_the_normal_equation_counts_every_case():
    design = fit_linear(COUNTED, *MODEL, counts="n").design
    x = np.column_stack([np.ones(len(FULL)), FULL[MODEL[1]]])
    xtx, xty = demos.normal_equation(design, np.arange(3))
    assert_allclose(xtx, x.T @ x)
    assert_allclose(xty, x.T @ FULL["cost"])
    assert_allclose(demos.design_rows(design, demos.rows_of_cases(design, np.arange(len(x)))), x)
    assert demos.baseline(design) == pytest.approx(FULL["cost"].mean())


def test_the_playground_has_a_point_for_every_case():
    sheet = demos.data_sheet(fit_linear(COUNTED, *MODEL, counts="n").design, "age")
    line = demos.best_line(sheet).line
    assert [line.slope, line.intercept] == pytest.approx(np.polyfit(FULL["age"], FULL["cost"], 1))


@pytest.mark.parametrize("count", [0, 1, 7, len(FULL)])
def test_cases_arrive_one_at_a_time(count):
    final = fit_bayesian(COUNTED, *MODEL, 1, 2, 25, standardise=False, counts="n")
    now = demos.after_arrivals(final, demos.arrivals(final.design.points, count, None))
    x = np.column_stack([np.ones(len(FULL)), FULL[MODEL[1]]])[:count]
    expected = np.linalg.solve(2 * np.eye(3) + 25 * x.T @ x, 25 * x.T @ FULL["cost"][:count])
    assert_allclose(now.mean, expected, rtol=1e-7, atol=1e-9)


def test_shuffled_cases_arrive_fairly_and_stay_however_many_they_are():
    frame = pd.DataFrame({"y": [1.0, 2, 4], "n": [2, 3, 5]})
    rows = fit_linear(frame, "y", [], counts="n").design.points
    so_far = np.array([demos.arrivals(rows, count, 0) for count in range(11)])
    assert so_far.sum(axis=1).tolist() == [*range(11)] and np.diff(so_far, axis=0).min() == 0
    last = [demos.arrivals(rows, 4, seed)[-1] for seed in range(500)]
    assert [np.mean(last), np.var(last)] == pytest.approx(hypergeom.stats(10, 5, 4), abs=0.12)
    many = fit_linear(frame.assign(n=frame["n"] * 10**12), "y", [], counts="n").design.points
    assert demos.arrivals(many, 10**12, 0) == pytest.approx([2e11, 3e11, 5e11], rel=1e-4)


@pytest.mark.parametrize("column", [None, "age"])
def test_the_evidence_is_that_of_the_full_table(column):
    counted, full = fit_linear(COUNTED, *MODEL, counts="n"), fit_linear(FULL, *MODEL)
    found, expected = (
        demos.evidence_by_size(fit.design, Assumptions(), column)[:3] for fit in (counted, full)
    )
    assert_allclose(found["log_evidence"], expected["log_evidence"])


def test_scikit_learn_gives_a_gamma_fit_at_the_alpha_that_it_is_told():
    spec = model_spec(*MODEL, family=Gamma(), counts="n")
    fit = Model(spec, Penalty("ridge", 0.3)).estimate(COUNTED)
    assert "alpha=0.3," in in_scikit_learn(fit.design, fit.model.penalty)
    x = FULL[MODEL[1]]
    peer = GammaRegressor(alpha=0.3, tol=1e-10).fit((x - x.mean()) / x.std(ddof=0), FULL["cost"])
    assert_allclose(fit.standardised, [peer.intercept_, *peer.coef_], rtol=1e-5)

"""Each course's λ, against its own formula written out, and in the script."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso, LogisticRegression

from core import InputError, fit_penalised
from core.courses import COURSES
from core.descent import GradientDescent, Run, descend
from core.solvers import pose_with_ridge
from tests.core.export.test_script import assert_reproduced
from tests.support.data import mixed_frame

F = mixed_frame().assign(b=lambda f: f.b / 100)
X = np.column_stack([F.a, F.a**2, F.b, F.b**2])
SHARES = {"ng": 1, "bishop": 1, "sklearn": 1, "islr": 80 / F.y.std(ddof=0)}


def fitted(course, standardise, target="y", **more):
    more = {"strength": 0.7, "degree": 2, "convention": course, "standardise": standardise} | more
    return fit_penalised(F, target, ["a", "b"], **more)


def terms(course, standardise):
    return (X - X.mean(0)) / X.std(0, ddof=course == "ng") if standardise else X


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize("course", SHARES)
def test_ridge(course, standardise):
    z = np.column_stack([np.ones(80), terms(course, standardise)])
    charge = 0.7 * SHARES[course] * np.diag([course == "bishop", 1, 1, 1, 1])
    theta, fit = np.linalg.solve(z.T @ z + charge, z.T @ F.y), fitted(course, standardise)
    np.testing.assert_allclose(fit.fitted, z @ theta)
    np.testing.assert_allclose(fit.standardised, theta)
    assert fit.summary.effective_df == pytest.approx(
        np.trace(np.linalg.solve(z.T @ z + charge, z.T @ z))
    )


def test_scikit_learns_own_numbers():
    lasso = Lasso(0.07, tol=1e-14, max_iter=10**6).fit(X, F.y)
    np.testing.assert_allclose(
        fitted("sklearn", None, penalty="lasso", strength=0.07).fitted, lasso.predict(X)
    )
    logistic = LogisticRegression(C=0.7, solver="newton-cholesky", tol=1e-12).fit(X, F.won)
    np.testing.assert_allclose(
        fitted("sklearn", None, "won", family="logistic").estimates[1:], logistic.coef_[0]
    )


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize("course", COURSES)
@pytest.mark.parametrize(
    "more",
    [
        {},
        {"penalty": "lasso", "degree": 1},
        {"target": "won", "family": "logistic"},
        {"intercept": False},
    ],
    ids=str,
)
def test_the_script_repeats_it(more, course, standardise, tmp_path):
    assert_reproduced(fitted(course, standardise, **more), F, tmp_path)


@pytest.mark.parametrize("course", COURSES)
def test_validation_finds_the_same_fit_whatever_lambda_means(course):
    plain = fitted(None, True, strength=None, degree=1)
    found = fitted(course, True, strength=None, degree=1)
    assert course == "bishop" or found.summary.effective_df == pytest.approx(
        plain.summary.effective_df, abs=0.02
    )


@pytest.mark.parametrize("course", COURSES)
def test_descent_arrives_at_the_penalised_fit_and_can_run_on(course):
    fit = fitted(course, True, degree=1)
    problem = pose_with_ridge(fit.design, fit.model.penalty.strength)
    trace = descend(problem, Run(GradientDescent(0.3), 400, in_full=True))
    assert (trace.steps[-1], trace.outcome) == (400, "converged")
    np.testing.assert_allclose(problem.in_original_units(trace.path[-1]), fit.estimates)


def test_an_unknown_course_is_refused():
    with pytest.raises(InputError, match="no convention"):
        fitted("mine", True)

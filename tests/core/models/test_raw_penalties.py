"""Penalties on terms of any size, against exact fractions, scikit-learn, glmnet and the script."""

import runpy
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso

from core import fit_penalised, read_table
from core.courses import COURSES
from core.tables.examples import examples
from core.validation import Split, strength_grid, tune
from tests.core.export.test_script import assert_reproduced, unpack

K = np.arange(24)
F = pd.DataFrame({"a": 2 + K % 7 / 2, "b": K * 5 % 11 - 3.0, "flat": 3.0, "w": 1 + K % 3})
F = F.assign(y=10 + 2 * F.a - F.b + K * 7 % 5, won=1 * (K * 7 % 5 + F.a > 5))
F = F.assign(huge=F.a * 1e12, tiny=F.b * 1e-6, third=1.0 * (K % 3 == 0), half=K % 2 * 0.6 + 0.1)
F = F.assign(**{f"level{at}": 1.0 * (at == K % 4) for at in range(4)})
# What a λ of 1 is worth beside RSS/2m, times m.
LASSO_SHARES = {"sklearn": lambda m: m, "ng": lambda _: 1, "bishop": lambda _: Fraction(1, 2)}
exactly = np.vectorize(Fraction, otypes=[object])


def solved(matrix, right):
    rows = np.column_stack([matrix, right])
    for at in range(len(rows)):
        pivot = rows[at] / rows[at, at]
        rows = rows - np.outer(rows[:, at], pivot)
        rows[at] = pivot
    return rows[:, -1]


def normal_equations(fit):
    design = fit.design
    x = exactly(design.encoding.original_matrix(design.observations.inputs, design.n_cases))
    is_charged = np.ones(design.n_terms, int)
    is_charged[0] = not design.spec.intercept or design.spec.convention.penalises_intercept
    return x.T @ x, x.T @ exactly(design.y), is_charged.astype(object)


def model(name):
    if name == "units":
        return F, "y", ["huge", "tiny", "w"]
    found = examples()[name]
    return read_table(found.path).frame[:40], found.target, found.features[:3]


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("course", LASSO_SHARES)
@pytest.mark.parametrize(
    ("name", "degree"), [("loans", 1), ("loans", 2), ("longley", 2), ("nile", 3), ("units", 2)]
)
def test_the_lasso_on_raw_terms_is_the_exact_minimum(name, degree, course, intercept, tmp_path):
    frame, target, features = model(name)
    fit = fit_penalised(frame, target, features, "lasso", 1, degree, intercept, convention=course)
    gram, slopes, is_charged = normal_equations(fit)
    charges, kept = is_charged * LASSO_SHARES[course](len(frame)), fit.estimates != 0
    signs = exactly(np.sign(fit.estimates))
    theta = solved(gram[kept][:, kept], (slopes - charges * signs)[kept])
    assert_allclose(fit.estimates[kept], theta.astype(float), rtol=1e-7)
    assert np.all((abs(slopes - gram[:, kept] @ theta) <= charges)[~kept])
    assert fit.summary.effective_df == kept.sum()
    assert_reproduced(fit, frame, tmp_path)


@pytest.mark.parametrize("course", LASSO_SHARES)
def test_ridge_keeps_a_small_column_beside_a_huge_one(course):
    fit = fit_penalised(*model("units"), "ridge", 1e-9, 2, convention=course)
    gram, slopes, is_charged = normal_equations(fit)
    gram = gram + np.diag(is_charged * Fraction(1e-9))
    assert_allclose(fit.estimates, solved(gram, slopes).astype(float), rtol=1e-7)


@pytest.mark.parametrize("course", ["sklearn", "islr"])
def test_the_terms_that_scikit_learn_drops_are_exactly_zero(course):
    x = np.column_stack([F[name] ** power for name in "ab" for power in (1, 2, 3)])
    sds = x.std(axis=0) if course == "islr" else 1
    expected = Lasso(0.5, tol=1e-14, max_iter=10**6).fit(x / sds, F.y).coef_ / sds
    fit = fit_penalised(F, "y", [*"ab"], "lasso", 0.5, 3, convention=course)
    assert 0 in expected
    assert_allclose(fit.estimates[1:], expected, rtol=1e-7, atol=0)


@pytest.mark.parametrize("course", COURSES)
@pytest.mark.parametrize("kind", ["ridge", "lasso"])
@pytest.mark.parametrize(
    ("features", "degree"), [(["a", "third", "half"], 2), ([f"level{at}" for at in range(4)], 1)]
)
def test_the_script_agrees_where_terms_are_dependent(features, degree, kind, course, tmp_path):
    fit = fit_penalised(F, "y", features, kind, 0.01, degree, convention=course)
    assert_reproduced(fit, F, tmp_path)


@pytest.mark.parametrize("course", COURSES)
def test_the_first_of_two_equal_terms_takes_the_lassos_coefficient(course):
    line, bent = (
        fit_penalised(F, "y", ["third"], "lasso", 0.01, degree, convention=course).estimates
        for degree in (1, 2)
    )
    assert line[1]
    assert_allclose(bent, [*line, 0], rtol=1e-9, atol=0)


# From glmnet 4.1-6, on cbind(a, a^2, b, b^2, 3, 9) with intercept = FALSE and thresh = 1e-26.
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [8.27195327, -0.801752004, -0.990024786, 0.0234151355]),
        ({"standardise": False}, [8.79608552, -0.937777309, -1.07753526, 0.0380341142]),
        ({"weights": "w"}, [8.39303634, -0.846878683, -0.968425408, 0.0306633907]),
        (
            {"penalty": "lasso", "strength": 0.07},
            [9.15063608, -1.00819793, -0.96952516, 0.00924938942],
        ),
        (
            {"target": "won", "family": "logistic"},
            [-0.0646936367, 0.00912969213, 0.00954110099, 0.0116633787],
        ),
    ],
)
def test_with_no_intercept_islr_is_glmnet(options, expected, tmp_path):
    options = {"target": "y", "strength": 0.7, "degree": 2, "intercept": False} | options
    fit = fit_penalised(F, features=["a", "b", "flat"], convention="islr", **options)
    assert_allclose(fit.estimates, [*expected, 0, 0], rtol=1e-7, atol=0)
    in_script = runpy.run_path(unpack(fit, F, tmp_path))["theta"]
    assert_allclose(in_script, [*expected, 0, 0], rtol=1e-7, atol=0)


def test_each_fold_takes_its_own_sds_when_there_is_no_intercept():
    def fitted(rows):
        return fit_penalised(rows, "y", [*"ab"], strength=0.7, intercept=False, convention="islr")

    design, split = fitted(F).design, Split("kfold", 3)
    folds = split.assign(design.observations)
    misses = [fitted(F[folds != k]).predict(F[folds == k]) - F.y[folds == k] for k in range(3)]
    (error,) = tune(design, "ridge", split, np.array([0.7])).errors
    assert error == pytest.approx(np.mean(np.concatenate(misses) ** 2))


@pytest.mark.parametrize("kind", ["ridge", "lasso"])
@pytest.mark.parametrize("units", [(1e-9, 1e-9), (1e6, 1e6), (1e6, 1e-3)])
def test_the_search_runs_from_no_slopes_to_least_squares_in_any_units(kind, units):
    frame = F.assign(a=F.a * units[0], b=F.b * units[1])

    def fitted(strength):
        return fit_penalised(frame, "y", [*"ab"], kind, strength, convention="sklearn")

    grid = strength_grid(fitted(1).design, kind)
    least_squares = np.linalg.lstsq(np.c_[np.ones(24), F.a, F.b], F.y)[0][1:]
    assert np.all(np.abs(fitted(grid[0]).estimates[1:] * units / least_squares) < 0.02)
    assert_allclose(fitted(grid[-1]).estimates[1:] * units, least_squares, rtol=1e-2)


def test_only_a_term_that_never_changes_is_said_to():
    fit = fit_penalised(F, "y", ["half", "flat"], "ridge", 0.1, 2, convention="sklearn")
    assert list(fit.estimates == 0) == [False, False, False, True, True]
    assert "flat and flat² never change and so get a coefficient of 0." in fit.notes

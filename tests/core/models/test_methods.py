"""One suite, run over every solver."""

import re

import numpy as np
import pytest
import statsmodels.api as sm

from core import InputError, fit_linear, fit_logistic
from core.diagnostics.solver_comparison import compare_solvers
from core.explain import fit_notes
from core.models.methods import all_solvers
from core.solvers import NotConverged
from tests.support.data import example, mixed_frame

NOISY = {"sgd", "minibatch"}
DESCENDING = [name for name, each in all_solvers().items() if each.is_iterative]
ORDINARY = {
    "engel": (example("engel"), "Food spending", ["Income"]),
    "nile": (example("nile"), "Flow", ["Year"]),
    "penguins": (example("penguins"), "Body mass (g)", ["Flipper length (mm)", "Species", "Sex"]),
    "mixed": (mixed_frame(rows=3000), "y", [*"abcgh"]),
    "tiny target": (mixed_frame().eval("y = y * 1e-12"), "y", [*"abc"]),
    "offset target": (mixed_frame().eval("y = y + 1e8"), "y", [*"abc"]),
}


@pytest.mark.parametrize("features", [["Age", "Monthly Income"], ["Monthly Income", "Age"]])
@pytest.mark.parametrize("solver", all_solvers())
def test_loans(solver, features):
    fit = fit_linear(example("loans"), "Loan Limit", features, solver=solver)
    estimates = fit.coefficients["estimate"][["(Intercept)", "Age", "Monthly Income"]]
    np.testing.assert_allclose(estimates, [62005.07, -3759.67, 14.6982], rtol=5e-6)
    assert round(fit.summary.r_squared, 4) == 0.9664


@pytest.mark.parametrize("data", ORDINARY)
@pytest.mark.parametrize("solver", all_solvers())
def test_each_solver_gets_seven_digits_right_and_the_fit_has_them_all(solver, data):
    exact, fit = fit_linear(*ORDINARY[data]), fit_linear(*ORDINARY[data], solver=solver)
    assert fit.coefficients.equals(exact.coefficients) and fit.summary.rss == exact.summary.rss
    if solver not in ("qr", "normal"):
        np.testing.assert_allclose(fit.solver_check.solution.original, exact.estimates, rtol=1e-7)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("solver", sorted(all_solvers().keys() - NOISY))
def test_coefficients_are_in_original_units(solver, intercept):
    frame = mixed_frame()
    x = np.column_stack([frame.a, frame.a**2, frame.c, frame.c**2])
    expected = sm.OLS(frame.y, sm.add_constant(x) if intercept else x).fit().params
    design = fit_linear(frame, "y", ["a", "c"], 2, intercept).design
    np.testing.assert_allclose(all_solvers()[solver].solve(design).original, expected, rtol=1e-7)


@pytest.mark.parametrize("solver", DESCENDING)
def test_each_descent_reaches_the_logistic_coefficients(solver):
    frame = mixed_frame(rows=200)
    expected = sm.Logit(frame.won, sm.add_constant(frame[["a", "b"]])).fit(disp=0).params
    fit = fit_logistic(frame, "won", ["a", "b"], solver=solver)
    np.testing.assert_allclose(fit.estimates, expected, rtol=1e-9)
    if solver != "newton":
        np.testing.assert_allclose(fit.solver_check.solution.original, expected, rtol=1e-7)


def test_a_small_coefficient_that_is_still_wrong_is_not_converged():
    frame = mixed_frame().eval("y = a + 1e-6 * b / 80")
    design = fit_linear(frame, "y", ["a", "b"], intercept=False).design
    outcomes = set()
    for steps in range(20, 400, 20):
        try:
            found = all_solvers()["gd"].solve(design, steps=steps).original
        except NotConverged:
            outcomes.add("short")
        else:
            outcomes.add("converged")
            np.testing.assert_allclose(found, [1, 1e-6 / 80], rtol=1.1e-7)
    assert outcomes == {"short", "converged"}


def test_the_note_says_how_far_the_batches_alone_came():
    (note,) = fit_notes(fit_linear(*ORDINARY["engel"], solver="sgd"))
    assert re.search(r"batches left a coefficient [\d.]+% off\. After \d+ steps? more on all", note)


@pytest.mark.parametrize(
    ("settings", "said"), [({"rate": 1.5}, "diverged"), ({"steps": 5}, "did not converge")]
)
def test_an_unconverged_run_is_never_the_fit(settings, said):
    with pytest.raises(NotConverged, match=said):
        fit_linear(
            example("loans"), "Loan Limit", ["Age", "Monthly Income"], solver="gd", **settings
        )


def test_an_unknown_solver_is_named():
    with pytest.raises(InputError, match="no solver 'magic'"):
        fit_linear(*ORDINARY["nile"], solver="magic")


def test_the_comparison_explains_the_normal_equation_by_the_condition_number():
    frame = example("nile")
    comparison = compare_solvers(fit_linear(frame, "Flow", ["Year"], degree=3).design)
    x = np.vander(frame.Year.to_numpy(float), 4)
    assert comparison.condition == pytest.approx(np.linalg.cond(x / np.linalg.norm(x, axis=0)))
    digits = comparison.solvers["digits"]
    assert digits["SVD"] > 12
    assert 16 - comparison.digits_at_risk - 1 < digits["Normal equation"] < 9

"""One suite, run over every solver."""

import numpy as np
import pytest
import statsmodels.api as sm

from core import InputError, fit_linear
from core.descent.iterative import NotConverged
from core.diagnostics.solver_comparison import compare_solvers
from core.models.methods import all_solvers
from tests.support.data import example, mixed_frame

NOISY = {"sgd", "minibatch"}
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
    tolerance = 1e-2 if solver in NOISY else 5e-6
    np.testing.assert_allclose(estimates, [62005.07, -3759.67, 14.6982], rtol=tolerance)
    assert round(fit.summary.r_squared, 4) == 0.9664


@pytest.mark.parametrize("data", ORDINARY)
@pytest.mark.parametrize("solver", all_solvers())
def test_default_settings_reach_the_exact_r_squared(solver, data):
    exact = fit_linear(*ORDINARY[data]).summary.r_squared
    reached = fit_linear(*ORDINARY[data], solver=solver).summary.r_squared
    assert -1e-12 < exact - reached < (1e-3 if solver in NOISY else 1e-9)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("solver", sorted(all_solvers().keys() - NOISY))
def test_coefficients_are_in_original_units(solver, intercept):
    frame = mixed_frame()
    x = np.column_stack([frame.a, frame.a**2, frame.c, frame.c**2])
    expected = sm.OLS(frame.y, sm.add_constant(x) if intercept else x).fit().params
    fit = fit_linear(frame, "y", ["a", "c"], 2, intercept, solver)
    np.testing.assert_allclose(fit.estimates, expected, rtol=1e-7)


def test_the_statistics_of_a_noisy_solver_belong_to_its_own_coefficients():
    fit = fit_linear(*ORDINARY["engel"], solver="sgd")
    assert fit.summary.rss == pytest.approx(np.sum(fit.residuals**2), rel=1e-12)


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

"""The maths of the Basis page."""

import numpy as np
import pandas as pd
import pytest
from numpy.polynomial import Polynomial as Poly
from numpy.testing import assert_allclose
from scipy.stats import sem
from sklearn.linear_model import Lasso, Ridge

from core import Fourier, Gaussian, Polynomial, Sigmoid, Spline, fit_linear
from core.courses import convention_of
from core.demos.bias_variance import Sine, penalised_refits, refit, trade_off
from core.demos.curve_parts import curve_parts
from core.demos.profiles import profile
from core.design import observe
from core.design.design import encode_design
from core.design.spec import Penalty, model_spec
from core.diagnostics.flexibility import sizes_for
from core.diagnostics.form_choice import Judge, sweep
from core.explain.forms import sweep_notes
from core.models import Model
from core.validation.splits import Split

DEGREES = tuple(Polynomial(degree) for degree in range(1, 10))
RNG = np.random.default_rng(0)
FRAME = pd.DataFrame({"x": RNG.uniform(1990, 2020, 90), "z": RNG.normal(size=90)})
FRAME["group"] = np.resize(["a", "b", "b"], 90)
FRAME["y"] = np.sin(FRAME.x / 3) + 2 * FRAME.z + RNG.normal(0, 0.1, 90)


def test_errors_agree_with_refitted_polynomials():
    design = Sine(25).design(Polynomial(1))
    x, y, found = (
        Sine(25).x,
        design.y,
        sweep(Judge(Model(design.spec), design, "x", Split("loo")), DEGREES),
    )
    for degree, errors in found.errors.iterrows():
        others = [Poly.fit(np.delete(x, at), np.delete(y, at), degree)(x[at]) for at in range(25)]
        assert errors["validation"] == pytest.approx(np.mean((y - others) ** 2))
        assert errors["training"] == pytest.approx(np.mean((y - Poly.fit(x, y, degree)(x)) ** 2))
        assert errors["std_error"] == pytest.approx(sem((y - others) ** 2))


def test_degree_nine_passes_through_ten_points_and_cannot_be_validated():
    design = Sine(10).design(Polynomial(1))
    assert sizes_for(design, "x", Polynomial(3)) == tuple(range(1, 10))
    found = sweep(judge := Judge(Model(design.spec), design, "x", Split("loo")), DEGREES)
    assert found.errors.loc[9, "training"] == 0
    assert list(found.errors["validation"].isna()) == [False] * 8 + [True]
    assert "no validation error at 9" in sweep_notes(judge, found)[0]
    penalised = sweep(
        Judge(Model(design.spec, Penalty("ridge", 0.01)), design, "x", Split("loo")), DEGREES
    )
    assert penalised.errors.notna().all(axis=None)


def test_sizes_past_the_rows_are_left_out_with_the_reason():
    design = _wide(FRAME[:6], ["x", "z"])
    found = sweep(judge := Judge(Model(design.spec), design, "x", Split("loo")), DEGREES)
    assert found.errors["training"].last_valid_index() == 4
    assert "Degree 5 and above are left out. 6 rows cannot" in sweep_notes(judge, found)[-1]


@pytest.mark.parametrize("form", [Gaussian(6), Sigmoid(4), Spline(7), Fourier(2, 3.0)])
def test_weights_are_the_coefficients(form):
    fit = fit_linear(FRAME, "y", ["x"], forms={"x": form})
    parts = curve_parts(fit, profile(fit.design.observations, "x"))
    assert_allclose([parts.constant, *parts.weights], fit.estimates, atol=1e-9)


@pytest.mark.parametrize("form", [Polynomial(8), Spline(5), Fourier(2, 3.0, 2)])
def test_weighted_shapes_add_up_to_the_prediction_with_others_held(form):
    terms = {"forms": {"x": form}, "interactions": [("x", "group")]}
    fit = fit_linear(FRAME, "y", ["x", "z", "group"], **terms)
    along = profile(fit.design.observations, "x")
    parts = curve_parts(fit, along)
    held = pd.DataFrame({"x": parts.x, "z": FRAME.z.mean(), "group": "b"})
    assert_allclose(parts.constant + parts.weighted.sum(axis=0), fit.predict(held), atol=1e-8)
    moved = fit.predict(FRAME.assign(z=FRAME.z.mean(), group="b")) + fit.residuals
    assert_allclose(along.heights(fit, fit.design.observations), moved)
    assert "group at b" in along.note


@pytest.mark.parametrize("degree", [1, 3, 9])
def test_bias_and_variance_approach_their_formulas(degree):
    sine = Sine(20, 0.3)
    refits = refit(sine, Polynomial(degree), 20_000)
    smoother = np.vander(refits.x - 0.5, degree + 1) @ np.linalg.pinv(
        np.vander(sine.x - 0.5, degree + 1)
    )
    bias = smoother @ np.sin(2 * np.pi * sine.x) - np.sin(2 * np.pi * refits.x)
    assert refits.bias_squared == pytest.approx(np.mean(bias**2), rel=0.02, abs=1e-5)
    assert refits.variance == pytest.approx(0.09 * (smoother**2).sum(axis=1).mean(), rel=0.02)


def test_the_parts_add_up_to_the_expected_error():
    refits = refit(Sine(), Polynomial(2))
    expected = np.mean((refits.curves - refits.truth) ** 2) + 0.09
    assert trade_off(Sine(), {2: refits}).loc[2, "expected"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("course", "kind", "peer"),
    [
        ("bishop", "ridge", Ridge(0.05, fit_intercept=False)),
        ("sklearn", "ridge", Ridge(0.05)),
        ("sklearn", "lasso", Lasso(0.05, tol=1e-13, max_iter=10**6)),
    ],
)
def test_each_penalised_refit_is_scikit_learns(course, kind, peer):
    sine = Sine()
    design = sine.design(Polynomial(5)).in_convention(convention_of(course))
    refits = penalised_refits(sine, design, kind, (3.0, 0.05), 4)[0.05]
    expected = peer.fit(np.vander(sine.x, 6), sine.samples(4).T).predict(np.vander(refits.x, 6))
    assert_allclose(refits.curves, expected.T, atol=1e-8)


def _wide(frame, features):
    return encode_design(observe(frame, model_spec("y", features)))

"""Digits kept on ill-conditioned problems, against exact fractions."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError, fit_linear
from core.solvers.compensated import Twofold
from tests.support.data import example
from tests.support.exact import correct_digits, least_squares, polynomial_rows


def assert_keeps_its_digits(fit, rows, y):
    theta, std_errors = least_squares(rows, y)
    assert correct_digits(fit.coefficients["estimate"], theta) >= 14.5
    assert correct_digits(fit.coefficients["std_error"], std_errors) >= 10


@given(
    seed=st.integers(0, 999),
    centre=st.sampled_from([0, -6, 20, 2000, 1.7e9]),
    width=st.sampled_from([0.01, 3, 30, 1e5]),
    degree=st.integers(1, 8),
    noise=st.sampled_from([1e-6, 1, 1e7]),
    intercept=st.booleans(),
)
def test_polynomials_of_any_place_and_width(seed, centre, width, degree, noise, intercept):
    random = np.random.default_rng(seed)
    z = random.uniform(-1, 1, 24)
    x = centre + width * z
    y = np.polyval(random.normal(size=degree + 1), z) + noise * random.normal(size=24)
    fit = fit_linear(pd.DataFrame({"x": x, "y": y}), "y", ["x"], degree, intercept)
    assert_keeps_its_digits(fit, polynomial_rows(x, degree, intercept), y)


@pytest.mark.parametrize(("closeness", "digits"), [(1e-2, 13), (1e-7, 10), (1e-11, 6)])
def test_features_that_nearly_repeat_each_other(closeness, digits):
    random = np.random.default_rng(1)
    x = (random.normal(size=(30, 1)) + closeness * random.normal(size=(30, 4))) * [1, 1e12, 1e-9, 3]
    frame = pd.DataFrame(x, columns=[*"abcd"]).assign(y=random.normal(size=30))
    fit = fit_linear(frame, "y", [*"abcd"])
    theta, std_errors = least_squares([[1, *row] for row in x], frame.y)
    assert correct_digits(fit.coefficients["estimate"], theta) >= 14
    assert correct_digits(fit.coefficients["std_error"], std_errors) >= digits


def test_longley():
    frame = example("longley")
    features = list(frame.columns[:-1])
    rows = [[1, *row] for row in frame[features].to_numpy(float)]
    assert_keeps_its_digits(fit_linear(frame, "Employed", features), rows, frame.Employed)


def test_a_large_fit_is_refined_when_its_digits_are_in_doubt():
    x = np.arange(21.0)
    bend = np.diff(np.eye(21), 6, axis=0).sum(axis=0)  # orthogonal to every quintic
    y = sum(x**k for k in range(6)) + 1e6 * bend
    frame = pd.DataFrame({"x": np.tile(x, 3000), "y": np.tile(y, 3000)})
    assert correct_digits(fit_linear(frame, "y", ["x"], degree=5).estimates, [1] * 6) >= 14


def test_a_coefficient_that_is_truly_zero_is_zero():
    frame = pd.DataFrame({"x": [1, 2, 3, 5, 7, 11], "y": [3, 12, 27, 75, 147, 363]})
    assert list(fit_linear(frame, "y", ["x"], degree=2).estimates) == [0, 0, 3]


def test_the_normal_equation_owns_up_to_the_digits_it_loses():
    years = np.arange(1995, 2025)
    frame = pd.DataFrame({"year": years, "y": np.sin(years / 5)})
    theta, _ = least_squares(polynomial_rows(years.tolist(), 2), frame.y)
    fit = fit_linear(frame, "y", ["year"], degree=2, solver="normal")
    digits = correct_digits(fit.solver_check.solution.original, theta)
    assert 4 <= digits < 10
    assert f"to {int(digits)} digits" in " ".join(fit.notes)
    with pytest.raises(InputError, match="Use QR"):
        fit_linear(frame, "y", ["year"], degree=5, solver="normal")


@given(st.lists(st.tuples(*[st.integers(-(2**53), 2**53)] * 2), min_size=1, max_size=20))
def test_a_compensated_dot_product_has_thirty_digits(pairs):
    a, b = np.array(pairs).T / 1024
    total = (Twofold(a) * Twofold(b)).total()
    products = [Fraction(x) * Fraction(y) for x, y in zip(a, b, strict=True)]
    error = Fraction(total.high) + Fraction(total.low) - sum(products)
    assert abs(error) <= 1e-30 * sum(map(abs, products))

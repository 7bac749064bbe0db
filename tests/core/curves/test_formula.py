"""A curve's text: what it means, its slopes, and what is said when it is wrong."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, fit_curve
from core.curves import READY_CURVES, read_curve
from core.curves.calculus import RULES

INPUTS = {"x": np.array([0.1, 0.35, 0.6])}
FRAME = pd.DataFrame({"Time": [1.0, 2, 3, 4], "x": [2.0, 3, 5, 9], "y": [2.0, 3, 7, 8]})


@pytest.mark.parametrize(("name", "n_parts"), RULES)
@settings(max_examples=5)
@given(st.floats(0.5, 0.9), st.floats(1.0, 1.5))
def test_slopes_match_finite_differences(name, n_parts, a, b):
    parts = ["(a*x)", "(b + x)"][:n_parts]
    inner = f"{name}({', '.join(parts)})" if name.isalnum() or n_parts == 1 else name.join(parts)
    curve, values = read_curve(f"0*a + b*({inner})", ["x"]), np.array([a, b])
    nudges = 1e-6 * np.eye(2)
    change = curve.at(INPUTS, values + nudges) - curve.at(INPUTS, values - nudges)
    assert curve.slopes(INPUTS, values) == pytest.approx(change.T / 2e-6, abs=1e-7)


@pytest.mark.parametrize(
    "formula", ["y = a*ln(2x)", "f(x) = a × LOG(2*`x`)", "=a·log(x + x)", "y ~ a*log(2 x)"]
)
def test_a_curve_is_read_as_people_type_it(formula):
    heights = read_curve(formula, FRAME).at(INPUTS, np.array([3.0]))
    assert heights == pytest.approx(3 * np.log(2 * INPUTS["x"]))


def test_a_zero_dose_has_slopes():
    curve = read_curve(READY_CURVES["dose"].formula, ["x"])
    slopes = curve.slopes({"x": np.zeros(1)}, np.array([1.0, 9, 2, 0.5]))
    assert dict(zip(curve.names, slopes[0], strict=True)) == {
        "bottom": 1,
        "top": 0,
        "EC50": 0,
        "hill": 0,
    }


def test_a_ready_curve_never_takes_a_column_for_a_parameter():
    columns = ["t", "A", "A_", "c", "exp"]
    curve = read_curve(READY_CURVES["decay"].formula_for(columns), columns, x="t")
    assert (curve.features, curve.names) == (["t"], ("A__", "tau", "c_"))


@pytest.mark.parametrize(
    ("formula", "options", "said"),
    [
        ("a*time", {}, "Capitals matter: write Time"),
        ("a + b", {}, "names no column. It can use Time and x"),
        ("a*y + x", {}, "y is the target"),
        ("log(y) = a*x", {}, "type only the right side"),
        ("a(x + 1)", {}, r"write \* before the bracket"),
        ("a*(x > 2)", {}, "cannot be used"),
        ("a*'x'", {}, "Text has no place"),
        ("2*x", {}, "no free parameter"),
        ("+".join(f"a{n}*x" for n in range(21)), {}, "at most 20"),
        ("a + b*x + c*x^2 + d*x^3 + f*x^4", {}, "4 rows cannot determine 5"),
        ("a*x", {"start": {"b": 1}}, "has no b, only a"),
        ("a*x", {"start": {"a": np.nan}}, "finite number"),
        ("a*x", {"bounds": {"a": (2, 1)}}, "lower bound"),
    ],
)
def test_a_faulty_curve_names_its_fault(formula, options, said):
    with pytest.raises(InputError, match=said):
        fit_curve(FRAME, "y", formula, **options)

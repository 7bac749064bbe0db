"""Conditions, formulas and values as people type them."""

import re

import numpy as np
import pandas as pd
import pytest

from core import InputError, read_table
from core.steps import (
    AddRow,
    HoldBack,
    Simulated,
    check_numbers,
    evaluate,
    named_formula,
    number_as_formula,
    prepare,
    simulated_table,
    typed_cuts,
)
from core.tables import ReadOptions, table_from_frame

X = np.array([1.0, 2.0, 3.0, 5.0])
CARS = pd.DataFrame({"cyl": [4, 6, 8, 4], "x": X, "manual": [1, 0, 1, 0], "make": [*"abca"]})
COMMA = ReadOptions(decimal=",")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("cyl == 4 or 6", "cyl in (4, 6)"),
        ("cyl = 4 | 6 | 8", "cyl in (4, 6, 8)"),
        ("x > 1 and (cyl == 4 or 6)", "cyl in (4, 6)"),
        ("manual == 0 or 1", "manual in (0, 1)"),
        ("cyl != 4 and 6", "cyl not in (4, 6)"),
        ('make == "a" or "b"', 'make in ("a", "b")'),
        ("x > 1 and 5", "x > 1 and x < 5"),
        ("x and cyl > 4", "x > 4 and cyl > 4"),
        ("not cyl", "cyl == 0"),
        ("ifelse(cyl - 4, 1, 0)", "cyl - 4 > 0"),
        ("cyl == (4 or 6)", "x in (4, 6)"),
    ],
)
def test_a_value_is_no_condition_and_the_likely_meaning_is_given(typed, meant):
    with pytest.raises(InputError, match=f"where a condition is needed.*{re.escape(meant)}"):
        evaluate(CARS, typed)
    assert evaluate(CARS, meant).dtype == bool
    assert meant in prepare(table_from_frame(CARS), [], HoldBack("rule", rule=typed), 4).failure


def test_a_column_of_zeros_and_ones_is_a_condition():
    assert [*evaluate(CARS, "cyl == 6 or manual")] == [True, True, True, False]
    assert [*evaluate(CARS, "ifelse(not manual, x, 0)")] == [0, 2, 0, 5]


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("1 + x²", 1 + X**2),
        ("-2x³ – x⁻¹", -2 * X**3 - 1 / X),
        ("(x + 1)(x − 1)²", (X + 1) * (X - 1) ** 2),
        ("sin(2πx/7) + 3 x", np.sin(2 * np.pi * X / 7) + 3 * X),
        ("x²cyl", X**2 * CARS["cyl"]),
        ("2√x + √(x + 1)", 2 * X**0.5 + (X + 1) ** 0.5),
        ("3e^(-x) + 2e1x", 3 * np.exp(-X) + 20 * X),
        ("=(1/2)x + 2log(x)", X / 2 + 2 * np.log(X)),
    ],
)
def test_formulas_as_on_paper(typed, values):
    assert evaluate(CARS, typed).to_numpy() == pytest.approx(values)


@pytest.mark.parametrize("typed", ["1/2x", "e^-2x", "x^2x", "1/(x + 1)(x + 2)", "√2x"])
def test_a_product_that_reads_two_ways_is_refused(typed):
    with pytest.raises(InputError, match="two ways"):
        evaluate(CARS, typed)


def test_a_column_keeps_a_name_that_looks_like_a_formula():
    frame = pd.DataFrame({"m": [2], "m²": [7], "2m": [11], "e": [3], "2020 m": [5]})
    assert evaluate(frame, "M² + 2m + e^2 + m³ + 2020 m")[0] == 7 + 11 + 9 + 8 + 5


@pytest.mark.parametrize("mean", ["y = 1 + x²", "f(x) = 1 + x^2", "Y ~ 1 + x² + ε", "E[y]=1+x*x"])
def test_a_simulation_takes_a_whole_equation(mean):
    table = simulated_table(Simulated(("x ~ uniform(0, 3)",), mean, "σ = 0"))
    assert table.frame["y"].to_numpy() == pytest.approx(1 + table.frame["x"] ** 2)


@pytest.mark.parametrize(
    ("content", "typed", "value"),
    [
        (b"x;y\n1,5;60.000\n2,5;90.500", "75.000", 75_000),
        (b"x;y\n1,5;60.000\n2,5;90.500", "1.234,5", 1234.5),
        (b"x;y\n1,5;60.000\n2,5;90.500", "mean(y)", 75_250),
        (b"x,y\n1.5,60\n2.5,90", "75.000", 75),
        (b"x,y\n1.5,60\n2.5,90", "75,000", 75_000),
        (b"x,y\n1,01/25/2024\n2,02/26/2024", "03/04/2024", pd.Timestamp("2024-03-04")),
        (b"x,y\n1,25/01/2024\n2,26/02/2024", "03/04/2024", pd.Timestamp("2024-04-03")),
    ],
)
def test_an_added_row_is_typed_as_the_file_is_written(content, typed, value):
    found = prepare(read_table(content), [AddRow((("y", typed),))], HoldBack(), 2)
    assert found.table.frame.at[2, "y"] == value


def test_forms_read_numbers_in_the_style_of_the_file():
    assert typed_cuts("75.000; 2,5, 10", COMMA) == (2.5, 10, 75_000)
    assert [number_as_formula(text, COMMA) for text in ("75.000", "1,125")] == ["75000", "1.1250"]
    assert check_numbers("x > 75.000", ["x"], ReadOptions(decimal=".")) == "x > 75.000"
    with pytest.raises(InputError, match="Write 75000 or 75"):
        check_numbers("x > 75.000", ["x"], COMMA)
    with pytest.raises(InputError, match="like 1.5; 20"):
        typed_cuts("18,40", ReadOptions(decimal="."))


def test_a_formula_may_bring_its_name():
    assert named_formula("bmi = kg / m²", ["kg", "m"]) == ("bmi", "kg / m²")
    assert named_formula("kg = 70", ["kg", "m"]) == ("kg = 70", "kg = 70")

"""Formulas against pandas, and against text that is no formula."""

import random
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, evaluate
from core.steps import name_in_formula, operations
from core.steps.formula import Scope
from core.steps.functions import FUNCTIONS
from tests.support.data import HOSTILE_NAMES

F = pd.DataFrame(
    {
        "x": [1.5, -2, np.nan, 4, 10],
        "n": [1, 2, 2, 3, 0],
        "type": pd.Categorical(["prof", "bc", "wc", None, "prof"]),
        "day of sale": pd.to_datetime(
            ["2020-02-29", "2021-12-31", None, "1999-01-04", "2020-03-01"]
        ),
    }
)
NA, DAY = np.nan, F["day of sale"]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("x / 1000 + n * 2 - 1", F.x / 1000 + F.n * 2 - 1),
        ("-x^2", -(F.x**2)),
        ("2^-n^2", 2.0 ** -(F.n**2)),
        ("10 - n - 1 + 12 / 3 / 2", 11 - F.n),
        ("n % 2 + X ** 2 × 1e−0".replace("e−", "e-"), F.n % 2 + F.x**2),
        (
            "ln(x) + sqrt(abs(x))",
            [np.log(1.5) + 1.5**0.5, NA, NA, np.log(4) + 2, np.log(10) + 10**0.5],
        ),
        ("(x - mean(x)) / sd(x)", (F.x - F.x.mean()) / F.x.std()),
        ("x > median(x)", [0, 0, NA, 1, 1]),
        ("1 < x <= 4", [1, 0, NA, 1, 0]),
        ("not n = 2 & x > 0", [1, 0, 0, 1, 1]),
        ("x > 0 or n == 2", [1, 1, 1, 1, 1]),
        ("x > 0 and n == 2", [0, 0, NA, 0, 0]),
        ('ifelse(type == "Prof", 1, x)', [1, -2, NA, NA, 1]),
        ("type not in ('bc', “wc”)", [1, 0, 0, NA, 1]),
        ("n %in% c(0, 3)", [0, 0, 0, 1, 1]),
        ("lag(x, 2) + diff(n)", F.x.shift(2) + F.n.diff()),
        ("max(x, 2) - max(x) + quantile(n, 0.3)", F.x.clip(2) - 10 + F.n.quantile(0.3)),
        (
            "missing(type) + count(x) + row() + cumsum(n)",
            F.type.isna() + 5 + F.index + F.n.cumsum(),
        ),
        ("year(`day of sale`) + month(`day of sale`) / 100", DAY.dt.year + DAY.dt.month / 100),
        ("weekday(`day of sale` + 1)", [7, 6, NA, 2, 1]),
        ("`day of sale` - min(`day of sale`)", (DAY - DAY.min()).dt.days),
        ('`day of sale` >= "2020-03-01"', [0, 1, NA, 0, 1]),
        ("round(pi, 2) + NA * 0", [NA] * 5),
    ],
)
def test_values(formula, expected):
    found = evaluate(F, formula, time="(row order)").to_numpy(float, na_value=np.nan)
    np.testing.assert_allclose(found, np.asarray(expected, float))


def test_conditions_select_rows_and_text_makes_categories():
    assert [*F[evaluate(F, "x > 2")].index] == [3, 4] and evaluate(F, "n > 2").dtype == bool
    labels = evaluate(F, 'ifelse(n > 1, "many", type)')
    assert [*labels] == ["prof", "many", "many", "many", "prof"]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("tpye == 1", "Did you mean type? See the ► in: ►tpye"),
        ("x + * 2", "in: x + ►* 2"),
        ("x 2", "in: x ►2"),
        ("1,5 * x", "Decimals take a point"),
        ("log(x", "never closed. See the ► in: log►(x"),
        ("x + lgo(x)", "Did you mean log?"),
        ("type + 1", "Here it has text and a number"),
        ('type == "proff"', "It is bc, prof or wc"),
        ("`day of sale` > 2005", "a date and a number"),
        ("lag(x, 0.5)", "lag(x, ►0.5)"),
        ("normal()", "simulated data only"),
        ("__import__('os').system('ls')", "unknown"),
        ("x.__class__", "no column"),
        ("(" * 500 + "x" + ")" * 499, "too involved"),
        ("-" * 900 + "x", "too involved"),
        ("x+" * 400 + "x", "too involved"),
        ("(1<" * 20 + "x" + "<2)" * 20, "too involved"),
        ("x" * 1001, "at most 1,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_formula_is_refused_at_its_place(formula, message):
    with pytest.raises(InputError) as refusal:
        evaluate(F, formula)
    assert message in str(refusal.value)


@pytest.mark.parametrize("name", [*HOSTILE_NAMES, "and", "pi", "a`b", "2020"])
def test_any_name_can_be_written(name):
    assert evaluate(pd.DataFrame({name: [3]}), f"2 * {name_in_formula(name)}")[0] == 6


@settings(max_examples=300)
@given(st.text(max_size=30) | st.text("xn()+-*/^<=,.1e9`\"' ", max_size=30))
def test_any_text_gives_a_column_or_a_refusal(text):
    with suppress(InputError):
        assert len(evaluate(F, text)) == len(F)


def random_formula(draw, depth):
    atoms = ["x", "n", "type", "`day of sale`", "0", "2", "-1", "0.5", "1e308", "NA", "true"]
    if depth == 0 or draw.random() < 0.2:
        return draw.choice([*atoms, '"bc"', '"2020-01-01"', "row()"])
    name, parts = (
        draw.choice([*FUNCTIONS, "!=", "in"]),
        [random_formula(draw, depth - 1) for _ in "abc"],
    )
    if name in ("and", "or") or not name.isalnum():
        return f"({parts[0]} {name} {parts[1]})"
    if name == "in":
        return f"({parts[0]} in ({parts[1]}))"
    return f"{name}({', '.join(parts[: len(draw.choice(FUNCTIONS[name]).takes)])})"


def test_any_well_formed_formula_is_refused_or_gives_what_its_python_does():
    draw, taken = random.Random(0), 0
    scope = Scope(F)
    names = {"data": F, "order": scope.order.places}
    for formula in (random_formula(draw, 3) for _ in range(4_000)):
        try:
            expression = scope.bind(formula)
        except InputError:
            continue
        with np.errstate(all="ignore"):
            theirs = eval(expression.python_column(repr), vars(operations) | names)
        pd.testing.assert_series_equal(expression.series(F), theirs, obj=formula)
        taken += 1
    assert taken > 1_000

from math import inf, nan

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from core import InputError
from core.tables import starting_model, weight_power_for

A, B, Y = [5, 3, 8, 1, 9, 2], [2.5, 1, 7, 4, 4, 6], [1.5, 2, 9, 3, 7, 4]
COUNT = [1, 2, 3, 4, 5, 6]
DAYS = pd.date_range("2024-01-01", periods=6)


@pytest.mark.parametrize(
    ("columns", "features"),
    [
        ({"a": A, "group": list("uvuvuv"), "b": B, "y": Y}, ("a", "b")),
        ({"trial": COUNT, "a": A, "y": Y}, ("a",)),
        ({"a": A, "y": Y, "trial": COUNT}, ("a",)),
        ({"PatientID": A, "b": B, "y": Y, "shop_id": A}, ("b",)),
        ({"paid": A, "y": Y}, ("paid",)),
        ({"x": COUNT, "y": Y}, ("x",)),
        ({"y": Y, "x": COUNT}, ("x",)),
        ({"x": COUNT, "y": [2, 4, 6, 8, 10, 12]}, ("x",)),
        ({"Row label": COUNT, "x": COUNT, "y": Y}, ("x",)),
        ({"id": COUNT, "y": Y}, ()),
        ({"year": range(2001, 2007), "y": Y}, ("year",)),
        ({"n": COUNT, "day": DAYS, "y": Y}, ("day",)),
        ({"n": COUNT, "y": Y}, ("n",)),
        ({"a": A, "rare": [1, 2, *[nan] * 4], "y": Y, "late": [*[nan] * 4, 1, 2]}, ("a",)),
        ({"same": [7] * 6, "a": [inf, *A[1:]], "y": Y}, ("a",)),
        ({**dict.fromkeys("abcdefg", A), "y": Y}, (*"abcd",)),
    ],
)
def test_the_starting_model(columns, features):
    assert starting_model(pd.DataFrame(columns))[:2] == ("y", features)


def test_there_is_no_starting_model_without_numbers():
    with pytest.raises(InputError, match="No column holds numbers"):
        starting_model(pd.DataFrame({"name": ["a", "b"]}))


def test_of_many_columns_the_first_full_ones_start_however_they_fit():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(300, 40))).add_prefix("x")
    price = 5 * frame["x7"] + random.normal(size=300)
    frame.insert(0, "frontage", price.mask(frame["x0"] > 1))
    frame.insert(0, "zip", (5e4 + 100 * price).astype(int))
    frame.insert(0, "PID", (1e8 + 1e6 * price).astype(int))
    target, features, note = starting_model(frame.assign(price=price))
    assert (target, features) == ("price", ("x0", "x1", "x2", "x3", "x4"))
    assert "Of 40 columns it takes the first 5" in note
    assert "PID and zip (identifiers); frontage (many gaps)" in note


def test_about_one_table_of_noise_in_twenty_opens_as_significant():
    random, p_values = np.random.default_rng(0), []
    for _ in range(200):
        frame = pd.DataFrame(random.normal(size=(40, 13))).add_prefix("v")
        target, features, _ = starting_model(frame)
        p_values.append(sm.OLS(frame[target], sm.add_constant(frame[[*features]])).fit().f_pvalue)
    assert 0.02 <= np.mean(np.array(p_values) < 0.05) <= 0.08


def measured(*names):
    return pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (60, len(names))), columns=names)


RANDOM = np.random.default_rng(1)
THREE_CODES, SPREADS = RANDOM.integers(1, 4, 60), RANDOM.uniform(0.1, 1, 60)


@pytest.mark.parametrize(
    ("name", "values", "is_feature"),
    [
        ("origin", THREE_CODES, False),
        ("Region", 10 * THREE_CODES, False),
        ("productCode", RANDOM.integers(100, 999, 60), False),
        ("Subject", RANDOM.permutation(60) + 100, False),
        ("Chick", np.repeat(np.arange(1, 13), 5), False),
        ("oven", THREE_CODES, True),
        ("sex", THREE_CODES % 2, True),
        ("Year built", RANDOM.integers(1950, 2000, 60), True),
        ("Time", [0, 2, 4, 6, 8] * 11 + [0, 2, 0, 2, 4], True),
        ("heat", [20, 40, 80] * 20, True),
        *((name, SPREADS, False) for name in ("error", "SD", "yerr", "σ", "height_se", "upper")),
    ],
)
def test_a_code_an_identifier_or_an_error_bar_is_not_the_target(name, values, is_feature):
    start = starting_model(measured("light", "height").assign(**{name: values}))
    assert start[:2] == ("height", ("light", name) if is_feature else ("light",))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("passed", THREE_CODES % 2),
        ("Class", THREE_CODES % 2),
        ("error", THREE_CODES % 2),
        ("errors", THREE_CODES),
        ("rating", THREE_CODES),
        ("children", THREE_CODES - 1),
        ("error rate", SPREADS),
        ("Se (ppm)", SPREADS),
        ("var3", SPREADS),
    ],
)
def test_a_result_that_only_looks_like_one_is_the_target(name, values):
    assert starting_model(measured("light", "height").assign(**{name: values})).target == name


@pytest.mark.parametrize(
    ("frame", "target"),
    [
        (measured("y", "x"), "y"),
        (measured("x", "y", "z"), "z"),
        (measured("Outcome", "a", "b"), "Outcome"),
        (measured("x", "error"), "error"),
        (measured("mpg", *"abcd").assign(origin=THREE_CODES, name="car"), "mpg"),
        (measured(*"abcd", "score").assign(origin=THREE_CODES, name="car"), "score"),
    ],
)
def test_names_and_order_point_to_the_target(frame, target):
    assert starting_model(frame).target == target


def test_a_survey_with_no_numbers_starts_on_its_last_yes_or_no():
    answers = {"way": [*"bcbcww"], "late": [*"ynynyy"], "why": [*"abcdef"], "done": [100] * 6}
    assert starting_model(pd.DataFrame(answers))[:2] == ("late", ("way",))


@pytest.mark.parametrize(
    ("power", "names"),
    [
        (-2, "sd|S.D.|SE|sem|stdErr|Std. Error|y_err|dy|Δy|σ_y|sigma|± (m/s²)|Uncertainty (g)"),
        (-2, "Standard deviation|stdev|error bar|margin of error|SD2"),
        (-1, "variance|var_y|Var|sd^2|σ²|sigma2|se_squared|error variance"),
        (1, "weight|n|1/sd^2|inv_var|precision|var1|sdg|sepal|users|population|Activity (mCi)"),
    ],
)
def test_a_spread_weights_by_one_over_the_variance(power, names):
    names = names.split("|")
    assert {name: weight_power_for(name) for name in names} == dict.fromkeys(names, power)

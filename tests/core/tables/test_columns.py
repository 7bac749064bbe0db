from math import inf, nan

import numpy as np
import pandas as pd
import pytest

from core import InputError, read_table
from core.tables import describe_columns, starting_model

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
        ({**dict.fromkeys("abcdefg", A), "y": Y}, ("a",)),
    ],
)
def test_the_starting_model(columns, features):
    assert starting_model(pd.DataFrame(columns))[:2] == ("y", features)


def test_there_is_no_starting_model_without_numbers():
    with pytest.raises(InputError, match="No column holds numbers"):
        starting_model(pd.DataFrame({"name": ["a", "b"]}))


def test_columns_are_described():
    frame = read_table(b"x,soil,day\n2.5,b,2024-01-05\n,a,2024-03-01\n-1,b,\n2.5,b,").frame
    assert describe_columns(frame).values.tolist() == [
        ["x", "number", 1, 2, "−1 to 2.5"],
        ["soil", "category", 0, 2, "a and b"],
        ["day", "date", 2, 2, "2024-01-05 to 2024-03-01"],
    ]


def test_of_many_columns_a_handful_of_full_and_telling_ones_start():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(300, 400))).add_prefix("x")
    price = 5 * frame["x7"] + 3 * frame["x300"] + frame["x9"] + random.normal(size=300)
    frame = frame.assign(
        PID=(1e8 + 1e6 * price).astype(int),
        zip=(5e4 + 100 * price).astype(int),
        frontage=price.mask(frame["x0"] > 1),
        price=price,
    )
    target, features, note = starting_model(frame)
    assert (target, features) == ("price", ("x7", "x9", "x300"))
    assert "Of 400 columns it takes the 3" in note
    assert "PID and zip (identifiers); frontage (many gaps)" in note


def test_a_survey_with_no_numbers_starts_on_its_last_yes_or_no():
    answers = {"way": [*"bcbcww"], "late": [*"ynynyy"], "why": [*"abcdef"], "done": [100] * 6}
    assert starting_model(pd.DataFrame(answers))[:2] == ("late", ("way",))

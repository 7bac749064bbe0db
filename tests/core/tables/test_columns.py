from math import inf, nan

import pandas as pd
import pytest

from core import InputError, read_table
from core.tables.columns import describe_columns, starting_columns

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
        ({**dict.fromkeys("abcdefg", A), "y": Y}, ("a", "b", "c", "d")),
    ],
)
def test_the_starting_model(columns, features):
    assert starting_columns(pd.DataFrame(columns)) == ("y", features)


def test_there_is_no_starting_model_without_numbers():
    with pytest.raises(InputError, match="No column holds numbers"):
        starting_columns(pd.DataFrame({"name": ["a", "b"]}))


def test_columns_are_described():
    frame = read_table(b"x,soil,day\n2.5,b,2024-01-05\n,a,2024-03-01\n-1,b,\n2.5,b,").frame
    assert describe_columns(frame).values.tolist() == [
        ["x", "number", 1, 2, "−1 to 2.5"],
        ["soil", "category", 0, 2, "a and b"],
        ["day", "date", 2, 2, "2024-01-05 to 2024-03-01"],
    ]

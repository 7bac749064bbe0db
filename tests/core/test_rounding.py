import numpy as np
import pandas as pd
import pytest

from core.rounding import rounded_for_reading


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([420.157650843928, 541.411706721, 901.15745665], [420.16, 541.41, 901.16]),
        ([0.1 + 0.2, 1 / 3, 2e-9 / 3, 0.0], [0.3, 0.3333, 6.667e-10, 0.0]),
        ([51.500123456789, 51.500345678912, 51.500567891234], [51.500123, 51.500346, 51.500568]),
        ([1234567.891234, 7.123456789, np.nan, np.inf], [1234567.89, 7.123, np.nan, np.inf]),
        ([12.3456, 99.12345, 5.5], [12.3456, 99.12345, 5.5]),
        ([np.nan], [np.nan]),
    ],
)
def test_only_long_tails_of_decimals_are_cut(values, expected):
    np.testing.assert_array_equal(rounded_for_reading(pd.Series(values)), expected)

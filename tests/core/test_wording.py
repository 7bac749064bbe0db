import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.wording import counted, decimals, listing, number


@given(st.floats(-1e300, 1e300, allow_subnormal=False), st.integers(1, 12))
def test_a_number_keeps_its_significant_digits(value, digits):
    read_back = float(number(value, digits).replace("−", "-").replace(",", ""))
    assert read_back == pytest.approx(value, rel=5.001 * 10.0**-digits, abs=0)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (number(5.1e-14), "5.1e−14"),
        (number(-1234567.8), "−1,234,568"),
        (number(float("nan")), "undefined"),
        (decimals(-1e-9), "0.0000"),
        (counted(1, "row"), "1 row"),
        (listing("abc", "or"), "a, b or c"),
        (listing(range(10), most=3), "0, 1 and 8 more"),
    ],
)
def test_wording(text, expected):
    assert text == expected

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.wording import (
    compact,
    compact_all,
    counted,
    decimals,
    factor,
    listing,
    number,
    percentage,
    told_apart,
)


@given(st.floats(-1e300, 1e300, allow_subnormal=False), st.integers(1, 12))
def test_a_number_keeps_its_significant_digits(value, digits):
    read_back = float(number(value, digits).replace("−", "-").replace(",", ""))
    assert read_back == pytest.approx(value, rel=5.001 * 10.0**-digits, abs=0)


@given(st.floats(1e-4, 1e11), st.integers(1, 12))
def test_a_number_of_ordinary_size_has_no_power_of_ten_and_no_idle_zero(value, digits):
    whole, _, fraction = number(value, digits).partition(".")
    assert whole == f"{int(whole.replace(',', '')):,}"
    assert not fraction or (fraction.isdigit() and not fraction.endswith("0"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (number(5.1e-14), "5.1e−14"),
        (number(-1234567.8), "−1,234,568"),
        (number(float("nan")), "undefined"),
        (decimals(-1e-9), "0.0000"),
        (factor(0.002264), "1.0023"),
        (factor(-3e-12), "1 − 3e−12"),
        (factor(1000), "1.97e434"),
        (factor(-1000), "5.08e−435"),
        (percentage(0.99996), "over 99.9%"),
        (percentage(0.0002), "under 0.1%"),
        (told_apart([2, 1.99996, 2.0004]), ["2", "1.99996", "2.0004"]),
        (counted(1, "row"), "1 row"),
        (listing("abc", "or"), "a, b or c"),
        (listing(range(10), most=3), "0, 1 and 8 more"),
    ],
)
def test_wording(text, expected):
    assert text == expected


@given(st.lists(st.floats() | st.floats(-1e3, 1e3)), st.integers(3, 8))
def test_many_numbers_read_as_each_does_alone(values, digits):
    assert compact_all(values, digits) == [compact(value, digits) for value in values]

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from core import ReadOptions, read_table
from core.tables.typed import typed_number, written_number

COMMA = read_table(b"x;y\n1.200;2,5\n2.450;3").settled
POINT = read_table(b"x,y\n1.200,2.5\n2.450,3").settled
MIXED = read_table(b"x;y\n1.5;2,5\n2.5;3,5").settled


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1.250", [1250, 1.25, None, 1.25]),
        ("1,250", [1.25, 1250, None, 1250]),
        ("1,25", [1.25] * 4),
        ("1.25", [1.25] * 4),
        ("many", [None] * 4),
    ],
)
def test_a_typed_number_follows_the_file(text, values):
    assert [typed_number(text, each) for each in (COMMA, POINT, MIXED, ReadOptions())] == values


@given(st.floats(allow_nan=False), st.sampled_from([COMMA, POINT, MIXED, ReadOptions()]))
@example(1.251, MIXED)
@example(1.251, COMMA)
@example(1.251e-7, COMMA)
def test_what_is_written_reads_back(value, settled):
    assert typed_number(written_number(value, settled), settled) == value

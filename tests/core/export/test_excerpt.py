"""A table for others holds what the work uses, and gives the same numbers."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import ReadOptions, read_table
from core.export import plain_file, rows_in_use
from core.steps import AddRow, Derive, Fill, HoldBack, Keep, prepare
from core.tables import Edits, apply_what_fits, table_from_frame

_rng = np.random.default_rng(0)
PEOPLE = table_from_frame(
    pd.DataFrame(
        {
            "name": [f"person {at}" for at in range(40)],
            "ward": pd.Categorical(_rng.choice(["east", "north", "west"], 40)),
            "w": _rng.normal(size=40),
            "x": _rng.normal(size=40),
            "y": np.where(np.arange(40) % 9, _rng.normal(size=40), np.nan),
        }
    )
)
STEPS = [
    Keep('ward != "north"'),
    Keep("w > mean(w) - 1"),
    Derive("x", "x - mean(w)"),
    Derive("x", "lag(x)"),
    Fill("y", "mean(y)"),
    AddRow((("x", "9"), ("y", "8"), ("w", "1"), ("ward", "east"))),
]


def read_back(frame, style=ReadOptions()):  # noqa: B008
    content, options, baselines = plain_file(frame, style)
    table = apply_what_fits(read_table(content, options, to_fit=False), baselines)
    assert not table.questions
    return table


def measured(prepared):
    """The rows that a model of y on x is fitted to, and those that it is tested on."""
    frames = [each for each in (prepared.table.frame, prepared.test) if each is not None]
    filled = prepared.filled.get("y", [])
    return [each.drop(filled, errors="ignore")[["x", "y"]].dropna().to_numpy() for each in frames]


@given(
    st.lists(st.sampled_from(STEPS), unique=True, max_size=4),
    st.sampled_from(
        [HoldBack(), HoldBack("share"), HoldBack("last"), HoldBack("rule", rule="w<0")]
    ),
    st.sampled_from([(), (3, 17)]),
)
def test_an_excerpt_gives_the_rows_that_the_work_had(steps, hold_back, excluded):
    edited = apply_what_fits(PEOPLE, Edits(excluded_rows=excluded))
    ours = prepare(edited, steps, hold_back, 40)
    if ours.failure:
        return
    part = rows_in_use(edited, steps, hold_back, 40, ["y"])
    given = read_back(part.table.frame[part.columns_for(["x", "y"])])
    theirs = prepare(given, part.steps, part.hold_back, len(given.frame))
    assert not theirs.failure
    assert "name" not in given.frame
    assert len(given.frame) <= ours.sizes[-1] if steps else len(given.frame) == 40 - len(excluded)
    for our_rows, their_rows in zip(measured(ours), measured(theirs), strict=True):
        np.testing.assert_allclose(their_rows, our_rows, rtol=1e-12)


@pytest.mark.parametrize("decimal", [".", ","])
def test_awkward_cells_come_back_as_they_were(decimal):
    frame = pd.DataFrame(
        {
            "2024": [1.234, 9999, np.nan, 2.5e-9, np.inf, 10001.734],
            "code": pd.Categorical(
                ["02", "NA", None, "a", "A", "Total"], ["a", "02", "A", "NA", "Total"]
            ),
            "day": pd.to_datetime(["2024-02-01 10:30", None, None, *["1999-12-31 00:00"] * 3]),
        }
    )
    back = read_back(frame, ReadOptions(decimal=decimal, date_order="day")).frame
    np.testing.assert_array_equal(back["2024"], frame["2024"])
    assert back["code"].astype("str").equals(frame["code"].astype("str"))
    assert back["code"].cat.categories[0] == "a"
    assert back["day"].dropna().tolist() == frame["day"].dropna().tolist()


@given(st.permutations(["Control", "Low dose", "High dose", "b", "10", "9"]))
def test_a_plain_file_keeps_the_order_of_the_levels(levels):
    frame = pd.DataFrame({"dose": pd.Categorical(levels, levels), "y": np.arange(6.0)})
    assert [*read_back(frame).frame.dose.cat.categories] == levels

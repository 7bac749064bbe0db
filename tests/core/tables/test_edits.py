import json
from dataclasses import asdict

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError, read_table
from core.tables.edits import Edits, apply_edits, apply_what_fits, with_typed_cell
from core.tables.table import table_from_frame

CONTENT = b"n,soil,day\n1,Sand,2024-01-05\n4,Clay,2024-01-06\n2,Loam,2024-01-09\n"
TABLE = read_table(CONTENT)


def test_edits_change_a_copy_and_keep_row_numbers():
    cells = ((0, "n", "9"), (0, "n", "2.5"), (2, "n", None), (2, "day", "3 Feb 2024"))
    edited = apply_edits(TABLE, Edits(cells, excluded_rows=(1,)))
    assert edited.frame["n"].dropna().to_dict() == {0: 2.5}
    assert edited.frame["day"].dt.strftime("%d %b").to_dict() == {0: "05 Jan", 2: "03 Feb"}
    assert edited.notes[-1] == "You excluded row 2."
    pd.testing.assert_frame_equal(TABLE.frame, read_table(CONTENT).frame)


def test_each_set_of_edits_has_its_own_digest():
    edits = [Edits(), Edits(excluded_rows=(0,)), Edits(((0, "n", "7"),)), Edits(((0, "n", "8"),))]
    assert len({apply_edits(TABLE, each).digest for each in edits}) == 4


def test_a_typed_label_joins_its_category_or_starts_one():
    soil = apply_edits(TABLE, Edits(((0, "soil", " clay"), (2, "soil", "Chalk")))).frame["soil"]
    assert soil.tolist() == ["Clay", "Clay", "Chalk"]
    assert list(soil.cat.categories) == ["Chalk", "Clay"]


@pytest.mark.parametrize("table", [TABLE, table_from_frame(TABLE.frame.astype({"soil": "str"}))])
def test_the_baseline_comes_first(table):
    soil = apply_edits(table, Edits(baselines=(("soil", "Sand"),))).frame["soil"]
    assert list(soil.cat.categories) == ["Sand", "Clay", "Loam"]
    assert soil.tolist() == ["Sand", "Clay", "Loam"]


def test_a_typed_point_is_a_decimal_point_in_any_file():
    table = read_table(b"x;y\n1,5;2\n2,5;3")
    edited = apply_edits(table, Edits(((0, "x", "1.234"), (1, "x", "2,345"))))
    assert edited.frame["x"].tolist() == [1.234, 2.345]


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        (Edits(((0, "n", "many"),)), "“many” in row 1 does not suit n"),
        (Edits(((0, "day", "01/02/2024"),)), "like 2024-12-31"),
        (Edits(((7, "n", "1"),)), "no row 8"),
        (Edits(((0, "m", "1"),)), "no column called m"),
        (Edits(excluded_rows=(0, 1, 2)), "every row"),
        (Edits(baselines=(("soil", "Peat"),)), "no category Peat"),
        (Edits(baselines=(("n", "1"),)), "no baseline"),
    ],
)
def test_an_unsuitable_edit_is_refused(edits, cause):
    with pytest.raises(InputError, match=cause):
        apply_edits(TABLE, edits)


def test_an_open_question_outlasts_edits():
    table = read_table(b"day,y\n01/02/2024,1\n03/04/2024,2\n05/06/2024,4")
    edited = apply_edits(table, Edits(((0, "y", "7"),), (1,)))
    assert list(edited.frame.attrs["unsettled"]) == ["day"]


def test_edits_survive_json():
    edits = Edits(((0, "n", None),), (1,), (("soil", "Sand"),))
    assert {Edits(**json.loads(json.dumps(asdict(edits))))} == {edits}


def test_typing_follows_the_file_and_the_files_own_value_withdraws_the_edit():
    table = read_table(b"x;y\n1.200;2,5\n2.450;3")
    edits = with_typed_cell(table, Edits(), 0, "x", "1.250")
    edits = with_typed_cell(table, edits, 0, "y", "1,251")
    assert apply_edits(table, edits).frame.loc[0].tolist() == [1250, 1.251]
    assert with_typed_cell(table, edits, 0, "x", "1.200") == Edits(((0, "y", "1,251"),))
    with pytest.raises(InputError, match="like 1234,5"):
        with_typed_cell(table, edits, 0, "x", "many")


cells = st.tuples(
    st.integers(0, 3),
    st.sampled_from(["n", "soil", "day", "gone"]),
    st.sampled_from([None, "7", "Peat", "2024-02-03"]),
)
baselines = st.tuples(st.sampled_from(["n", "soil", "gone"]), st.sampled_from(["Sand", "Peat"]))


@given(st.lists(cells, max_size=6), st.lists(st.integers(1, 4)), st.lists(baselines, max_size=2))
def test_an_edit_that_does_not_fit_holds_up_no_other(cells, rows, baselines):
    edits = Edits((*cells, (0, "n", "99")), rows, baselines)
    frame = apply_what_fits(TABLE, edits).frame
    assert frame.loc[0, "n"] == 99
    assert set(frame.index) == {0, 1, 2} - set(rows)

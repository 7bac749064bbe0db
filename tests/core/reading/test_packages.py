"""Files of SPSS, Stata, SAS and R."""

import gzip
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from core import InputError, fit_linear, read_table
from core.reading import Wanted, read_new_rows
from core.reading.packages import files
from core.tables import ReadOptions
from tests.support.server import ROOT

CASES = ROOT / "tests/cases/packages"


def spss(frame, folder, **declared):
    pyreadstat.write_sav(pd.DataFrame(frame), folder / "made.sav", **declared)
    return (folder / "made.sav").read_bytes()


@pytest.mark.parametrize("suffix", ["sav", "dta", "rds"])
def test_labels_are_categories_in_their_own_order_and_declared_codes_are_missing(suffix):
    table = read_table(CASES / f"survey.{suffix}")
    assert [*table.frame.region.cat.categories] == ["Nord", "Süd", "Ost"] and not table.questions
    summary = fit_linear(table.frame, "hours", ["region", "age"]).summary
    assert (summary.n_used, summary.r_squared) == (36, pytest.approx(0.9043864360196237))


def test_every_kind_of_r_column_keeps_its_values():
    frame = read_table(CASES / "plots.rds").frame
    assert [*frame["size"].cat.categories] == ["small", "medium", "large"]
    assert [*frame.grade.cat.categories] == ["None", "Süß", "NA"]
    assert [*frame.cylinders.cat.categories] == ["4", "6", "8"]
    assert [*frame.mood.cat.categories] == ["low", "high"]
    np.testing.assert_array_equal(frame["yield"], [0.1 + 0.2, 1.234, np.nan, 1e-20, 12345678901])
    gaps = {name: np.flatnonzero(cells.isna()).tolist() for name, cells in frame.items()}
    assert {name: at for name, at in gaps.items() if at} == {
        **{name: [2] for name in ("size", "yield", "watered", "mood")},
        **{name: [1] for name in ("count", "owner", "sown")},
    }
    assert (frame.sown[4], frame.seen[1]) == (
        *pd.to_datetime(["1960-12-31 00:00", "2024-07-01 10:30"]),
    )
    assert frame["Row label"].tolist() == [*"abcde"] and frame.scaled.std() == pytest.approx(1)


def test_a_column_of_lists_is_left_out_by_name():
    assert "Columns of lists are left out: notes." in read_table(CASES / "plots.rds").notes


def test_columns_that_r_stores_in_odd_ways_keep_their_values():
    frame = read_table(CASES / "odd.rds").frame
    numbers = {
        "down": [4, 3, 2, 1],
        "twin": [1, 2, 4, 8],
        "twin (2)": [3, 1, 4, 1],
        "big": [3e9, -5, np.nan, 7],
        "code": [1.5, np.nan, 3, 4],
        "both.low": [1, 2, 3, 4],
        "both.high": [2, 4, 6, 9],
    }
    pd.testing.assert_frame_equal(frame[[*numbers]], pd.DataFrame(numbers), check_dtype=False)
    assert frame.kind.cat.codes.tolist() == [1, -1, 0, 1]
    typed = ["2024-07-01 09:30", None, "2024-12-31 23:59", "1960-01-02 00:00"]
    assert frame.when.tolist() == pd.to_datetime(typed).tolist()


def test_a_time_series_brings_its_times():
    assert read_table(CASES / "quarters.rds").frame.to_dict("list") == {
        "Time": [2020.25, 2020.5, 2020.75, 2021, 2021.25],
        "Value": [5, 7, 6, 9, 8],
    }


def test_a_file_with_several_tables_asks_which():
    table = read_table(CASES / "session.rda")
    (question,) = table.questions
    assert (question.field, [*dict(question.choices)]) == ("sheet", ["train", "test"])
    with pytest.raises(InputError, match="Which one"):
        fit_linear(table.frame, "y", ["x"])
    chosen = read_table(CASES / "session.rda", ReadOptions(sheet="test"))
    assert chosen.frame.to_dict("list") == {"x": [7, 8, 9, 10], "y": [14.2, 15.8, 18.3, 20]}
    assert not chosen.questions


def test_codes_with_some_labels_are_numbers_or_are_asked_about(tmp_path):
    frame = {
        "scale": [1, 2, 3, 4, 5, 3],
        "age": [20, 31, 45, 52, 38, 60],
        "area": [1, 2, 3, 4, 2, 1],
    }
    labels = {
        "scale": {1: "Not at all", 5: "Always"},
        "age": {60: "Refused"},
        "area": {1: "West", 2: "East", 3: "East"},
    }
    content = spss(frame | {"y": [1.5, 2, 3, 4, 5, 7]}, tmp_path, variable_value_labels=labels)
    table = read_table(content)
    assert table.frame.scale.tolist() == frame["scale"]
    assert [each.columns for each in table.questions] == [("age",), ("area",)]
    answers = ReadOptions(**{each.field: each.choices[0][0] for each in table.questions})
    answered = read_table(content, answers)
    assert answered.frame.age.isna().tolist() == [False] * 5 + [True] and not answered.questions
    assert [*answered.frame.area.cat.categories] == ["West", "East", "East (2)", "4"]


def test_labelled_codes_can_be_had_as_numbers_and_predicted_for():
    content = (CASES / "survey.sav").read_bytes()
    codes = read_table(content, ReadOptions(column_types=[("region", "number")])).frame.region
    assert codes[:3].tolist() == [2, 2, 3]
    wanted = {"region": Wanted("category", ["Nord", "Süd", "Ost"])}
    new = read_new_rows(content, wanted, ReadOptions(), ReadOptions())
    assert new.frame.region[:3].tolist() == new.written.region[:3].tolist() == ["Süd", "Süd", "Ost"]


def test_numbers_and_dates_come_through_each_package_exactly(tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=50) * 10.0 ** random.integers(-9, 9, 50)})
    frame = frame.assign(
        y=random.normal(size=50).round(3), day=pd.date_range("2020-01-02", periods=50)
    )
    frame.loc[49, ["y", "day"]] = None  # in a text file, such a row could be a footnote
    frame.to_stata(stata := io.BytesIO(), write_index=False, version=114)
    pyreadstat.write_xport(frame[["x", "y"]], tmp_path / "made.xpt")
    for content in (stata.getvalue(), spss(frame, tmp_path, compress=True)):
        pd.testing.assert_frame_equal(
            read_table(content).frame, frame, check_dtype=False, check_exact=True
        )
    pd.testing.assert_frame_equal(read_table(tmp_path / "made.xpt").frame, frame[["x", "y"]])


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (lambda: (CASES / "survey.sav").read_bytes()[:900], "an SPSS file that is damaged"),
        (lambda: (CASES / "survey.dta").read_bytes()[:2000], "a Stata file that is damaged"),
        (lambda: (CASES / "survey.rds").read_bytes()[:300], "an R data file that is damaged"),
        (lambda: bytes(12) + b"\xc2\xea\x81\x60" + bytes(99), "a SAS file that is damaged"),
        (lambda: (CASES / "no-table.rds").read_bytes(), "no table"),
        (lambda: (CASES / "two-billion-rows.rds").read_bytes(), "unpacks to over"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(content, said):
    if "over" in said and sys.platform != "linux":
        pytest.skip("only Linux limits a process's memory")
    with pytest.raises(InputError, match=said):
        read_table(content())


def test_the_limit_holds_after_decompression(monkeypatch, tmp_path):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 50_000)
    packed = spss({"x": np.zeros(10_000)}, tmp_path, compress=True)
    for content in (packed, gzip.compress(b"RDX3\nX\n" + bytes(60_000))):
        assert len(content) < 2_000
        with pytest.raises(InputError, match="unpacks to over"):
            read_table(content)


@pytest.mark.parametrize("program", ["import os; os.abort()", "import time; time.sleep(60)"])
def test_a_library_that_crashes_or_hangs_harms_only_its_own_process(monkeypatch, tmp_path, program):
    run = subprocess.run
    monkeypatch.setattr(files, "_SECONDS", 0.3)
    monkeypatch.setattr(
        subprocess,
        "run",
        lambda _, **rest: run([sys.executable, "-c", program], **rest | {"cwd": tmp_path}),
    )
    with pytest.raises(InputError, match="damaged"):
        read_table(CASES / "survey.sav")

"""Steps against pandas; the test set, from which nothing is learnt; replay; the script."""

import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError, read_table
from core.export import Preparation, steps_taken, zipped
from core.export.steps_script import steps_files
from core.steps import (
    AddRow,
    Cut,
    Derive,
    Fill,
    HoldBack,
    Keep,
    Merge,
    Rename,
    prepare,
    step_code,
    step_from_code,
)
from tests.support.data import as_csv, mixed_frame

FRAME = mixed_frame().assign(when=pd.date_range("2019-06-01", periods=80, freq="9D"))
FRAME.loc[[2, 9, 70], "a"] = np.nan
FRAME.loc[[4, 75], "g"] = ["=rare", "odd"]
EVERY_KIND = (
    Keep("b > 380"),
    Fill("a", "median(a)"),
    Derive('z"\n', "(b - mean(b)) / sd(b)"),
    Cut("c", "size", 3),
    Merge("g", "=Other", ("low",), 5),
    Rename("h", "home"),
    Derive("age", "year(when) - 2000 + (home == 'yes')"),
    AddRow((("a", "2.5"), ("g", "TOP"), ("when", "2024-01-31"))),
    Derive("before", "lag(y)"),
    Derive("next week", "when + 7"),
)


TABLE = read_table(as_csv(FRAME))


def prepared(steps=EVERY_KIND, frame=FRAME, **hold_back):
    table = TABLE if frame is FRAME else read_table(as_csv(frame))
    found = prepare(table, steps, HoldBack(**hold_back), len(frame))
    return found, table


def test_each_step_does_as_pandas_would():
    ours, kept = prepared()[0].table.frame, FRAME[FRAME.b > 380]
    body = ours[:-1]
    assert [*ours.index] == [*kept.index, 80]
    np.testing.assert_allclose(body.a, kept.a.fillna(kept.a.median()))
    np.testing.assert_allclose(body['z"'], (kept.b - kept.b.mean()) / kept.b.std())
    edges = [-np.inf, *kept.c.quantile([1 / 3, 2 / 3]), np.inf]
    assert [*body["size"].cat.codes] == [*pd.cut(kept.c, edges, right=False, labels=False)]
    assert [*body.g] == [*kept.g.where(kept.g.isin(["mid", "top"]), "=Other")]
    np.testing.assert_allclose(body.age, kept.when.dt.year - 2000 + (kept.h == "yes"))
    assert [*ours.loc[80, ["a", "g"]]] == [2.5, "top"]
    np.testing.assert_allclose(body.before, kept.y.reindex(kept.index - 1))
    assert ours.at[80, "next week"] == pd.Timestamp("2024-02-07")


@pytest.mark.parametrize(
    "hold_back",
    [{"method": "share"}, {"method": "last", "last": 15}, {"method": "rule", "rule": "b > 560"}],
)
def test_nothing_is_learnt_from_the_test_rows(hold_back):
    first = prepared(EVERY_KIND[:7], **hold_back)[0]
    spoilt = FRAME.copy()
    spoilt.loc[first.test.index, ["a", "b", "c", "g"]] = [17.5, 901.5, 0.7, "odd"]
    second = prepared(EVERY_KIND[:7], spoilt, **hold_back)[0]
    pd.testing.assert_frame_equal(first.table.frame, second.table.frame, check_categorical=False)
    training = FRAME.loc[first.table.frame.index]
    expected = (FRAME.b[first.test.index] - training.b.mean()) / training.b.std()
    np.testing.assert_allclose(first.test['z"'], expected)


def test_a_share_is_exact_and_outlasts_the_loss_of_a_row():
    whole = prepared((), method="share", share=0.3, seed=4)[0].test.index
    fewer = prepared((Keep("row() != 7"),), method="share", share=0.3, seed=4)[0].test.index
    assert len(whole) == 24 and len(whole.difference(fewer)) <= 1


def test_a_second_file_takes_the_same_steps():
    second = read_table(as_csv(FRAME[60:].assign(g=lambda f: f.g.str.upper())))
    apart = prepared(EVERY_KIND[:7], FRAME[:60], method="file", file=second)[0]
    together = prepared(EVERY_KIND[:7], method="rule", rule="row() > 60")[0]
    assert apart.test.astype(str).equals(together.test.astype(str))


def test_new_rows_get_what_the_training_rows_got():
    found, table = prepared()
    names, rows = ["a", 'z"', "size", "g", "age"], found.table.frame.index[:9]
    assert {*found.plan.behind(names)[0]} == {"a", "b", "c", "g", "h", "when"}
    new = FRAME.loc[rows].assign(h=lambda frame: frame.h.str.upper())
    again = found.plan.replay(new, names, table.frame, has_history=True)
    assert again[names].astype(str).equals(found.table.frame.loc[rows, names].astype(str))
    assert found.plan.behind(["before"], has_history=False)[0] == ["before"]
    with pytest.raises(InputError, match="no column b"):
        found.plan.replay(new.drop(columns="b"), names, table.frame, has_history=True)


def test_the_script_takes_the_same_steps(tmp_path):
    found, table = prepared()
    files = steps_files(Preparation(table.frame, steps_taken(found.plan, 80)))
    zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(tmp_path)
    subprocess.run([sys.executable, tmp_path / "steps.py"], check=True)
    theirs = pd.read_csv(tmp_path / "after_steps.csv", parse_dates=["when", "next week"])
    ours = pd.read_csv(io.BytesIO(as_csv(found.table.frame)), parse_dates=["when", "next week"])
    pd.testing.assert_frame_equal(theirs.replace("'=Other", "=Other"), ours)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (Keep("a > 100"), "keep no row"),
        (Keep("a + 1"), "a condition is needed"),
        (Rename("a", "b"), "already"),
        (Cut("g", "k"), "does not hold numbers"),
        (Merge("g", "x", ("nope",)), "never nope"),
        (Fill("a", '"none"'), "a number is needed"),
        (AddRow((("a", "1,5,5"),)), "Write it like"),
        (Derive(" ", "1"), "Give it a name"),
    ],
)
def test_a_step_that_cannot_be_taken_stops_the_rest(step, message):
    found = prepared((Derive("k2", "1"), step, Derive("k3", "1")))[0]
    assert found.failure.startswith("Step 2") and message in found.failure
    assert "k2" in found.table.frame and "k3" not in found.table.frame


def test_steps_are_text_in_links():
    assert [step_from_code(step_code(step)) for step in EVERY_KIND] == [*EVERY_KIND]


@given(
    st.sampled_from(EVERY_KIND),
    st.lists(st.sampled_from([1, "a", "g", [], [1e999], [[1, 2]], None])),
)
def test_a_damaged_step_is_refused(step, values):
    damaged = step_from_code(json.dumps([step.code, *values]))
    found = prepared((damaged,))[0]
    assert found.failure or len(found.plan.actions) == 1


def test_new_rows_carry_on_from_the_tables_last():
    steps = (Keep("b > 380"), Derive("t", "row() + cumsum(c)"), Derive("before", "lag(t, 2)"))
    whole, (start, table) = prepared(steps)[0].table.frame, prepared(steps, FRAME[:70])
    new = start.plan.replay(FRAME[70:].reset_index(), ["before"], table.frame, has_history=True)
    np.testing.assert_allclose(new["before"], whole["before"][-10:])


def test_a_filled_target_is_not_tested_against():
    steps = (Fill("a", "0"), Derive("twice", "2 * a"), Rename("twice", "d"))
    found = prepared(steps, method="last", last=12)[0]
    assert [len(found.test_of(name)) for name in "ady"] == [11, 11, 12]


def test_a_rule_outlasts_a_rename():
    found = prepared((Rename("b", "z"),), method="rule", rule="b > 560")[0]
    assert [*found.test.index] == [*FRAME.index[FRAME.b > 560]]

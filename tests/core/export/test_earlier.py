"""Work that an earlier release saved opens with its table and model, and is asked nothing new."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

from core import read_table
from core.export import (
    Workspace,
    from_first_lessons,
    open_workspace,
    options_and_edits,
    save_workspace,
)
from core.export.as_read import tied
from core.reading.values import doubts, values
from core.steps import HoldBack, prepare, step_from_code
from core.tables import apply_what_fits
from tests.support.server import ROOT

CARS = b"cyl;price;y\n4;10,5;1\n6;20,5;\n8;30,5;4\n4;12,5;2\n5;19,5;7\n"
RECORDED_BY_VERSION_2 = ("settled", "kinds", "set_aside", "target", "features")


def opened(version, content, **choices):
    """A workspace as that version wrote it."""
    kind = "upload" if isinstance(content, bytes) else "example"
    made = {name: each if isinstance(each, list) else [each] for name, each in choices.items()}
    if version == 2 and kind == "upload":
        made = tied(content, made)
        record = json.loads(made["as_read"][0])
        made["as_read"] = [json.dumps({name: record[name] for name in RECORDED_BY_VERSION_2})]
    manifest = {"format": "slopewise workspace", "version": version, "choices": made}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        name = "a.csv" if kind == "upload" else content
        archive.writestr("workspace.json", json.dumps(manifest | {kind: name}))
        if kind == "upload":
            archive.writestr("data", content)
    return open_workspace(buffer.getvalue())


def table_of(work):
    options, edits = options_and_edits(work.choices)
    table = read_table(work.content, options, excluded=edits.excluded_rows)
    steps = [*map(step_from_code, work.choices.get("step", []))]
    prepared = prepare(apply_what_fits(table, edits), steps, HoldBack(), len(table.frame))
    assert (prepared.failure, table.questions) == ("", ())
    return prepared.table.frame


@pytest.mark.parametrize("excluded", [[], [3]])
@pytest.mark.parametrize(("odd", "value"), [("9999", 9999), ("<0.5", np.nan), ("6.6 p", np.nan)])
def test_version_1_is_asked_nothing_about_an_odd_cell(odd, value, excluded):
    content = f"x,y\n1,2.5\n2,4.1\n3,5.9\n4,{odd}\n5,9.8\n6,12.5\n".encode()
    work = opened(1, content, edits=json.dumps({"excluded_rows": excluded}))
    expected = np.delete([2.5, 4.1, 5.9, value, 9.8, 12.5], excluded)
    np.testing.assert_array_equal(table_of(work)["y"], expected)


@pytest.mark.parametrize(
    "path",
    sorted({*(ROOT / "tests/cases").glob("*/*")} - {*(ROOT / "tests/cases").glob("packages/*")}),
    ids=lambda path: path.name,
)
def test_version_1_is_asked_only_what_it_could_ask(path):
    work = opened(1, path.read_bytes())
    table = read_table(work.content, options_and_edits(work.choices)[0])
    assert {question.field for question in table.questions} <= {"decimal", "date_order"}
    assert f"now has {len(table.frame):,} rows" in " ".join(work.notes)


def test_a_later_reader_asks_nothing_new(monkeypatch):
    content = b"x,y\n1,2\n2,5\n3,7\n4,99\n5,11\n6,120\n"
    saved = save_workspace(Workspace("a.csv", content, {}))
    code = doubts.Doubt("is 99 a code?", ((("99",), "Yes"), ((), "No")), "missing")
    monkeypatch.setattr(doubts, "doubts_about_codes", lambda *_, **__: iter([code]))
    monkeypatch.setattr(values, "find_totals", lambda _: ({}, [values.RowDoubt([5], "odd", False)]))
    assert len(read_table(content).questions) == 2
    work = open_workspace(saved)
    assert (table_of(work)["y"].tolist(), work.notes) == ([2, 5, 7, 99, 11, 120], ())


def test_values_that_a_later_reader_reads_otherwise_are_named(monkeypatch):
    saved = save_workspace(Workspace("a.csv", CARS, {}))
    monkeypatch.setattr(values, "as_written", lambda numbers, *_: numbers.round())
    assert open_workspace(saved).notes == ("Some values of price are now read differently.",)


def test_old_defaults_are_written_out():
    work = opened(2, "engel", course="islr", weights="sd", penalty="ridge", **{"lambda": "0"})
    assert (work.choices["errors"], work.choices["weight_power"]) == (["auto"], ["1"])
    assert ("lambda" in work.choices, work.notes) == (False, ())
    lists = b"x,y,freq\n1,2.5,7\n2,4.1,12\n3,5.9,30\n4,8,21\n5,9.8,13\n"
    assert opened(2, lists).choices["counts"] == ["(none)"]


def test_old_steps_give_the_rows_that_they_gave():
    steps = ['["keep","cyl == 4 or 6"]', '["add",[["cyl","4"],["price","75.000"],["y","3"]]]']
    work = opened(2, CARS, step=steps)
    assert table_of(work)["price"].tolist() == [10.5, 20.5, 30.5, 12.5, 19.5, 75]
    assert "cyl == 4 or 6 != 0" in " ".join(work.notes)


@pytest.mark.parametrize(
    "choices",
    [
        {"step": '["fill","y","mean(y)"]'},
        {"solver": "sgd"},
        {"course": "islr", "penalty": "ridge", "intercept": "false"},
        {"course": "ng", "penalty": "lasso"},
    ],
)
def test_numbers_that_a_mended_fault_changes_are_announced(choices):
    assert "changed" in " ".join(opened(2, CARS, **choices).notes)
    now = Workspace("a.csv", CARS, {name: [text] for name, text in choices.items()})
    assert open_workspace(save_workspace(now)) == now


def test_an_old_lesson_keeps_the_features_that_it_started_with():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 9)).round(3)).add_prefix("x")
    content = frame.assign(y=frame.x6 + frame.x8 / 2).to_csv(index=False).encode()
    made, _ = from_first_lessons("a.csv", content, {"step": ['["rename","x6","dose"]']})
    assert (made["target"], made["features"][:2]) == (["y"], ["dose", "x8"])

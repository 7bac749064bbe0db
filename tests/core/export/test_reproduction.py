"""The ZIP holds only what the fit uses, and its scripts still give the fit's numbers."""

import io
import runpy
import zipfile

import numpy as np
import pandas as pd
import pytest

from core import fit_linear, read_table
from core.export import Preparation, reproduction_of, rows_csv, steps_taken, zipped
from core.export.data_notes import without_cells
from core.steps import AddRow, Cut, Derive, Fill, HoldBack, Keep, Merge, Rename, prepare
from tests.support.data import as_csv

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "Pupil": [f"Pupil {n}" for n in range(60)],
        "kind": np.tile(["plain", "usual", "Hidden"], 20),
        "x": RANDOM.uniform(1, 9, 60).round(3),
        "y": RANDOM.uniform(1, 9, 60).round(3),
    }
)
FRAME.loc[FRAME.kind == "Hidden", ["x", "y"]] += 7_770
FRAME.loc[3, ["x", "y"]] = [np.nan, 7_775]
HIDE = Keep('kind != "Hidden"')
WORK = {
    "a filter": ([HIDE], ["x"]),
    "a filter by name": ([Keep('Pupil != "Pupil 1"'), HIDE], ["x", "kind"]),
    "a filter on a made column": ([Derive("Hidden", "x > 99"), Keep("not Hidden")], ["x"]),
    "unused steps": ([HIDE, Derive("z", 'Pupil == "Pupil 4"'), Rename("Pupil", "Pupils")], ["x"]),
    "renamed": ([Rename("x", "z"), Derive("x", "z^2"), HIDE, Cut("x", "bin", 3)], ["z", "bin"]),
    "levels that were learnt": ([Merge("kind", "rest", ("usual",), 2), HIDE], ["x", "kind"]),
    "levels that were typed": (
        [Merge("kind", "rest", ("usual", "Hidden")), Keep("x < 99")],
        ["kind"],
    ),
    "a level in a formula": ([Derive("z", 'ifelse(kind == "Hidden", 0, x)'), HIDE], ["z"]),
    "added rows": (
        [
            AddRow((("Pupil", "Pupil 99"), ("kind", "Hidden"), ("x", "7771"), ("y", "1"))),
            AddRow((("Pupil", "Pupil 98"), ("kind", "plain"), ("x", "2"), ("y", "3"))),
            HIDE,
            Derive("z", "x + row()"),
            Keep("y < 99"),
        ],
        ["z"],
    ),
    "a lag after a filter": ([HIDE, Keep("y < 99"), Derive("z", "lag(x, 2)")], ["z"]),
    "a lag before a filter": (
        [Derive("z", "lag(x) > 5"), HIDE, Derive("v", "z * x"), Keep("y < 99")],
        ["v"],
    ),
    "a filled feature": ([HIDE, Fill("x", "mean(x)"), Keep("y < 99")], ["x"]),
}


def files_for(steps, features, frame=FRAME, whole_table=None, target="y"):
    table = read_table(as_csv(frame))
    found = prepare(table, steps, HoldBack(), len(frame))
    assert not found.failure
    fit = fit_linear(found.table.frame, target, features)
    preparation = Preparation(table.frame, steps_taken(found.plan, len(frame)))
    return fit, reproduction_of(fit, None, preparation, whole_table).files


def run(files, folder, monkeypatch):
    """The text of every file, and the table that steps.py ends with."""
    zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(folder)
    texts = {name: (folder / name).read_text("utf-8-sig") for name in files}
    monkeypatch.syspath_prepend(folder)
    return texts, runpy.run_path(folder / "steps.py")["data"]


@pytest.mark.parametrize("work", WORK)
def test_nothing_unused_is_in_it_and_the_steps_lead_to_the_fit(work, tmp_path, monkeypatch):
    steps, features = WORK[work]
    fit, files = files_for(steps, features)
    texts, after = run(files, tmp_path, monkeypatch)
    tables = [each for each in files.values() if isinstance(each, pd.DataFrame)]
    assert max(each.select_dtypes("number").max(axis=None) for each in tables) < 7_000
    assert not [name for name, text in texts.items() if "Pupil" in text or "Hidden" in text]
    assert "7771" not in texts["steps.py"]
    data = pd.read_csv(tmp_path / "data.csv")
    assert [*data] == ["y", *features]
    assert after[[*data]].dropna().to_numpy().tolist() == [
        pytest.approx(row) for row in data.to_numpy().tolist()
    ]
    np.testing.assert_allclose(runpy.run_path(tmp_path / "fit.py")["theta"], fit.estimates)


def test_a_lag_is_repeated_where_it_reads_no_row_that_was_filtered_out():
    assert "lag(numbers(" in files_for(*WORK["a lag after a filter"])[1]["steps.py"]


def test_everything_can_be_asked_for(tmp_path, monkeypatch):
    _, files = files_for([HIDE, Derive("z", "2 * x")], ["x"], whole_table=FRAME)
    _, after = run(files, tmp_path, monkeypatch)
    assert after.shape == (40, 5)
    assert files["whole_table.csv"].shape == (60, 4) and files["data.csv"].shape == (39, 2)


@pytest.mark.parametrize(
    "name",
    ["Row number in the file", "index", "(Intercept)", "data", "row", "fitted", "residual", "0"],
)
def test_a_column_may_have_a_name_that_the_exports_use(name, tmp_path, monkeypatch):
    twin = f"{name} (2)"
    frame = FRAME.dropna().assign(**{twin: lambda f: f.x**0.5}).rename(columns={"x": name})
    for target, feature in (("y", name), (name, "y")):
        fit, files = files_for(
            [Derive("z", f"`{name}` * `{twin}`")], [feature, "z"], frame, None, target
        )
        _, after = run(files, tmp_path, monkeypatch)
        np.testing.assert_allclose(after["z"], frame[name] ** 1.5)
        np.testing.assert_allclose(runpy.run_path(tmp_path / "fit.py")["theta"], fit.estimates)
        rows = pd.read_csv(io.BytesIO(rows_csv(fit)))
        np.testing.assert_allclose(rows[target], frame[target])


@pytest.mark.parametrize("cell", ["Ann, 3", "a 5” pipe", "Ann “Annie” Lee", "“Ann"])
def test_a_note_loses_the_whole_of_a_quoted_cell(cell):
    note = f"“{cell}” in row 2, “-999” and “{cell}” are missing."
    assert without_cells(note, ["“-999”"]) == "“…” in row 2, “-999” and “…” are missing."

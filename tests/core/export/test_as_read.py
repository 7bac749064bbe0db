"""Saved work lands where it was made, whatever a later reader thinks of the file."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

from core import ReadOptions, read_table
from core.export import Workspace, open_workspace, options_and_edits, save_workspace
from core.reading.values import values
from core.tables import Edits, apply_what_fits, to_json
from tests.core.reading.test_workbooks import ROWS, as_xlsx

SHOPS = b"Title\n\nshop,x,y\nA,3,10\nB,5,20\nC,4,31\nSubtotal,12,61\nD,9,18\nE,2,7\nF,7,40\n"
EDITS = Edits(cells=((4, "y", "8"),), excluded_rows=(3,), baselines=(("shop", "B"),))


def edited(workspace):
    options, edits = options_and_edits(workspace.choices)
    return apply_what_fits(read_table(workspace.content, options), edits).frame


def version_1(content, **choices):
    manifest = {"format": "slopewise workspace", "version": 1, "upload": "a", "choices": choices}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("workspace.json", json.dumps(manifest))
        archive.writestr("data", content)
    return open_workspace(buffer.getvalue())


def test_the_file_holds_lines_and_how_it_was_read():
    work = Workspace("a.csv", SHOPS, {"edits": [to_json(EDITS)]})
    saved = save_workspace(work)
    choices = json.loads(zipfile.ZipFile(io.BytesIO(saved)).read("workspace.json"))["choices"]
    assert json.loads(choices["edits"][0])["cells"] == [[9, "y", "8"]]
    assert json.loads(choices["as_read"][0])["set_aside"] == [1, 7]
    assert open_workspace(saved) == work


@pytest.mark.parametrize("totals", [{}, {0: "it is odd", 5: "it is odd"}])
def test_another_reader_moves_no_edit_row_or_type(totals, monkeypatch):
    work = Workspace("a.csv", SHOPS, {"edits": [to_json(EDITS)]})
    saved, frame = save_workspace(work), edited(work)
    monkeypatch.setattr(values, "find_totals", lambda body: (totals, []))
    monkeypatch.setattr(
        values, "guess_kind", lambda column: "number" if column.name == "y" else "category"
    )
    pd.testing.assert_frame_equal(edited(open_workspace(saved)), frame)


def test_work_on_another_sheet_is_tied_too():
    shelf = {"reading": ['{"sheet":"Data"}'], "edits": ['{"excluded_rows":[1]}']}
    compact = json.dumps(shelf, separators=(",", ":"))
    work = Workspace("a.xlsx", as_xlsx(ROWS), {"shelf.sheet Data": [compact]})
    saved = save_workspace(work)
    choices = json.loads(zipfile.ZipFile(io.BytesIO(saved)).read("workspace.json"))["choices"]
    assert json.loads(choices["shelf.sheet Data"][0])["edits"] == ['{"excluded_rows":[3]}']
    assert open_workspace(saved) == work


def test_version_1_edits_are_shown_where_they_land():
    opened = version_1(SHOPS, edits=[to_json(EDITS)])
    assert edited(opened)["y"].tolist() == [10, 20, 31, 8, 40]
    landing = "row 4 (line 8, “D, 9, 18”): excluded; row 5 (line 9, “E, 2, 7”): y is 8."
    assert opened.notes[0].endswith(landing)


def test_version_1_keeps_its_hidden_rows_and_what_its_percentages_meant():
    typed = {"edits": [to_json(Edits(cells=((3, "share", "0.4"),)))], "at.share": ["0.25"]}
    opened = version_1(as_xlsx(ROWS, hidden=(3,)), **typed)
    assert edited(opened)["share"].tolist() == [7, 12.5, 57, 40, 100]
    assert opened.choices["at.share"] == ["25"]


def test_version_1_keeps_the_model_that_it_started_with():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 9)).round(2)).add_prefix("x")
    opened = version_1(frame.to_csv(index=False).encode())
    assert opened.choices == {"target": ["x8"], "features": list(frame), "errors": ["classical"]}
    assert options_and_edits(opened.choices) == (ReadOptions(), Edits())


def test_version_1_keeps_a_first_line_that_it_read_as_data():
    typed = [to_json(Edits(cells=((1, "Column 2", "9"),)))]
    opened = version_1(b"region,2022\nNorth,5.6\nSouth,-5.1\nWest,6.9", edits=typed)
    assert edited(opened)["Column 2"].tolist() == [2022, 9, -5.1, 6.9]


def test_saving_answers_no_question():
    work = Workspace("a.csv", b"1950,1995\n3,7\n4,9\n6,8", {})
    assert open_workspace(save_workspace(work)) == work

"""Every download on Report holds what the work uses, and no more unless that is asked for."""

import csv
import io
import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from plotly.offline import get_plotlyjs

from core.export.workspace import Workspace, save_workspace
from pages._ui.browser import download
from tests.support.data import as_csv, mixed_frame
from tests.support.gamma import Gamma, claims, registered
from tests.support.pages import metrics, open_page, rerun, widget, words

EVERYTHING = "Include unused data"
BUTTONS = (
    "Download report",
    "Word",
    "LaTeX",
    "Coefficients (CSV)",
    "Fitted values and residuals (CSV)",
    "Cleaned data and script (ZIP)",
)


@pytest.fixture
def saved(monkeypatch):
    """Press a button, and get the text of each file within its download."""
    sent = []
    monkeypatch.setattr(download, "send_file", lambda make, name: sent.append((name, make())))

    def press(app, label):
        rerun(widget(app, "button", label).click())
        name, content = sent.pop()
        if not zipfile.is_zipfile(io.BytesIO(content)):
            return {name: content.decode("utf-8-sig").replace(get_plotlyjs(), "")}
        archive = zipfile.ZipFile(io.BytesIO(content))
        return {n: archive.read(n).decode("utf-8-sig", "ignore") for n in archive.namelist()}

    return press


def test_keeping_the_adelie_penguins_hands_in_no_other(saved):
    model = {"target": "Body mass (g)", "features": "Flipper length (mm)"}
    app = open_page("report", example="penguins", step='["keep","Species != \'Gentoo\'"]', **model)
    assert "with 219 rows of Body mass (g) and Flipper length (mm)." in words(app)
    text = " ".join(saved(app, BUTTONS[-1]).values())
    assert "Gentoo" not in text and "Island" not in text
    rerun(widget(app, "checkbox", EVERYTHING).check())
    assert "with 344 rows of Body mass (g), Flipper length (mm), Species, Island" in words(app)
    assert "Gentoo" in saved(app, BUTTONS[-1])["before_steps.csv"]


def test_no_download_holds_what_was_removed(saved):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.uniform(1, 9, (120, 2)).round(2), columns=["x", "y"]).astype(object)
    frame.insert(0, "Secret name", [f"Secret {n}" for n in range(120)])
    frame["g"] = ["a", "b"] * 60
    frame.loc[0, ["y", "g"]] = [8.765432, "Secret level"]  # excluded
    frame.loc[20, "x"], frame.loc[21, "y"] = 8.765432, "Secret word"  # edited away; unreadable
    frame.loc[[30, 119], ["x", "y"]] = [
        [None, 8.765432],
        [8.765432, None],
    ]  # with gaps
    edits = {
        "excluded_rows": [*range(9)],
        "cells": [[20, "x", "2"], [22, "Secret name", "Secret too"]],
    }
    steps = [
        ["column", "Secret twice", "2 * x"],
        ["column", "z", "sqrt(x)"],
        ["add", [["Secret name", "Secret row"], ["x", "4"], ["y", "5"], ["g", "a"]]],
    ]
    content = as_csv(frame) + b"Secret line,,,\n"
    choices = {"edits": json.dumps(edits), "step": [*map(json.dumps, steps)], "test": "last"}
    app = open_page("report", content, target="y", features=["z", "g"], **choices)
    files = {name: text for label in BUTTONS for name, text in saved(app, label).items()}
    assert [name for name, text in files.items() if "Secret" in text or "8.7654" in text] == []
    assert files["test.csv"].splitlines()[0] == '"y","z","g"'
    for said in (
        "You excluded 9 rows: 1, 2, 3, 4, 5, 6, 7, 8 and 9.",
        "You edited 1 cell: x in row 21.",
        "Not listed: 1 step that the model does not use.",
    ):
        assert said in files["report.html"] and said in files["word/document.xml"]
    rerun(widget(app, "checkbox", EVERYTHING).check())
    whole = saved(app, "LaTeX")["report.tex"]
    assert "Secret word" in whole and "Secret twice" in whole


def test_the_documents_name_walds_f_and_give_the_textbooks(saved):
    report = saved(open_page("report", example="engel"), "LaTeX")["report.tex"]
    assert "Wald’s F & 53.41" in report and "Textbook F & 1,140.5" in report


def test_a_new_family_has_its_own_numbers_and_words_in_every_download(saved):
    family = sm.families.Gamma(sm.families.links.Log())
    oracle = smf.glm("cost ~ age", claims(), family=family).fit(tol=1e-13)
    with registered():
        app = open_page("report", as_csv(claims()), target="cost", features="age", family="gamma")
        files = {name: text for label in BUTTONS for name, text in saved(app, label).items()}
    for name in ("report.html", "word/document.xml", "report.tex"):
        assert f"{oracle.params['age']:.6g}" in files[name]
    table = pd.read_csv(io.StringIO(files["coefficients.csv"]))
    np.testing.assert_allclose(table["std_error"], oracle.bse, rtol=1e-6)
    assert not re.findall(
        r"(?i)probabilit|odds|\bclass|log-loss", files["report.tex"] + files["fit.py"]
    )


def test_a_family_with_no_script_says_so_and_keeps_the_other_downloads(saved, monkeypatch):
    monkeypatch.setattr(Gamma, "statsmodels_name", "")
    with registered():
        app = open_page("report", as_csv(claims()), target="cost", features="w", family="gamma")
        assert "No script can repeat a gamma model" in words(app)
        assert [*saved(app, BUTTONS[-1])] == ["data.csv"]
        assert "Gamma regression of cost" in saved(app, "LaTeX")["report.tex"]


def test_a_workspace_keeps_the_targets_power(monkeypatch):
    sent = []
    monkeypatch.setattr(download, "send_file", lambda make, name: sent.append(make()))
    app = open_page("report", as_csv(claims()), target="cost", features="age", target_power=0.5)
    rerun(widget(app, "button", "Save workspace").click())
    later = open_page("report", sent[0])
    assert widget(later, "text_input", "Title").placeholder == "Linear regression of √cost"


def test_a_workspace_reopens_with_its_degree(monkeypatch):
    sent, frame = [], mixed_frame()
    monkeypatch.setattr(download, "send_file", lambda make, name: sent.append(make()))
    content = as_csv(frame[[*"ay"]].set_axis(["</script><b>a</b>", "=y $x$"], axis=1))
    rerun(widget(open_page("report", content, degree=4), "button", "Save workspace").click())
    quartic = smf.ols("y ~ a + I(a**2) + I(a**3) + I(a**4)", frame).fit()
    assert metrics(open_page("fit", sent[0]))["R²"] == f"{quartic.rsquared:.4f}"


def test_excluded_rows_are_counted_and_unused_cells_go_only_on_request(saved):
    rows = "".join(f"{n}.10,0{n}1,{n},{n * n}\n" for n in range(1, 7))
    edits = {"excluded_rows": [1], "cells": [[2, "version", "9.90"], [3, "x", "40"]]}
    choices = {"target": ["y"], "features": ["x"], "edits": [json.dumps(edits)]}
    workspace = Workspace("mine.csv", f"version,zip,x,y\n{rows}".encode(), choices)
    app = open_page("report", save_workspace(workspace))
    assert "5 of 6 rows used" in saved(app, "Download report")["report.html"]
    files = saved(app, BUTTONS[-1])
    assert [*files] == ["fit.py", "data.csv", "fit.R", "fit.ipynb"]
    data = pd.read_csv(io.StringIO(files["data.csv"]))
    assert data.to_dict("list") == {"y": [1, 9, 16, 25, 36], "x": [1, 3, 40, 5, 6]}
    assert "with 5 rows of y and x." in words(app)
    rerun(widget(app, "checkbox", EVERYTHING).check())
    assert "with 6 rows of y, x, version and zip." in words(app)
    whole = pd.read_csv(io.StringIO(saved(app, BUTTONS[-1])["whole_table.csv"]), dtype=str)
    assert list(whole["version"]) == ["1.10", "2.10", "9.90", "4.10", "5.10", "6.10"]
    assert list(whole["zip"]) == ["011", "021", "031", "041", "051", "061"]


def test_rows_uploaded_to_predict_come_back_as_written(saved):
    lines = [
        ["zip", "Income", "version", "id"],
        *([f"0213{n}", f"{n}00.50", "1.10", f"123456789012345678{n}"] for n in (4, 5, 6)),
    ]
    app = open_page("predict", example="engel", new_rows="upload")
    uploader = widget(app, "file_uploader", "A file with a column for each feature")
    rerun(uploader.set_value(("new.csv", "\n".join(map(",".join, lines)).encode(), "text/csv")))
    assert "It holds zip, Income, version, id and the predictions." in words(app)
    (text,) = saved(app, "Download predictions").values()
    assert [row[:4] for row in csv.reader(text.splitlines())] == lines
    rerun(widget(app, "checkbox", "Include unused columns").uncheck())
    (text,) = saved(app, "Download predictions").values()
    assert text.startswith('"Income","Predicted') and "02134" not in text

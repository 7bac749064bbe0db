"""Downloads, as a browser receives and reopens them."""

import csv
import json
import zipfile

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from playwright.sync_api import expect

from core.export.workspace import Workspace, save_workspace
from tests.support.data import as_csv, mixed_frame

FEATURE, TARGET = "</script><b>a</b>", "=y $x$"
FRAME = mixed_frame()
ORACLE = smf.ols("y ~ a + I(a**2)", FRAME).fit()


def download(app, label, folder):
    with app.page.expect_download() as received:
        app.page.get_by_role("button", name=label).click()
    received.value.save_as(path := folder / received.value.suggested_filename)
    return path


@pytest.fixture
def quadratic(app):
    content = as_csv(FRAME[[*"ay"]].set_axis([FEATURE, TARGET], axis=1))
    return app.open("/report").upload("mine.csv", content).type("Degree", 2)


def test_the_report_opens_offline_with_its_figures_and_literal_names(quadratic, tmp_path, new_app):
    reader = new_app(cold=True, offline=True).page
    reader.goto(download(quadratic, "Download report", tmp_path).as_uri())
    expect(reader.locator("h1")).to_have_text(f"Linear regression of {TARGET}")
    for said in (f"{ORACLE.rsquared:.4f}", f"{FEATURE}²", "Normality:", "80 of 80 rows"):
        expect(reader.locator("body")).to_contain_text(said, use_inner_text=True)
    expect(reader.locator(".js-plotly-plot .cartesianlayer")).to_have_count(5)
    expect(reader.locator(".xtitle").first).to_have_text(FEATURE)


def test_a_value_typed_just_before_the_click_is_in_the_predictions(quadratic, tmp_path):
    field = quadratic.go_to("Predict", "Use and teach").main.get_by_role("spinbutton")
    files = []
    quadratic.page.on("download", lambda file: files.append(file))
    for value in (3, 70, 70, 5):
        field.fill(str(value))
        saved = pd.read_csv(download(quadratic, "Download predictions", tmp_path))
        expected = ORACLE.predict(pd.DataFrame({"a": [value]}))[0]
        assert saved.loc[0, [FEATURE, f"Predicted {TARGET}"]].tolist() == pytest.approx(
            [value, expected]
        )
    quadratic.click("80%")
    assert len(files) == 4


def test_a_setting_typed_just_before_the_click_is_in_the_report_and_a_workspace_that_reopens(
    quadratic, tmp_path, new_app
):
    expect(quadratic.main).to_contain_text("Links do not carry uploads")
    degree = quadratic.field("Degree")
    degree.fill("3")
    assert "a&lt;/b&gt;³" in download(quadratic, "Download report", tmp_path).read_text("utf-8")
    degree.fill("4")
    saved = download(quadratic, "Save workspace", tmp_path)
    with zipfile.ZipFile(saved) as workspace:
        assert json.loads(workspace.read("workspace.json"))["choices"]["degree"] == ["4"]
    degree.fill("5")
    assert len(pd.read_csv(download(quadratic, "Coefficients (CSV)", tmp_path))) == 6
    later = new_app().open("/fit").upload(saved.name, saved.read_bytes())
    quartic = smf.ols("y ~ a + I(a**2) + I(a**3) + I(a**4)", FRAME).fit()
    expect(later.metric("R²")).to_have_text(f"{quartic.rsquared:.4f}")


def test_uploaded_rows_come_back_as_written(app, tmp_path):
    lines = [
        ["zip", "Income", "version", "id"],
        *([f"0213{n}", f"{n}00.50", "1.10", f"123456789012345678{n}"] for n in (4, 5, 6)),
    ]
    app.open("/predict?example=engel&new_rows=upload")
    content = "\n".join(map(",".join, lines)).encode()
    app.main.locator("input[type=file]").set_input_files(
        {"name": "new.csv", "mimeType": "text/csv", "buffer": content}
    )
    expect(app.main).to_contain_text("It holds zip, Income, version, id and the predictions.")
    saved = download(app, "Download predictions", tmp_path).read_text("utf-8-sig")
    assert [row[:4] for row in csv.reader(saved.splitlines())] == lines
    app.click("Include unused columns")
    saved = download(app, "Download predictions", tmp_path).read_text("utf-8-sig")
    assert saved.startswith('"Income","Predicted') and "02134" not in saved


def test_excluded_rows_are_counted_and_unused_cells_go_only_on_request(app, tmp_path):
    rows = "".join(f"{n}.10,0{n}1,{n},{n * n}\n" for n in range(1, 7))
    edits = {"excluded_rows": [1], "cells": [[2, "version", "9.90"], [3, "x", "40"]]}
    choices = {"target": ["y"], "features": ["x"], "edits": [json.dumps(edits)]}
    saved = save_workspace(Workspace("mine.csv", f"version,zip,x,y\n{rows}".encode(), choices))
    app.open("/report").upload("mine.slopewise", saved)
    assert "5 of 6 rows used" in download(app, "Download report", tmp_path).read_text("utf-8")
    with zipfile.ZipFile(download(app, "Cleaned data and script", tmp_path)) as archive:
        assert archive.namelist() == ["fit.py", "data.csv"]
        data = pd.read_csv(archive.open("data.csv"))
    assert data.to_dict("list") == {"y": [1, 9, 16, 25, 36], "x": [1, 3, 40, 5, 6]}
    expect(app.main).to_contain_text("with 5 rows of y and x.")
    app.click("Include unused data")
    expect(app.main).to_contain_text("with 6 rows of y, x, version and zip.")
    with zipfile.ZipFile(download(app, "Cleaned data and script", tmp_path)) as archive:
        whole = pd.read_csv(archive.open("whole_table.csv"), dtype=str)
    assert list(whole["version"]) == ["1.10", "2.10", "9.90", "4.10", "5.10", "6.10"]
    assert list(whole["zip"]) == ["011", "021", "031", "041", "051", "061"]

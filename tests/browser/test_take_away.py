"""Downloads, as a browser receives and reopens them."""

import io
import json
import zipfile
from contextlib import contextmanager

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from playwright.sync_api import expect

from tests.support.data import as_csv, mixed_frame
from tests.support.files import opened_offline

FEATURE, TARGET = "</script><b>a</b>", "=y $x$"
FRAME = mixed_frame()
ORACLE = smf.ols("y ~ a + I(a**2)", FRAME).fit()


@contextmanager
def downloads(page):
    """Collect the files that arrive. A lasting listener would keep the window from other tests."""
    files = []

    def note(file):
        files.append(file)
        page.once("download", note)

    page.once("download", note)
    yield files
    page.remove_listener("download", note)


def test_a_download_holds_what_was_just_typed_and_the_report_opens_offline(app, tmp_path):
    app.open("/report").upload(
        "mine.csv", as_csv(FRAME[[*"ay"]].set_axis([FEATURE, TARGET], axis=1))
    )
    expect(app.main).to_contain_text("Links do not carry uploads")
    degree = app.field("Degree")
    degree.fill("5")
    assert len(pd.read_csv(io.BytesIO(app.download("Coefficients (CSV)")))) == 6
    degree.fill("4")
    with zipfile.ZipFile(io.BytesIO(app.download("Save workspace"))) as workspace:
        assert json.loads(workspace.read("workspace.json"))["choices"]["degree"] == ["4"]
    degree.fill("2")
    report = app.download("Download report")

    field = app.settle().go_to("Predict", "Use").main.get_by_role("spinbutton")
    with downloads(app.page) as files:
        for value in (3, 70, 70, 5):
            field.fill(str(value))
            saved = pd.read_csv(io.BytesIO(app.download("Download predictions")))
            expected = [value, ORACLE.predict(pd.DataFrame({"a": [value]}))[0]]
            assert list(saved.loc[0, [FEATURE, f"Predicted {TARGET}"]]) == pytest.approx(expected)
        app.click("80%")
    assert len(files) == 4

    with opened_offline(app, report, tmp_path) as reader:
        expect(reader.locator("h1")).to_have_text(f"Linear regression of {TARGET}")
        for said in (f"{ORACLE.rsquared:.4f}", f"{FEATURE}²", "Normality:", "80 of 80 rows"):
            expect(reader.locator("body")).to_contain_text(said, use_inner_text=True)
        expect(reader.locator(".js-plotly-plot .cartesianlayer")).to_have_count(5)
        expect(reader.locator(".xtitle").first).to_have_text(FEATURE)

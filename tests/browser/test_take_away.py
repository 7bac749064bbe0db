"""Downloads, as a browser receives and reopens them."""

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from playwright.sync_api import expect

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
    reader = new_app(offline=True).page
    reader.goto(download(quadratic, "Download report", tmp_path).as_uri())
    expect(reader.locator("h1")).to_have_text(f"Linear regression of {TARGET}")
    for said in (f"{ORACLE.rsquared:.4f}", f"{FEATURE}²", "Normality:", "80 of 80 rows"):
        expect(reader.locator("body")).to_contain_text(said, use_inner_text=True)
    expect(reader.locator(".js-plotly-plot .cartesianlayer")).to_have_count(5)
    expect(reader.locator(".xtitle").first).to_have_text(FEATURE)


def test_a_saved_workspace_reopens_in_another_session(quadratic, tmp_path, new_app):
    expect(quadratic.main).to_contain_text("Links do not carry uploads")
    saved = download(quadratic, "Save workspace", tmp_path)
    later = new_app().open("/fit").upload(saved.name, saved.read_bytes())
    expect(later.metric("R²")).to_have_text(f"{ORACLE.rsquared:.4f}")


def test_predictions_download(quadratic, tmp_path):
    field = quadratic.go_to("Predict", "Use and teach").main.get_by_role("spinbutton")
    field.fill("3")
    field.press("Enter")
    quadratic.settle()
    saved = pd.read_csv(download(quadratic, "Download predictions", tmp_path))
    assert saved["prediction"][0] == pytest.approx(ORACLE.predict(pd.DataFrame({"a": [3]}))[0])

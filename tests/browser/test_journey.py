"""A newcomer's first visit, and what has to hold while they move about."""

import re

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from playwright.sync_api import expect

from tests.support.data import as_csv, mixed_frame


def test_upload_fit_descend_and_check_the_residuals(app):
    frame = mixed_frame()[[*"agcy"]].rename_axis("").reset_index()
    app.open()
    expect(app.main.locator(".js-plotly-plot .point").first).to_be_visible()
    app.upload("mine.csv", as_csv(frame))
    expect(app.main).to_contain_text("80 rows, 5 columns")

    app.go_to("Fit")
    expect(app.metric("R²")).to_have_text(f"{smf.ols('y ~ a + c', frame).fit().rsquared:.4f}")
    app.choose("Features", "g").choose("Solver", "Batch gradient descent")
    oracle = smf.ols("y ~ a + c + g", frame).fit()
    expect(app.metric("R²")).to_have_text(f"{oracle.rsquared:.4f}")
    expect(app.main).to_contain_text("agree with the exact ones")

    step = app.go_to("Descent").page.get_by_role("slider", name="Step", exact=True)
    expect(step).to_have_value("0")
    step.fill("9")
    app.page.get_by_role("button", name="Play").click()
    expect(step).to_have_value(re.compile(r"^\d\d+$"))
    expect(app.main).to_contain_text(re.compile("converged", re.IGNORECASE))

    app.go_to("Residuals")
    expect(app.main).to_contain_text(f"{np.sqrt(oracle.ssr / 80):.4g}")
    expect(app.main).to_contain_text(
        re.compile("Normality.*Constant variance.*Curvature", re.DOTALL)
    )
    expect(app.sidebar.get_by_role("combobox", name="Solver")).to_have_value(
        "Batch gradient descent"
    )


def test_a_reload_and_the_back_button_keep_the_view(app):
    app.open("/fit?example=nile").type("Degree", 3)
    cubic = app.metric("R²").inner_text()
    app.go_to("Residuals").go_to("Fit").page.reload()
    expect(app.metric("R²")).to_have_text(cubic)
    app.settle().choose("Data set", "Loans")
    expect(app.metric("R²")).to_have_text("0.9664")
    app.page.go_back()
    expect(app.metric("R²")).to_have_text(cubic)


def test_edited_cells_and_excluded_rows_reach_the_fit_and_outlast_a_bad_file(app):
    expect(app.open("/?example=loans").untick_row(2).main).to_contain_text("1 row excluded")
    app.edit_last_cell(1, "26,000").go_to("Fit")
    x = [[1, 25, 4000], [1, 28, 5000], [1, 33, 7500], [1, 40, 12000]]
    (rss,) = np.linalg.lstsq(x, [26000, 35000, 50000, 85000])[1]
    expect(app.metric("RSS")).to_have_text(f"{rss:,.0f}")

    app.upload("notes.csv", b"name,town\nAda,Leeds\nBo,York\nCy,Hull\n")
    expect(app.main).to_contain_text("notes.csv was not loaded. No column holds numbers")
    expect(app.metric("RSS")).to_have_text(f"{rss:,.0f}")


def test_steps_and_test_rows_outlast_a_reload_and_reach_another_user_only_in_a_workspace(new_app):
    ada, bo = new_app(), new_app()
    frame = mixed_frame()[[*"aby"]]
    private = frame.rename(columns={"y": "salary"})
    ada.open().upload("train.csv", as_csv(private[:60])).click("Steps")
    ada.field("Name").fill("ab")
    ada.type("Formula", "a * b / mean(b)")
    ada.click("Table").click("What else goes with salary?").click("Add ab")
    ada.click("Test set").click("A second file")
    file = {"name": "test.csv", "mimeType": "text/csv", "buffer": as_csv(private[60:])}
    ada.main.locator("input[type=file]").set_input_files(file)
    expect(ada.main).to_contain_text("the other 20")
    x = sm.add_constant(frame[[*"ab"]].assign(ab=frame.a * frame.b))
    misses = (frame.y - sm.OLS(frame.y[:60], x[:60]).fit().predict(x))[60:]
    expected = f"{1 - (misses**2).mean() / frame.y[60:].var(ddof=0):.4f}"
    expect(ada.settle().reload().go_to("Fit").metric("Test R²")).to_have_text(expected)

    heard = []
    bo.page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda data: heard.append(data))
    )
    bo.open("/fit?" + ada.page.url.split("?")[1])
    expect(bo.main).to_contain_text("do not carry uploads")
    bo.upload("train.csv", as_csv(frame[[*"ay"]])).go_to("Data")
    assert heard
    assert not any(b"salary" in message for message in heard)
    assert "salary" not in ada.page.url
    expect(ada.go_to("Report", "Use").main).to_contain_text("salary")

    bo.upload("w.slopewise", ada.download("Save workspace")).go_to("Fit")
    expect(bo.metric("Test R²")).to_have_text(expected)

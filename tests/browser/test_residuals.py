import numpy as np
import pandas as pd
import statsmodels.api as sm
from playwright.sync_api import expect

from tests.support.data import as_csv, example

ENGEL = example("engel")


def fitted(frame):
    return sm.OLS(frame["Food spending"], sm.add_constant(frame["Income"])).fit()


def rows_listed(app):
    return list(map(int, app.main.locator(".st-key-marked_rows td:first-child").all_inner_texts()))


def rings(app, key):
    return app.main.locator(f".st-key-{key} .scatterlayer .trace").last.locator(".point")


def test_a_drag_or_a_click_marks_rows_and_their_exclusion_can_be_undone(app):
    box = app.open("/residuals?example=engel").main.locator(".st-key-verdicts").bounding_box()
    assert box["y"] + box["height"] <= app.page.viewport_size["height"]  # whole on the first screen

    box = app.main.locator(".st-key-histogram .nsewdrag").bounding_box()
    app.page.mouse.move(box["x"] + 0.28 * box["width"], box["y"] + 100)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 1, box["y"] + 100, steps=5)
    app.page.mouse.up()
    lowest = np.flatnonzero(fitted(ENGEL).resid < -350)
    expect(app.main.get_by_role("button", name="Exclude these 2 rows")).to_be_visible()
    assert rows_listed(app.settle()) == [*lowest + 1]
    for key in ("fitted", "leverage"):
        expect(rings(app, key)).to_have_count(2)
    app.press("Exclude these 2 rows")
    expect(app.main).to_contain_text(f"{np.sqrt(fitted(ENGEL.drop(lowest)).ssr / 233):.4g}")
    assert rows_listed(app) == []
    expect(app.press("Bring back 2 excluded rows").main).to_contain_text("= 113.6")

    # A mark outlasts a change of model, but not of data.
    richest = int(ENGEL["Income"].idxmax())
    points = app.main.locator(".st-key-fitted .point")
    points.nth(richest).hover(force=True)
    expect(app.main.locator(".st-key-fitted .hovertext")).to_contain_text(f"Row {richest + 1}")
    points.nth(richest).click(force=True)
    expect(app.main.locator(".st-key-histogram .legend")).to_contain_text("Marked")
    assert rows_listed(app.settle().type("Degree", 2)) == [richest + 1]
    frame = pd.DataFrame({"x": range(1, 31), "y": ["no"] * 15 + ["yes"] * 15})
    frame.loc[3, "y"] = "yes"
    assert rows_listed(app.upload("a.csv", as_csv(frame))) == []

    # Without its one overlapping row, this table has no fit.
    app.click("Against the fit")
    points.nth(3).click(force=True)
    expect(app.press("Exclude this row").main).to_contain_text("Fit with a ridge penalty")
    expect(app.press("Bring back 1 excluded row").main).to_contain_text("The average miss")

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


def test_bars_mark_their_rows_everywhere_and_one_click_excludes_them(app):
    box = app.open("/residuals?example=engel").main.locator(".st-key-histogram .nsewdrag")
    box = box.bounding_box()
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


def test_the_verdicts_are_whole_on_the_first_screen(app):
    box = app.open("/residuals?example=engel").main.locator(".st-key-verdicts").bounding_box()
    assert box["y"] + box["height"] <= app.page.viewport_size["height"]


def test_a_point_is_marked_by_a_click_until_the_data_changes(app):
    richest = int(ENGEL["Income"].idxmax())
    points = app.open("/residuals?example=engel").main.locator(".st-key-fitted .point")
    points.nth(richest).hover(force=True)
    expect(app.main.locator(".st-key-fitted .hovertext")).to_contain_text(f"Row {richest + 1}")
    points.nth(richest).click(force=True)
    expect(app.main.locator(".st-key-histogram .legend")).to_contain_text("Marked")
    assert rows_listed(app.settle().type("Degree", 2)) == [richest + 1]
    assert rows_listed(app.choose("Data set", "Penguins")) == []


def test_an_exclusion_that_leaves_no_fit_can_be_undone(app):
    frame = pd.DataFrame({"x": range(1, 31), "y": ["no"] * 15 + ["yes"] * 15})
    frame.loc[3, "y"] = "yes"
    app.open("/residuals").upload("a.csv", as_csv(frame))
    app.click("Against the fit")
    app.main.locator(".st-key-fitted .point").nth(3).click(force=True)
    expect(app.press("Exclude this row").main).to_contain_text("Fit with a ridge penalty")
    expect(app.press("Bring back 1 excluded row").main).to_contain_text("The average miss")

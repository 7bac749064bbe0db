"""Building a lesson on one's own data, and opening it elsewhere."""

import base64
import io
import tomllib

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from playwright.sync_api import expect

from tests.support.data import mixed_frame

FRAME = mixed_frame()[[*"ay"]]


def building(app):
    return app.click("Open a lesson file, or build your own").press("Build a lesson")


def test_a_lesson_holds_only_what_it_uses_opens_elsewhere_and_spares_ones_own_work(app, new_app):
    names = [f"pupil {at}" for at in range(len(FRAME))]
    with pd.ExcelWriter(book := io.BytesIO(), engine="openpyxl") as writer:
        FRAME.assign(Name=names)[["Name", "a", "y"]].to_excel(
            writer, sheet_name="Marks", index=False
        )
        pd.DataFrame({"Salary": [123456, 654321]}).to_excel(writer, sheet_name="Pay")
        writer.book["Pay"].sheet_state = "hidden"
    building(app.open("/lessons").upload("class.xlsx", book.getvalue()))
    app.go_to("Data").untick_row(2).go_to("Fit").choose("Solver", "SVD")
    app.type("Words", r"Is $\text{age < 5: }R^2 < 1$?")
    app.type("Degree", 3).reload().type("Words", "It *rises*.")
    app.choose("Solver", "Exact").type("Degree", 2).click("Finish")
    expect(app.main).to_contain_text("class.csv: 79 rows of your 80, with a and y.")
    app.field("Title").fill("Typed just now")
    saved = app.download("Save the lesson")
    lesson = tomllib.loads(saved.decode())
    held = pd.read_csv(io.BytesIO(base64.b64decode(lesson["data"][0]["base64"])))
    assert (lesson["title"], [*held]) == ("Typed just now", ["a", "y"])
    np.testing.assert_allclose(held, FRAME.drop(1))

    app.settle().press("Try it").press("Close").back()  # into the closed lesson
    expect(app.field("Data set")).to_have_value("↑ class.csv (lesson)")
    expect(app.field("Solver")).to_have_value("SVD")
    expect(app.press("Close").field("Data set")).to_have_value("↑ class.xlsx")
    expect(app.field("Solver")).to_have_value("Exact")
    expect(app.field("Degree")).to_have_value("2")

    student = new_app().open("/")
    file = {"name": "lesson.txt", "mimeType": "text/plain", "buffer": saved}
    student.sidebar.locator("input[type=file]").set_input_files(file)
    bar = student.page.locator(".st-key-lesson_bar")
    expect(bar.locator(".katex-html")).to_have_text("age < 5: R2<1")
    cubic = smf.ols("y ~ a + I(a**2) + I(a**3)", FRAME.drop(1)).fit()
    expect(student.settle().press("Reveal").reload().metric("R²")).to_have_text(
        f"{cubic.rsquared:.4f}"
    )
    expect(bar.locator("em")).to_have_text("rises")


def test_a_double_click_is_one_click_and_a_step_can_show_one_picture_of_its_page(app):
    def slow_double_click(button):
        button.click()
        app.settle()
        app.page.mouse.down(click_count=2)
        app.page.mouse.up(click_count=2)
        app.settle()

    building(app.open("/lessons")).go_to("Bayes", "More models")
    for words in ("one", "two", "three"):
        if words == "three":
            app.choose("Students see", "Show only “beliefs”")
        app.field("Words").fill(words)
        add = app.page.get_by_role("button", name="Add this view")
        slow_double_click(add) if words == "one" else add.dblclick()
        app.settle()
    app.click("Finish")
    expect(app.field("Answer 1, on Bayes")).to_have_value("two")
    expect(app.field("Question 2, on Bayes, with only “beliefs”")).to_have_value("three")
    slow_double_click(app.main.get_by_role("button", name="Remove").first)
    expect(app.field("Question 1, on Bayes, with only “beliefs”")).to_have_value("three")
    expect(app.main.get_by_label("Question 2")).to_have_count(0)

    expect(app.press("Try it").main.locator(".st-key-beliefs")).to_be_visible()
    expect(app.main.locator(".st-key-predictive")).to_be_hidden()
    expect(app.press("Reveal").main.locator(".st-key-predictive")).to_be_visible()

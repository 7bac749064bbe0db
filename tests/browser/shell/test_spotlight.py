"""A lesson's step that shows only its picture."""

from playwright.sync_api import expect


def test_a_question_keeps_its_answer_from_the_eye_and_from_a_screen_reader(app):
    app.open("/lessons").page.get_by_role("button", name="Start", exact=True).nth(3).click()
    app.settle()
    answer = "least for degree 3"
    pictures = app.main.locator(".slopewise-figure").filter(visible=True)
    expect(pictures).to_have_count(1)
    assert pictures.bounding_box()["width"] > 0.9 * app.main.bounding_box()["width"]
    assert answer not in app.main.aria_snapshot()
    expect(app.main.get_by_role("slider", name="Degree")).to_be_visible()

    app.click("Whole page")
    expect(app.main.get_by_text(answer)).to_be_visible()
    assert answer in app.main.aria_snapshot()
    app.press("Reveal")
    expect(pictures).to_have_count(1)


def test_a_page_without_the_named_picture_stays_whole(app):
    lesson = """version = 2
title = "Mine"
summary = "A slip of the pen."
[[steps]]
link = "/fit?example=engel"
show = "histogram"
ask = "What do you see?"
answer = "The whole page."
"""
    app.open("/fit").upload("mine.toml", lesson.encode())
    expect(app.page.get_by_text("What do you see?")).to_be_visible()
    expect(app.main.locator(".st-key-model")).to_be_visible()
    expect(app.metric("R²")).to_be_visible()

"""Undo and Redo by keyboard, by touch and with a screen reader's names."""

import re

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


def button(app, name):
    return app.page.get_by_role("button", name=name)


def test_the_keys_undo_and_redo_but_not_while_typing(app):
    app.open("/fit?example=engel")
    expect(button(app, "undo")).to_have_count(0)
    app.choose("Target", "Income")
    app.field("Degree").press("Control+z")
    expect(button(app.settle(), "Undo the change of the target")).to_be_in_viewport(ratio=1)
    app.field("Target").press("Control+z")
    expect(app.page).to_have_url(re.compile(r"\?example=engel$"))
    app.settle().page.keyboard.press("Meta+Shift+Z")
    expect(app.page).to_have_url(re.compile("target=Income"))
    button(app.settle(), "Undo the change").press("Enter")
    expect(button(app, "Nothing to undo")).to_be_focused()


def test_a_drag_is_one_step_and_a_phone_can_undo_it(new_app):
    app = new_app(**PHONE).open("/playground?play_from=anscombe1&play_drag=points")
    point = app.page.locator("[data-mark=point]").first
    point.hover(force=True)  # the chart above it takes the pointer
    before = point.bounding_box()
    app.page.mouse.down()
    app.page.mouse.move(before["x"] - 30, before["y"] - 40, steps=8)
    app.page.mouse.up()
    expect(app.page).to_have_url(re.compile("play_points"))
    button(app.settle(), "Undo the change of the Playground’s points").tap()
    expect(button(app, "Nothing to undo")).to_be_in_viewport(ratio=1)
    expect(app.page).not_to_have_url(re.compile("play_points"))

"""Basis, Regularisation and Bayes: their dials, the buttons beside them, and their layout."""

import re
from urllib.parse import parse_qs, urlparse

from playwright.sync_api import expect

from tests.support.browser import PROJECTOR
from tests.support.dials import slide_then_click

PHONE = {"width": 390, "height": 800}


def boxes(locator):
    return [each.bounding_box() for each in locator.all()]


def bottom(box):
    return box["y"] + box["height"]


def test_each_page_fits_a_projector_and_gives_a_phone_one_column(app):
    app.open("/basis")
    for title in ("Basis", "Regularisation", "Bayes"):
        if title != "Basis":
            app.page.set_viewport_size(PROJECTOR)
            app.settle().go_to(title, "More models")
        expect(app.sidebar).to_have_attribute("data-collapsed", "false")
        found = boxes(app.main.locator(".slopewise-chart, [data-testid=stButton]"))
        assert len(found) >= 5, title
        if title == "Basis":  # its two small pictures of the parts come below the large ones
            found = found[:-2]
        assert max(map(bottom, found)) <= PROJECTOR["height"], title

        app.page.set_viewport_size(PHONE)
        expect(app.sidebar).to_have_attribute("data-collapsed", "true")
        charts = boxes(app.settle().main.locator(".slopewise-chart"))
        assert len(charts) >= 2, title
        assert all(330 < chart["width"] <= 390 for chart in charts), title
        assert app.main.get_by_role("slider").bounding_box()["width"] > 140, title
        assert app.main.evaluate("main => main.scrollWidth <= main.clientWidth"), title


def test_the_bases_fit_a_projector_side_by_side_and_the_shapes_follow_dial_and_buttons(app):
    app.open("/basis?example=engel&basis_view=compare&flexibility=6")
    expect(app.main.locator(".slopewise-chart")).to_have_count(8)
    last = app.main.get_by_role("button", name="Use").last.bounding_box()
    assert bottom(last) <= PROJECTOR["height"]

    shapes = app.click("Build a curve").main.locator(".st-key-alone .scatterlayer .trace")
    expect(shapes).to_have_count(6)
    app.main.get_by_role("slider").press("ArrowRight")
    expect(shapes).to_have_count(7)
    assert slide_then_click(app.settle(), 4, "Use degree 7") == "5"
    expect(app.page).to_have_url(re.compile("form.Income=polynomial(:|%3A)5"))
    app.click("Use degree 1")  # the advice
    expect(shapes).to_have_count(1)


def test_the_budget_is_drawn_square_and_the_strength_follows_keys_and_buttons(app):
    app.open("/regularisation?example=longley&shrink_view=budget")
    circle = app.main.locator(".st-key-budget .scatterlayer .js-fill").bounding_box()
    assert circle["width"] > 40
    assert abs(circle["width"] - circle["height"]) < 2

    app.click("Lasso").main.get_by_role("slider").press("End")
    expect(app.main).to_contain_text("the lasso keeps 0 of 6 terms")
    app.settle().main.get_by_role("button", name="Within 1 SE").click()
    expect(app.main).to_contain_text("At λ = 22.7, the lasso keeps")
    expect(app.main.locator(".slopewise-dial strong")).to_have_text("22.7")


def test_a_click_right_after_a_slide_adopts_the_new_strength_until_it_is_emptied(app):
    app.open("/regularisation?example=longley")
    for wait_ms, stops in {None: (70, 60), 0: (50, 65), 30: (55, 70)}.items():
        if wait_ms is not None:
            app.sidebar.get_by_role("button", name="Remove Ridge").press("Enter")
            assert "penalty=" not in app.settle().page.url
        for stop in stops:  # with no penalty in use, and then with one
            shown = slide_then_click(app, stop, "on every page", wait_ms)
            expect(app.main).to_contain_text(f"At λ = {shown},")
            expect(app.main).to_contain_text("In use on every page")
            link = parse_qs(urlparse(app.page.url).query)
            assert (link["penalty"], float(*link["lambda"])) == (["ridge"], float(shown))
    expect(app.go_to("Fit").main).to_contain_text(f"A ridge penalty with λ = {shown} ")
    assert app.type("Penalty λ", "").page.url.endswith("penalty=ridge")


def test_the_step_buttons_take_over_from_play_and_from_a_slide_that_is_not_yet_answered(app):
    slider = app.open("/bayes?example=engel&revealed=0").main.get_by_role("slider")
    for label in ("Start again", "Next row"):
        app.main.get_by_role("button", name="Play").click()
        app.page.wait_for_function("range => range.value >= 3", arg=slider.element_handle())
        reached = app.main.get_by_role("button", name=label).evaluate(
            "button => (button.click(), +document.querySelector('.slopewise-dial input').value)"
        )
        app.settle()
        expect(slider).to_have_value(str(reached + 1 if label == "Next row" else 0))
        expect(app.main.get_by_role("button", name="Play")).to_be_visible()

    for rows, wait_ms in {15: None, 10: 0, 5: 30}.items():
        slide_then_click(app, rows, "Next row", wait_ms)
        expect(app.main).to_contain_text(f"After {rows + 1} rows,")
    slider.press("ArrowRight")
    expect(app.main).to_contain_text("After 7 rows,")
    expect(app.page).to_have_url(re.compile("revealed=7"))

"""Basis in a browser, and what holds for Regularisation and Bayes as well."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.curves import curve_frame
from tests.support.data import HOSTILE_NAMES, as_csv, mixed_frame
from tests.support.dials import slide_then_click

LIVE_MARKUP = "a[href='b'], b:text-is('a'), em:text-is('net'), .katex-error, .infolayer a"
PAGES = ["basis", "regularisation", "bayes"]


def test_moving_flexibility_and_adopting_the_advice(app):
    app.open("/basis").upload("bend.csv", as_csv(curve_frame("bend")))
    shapes = app.main.locator(".st-key-alone .scatterlayer .trace")
    expect(shapes).to_have_count(3)
    app.main.get_by_role("slider").press("ArrowRight")
    expect(shapes).to_have_count(4)
    app.settle().click("Use degree 2")
    expect(shapes).to_have_count(2)
    app.go_to("Fit")
    expect(app.main.locator(".slopewise-table").first).to_contain_text("x²")


def test_the_bases_fit_a_projector_side_by_side_and_one_is_adopted(app):
    app.open("/basis?example=engel").click("Compare the bases")
    expect(app.main.locator(".slopewise-chart")).to_have_count(8)
    last = app.main.get_by_role("button", name="Use").last.bounding_box()
    assert last["y"] + last["height"] <= 720
    app.click("Use ★").go_to("Fit")
    expect(app.main.locator(".slopewise-table").first).to_contain_text("√(Income)")


def test_the_split_survives_a_reload(app):
    app.open("/basis?example=nile").click("More settings").click("Last rows")
    app.page.reload()
    expect(app.main).to_contain_text("By holding out the last 25% of the rows")


@pytest.mark.parametrize("page", PAGES)
def test_pictures_and_main_controls_fit_a_projector(app, page):
    app.open(f"/{page}")
    boxes = app.main.locator(".slopewise-chart, [data-testid=stButton]").all()
    assert len(boxes) >= 5
    if page == "basis":  # its two small pictures of the parts come below the large ones
        boxes = boxes[:-2]
    assert max(box["y"] + box["height"] for box in (each.bounding_box() for each in boxes)) <= 720


@pytest.mark.parametrize("page", PAGES)
def test_a_phone_gets_one_column(new_app, page):
    app = new_app(viewport={"width": 390, "height": 800}).open(f"/{page}")
    charts = [each.bounding_box() for each in app.main.locator(".slopewise-chart").all()]
    assert len(charts) >= 2
    assert all(330 < chart["width"] <= 390 for chart in charts)
    assert app.main.get_by_role("slider").bounding_box()["width"] > 140
    assert app.main.evaluate("main => main.scrollWidth <= main.clientWidth")


def test_names_stay_literal_on_all_three_pages(app):
    target, bold, link = HOSTILE_NAMES[:3]
    frame = mixed_frame()[[*"aby"]].set_axis([bold, link, target], axis=1)
    app.open("/lessons").upload("odd.csv", as_csv(frame))
    for title in ("Basis", "Regularisation", "Bayes"):
        app.go_to(title, "More models")
        pictures = app.main.locator(".infolayer").all_text_contents()
        assert bold in " ".join(pictures), title
        assert link in app.main.text_content().replace("\u2060", ""), title
        expect(app.page.locator(LIVE_MARKUP)).to_have_count(0)


def test_a_click_right_after_a_slide_adopts_the_new_size(app):
    shown = slide_then_click(app.open("/basis?example=nile&flexibility=7"), 4, "Use degree 7")
    assert shown == "5"
    expect(app.page).to_have_url(re.compile("form.Year=polynomial(:|%3A)5"))

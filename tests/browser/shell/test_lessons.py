"""A lesson in a real browser, where widgets keep values of their own."""

import re

from playwright.sync_api import expect

from tests.support.data import as_csv, mixed_frame
from tests.support.descent import Player


def test_the_sidebar_follows_a_lesson_and_ones_own_work_outlasts_each_way_out(app):
    data_set = app.sidebar.get_by_role("combobox", name="Data set")
    app.open("/lessons?example=nile").press("Start").back()
    expect(app.page.locator(".st-key-lesson_bar")).to_have_count(0)
    app.type("Degree", 4).press("Start").press("Close")
    expect(data_set).to_have_value(re.compile("Nile"))
    expect(app.field("Degree")).to_have_value("4")

    app.upload("mine.csv", as_csv(mixed_frame()[[*"ay"]]))
    app.page.get_by_role("button", name="Start", exact=True).nth(4).click()  # Classification
    app.settle().press("Reveal").click("Coefficients")
    expect(data_set).to_have_value("Breast cancer (lesson)")
    expect(app.main).to_contain_text("odds that Diagnosis is malignant")
    app.press("Close").go_to("Fit")
    expect(data_set).to_have_value("↑ mine.csv")
    expect(app.metric("Rows used")).to_have_text("80")

    app.go_to("Lessons", "Teach").press("Start")
    app.choose("Data set", "↑ mine.csv").type("Degree", 3).press("Reveal").press("Close")
    expect(data_set).to_have_value("↑ mine.csv")
    expect(app.field("Degree")).to_have_value("3")


def test_presenting_keeps_the_player_and_the_bar_on_one_screen_and_always_folds_the_sidebar(app):
    app.open("/descent?example=loans&race=optimisers&lesson=2-learning-rate&lesson_step=10")
    play, bar = app.page.get_by_role("button", name="Play"), app.page.locator(".st-key-lesson_bar")
    before = play.bounding_box()["height"]
    app.click("Presentation")
    box = play.bounding_box()
    assert box["height"] > before
    assert box["y"] + box["height"] < bar.bounding_box()["y"] < 720
    expect(app.sidebar).to_have_attribute("data-collapsed", "true")
    app.page.get_by_test_id("stExpandSidebarButton").click()
    expect(app.click("Presentation").sidebar).to_have_attribute("data-collapsed", "false")
    expect(app.click("Presentation").sidebar).to_have_attribute("data-collapsed", "true")
    app.page.get_by_test_id("stExpandSidebarButton").click()
    expect(app.click("Presentation").sidebar).to_have_attribute("data-collapsed", "false")


def test_a_phone_gets_one_column_and_its_sidebar_closes_on_a_new_page(new_app):
    def assert_one_column():
        charts = app.settle().main.locator(".slopewise-chart:visible").all()
        assert charts
        assert all(320 < chart.bounding_box()["width"] < 390 for chart in charts)
        assert app.main.evaluate("main => main.scrollWidth <= main.clientWidth")

    app = new_app(viewport={"width": 390, "height": 800}, is_mobile=True, has_touch=True)
    app.open("/?example=penguins")
    assert_one_column()
    app.page.get_by_test_id("stExpandSidebarButton").click()
    app.sidebar.get_by_role("link", name="Residuals").click()
    expect(app.page).to_have_title("Residuals · Slopewise")
    expect(app.sidebar).to_have_attribute("data-collapsed", "true")
    assert_one_column()
    app.open("/logistic")
    assert_one_column()


def test_reveal_plays_the_descent_from_the_top_of_the_page_and_a_double_click_is_one(app):
    player = Player(app, "example=engel&lesson=2-learning-rate&lesson_step=3")
    app.main.evaluate("main => main.scrollTo(0, 400)")
    assert app.main.evaluate("main => main.scrollTop") > 0
    bar, mouse = app.page.locator(".st-key-lesson_bar"), app.page.mouse
    player.button("Reveal").click()
    expect(bar).to_contain_text("Answer 2/5")
    box = player.button("Next").bounding_box()  # `hover` would scroll the page itself
    mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    mouse.down(click_count=2)  # the second half of a slow double click
    mouse.up(click_count=2)
    expect(player.slider).to_have_value("66")
    expect(bar).to_contain_text("Answer 2/5")
    assert app.main.evaluate("main => main.scrollTop") == 0


def test_reveal_keeps_the_line_that_the_class_drew(app):
    app.open("/playground?example=engel&lesson=1-likelihood&lesson_step=1")
    app.page.locator("[data-view=sheet]").press("ArrowRight")
    expect(app.page).to_have_url(re.compile("play_line="))
    line = re.search("play_line=[^&]+", app.settle().page.url)[0]
    assert "play_reveal=true" in app.press("Reveal").page.url and line in app.page.url


def test_a_phone_can_use_a_presenters_link_and_close_its_sidebar(new_app):
    app = new_app(viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True)
    app.open("/fit?example=longley&degree=2&present=true")
    assert app.main.evaluate("main => main.scrollWidth <= main.clientWidth")
    assert app.main.locator(".katex").first.bounding_box()["width"] < 390
    for width in (320, 412):
        assert "present=true" not in app.click("Presentation").page.url
        app.page.set_viewport_size({"width": width, "height": 800})
        app.settle().page.get_by_test_id("stExpandSidebarButton").tap()
        app.page.get_by_test_id("stSidebarCollapseButton").get_by_role("button").tap(timeout=5_000)
        expect(app.sidebar).to_have_attribute("data-collapsed", "true")
        assert "present=true" in app.click("Presentation").page.url

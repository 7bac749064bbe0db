"""A lesson in a real browser, where widgets keep values of their own."""

from playwright.sync_api import expect

from tests.support.data import as_csv, mixed_frame


def press(app, label):
    app.page.get_by_role("button", name=label, exact=True).last.click()
    return app.settle()


def test_the_sidebar_follows_the_lesson_and_closing_brings_back_the_upload(app):
    data_set = app.sidebar.get_by_role("combobox", name="Data set")
    app.open("/lessons").upload("mine.csv", as_csv(mixed_frame()[[*"ay"]]))
    press(press(app, "Start"), "Reveal").click("Coefficients")
    expect(data_set).to_have_value("Breast cancer")
    expect(app.main).to_contain_text("odds of malignant")
    press(app, "Close").go_to("Fit")
    expect(data_set).to_have_value("↑ mine.csv")
    expect(app.metric("Rows used")).to_have_text("80")


def test_presenting_keeps_the_player_and_the_bar_on_one_screen(app):
    app.open("/descent?example=loans&race=optimisers&lesson=2-learning-rate&lesson_step=10")
    play, bar = app.page.get_by_role("button", name="Play"), app.page.locator(".st-key-lesson_bar")
    before = play.bounding_box()["height"]
    app.click("Presentation")
    box = play.bounding_box()
    assert box["height"] > before
    assert box["y"] + box["height"] < bar.bounding_box()["y"] < 720


def test_a_phone_gets_one_column(new_app):
    app = new_app(viewport={"width": 390, "height": 800}, is_mobile=True)
    for address in ("/?example=penguins", "/residuals", "/logistic"):
        charts = app.open(address).main.get_by_test_id("stPlotlyChart").all()
        assert len(charts) > 1
        assert all(340 < chart.bounding_box()["width"] < 390 for chart in charts)
        assert app.main.evaluate("main => main.scrollWidth <= main.clientWidth")

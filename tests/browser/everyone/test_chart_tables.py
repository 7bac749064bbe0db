"""A chart for those who cannot see it, or have no mouse."""

from playwright.sync_api import expect

from tests.support.data import as_csv, mixed_frame

TABLE = "Table of this chart's numbers"


def test_a_chart_has_a_name_a_sentence_and_a_table_that_opens_by_keyboard(app):
    name = "<b>a</b> & $1"
    frame = mixed_frame()[[*"ay"]].rename(columns={"a": name})
    app.open("/report").upload("a.csv", as_csv(frame))
    chart = app.main.get_by_role("figure", name=f"Chart of y against {name}")
    expect(chart.get_by_role("img", name=f"{len(frame)} points with {name} from")).to_be_visible()
    chart.get_by_label(TABLE).press("Enter")
    rows = app.page.get_by_role("dialog").get_by_role("table").get_by_role("row")
    expect(rows).to_have_count(len(frame) + 1)
    expect(rows.first.get_by_role("columnheader")).to_have_text(["Row", name, "y"])
    cells = rows.last.get_by_role("cell").all_inner_texts()
    assert cells == [str(len(frame)), *(f"{v:,.6g}".replace("-", "−") for v in frame.iloc[-1])]
    app.page.keyboard.press("Escape")
    expect(chart.get_by_label(TABLE)).to_be_focused()


def test_the_sentence_follows_a_slider_before_the_server_hears_of_it(app):
    picture = app.open("/likelihood").main.get_by_role("figure").get_by_role("img").first
    before, sent = picture.get_attribute("aria-label"), app.page.evaluate("messagesSent")
    app.main.locator(".slopewise-dial input").first.hover(position={"x": 5, "y": 15})
    app.page.mouse.down()
    expect(picture).not_to_have_attribute("aria-label", before)
    assert app.page.evaluate("messagesSent") == sent
    app.page.mouse.up()


def test_a_touch_shows_the_tools_and_saves_the_chart(new_app):
    app = new_app(cold=True, has_touch=True, is_mobile=True, viewport={"width": 390, "height": 844})
    chart = app.open("/report").main.get_by_role("figure").first
    expect(chart.locator(".slopewise-tools")).to_have_css("opacity", "0")
    chart.tap()
    expect(chart.locator(".slopewise-tools")).to_have_css("opacity", "1")
    with app.page.expect_download() as received:
        chart.get_by_label("Save as SVG").tap()
    assert received.value.path().read_bytes().startswith(b"<svg")


def test_rows_are_found_by_typing_a_range_in_place_of_a_drag(app):
    chart = app.open("/residuals?example=engel").main.get_by_role("figure", name="against Fitted")
    chart.first.get_by_label(TABLE).press("Enter")
    field = app.page.get_by_role("dialog").get_by_role("spinbutton").last  # the top of the range
    field.fill("-500")
    field.press("Enter")
    expect(app.main.get_by_role("button", name="Exclude these 2 rows")).to_be_visible()
    expect(app.main.locator(".st-key-marked_rows tbody tr")).to_contain_text(["105", "138"])

from playwright.sync_api import expect

from tests.support.dials import slide_then_click


def test_revealing_rows_by_button_and_slider(app):
    app.open("/bayes?example=loans").click("Start again")
    expect(app.main).to_contain_text("With no rows the posterior is the prior")
    app.click("Next row")
    expect(app.main).to_contain_text("After 1 row,")
    app.main.get_by_role("slider").press("ArrowRight")
    expect(app.main).to_contain_text("After 2 rows,")
    app.settle().page.reload()
    expect(app.main).to_contain_text("After 2 rows,")


def test_a_precision_is_set_by_hand_and_handed_back_to_the_evidence(app):
    app.open("/bayes?example=engel&sine=true").click("Prior").type("Prior precision α", 0.005)
    expect(app.main).to_contain_text("α = 0.005, set by hand")
    app.type("Prior precision α", "")
    expect(app.main).not_to_contain_text("set by hand")


def test_next_row_goes_on_from_a_slide_that_the_server_has_not_answered(app):
    app.open("/bayes?example=engel")
    for rows, wait_ms in {15: None, 10: 0, 5: 30}.items():
        slide_then_click(app, rows, "Next row", wait_ms)
        expect(app.main).to_contain_text(f"After {rows + 1} rows,")


def test_the_step_buttons_take_over_from_play(app):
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

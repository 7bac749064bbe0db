from playwright.sync_api import expect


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

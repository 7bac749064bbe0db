"""Data that comes from another program, or in another shape."""

from playwright.sync_api import expect

from tests.support.server import ROOT


def test_a_column_for_each_group_is_stacked_fitted_and_kept(app):
    content = (ROOT / "tests/cases/groups/a-column-for-each-group.csv").read_bytes()
    app.open("/?data_view=steps").upload("doses.csv", content).click("Steps").click("Stack")
    for name in ("Control", "Low dose", "High dose"):
        app.choose("Stack these columns", name)
    app.press("Make it").go_to("Fit").reload()
    expect(app.main).to_contain_text("F = 68.36 on 2 and 21 degrees of freedom")
    expect(app.main.locator(".xtick").first.locator("..")).to_have_text("ControlLow doseHigh dose")


def test_an_r_session_asks_which_table(app):
    content = (ROOT / "tests/cases/packages/session.rda").read_bytes()
    app.open("/fit").upload("session.rda", content)
    expect(app.main).to_contain_text("Which one do you want?")
    expect(app.press("train").reload().metric("Rows used")).to_have_text("6")

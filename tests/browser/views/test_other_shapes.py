"""Data that comes from another program, or in another shape."""

import re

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


def test_the_means_of_one_category_open_with_no_feature_and_no_complaint(app):
    app.open("/?example=penguins&data_view=steps&step_kind=summarise").choose("For each", "Species")
    app.choose(re.compile("^Of$"), "Body mass (g)").press("Make it")
    assert "does not fit here" not in app.main.inner_text()
    assert "Group size" not in app.sidebar.inner_text()
    expect(app.go_to("Fit").reload().main).to_contain_text("4169.92")  # the mean of three means


def test_an_r_session_asks_which_table(app):
    content = (ROOT / "tests/cases/packages/session.rda").read_bytes()
    app.open("/fit").upload("session.rda", content)
    expect(app.main).to_contain_text("Which one do you want?")
    expect(app.press("train").reload().metric("Rows used")).to_have_text("6")

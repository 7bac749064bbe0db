"""An input in a closed popover must not send back what it held when it was last in view."""

import re

from playwright.sync_api import expect


def peek(app, label):
    with app.popover(label):
        return app


def test_an_adopted_form_a_degree_and_a_removed_chip_outlast_a_look_behind_the_door(app):
    peek(app.open("/basis?example=engel&flexibility=5"), "Terms").press("Use degree 5")
    expect(app.go_to("Residuals").go_to("Fit").main).to_contain_text("Income⁵")
    expect(app.field("Degree")).to_have_value("5")
    expect(app.type("Degree", 3).metric("R²")).to_have_text("0.8688")
    address = app.page.url

    # The door stays open as its inputs and the page change, and covers no picture.
    app.choose("Standard errors", "Clustered")
    expect(app.go_to("Residuals").field("Groups")).to_be_visible()
    door = app.sidebar.locator("details").bounding_box()
    assert door["x"] + door["width"] <= app.main.bounding_box()["x"]

    app.model_options(is_open=False)
    app.sidebar.get_by_role("button", name="Remove Clustered errors").press("Enter")
    expect(app.settle().go_to("Fit").metric("R²")).to_have_text("0.8688")
    expect(app.page).to_have_url(address)


def test_a_clicked_start_and_adams_momentum_stay(app):
    peek(app.open("/descent?example=engel&optimiser=momentum&lead=contours"), "More settings")
    app.choose("Optimiser", "Adam")
    app.main.locator(".js-plotly-plot").first.click(position={"x": 200, "y": 120})
    expect(app.page).to_have_url(re.compile("start="))
    address = app.settle().click("More settings").type("Steps", 300).page.url
    assert "start=" in address and "momentum=" not in address
    expect(app.page.get_by_role("slider", name="Momentum β")).to_have_value("0.9")


def test_a_preset_stays_and_the_verdict_on_a_broken_assumption_is_on_the_first_screen(app):
    app.open("/sampling?sampling=many&violation=correlated")
    verdict = app.main.get_by_text("intervals cover the true slope")
    expect(verdict).to_contain_text("short of the 95% promised")
    expect(verdict).to_be_in_viewport(ratio=1)
    with app.popover("More settings"):
        app.choose("Preset", "8 rows, σ = 2")
    expect(app.type("Seed", 1).main).to_contain_text("the same 8 values of x")


def test_a_setting_stays_with_its_own_data_set(app):
    app.open("/bayes?example=engel&log_target=true&prior_precision=3")
    peek(peek(app, "Terms"), "Prior").choose("Data set", "Loans").model_options().click("Intercept")
    assert app.page.url.endswith("?example=loans&intercept=false")
    app.model_options(is_open=False).back().back().click("Prior")
    expect(app.field("Prior precision α")).to_have_value("3")
    assert app.type("Prior precision α", "").page.url.endswith("?example=engel&log_target=true")

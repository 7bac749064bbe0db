"""An input in a closed popover must not send back what it held when it was last in view."""

import re

from playwright.sync_api import expect


def peek(app, label):
    with app.popover(label):
        return app


def wander(app, title, group=None):
    return app.go_to("Residuals").go_to(title, group)


def test_degree_outlasts_a_look_at_terms(app):
    peek(app.open("/fit?example=engel"), "Terms").type("Degree", 3)
    expect(wander(app, "Fit").metric("R²")).to_have_text("0.8688")


def test_a_form_adopted_on_basis_stays_and_degree_reads_it(app):
    peek(app.open("/basis?example=engel&flexibility=5"), "Terms").press("Use degree 5")
    expect(wander(app, "Fit").main).to_contain_text("Income⁵")
    expect(app.field("Degree")).to_have_value("5")
    expect(app.type("Degree", 3).metric("R²")).to_have_text("0.8688")


def test_a_clicked_start_and_adams_momentum_stay(app):
    peek(app.open("/descent?example=engel&optimiser=momentum&lead=contours"), "More settings")
    app.choose("Optimiser", "Adam")
    app.main.locator(".js-plotly-plot").first.click(position={"x": 200, "y": 120})
    expect(app.page).to_have_url(re.compile("start="))
    with app.settle().popover("More settings"):
        address = app.type("Steps", 300).page.url
        assert "start=" in address and "momentum=" not in address
        expect(app.page.get_by_role("slider", name="Momentum β")).to_have_value("0.9")


def test_the_door_stays_open_as_its_inputs_change_and_covers_no_picture(app):
    with app.open("/fit?example=engel").popover("Errors & weights"):
        app.choose("Standard errors", "Clustered")
        expect(app.go_to("Residuals").field("Groups")).to_be_visible()
        door = app.sidebar.locator("details").bounding_box()
        assert door["x"] + door["width"] <= app.main.bounding_box()["x"]
    app.sidebar.get_by_role("button", name="Remove Clustered errors").press("Enter")
    expect(app.page).to_have_url(re.compile(r"\?example=engel$"))


def test_the_sidebar_fits_a_projector_at_its_fullest(app):
    names = [f"a_long_name_{number}" for number in range(8)]
    made = "".join(f"&sim_x={name}=normal(0,1)&features={name}" for name in names)
    for kind in ("true", "false"):
        app.open(f"/fit?example=synthetic&size=500&sim_binary={kind}&sim_mean={names[0]}{made}")
        expect(app.sidebar.get_by_text("Model options")).to_be_in_viewport(ratio=1)


def test_a_preset_stays(app):
    with app.open("/sampling").popover("More settings"):
        app.choose("Preset", "8 rows, σ = 2")
    expect(app.type("Seed", 1).main).to_contain_text("the same 8 values of x")


def test_a_setting_stays_with_its_own_data_set(app):
    app.open("/bayes?example=engel&log_target=true&prior_precision=3")
    with peek(peek(app, "Terms"), "Prior").choose("Data set", "Loans").popover("Terms"):
        app.click("Intercept")
    assert app.page.url.endswith("?example=loans&intercept=false")
    app.back().back()
    with app.popover("Prior"):
        expect(app.field("Prior precision α")).to_have_value("3")
        app.type("Prior precision α", "")
    assert app.page.url.endswith("?example=engel&log_target=true")


def test_an_emptied_strength_goes_back_to_cross_validation(app):
    app.open("/fit?example=engel&penalty=ridge&lambda=5").type("Penalty λ", "")
    assert app.page.url.endswith("penalty=ridge")

import pytest
from playwright.sync_api import expect

from tests.support.dials import slide_then_click


def test_sliding_and_adopting_a_strength(app):
    app.open("/regularisation?example=longley").click("Lasso")
    app.main.get_by_role("slider").press("End")
    expect(app.main).to_contain_text("the lasso keeps 0 of 6 terms")
    app.settle().main.get_by_role("button", name="Within 1 SE").click()
    expect(app.main).to_contain_text("At λ = 22.7, the lasso keeps")
    expect(app.main.locator(".slopewise-dial strong")).to_have_text("22.7")
    app.settle().click("Use this λ on every page").go_to("Fit")
    expect(app.main).to_contain_text("A lasso penalty with λ = 22.7")


def test_the_budget_is_drawn_square(app):
    app.open("/regularisation?example=loans&shrink_view=budget")
    circle = app.main.locator(".st-key-budget .scatterlayer .js-fill").bounding_box()
    assert circle["width"] > 40
    assert abs(circle["width"] - circle["height"]) < 2


@pytest.mark.parametrize("is_adopted", [False, True])
@pytest.mark.parametrize("wait_ms", [None, 0, 30])
def test_a_click_right_after_a_slide_adopts_the_new_strength(app, wait_ms, is_adopted):
    app.open("/regularisation?example=longley" + ("&penalty=ridge&lambda=2" if is_adopted else ""))
    shown = slide_then_click(app, 70, "on every page", wait_ms)
    expect(app.main).to_contain_text(f"At λ = {shown},")
    expect(app.main).to_contain_text("In use on every page")
    expect(app.go_to("Fit").main).to_contain_text(f"A ridge penalty with λ = {shown} ")

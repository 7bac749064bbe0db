from playwright.sync_api import expect

from tests.support.awkward_models import AWKWARD_MODELS, HOSTILE_X


def test_the_sliders_survive_a_change_of_step_term_and_model_and_every_step_is_typeset(app):
    app.open("/likelihood?example=loans&derivation=normal")
    expect(app.main.locator(".katex").last).to_be_in_viewport(ratio=1)
    expect(app.main).to_contain_text("log L = −48.91")
    for _ in range(2):
        app.main.get_by_role("slider").first.press("ArrowRight")
        app.settle()
    expect(app.main).to_contain_text("log L = −49.01")
    app.click("8 R²").click("4 Logarithm").choose("Move", "Monthly Income")
    expect(app.main).to_contain_text("log L = −49.01")
    app.main.get_by_role("slider").first.press("ArrowLeft")
    expect(app.main).to_contain_text("log L = −48.93")
    app.settle().choose("Data set", "Engel’s households")
    expect(app.main).to_contain_text("RSS = 3,033,805")

    app.upload("mine.csv", AWKWARD_MODELS["hostile names"]["upload"])
    app.click("All eight steps together")
    expect(app.main.get_by_role("heading", name="8. R²")).to_be_attached()
    expect(app.main).to_contain_text(f"x₀ = 1 and {HOSTILE_X}.")
    expect(app.main.locator(".xtitle").first).to_have_text(HOSTILE_X)
    assert app.main.locator(".katex").count() > 20
    assert app.main.locator(".katex-error").count() == 0
    power = app.main.locator(".msupsub .mtight").first  # smaller only if the styles fit this KaTeX
    assert power.evaluate("node => parseFloat(getComputedStyle(node).fontSize)") < 16
    app.page.set_viewport_size({"width": 390, "height": 800})
    assert app.settle().main.evaluate("main => main.scrollWidth <= main.clientWidth")

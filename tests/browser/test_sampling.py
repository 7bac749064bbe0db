from playwright.sync_api import expect


def test_breaking_an_assumption_shows_on_one_screen_and_in_the_link(app):
    app.open("/sampling").click("Many samples")
    verdict = app.main.get_by_text("intervals cover the true slope")
    expect(verdict).to_contain_text("within chance of the 95% promised")
    app.choose("Assumption to break", "Correlated errors")
    expect(verdict).to_contain_text("short of the 95% promised")
    expect(verdict).to_be_in_viewport(ratio=1)
    said = verdict.inner_text()
    app.page.reload()
    expect(verdict).to_have_text(said)
    app.settle().click("Break each assumption in turn")
    expect(app.main.locator("table tbody tr")).to_have_count(6)

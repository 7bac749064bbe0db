"""The marks that move on Fit, by button and by keyboard."""

from playwright.sync_api import expect


def test_the_squares_shrink_and_say_where_they_stand(app):
    morph = app.open("/fit?example=engel").main.get_by_role("group", name="Where R² comes from")
    scrubber, gauge = morph.get_by_role("slider"), morph.locator(".slopewise-gauge")

    def sides():
        read = "all => all.map(each => [each.getBBox().width, each.getBBox().height])"
        return morph.locator("[data-mark=square]").evaluate_all(read)

    about_the_line = sides()
    assert len(about_the_line) == 235
    assert all(abs(width - height) < 0.3 for width, height in about_the_line)
    scrubber.press("Home")
    assert "100.0% unexplained" in scrubber.get_attribute("aria-valuetext")
    left = sum(side**2 for _, side in about_the_line) / sum(side**2 for _, side in sides())
    assert abs(left - 0.17) < 0.005

    app.page.emulate_media(reduced_motion="no-preference")
    morph.get_by_role("button", name="Play").click()
    expect(morph.get_by_role("button", name="Pause")).to_be_visible()
    expect(morph.get_by_role("status")).to_contain_text("83.0% explained", timeout=20_000)

    app.page.emulate_media(reduced_motion="reduce")
    morph.get_by_role("button", name="Play").click()
    assert "100.0% unexplained" in gauge.inner_text()
    expect(morph.get_by_role("button", name="Play")).to_be_visible()


def test_the_lines_move_to_the_groups_and_the_address_follows(app):
    app.open("/fit?example=penguins&fit_view=groups&group_lines=between")
    morph = app.main.get_by_role("group", name="Lines through Species")
    expect(morph.get_by_role("button", pressed=True)).to_have_text("Between groups")

    app.page.emulate_media(reduced_motion="no-preference")
    morph.get_by_role("button", name="Within groups").press("Enter")
    expect(morph.get_by_role("status")).to_have_text("Within each group: slope +0.2.")
    expect(morph.locator("[data-mark=pieces][stroke-opacity='1']")).to_have_count(3)
    expect(morph.locator("[data-mark=dots]:not([stroke-opacity='0'])")).to_have_count(0)
    app.page.wait_for_url("**group_lines=within*")
    app.page.emulate_media(reduced_motion="reduce")  # the window passes to another test

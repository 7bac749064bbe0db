import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.browser import PROJECTOR
from tests.support.data import as_csv, mixed_frame
from tests.support.descent import Player, middle

VIEWS = ("surface", "contours", "model", "loss")


def near(place, pixels=2):
    return pytest.approx(place, abs=pixels)


def test_two_large_views_open_paused_fit_small_screens_and_give_back_their_webgl_contexts(app):
    player = Player(app, "example=loans")
    assert player.step == 0
    rate = app.page.get_by_role("spinbutton", name="Learning rate α")
    surface, model = map(player.chart, ("surface", "model"))
    for part in (surface, model, player.button("Play"), player.status, rate):
        expect(part).to_be_in_viewport(ratio=1)
    assert surface.bounding_box()["height"] == model.bounding_box()["height"] > 350
    expect(app.main.locator(".js-plotly-plot")).to_have_count(2)
    assert (
        app.main.locator(":is(button, input, select):visible:not(.slopewise-tools *)").count() < 19
    )

    for width, height in ((1024, 768), (844, 390)):
        app.page.set_viewport_size({"width": width, "height": height})
        player.drag("surface", (0.5, 0.3), (0.7, 0.35))
        expect(player.button("Play")).to_be_in_viewport(ratio=1)
        assert player.slider.bounding_box()["width"] > 150
        name = player.button("Just right").locator("p").first
        assert name.evaluate("p => p.scrollWidth <= p.clientWidth")
        chart = player.chart("surface")
        titles = [each.bounding_box() for each in chart.locator(".slopewise-titles text").all()]
        left, right = sorted(titles[:2], key=lambda box: box["x"])
        assert chart.bounding_box()["x"] <= left["x"] < left["x"] + left["width"] < right["x"]

    app.page.evaluate(
        """window.contexts = [...document.querySelectorAll('.slopewise .gl-container canvas')]
            .map(canvas => canvas.getContext('webgl'))
            .filter(context => context?.canvas.parentNode.id === 'scene')"""
    )
    app.page.set_viewport_size(PROJECTOR)
    app.settle()
    player.button("Play").click()
    app.go_to("Data")
    assert app.page.evaluate("contexts.map(context => context.isContextLost())") == [True, True]


def test_a_chosen_view_and_a_clicked_start_outlast_a_page_switch_and_a_reload(app):
    def shown():
        player.wait()
        return [view for view in VIEWS if player.chart(view).is_visible()]

    player = Player(app, "example=engel&rate=0.2")
    player.slider.fill("7")
    player.open_tools()
    player.show("Contours")
    player.button("Views and tools").click()
    assert (shown(), player.step) == (["contours", "model"], 7)
    place = player.place("contours", (0.7, 0.2))
    app.page.mouse.click(*place)
    expect(app.page).to_have_url(re.compile("start="))
    player.wait()
    assert player.head("contours") == near(place)

    app.go_to("Fit").go_to("Descent").reload()
    assert shown() == ["contours", "model"]
    assert player.head("contours") == near(place)
    expect(app.page.get_by_role("spinbutton", name="Learning rate α")).to_have_value("0.2")
    app.click("Start from zero")
    expect(player.theta).to_contain_text("θ₀ = 0 ")

    player.slider.press("4")
    expect(app.page).to_have_url(re.compile("lead=loss"))
    assert shown() == ["model", "loss"]
    player.slider.press("0")
    assert shown() == [*VIEWS]


def test_the_misses_shrink_and_the_verdict_waits_for_the_last_step(app):
    def misses():
        return player.marks("model", "misses").evaluate("path => path.getTotalLength()")

    player = Player(app, "example=engel&rate=0.01&steps=300&lead=loss")
    remedy = app.page.get_by_role("button", name="Use a rate", include_hidden=True)
    announced, before = app.page.locator(".slopewise-announcer"), misses()
    player.slider.fill("299")
    expect(announced).to_contain_text("Step 299 of 300. Loss J = ")
    assert misses() < before / 4
    expect(player.chart("model").get_by_role("img", name="Step 299 of 300")).to_be_visible()
    assert not player.verdict.is_visible() and not remedy.is_visible()
    assert "Out of steps" not in announced.text_content()
    player.go_to_end()
    assert player.verdict.is_visible() and remedy.is_visible()
    expect(announced).to_contain_text("Out of steps")
    app.press("Too slow")
    expect(player.slider).not_to_have_value("300")
    assert player.step == 200  # with reduced motion a scene shows its end without playing
    assert "Step 300 of 300" not in announced.text_content()


def test_buttons_keys_and_slider_move_every_view_and_divergence_stays_inside_the_axes(app):
    player = Player(app, "example=engel&lead=all")
    app.page.keyboard.press("ArrowRight")
    player.open_tools()
    assert player.step == 1
    # From zero, on standardised terms, a tenth of the way to the mean of 624.15.
    expect(player.theta).to_contain_text("Standardised θ₀ = 62.4150")
    expect(app.page.locator(".slopewise-rule")).to_contain_text("62.415 − 0.1 × (−561.74) = 118.59")
    drawn = [player.marks(view, "model" if view == "model" else "head") for view in VIEWS]
    before = [mark.get_attribute("d") for mark in drawn]
    player.button("Forward").click()
    assert player.step == 2
    assert all(mark.get_attribute("d") != path for mark, path in zip(drawn, before, strict=True))
    player.button("Back").click()
    assert [mark.get_attribute("d") for mark in drawn] == before
    player.slider.fill("40")
    player.slider.press("ArrowLeft")
    assert player.step == 39
    player.slider.press("Space")
    expect(player.slider).not_to_have_value("39")
    player.button("Pause").click()
    paused = player.step
    player.come_to_rest()
    assert player.step == paused
    player.slider.fill("58")
    app.page.get_by_label("Speed").select_option("8")
    player.button("Play").click()
    expect(player.slider).to_have_value("66")
    expect(player.button("Play")).to_be_visible()

    player.button("Views and tools").click()
    app.type("Learning rate α", 2.2)
    player.wait()
    player.go_to_end()
    frame = player.chart("contours").locator(".nsewdrag").bounding_box()
    trail = player.marks("contours", "trail")
    box = trail.evaluate("node => node.getBoundingClientRect().toJSON()")
    assert box["width"] == near(frame["width"], 4)
    assert middle(trail) == near(player.green_spot("contours"), 3)
    expect(player.chart("contours").get_by_text("Off the chart")).to_be_visible()
    expect(player.chart("loss").get_by_text("Off the chart")).to_be_hidden()


def test_the_path_ends_on_the_painted_minimum_after_turning_zooming_and_resizing(app):
    player = Player(app, "example=engel&lead=all")
    player.go_to_end()

    def check(scale=1):
        app.page.mouse.move(0, 0)
        player.wait()
        # The surface hides the lower part of the green mark, which grows with the scale.
        assert player.head("surface") == near(player.green_spot("surface"), 4 * scale)
        assert player.head("contours") == near(player.green_spot("contours"))

    check()
    player.drag("surface", (0.5, 0.3), (0.6, 0.31))
    check()
    player.zoom("surface", 0.9)
    whole = player.head("contours")
    player.drag("contours", (0.5, 0.15), (0.85, 0.55))
    check()
    assert player.head("contours") != near(whole, 10)
    assert "start=" not in app.page.url
    app.page.set_viewport_size({"width": 1500, "height": 950})
    check()
    app.page.add_style_tag(content=":root { --slopewise-scale: 1.4 }")
    check(1.4)
    assert float(player.marks("loss", "trail").get_attribute("stroke-width")) == 2.5 * 1.4


def test_a_plane_passes_through_the_painted_rows_from_any_side_and_names_stay_literal(app):
    # The minimum is on the axis that the camera turns about; these four corners are not.
    feature, target = "<b>a</b>", "price ($) *net* $x$"
    rows = f"{feature},b,{target}\n1,100,12\n5,100,20\n1,900,36\n5,900,44\n"
    app.open("/descent?example=engel&lead=loss").upload("corners.csv", rows.encode())
    player = Player(app, None)
    expect(player.chart("model").locator(".slopewise-titles text").first).to_have_text(feature)
    player.slider.press("3")
    player.go_to_end()
    seen = []

    def check():
        player.wait()
        lines = [line.get_attribute("d") for line in player.marks("model", "model").all()]
        ends = [re.split("[ML]", lines[line])[end] for line in (0, 4) for end in (1, -1)]
        red, _, blue = player.painted("model")
        for end in ends:
            pixel = tuple(int(float(value)) for value in end.split(","))
            assert blue[pixel] > red[pixel] + 80
        assert ends not in seen
        seen.append(ends)

    check()
    player.drag("model", (0.5, 0.3), (0.7, 0.4))
    check()
    player.zoom("model", 1.15)
    check()
    app.page.set_viewport_size({"width": 1500, "height": 950})
    check()

    app.upload("one.csv", as_csv(mixed_frame()[["a", "y"]].set_axis([feature, target], axis=1)))
    expect(player.chart("model").locator(".xtitle")).to_have_text(feature)
    expect(player.chart("model").locator(".ytitle")).to_have_text(target)
    app.click("The coefficients reached, and what the curvature foretells")
    expect(app.page.get_by_role("cell", name=f"θ₁ {feature}")).to_have_count(1)


def test_the_overlay_follows_logarithmic_axes_alone_and_in_a_race(app):
    def check(runs):
        player.wait()
        expect(player.marks("loss", "head")).to_have_count(runs)
        player.go_to_end()
        painted, trail = player.chart("loss").locator(".js-line"), player.marks("loss", "trail")
        edges = "node => Object.values(node.getBoundingClientRect().toJSON())"
        assert trail.last.evaluate(edges) == near(painted.first.evaluate(edges), 3)

    player = Player(app, "example=loans&lead=loss")
    check(runs=1)
    with app.popover("More settings"):
        app.choose("Race against", "Other optimisers")
    check(runs=4)


def test_the_camera_survives_play_and_new_settings_and_the_view_follows_the_model(app):
    player = Player(app, "example=engel")
    usual = player.head("surface")
    player.drag("surface", (0.4, 0.3), (0.7, 0.35))
    turned = player.head("surface")
    assert turned != near(usual, 15)
    player.button("Play").click()
    expect(player.slider).not_to_have_value("0")
    player.drag("surface", (0.7, 0.35), (0.6, 0.35), while_playing=True)
    player.slider.press("Home")
    player.come_to_rest()
    assert player.head("surface") != near(turned, 5)
    turned = player.head("surface")
    app.type("Learning rate α", 0.3)
    app.click("More settings").click("RSS/m")  # the same shape, but a new figure
    player.wait()
    expect(player.status).to_contain_text("J = 465,66")
    assert player.head("surface") == near(turned)
    app.go_to("Fit").go_to("Descent")
    player.wait()
    assert player.head("surface") == near(turned)
    player.reset("surface")
    assert player.head("surface") == near(usual)

    # Without its intercept the model has a flat view, and then a solid one again.
    for _ in range(2):
        app.model_options().click("Intercept")
        player.wait()
        player.go_to_end()
        assert player.head("surface") == near(player.green_spot("surface"), 4)


def test_a_click_on_the_principal_plane_starts_there_and_a_scene_shows_its_remedy(app):
    player = Player(app, "example=penguins&plane=principal&lead=contours")
    place = player.place("contours", (0.7, 0.3))
    app.page.mouse.click(*place)
    expect(app.page).to_have_url(re.compile("start="))
    player.wait()
    assert player.head("contours") == near(place)

    player.button("Diverge").click()
    expect(app.page.locator(".slopewise-verdict")).to_contain_text("Diverged")
    expect(player.slider).to_have_value("40")
    expect(app.page.get_by_role("button", name="Use a rate")).to_be_in_viewport(ratio=1)


def test_one_step_is_one_step_far_into_a_long_run_and_its_theta_goes_to_predict(app):
    player = Player(app, "example=engel&rate=0.001&lead=loss")
    player.open_tools()
    player.slider.fill("600")
    for _ in range(3):
        player.button("Forward").click()
    expect(player.slider).to_have_value("603")
    # On standardised terms each step covers a thousandth of what is left of the way to the mean.
    expect(player.theta).to_contain_text(f"θ₀ = {624.1501 * (1 - 0.999**603):.2f}")
    player.button("Back").click()
    assert player.step == 602

    app.press("Use this θ").go_to("Predict", "Use")
    expect(app.main).to_contain_text("not the exact fit: it is θ after step 602 ")
    at_the_mean = 624.1501 * (1 - 0.999**602)
    expect(app.metric("Predicted Food spending")).to_have_text(f"{at_the_mean:.5g}")


def test_a_tiny_rate_can_be_typed_and_slid_and_the_next_data_resets_to_its_own_axes(app):
    player = Player(app, "example=loans&standardise=off&lead=contours")
    app.type("Learning rate α", "3.3e-8")
    expect(app.main).to_contain_text("The learning rate 3.3e−8 is above")
    app.page.get_by_role("slider", name="logarithmic").press("ArrowLeft")
    player.wait()
    expect(app.page).to_have_url(re.compile(r"rate=2\.5e-08"))
    expect(app.main).to_contain_text("Not converged")

    app.choose("Data set", "Engel’s households")
    player.wait()
    player.slider.press("2")
    player.wait()
    whole = player.head("contours")
    player.drag("contours", (0.2, 0.3), (0.7, 0.7))
    assert player.head("contours") != near(whole, 10)
    player.reset("contours")
    assert player.head("contours") == near(whole)


def test_newton_wins_the_race_over_log_loss(app):
    player = Player(app, "example=breast_cancer&lead=contours&race=optimisers")
    player.slider.fill("8")
    heads = player.marks("contours", "head")
    expect(heads).to_have_count(4)
    gaps = [np.linalg.norm(middle(head) - player.green_spot("contours")) for head in heads.all()]
    assert gaps[0] < 4 < 20 < gaps[-1]
    boundaries = {line.get_attribute("d") for line in player.marks("model", "model").all()}
    assert len(boundaries - {""}) == 4
    labels = player.chart("contours").locator(".slopewise-overlay text")
    expect(labels).to_have_text(["Newton", "Adam", "Momentum", "Gradient descent"])
    player.go_to_end()
    expect(app.page.get_by_role("row", name="Newton")).to_contain_text("converged")


def test_a_dark_phone_gets_both_views_in_its_ink_with_play_beneath_and_can_tap_a_start(new_app):
    screen = {"width": 390, "height": 844}
    app = new_app(viewport=screen, has_touch=True, is_mobile=True, color_scheme="dark")
    player = Player(app, "example=engel")
    ink = player.status.evaluate("node => getComputedStyle(node).color")
    assert int(re.findall(r"\d+", ink)[0]) > 200
    expect(player.chart("model").locator(".xtitle")).to_have_css("fill", ink)
    assert 300 < player.chart("surface").bounding_box()["width"] <= 390
    expect(player.button("Zigzag")).to_be_in_viewport()
    expect(player.button("Play")).to_be_in_viewport(ratio=1)
    player.open_tools()
    player.show("Contours")
    player.chart("contours").scroll_into_view_if_needed()
    app.page.touchscreen.tap(*player.place("contours", (0.6, 0.3)))
    expect(app.page).to_have_url(re.compile("start="))

"""Charts as files for slides, and what it costs to draw them."""

import io
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageSequence
from playwright.sync_api import expect

from tests.support.data import as_csv, mixed_frame
from tests.support.descent import Player

ORANGE = (0xE0, 0x66, 0x1A)


def saved(app, chart, label):
    chart.hover()
    with app.page.expect_download() as received:
        chart.get_by_label(label).click()
    return received.value.path().read_bytes()


def from_player(app, kind):
    return app.press("Views and tools").download(f"Save {kind.upper()}")


def orange(image):
    return int(np.sum(np.abs(np.array(image.convert("RGB"), int) - ORANGE).max(axis=2) < 20))


def test_a_chart_saves_at_the_size_of_a_slide_with_its_whole_legend(app):
    chart = app.open("/regularisation?example=longley").main.locator(".st-key-paths")
    svg = ElementTree.fromstring(saved(app, chart, "Save as SVG"))
    legend = [text.text for text in svg.iterfind(".//{*}text[@class='legendtext']")]
    assert legend == ["GNP deflator", "GNP", "Unemployed", "Armed forces", "Population", "Year"]
    image = Image.open(io.BytesIO(saved(app, chart, "Save as PNG")))
    assert image.size == (1920, 1080) and orange(image) > 1000


def test_a_saved_surface_has_the_path_so_far(app):
    player = Player(app, "example=engel")
    expect(player.chart("surface").get_by_label("Save as SVG")).to_be_hidden()
    start = Image.open(io.BytesIO(saved(app, player.chart("surface"), "Save as PNG")))
    player.go_to_end()
    end = Image.open(io.BytesIO(saved(app, player.chart("surface"), "Save as PNG")))
    assert orange(end) > 2 * orange(start) > 0
    assert len(end.getcolors(10**6)) > 1000  # the surface itself


def test_a_descent_saves_as_an_animation(app):
    Player(app, "example=engel&rate=0.5")
    film = Image.open(io.BytesIO(from_player(app, "gif")))
    trails = [orange(frame) for frame in ImageSequence.Iterator(film)]
    assert (film.format, film.size, len(trails)) == ("GIF", (1280, 720), 11)
    assert trails[-1] > trails[0]


def test_a_descent_of_no_steps_saves_as_one_frame(app):
    Player(app, "example=engel&start=624.15, 251.38")
    assert Image.open(io.BytesIO(from_player(app, "gif"))).n_frames == 1


def test_a_descent_saves_as_a_page_that_plays_offline(app, new_app, tmp_path):
    name = "</script><b>a</b>"
    app.open("/descent").upload("a.csv", as_csv(mixed_frame()[[*"ay"]].rename(columns={"a": name})))
    Player(app, None)
    (file := tmp_path / "descent.html").write_bytes(from_player(app, "html"))
    page = new_app(cold=True, offline=True).page
    page.goto(file.as_uri())
    expect(page.locator("[data-view=model] .xtitle")).to_have_text(name)
    expect(page.locator("body")).not_to_contain_text("click to set", use_inner_text=True)
    page.get_by_role("button", name="Views and tools").click()
    page.get_by_label("Speed").select_option("8")
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("slider")).to_have_value("66")
    expect(page.locator(".slopewise-verdict")).to_be_in_viewport(ratio=1)


def test_the_four_main_pages_fetch_at_most_six_megabytes(new_app):
    app = new_app(cold=True)
    app.page.add_init_script("performance.setResourceTimingBufferSize(10000)")
    app.open().go_to("Fit").go_to("Descent").go_to("Residuals")
    fetched = app.page.evaluate("performance.getEntriesByType('resource').map(e => e.toJSON())")
    assert sum("plotly" in each["name"].lower() for each in fetched) == 1
    assert sum(each["transferSize"] for each in fetched) <= 6e6

"""Charts as files for slides."""

import io
import json
from urllib.parse import urlencode
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageSequence
from playwright.sync_api import expect

from tests.support.descent import Player
from tests.support.files import opened_offline

ORANGE = (0xE0, 0x66, 0x1A)


def saved(app, chart, label):
    chart.hover()
    with app.page.expect_download() as received:
        chart.get_by_label(label).click()
    return received.value.path().read_bytes()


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


def test_a_descent_saves_as_an_animation_and_as_a_page_that_plays_offline(app, tmp_path):
    name = "</script><b>a</b>"
    link = {"example": "engel", "step": json.dumps(["rename", "Income", name]), "features": name}
    Player(app, urlencode(link | {"rate": 0.5}))
    film = Image.open(io.BytesIO(app.press("Views and tools").download("Save GIF")))
    trails = [orange(frame) for frame in ImageSequence.Iterator(film)]
    assert (film.format, film.size, len(trails)) == ("GIF", (1280, 720), 11)
    assert trails[-1] > trails[0]

    with opened_offline(app, app.download("Save HTML"), tmp_path) as page:
        expect(page.locator("[data-view=model] .xtitle")).to_have_text(name)
        expect(page.locator("body")).not_to_contain_text("click to set", use_inner_text=True)
        page.get_by_role("button", name="Views and tools").click()
        page.get_by_label("Speed").select_option("8")
        page.get_by_role("button", name="Play").click()
        expect(page.get_by_role("slider")).to_have_value("10")
        expect(page.locator(".slopewise-verdict")).to_be_in_viewport(ratio=1)


def test_a_descent_of_no_steps_saves_as_one_frame(app):
    Player(app, "example=engel&start=624.15, 251.38&lead=contours")
    assert Image.open(io.BytesIO(app.press("Views and tools").download("Save GIF"))).n_frames == 1

"""A slider moves its pictures while it is held, and only its release goes to the server."""

import re

import pytest
from playwright.sync_api import expect

SLIDERS = {
    "nudge": ("likelihood?example=engel", "θ₁", "bells"),
    "stretch": ("likelihood?example=engel", "σ", "bells"),
    "flexibility": ("basis?example=nile", "Degree", "summed"),
    "strength": ("regularisation?example=longley", "Penalty λ", "tuning"),
    "revealed": ("bayes?example=engel", "Rows", "predictive"),
    "threshold": ("logistic?example=breast_cancer", "Threshold", "decision"),
    "bins": ("residuals?example=engel", "Bins", "histogram"),
}
SHAPES = """chart => [...chart.querySelectorAll('.cartesianlayer path, .shapelayer path')]
    .map(path => path.getAttribute('d')).join()"""
WORDS = """main => [...main.querySelectorAll('p, td, annotation')]
    .filter(each => !each.closest('[class*=st-key-lagging_]')).map(each => each.textContent)"""


def hold_and_move(app, label):
    slider = app.main.get_by_role("slider", name=label, exact=True)
    slider.hover()
    box = slider.bounding_box()
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + box["height"] / 2, steps=4)


@pytest.mark.parametrize("name", SLIDERS)
def test_the_picture_moves_in_the_browser_to_where_the_server_would_put_it(app, name):
    address, label, key = SLIDERS[name]
    sent = []
    app.page.on("websocket", lambda socket: socket.on("framesent", lambda data: sent.append(data)))
    chart = app.open(f"/{address}").main.locator(f".st-key-{key}")
    before, messages = chart.evaluate(SHAPES), len(sent)
    hold_and_move(app, label)
    held = app.settle() and chart.evaluate(SHAPES)
    assert held != before and len(sent) == messages
    expect(app.main.locator(".slopewise-behind")).to_have_count(0)
    app.page.mouse.up()
    expect(app.page).to_have_url(re.compile(f"{name}="))
    assert app.settle().reload() and chart.evaluate(SHAPES) == held


@pytest.mark.parametrize("name", ["nudge", "flexibility", "strength", "revealed", "threshold"])
def test_no_word_or_formula_is_left_stale_while_a_slider_is_held(app, name):
    address, label, _ = SLIDERS[name]
    app.open(f"/{address}")
    app.main.locator("summary").evaluate_all("all => all.forEach(each => each.click())")
    hold_and_move(app.settle(), label)
    held = app.settle().main.evaluate(WORDS)
    for faded in app.main.locator("[class*=st-key-lagging_]").all():
        expect(faded).to_have_css("opacity", "0.45")
    app.page.mouse.up()
    expect(app.page).to_have_url(re.compile(f"{name}="))
    assert app.settle().main.evaluate(WORDS) == held
    expect(app.main.locator(".slopewise-ahead")).to_have_count(0)


def test_the_rows_play_to_the_end(app):
    app.open("/bayes?example=loans&revealed=2").press("Play")
    expect(app.page).to_have_url(re.compile("revealed=5"))
    expect(app.main).to_contain_text("After 5 rows,")

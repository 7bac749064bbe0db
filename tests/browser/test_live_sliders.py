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


@pytest.mark.parametrize("name", SLIDERS)
def test_the_picture_moves_in_the_browser_to_where_the_server_would_put_it(app, name):
    address, label, key = SLIDERS[name]
    sent = []
    app.page.on("websocket", lambda socket: socket.on("framesent", lambda data: sent.append(data)))
    chart = app.open(f"/{address}").main.locator(f".st-key-{key}")
    before, messages = chart.evaluate(SHAPES), len(sent)
    box = app.main.get_by_role("slider", name=label, exact=True).bounding_box()
    app.page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + box["height"] / 2)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + box["height"] / 2, steps=4)
    held = app.settle() and chart.evaluate(SHAPES)
    assert held != before and len(sent) == messages
    expect(app.main.locator(".slopewise-behind")).to_have_count(0)
    app.page.mouse.up()
    expect(app.page).to_have_url(re.compile(f"{name}="))
    assert app.settle().reload() and chart.evaluate(SHAPES) == held


def test_the_rows_play_to_the_end(app):
    app.open("/bayes?example=loans&revealed=2").press("Play")
    expect(app.page).to_have_url(re.compile("revealed=5"))
    expect(app.main).to_contain_text("After 5 rows,")

"""A slider moves its pictures while it is held, and only its release goes to the server."""

import re

import pytest
from playwright.sync_api import expect

SLIDERS = {
    "nudge": ("likelihood?example=engel", "Coefficient θ₁", "bells"),
    "stretch": ("likelihood?example=engel", "Spread σ", "bells"),
    "flexibility": ("basis?example=nile", "Degree", "summed"),
    "strength": ("regularisation?example=longley", "Penalty λ", "tuning"),
    "revealed": ("bayes?example=engel", "Rows", "predictive"),
    "threshold": ("logistic?example=breast_cancer", "Threshold", "decision"),
    "bins": ("residuals?example=engel", "Bins", "histogram"),
}
SHAPES = """chart => [...chart.querySelectorAll('.cartesianlayer path, .shapelayer path')]
    .map(path => path.getAttribute('d')).join()"""
WORDS = """main => [...main.querySelectorAll('p, td, annotation')]
    .filter(each => !each.closest('[class*=st-key-lagging_], .st-key-undo_bar'))
    .map(each => each.textContent)"""


def hold_and_move(app, label):
    slider = app.main.get_by_role("slider", name=label, exact=True)
    slider.hover()
    box = slider.bounding_box()
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + box["height"] / 2, steps=4)


@pytest.mark.parametrize("name", SLIDERS)
def test_pictures_and_words_move_in_the_browser_to_where_the_server_would_put_them(app, name):
    address, label, key = SLIDERS[name]
    chart = app.open(f"/{address}").main.locator(f".st-key-{key}")
    app.main.locator("summary").evaluate_all("all => all.forEach(each => each.click())")
    messages, before = app.settle().page.evaluate("messagesSent"), chart.evaluate(SHAPES)
    hold_and_move(app, label)
    said, held = app.settle().main.evaluate(WORDS), chart.evaluate(SHAPES)
    assert held != before and app.page.evaluate("messagesSent") == messages > 0
    expect(app.main.locator(".slopewise-behind")).to_have_count(0)
    for faded in app.main.locator("[class*=st-key-lagging_]").all():
        expect(faded).to_have_css("opacity", "0.45")
    app.page.mouse.up()
    expect(app.page).to_have_url(re.compile(f"{name}="))
    assert app.settle().main.evaluate(WORDS) == said
    expect(app.page.locator("[data-dial-ahead]")).to_have_count(0)
    assert app.reload() and chart.evaluate(SHAPES) == held


def test_the_rows_play_to_the_end(app):
    app.open("/bayes?example=loans&revealed=2").press("Play")
    expect(app.page).to_have_url(re.compile("revealed=5"))
    expect(app.main).to_contain_text("After 5 rows,")

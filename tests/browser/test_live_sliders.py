"""A slider moves its pictures while it is held, and only its release goes to the server."""

import re

import pytest
from playwright.sync_api import expect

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
    app.page.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + box["height"] / 2, steps=2)


def check_slider(app, name, label, key):
    """Hold the page during a drag to what the server draws after it. Returns the chart's shapes."""
    chart = app.main.locator(f".st-key-{key}")
    shut = app.main.locator("details:not([open]) > summary")
    shut.evaluate_all("all => all.forEach(each => each.click())")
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
    # With no dial ahead of the server, a chart shows the server's figure and no frame of the reel.
    expect(app.page.locator("[data-dial-ahead]")).to_have_count(0)
    assert chart.evaluate(SHAPES) == held
    return held


def test_two_sliders_move_one_picture_and_a_reload_draws_it_the_same(app):
    app.open("/likelihood?example=engel")
    check_slider(app, "nudge", "Coefficient θ₁", "bells")
    held = check_slider(app, "stretch", "Spread σ", "bells")
    assert app.reload().main.locator(".st-key-bells").evaluate(SHAPES) == held


@pytest.mark.parametrize(
    ("address", "name", "label", "key"),
    [
        ("/basis?example=nile", "flexibility", "Degree", "summed"),
        ("/regularisation?example=longley", "strength", "Penalty λ", "tuning"),
        ("/logistic?example=breast_cancer", "threshold", "Threshold", "decision"),
    ],
)
def test_pictures_and_words_move_to_where_the_server_puts_them(app, address, name, label, key):
    check_slider(app.open(address), name, label, key)


def test_the_bins_and_the_rows_follow_their_sliders_and_the_rows_play_to_the_end(app):
    check_slider(app.open("/residuals?example=engel"), "bins", "Bins", "histogram")
    check_slider(app.go_to("Bayes", "More models"), "revealed", "Rows", "predictive")
    app.open("/bayes?example=loans&revealed=3").press("Play")
    expect(app.page).to_have_url(re.compile("revealed=5"))
    expect(app.main).to_contain_text("After 5 rows,")

"""What a pointer does to a chart, done by keyboard."""

import pytest
from playwright.sync_api import expect

RANGE = "plot => plot._fullLayout.xaxis.range"
EYE = "plot => plot._fullLayout.scene._scene.getCamera().eye"


def after(chart, keys, reading):
    for key in keys:
        chart.get_by_label("Reset axes").press(key)
    expect(chart).to_have_attribute("aria-busy", "false")
    return chart.locator(".slopewise-plot").evaluate(reading)


def test_keys_zoom_and_move_a_chart_and_hide_a_series(app):
    chart = app.open("/regularisation?example=longley").main.get_by_role("figure").first
    expect(chart.get_by_role("group", name="+ and − zoom, arrows move. L picks")).to_be_attached()
    low, high = after(chart, [], RANGE)
    span = high - low
    assert after(chart, ["+"], RANGE) == pytest.approx([low + span / 10, high - span / 10])
    moved = after(chart, ["-", "ArrowRight"], RANGE)
    assert moved == pytest.approx([low + span / 10, high + span / 10])
    hidden = "plot => plot.data.filter(t => t.visible === 'legendonly').map(t => t.name)"
    [name] = after(chart, "llh", hidden)
    expect(chart.locator("[aria-live]")).to_have_text(f"{name}: hidden")
    assert after(chart, "h", hidden) == []


def test_arrows_turn_the_surface_and_leave_the_step_alone(app):
    chart = app.open("/descent").main.locator("[data-view=surface] .slopewise-chart")
    step = app.main.get_by_role("slider", name="Step", exact=True)
    step.press("Home")
    before, turned = after(chart, [], EYE), after(chart, ["ArrowRight"] * 9, EYE)
    quarter_turn = {"x": -before["y"], "y": before["x"], "z": before["z"]}
    assert turned == pytest.approx(quarter_turn, abs=0.01)
    expect(step).to_have_value("0")

import re
from urllib.parse import parse_qs, urlparse

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from core.tables.examples import examples
from tests.support.awkward_models import AWKWARD_MODELS, HOSTILE_X, HOSTILE_Y

ANSCOMBE = "/playground?play_from=anscombe1"
BLANK = "/playground?example=loans&play_from=blank"
PLACES = [(400 + 45 * (at % 9), 380 + 90 * (at // 9) + 15 * (at % 2)) for at in range(18)]
# From changes that share a message, through ones that cross an answer, to one at a time.
CLICK_PAUSES_MS = [0] * 6 + [35] * 5 + [70] * 4 + [200] * 3
KEY_PAUSES_MS = [200, 200, 70, 70, 35, 35, 0, 0]
X, Y = pd.read_csv(examples()["anscombe"].path)[["x1", "y1"]].to_numpy().T
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


def ready(app):
    expect(app.page.locator(".slopewise-playground")).to_have_attribute("aria-busy", "false")
    return app.settle()


def marks(app, name):
    return app.page.locator(f"[data-mark={name}]")


def centre(app, name, index=0):
    box = marks(app, name).nth(index).bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def score(app, label):
    return app.page.locator(".slopewise-scores > div").filter(has_text=label).locator("strong")


def figure(app, label):
    return float(score(app, label).inner_text().replace(",", "").replace("−", "-"))


def in_address(app, name):
    return parse_qs(urlparse(app.page.url).query).get(name, [""])[0]


def line_of(app):
    return [float(each) for each in in_address(app, "play_line").split(",")]


def hold_and_move(app, start, change):
    app.page.mouse.move(*start)
    app.page.mouse.down()
    app.page.mouse.move(*(start + change), steps=3)


def drag(app, start, change):
    hold_and_move(app, start, np.array(change))
    app.page.mouse.up()
    return ready(app)


def swipe(app, start, change):
    device = app.context.new_cdp_session(app.page)
    for share in np.linspace(0, 1, 5):
        x, y = start + share * np.array(change)
        kind = "touchMove" if share else "touchStart"
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    return ready(app)


def test_the_line_follows_the_mouse_its_squares_add_up_and_the_best_line_can_be_reached(app):
    ready(app.open(ANSCOMBE))
    left, right, place = centre(app, "handle"), centre(app, "handle", 1), centre(app, "place")
    drag(app, right, [0, -70])
    assert centre(app, "handle", 1) - right == pytest.approx([0, -70], abs=1)
    assert centre(app, "handle") == pytest.approx(left, abs=1)
    assert centre(app, "place")[0] > place[0] + 10
    intercept, slope = line_of(app)
    squares = (Y - intercept - slope * X) ** 2
    assert figure(app, "Your area (RSS)") == pytest.approx(squares.sum(), rel=1e-3)
    boxes = marks(app, "square").evaluate_all(
        "all => all.map(each => [each.getBBox().width, each.getBBox().height])"
    )
    widths, heights = np.array(boxes).T
    assert widths == pytest.approx(heights, abs=0.3)
    assert heights**2 / np.sum(heights**2) == pytest.approx(squares / squares.sum(), abs=0.003)
    drag(app, (centre(app, "handle") + centre(app, "handle", 1)) / 2, [0, 30])
    assert line_of(app)[1] == pytest.approx(slope) and line_of(app)[0] < intercept

    assert marks(app, "best").count() == marks(app, "optimum").count() == 0
    ready(app.click("Reveal the best line"))
    expect(score(app, "Best line")).to_have_text(re.compile(r"(3|2.99\d) \+ 0.500\d x"))
    drag(app, centre(app, "place"), centre(app, "optimum") - centre(app, "place"))
    expect(app.main).to_contain_text("you have found the least-squares line")


def test_drags_and_clicks_do_not_wait_for_the_server_and_catch_up_with_it(app):
    cut, slow, waiting = [], [], []

    def relay(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda message: cut or server.send(message))
        server.on_message(
            lambda message: waiting.append((socket, message)) if slow else socket.send(message)
        )

    app.page.route_web_socket(re.compile("stream"), relay)
    ready(app.open(ANSCOMBE + "&play_drag=points"))
    start, before = centre(app, "point"), figure(app, "R²")
    cut.append(True)
    hold_and_move(app, start, np.array([120, 90]))
    assert centre(app, "point") - start == pytest.approx([120, 90], abs=1)
    app.page.mouse.up()
    assert figure(app, "R²") == before
    cut.clear()
    assert figure(ready(app), "R²") < before - 0.2

    # A click made before a reset is answered neither undoes it nor is lost.
    assert in_address(app, "play_points").startswith("1:")
    slow.append(True)
    app.page.get_by_role("button", name="Reset").last.click()
    while not waiting:
        app.page.wait_for_timeout(20)
    app.page.mouse.click(*PLACES[-1])
    while waiting:
        socket, message = waiting.pop(0)
        socket.send(message)
    slow.clear()
    assert marks(ready(app), "point").count() == 12
    assert re.fullmatch("12:[^;]+", in_address(app, "play_points"))


def test_every_click_and_key_on_a_blank_sheet_adds_a_point_and_they_become_a_data_set(app):
    ready(app.open(BLANK))
    for place, pause in zip(PLACES, CLICK_PAUSES_MS, strict=True):
        app.page.mouse.click(*place)
        app.page.wait_for_timeout(pause)
    for pause in KEY_PAUSES_MS:
        app.page.keyboard.press("a")
        app.page.wait_for_timeout(pause)
    count = len(PLACES) + len(KEY_PAUSES_MS)
    assert marks(ready(app), "point").count() == count
    assert len(in_address(app, "play_points").split(";")) == count
    expect(app.page.get_by_role("application")).to_be_focused(timeout=1)
    assert centre(app, "point", 2) == pytest.approx(PLACES[2], abs=1)

    app.page.mouse.click(*PLACES[2])
    ready(app).page.get_by_role("button", name="Delete point").click()
    expect(marks(ready(app), "point")).to_have_count(count - 1)
    r_squared = score(app, "R²").inner_text()
    app.click("Use as data").go_to("Fit")
    expect(app.metric("R²")).to_have_text(r_squared)
    app.choose("Data set", "Loans")
    expect(app.metric("R²")).to_have_text("0.9664")


def test_keys_do_all_that_the_pointer_does_and_the_fit_answers_while_a_point_is_held(app):
    ready(app.open(ANSCOMBE))
    sheet, keyboard = app.page.get_by_role("application"), app.page.keyboard
    sheet.focus()
    for key in ["ArrowRight"] * 7 + ["ArrowUp", "Shift+ArrowUp"]:
        keyboard.press(key)
    intercept, slope = line_of(ready(app))
    assert [intercept + 9 * slope, slope] == pytest.approx([7.665, 0.1])
    ready(app.click("Points"))
    sheet.focus()
    for key in ["n", "Delete", "p", "ArrowDown", "a", "ArrowUp"]:
        keyboard.press(key)
    assert in_address(ready(app), "play_points") == "6:14,9.81;8:;12:15.05,9.96"
    ready(app.click("Reset"))
    assert not in_address(app, "play_points") and marks(app, "point").count() == 11

    before = score(app, "R²").inner_text()
    hold_and_move(app, centre(app, "point"), np.array([200, 100]))
    expect(score(app, "R²")).not_to_have_text(before)
    assert not in_address(app, "play_points")
    app.page.mouse.up()
    x, y = X.copy(), Y.copy()
    x[0], y[0] = map(float, in_address(ready(app), "play_points").removeprefix("1:").split(","))
    assert figure(app, "R²") == pytest.approx(np.corrcoef(x, y)[0, 1] ** 2, abs=1e-4)
    leverage = 1 / 11 + (x[0] - x.mean()) ** 2 / (11 * x.var())
    assert figure(app, "Leverage of point 1") == pytest.approx(leverage, abs=1e-3)
    moved = centre(app, "point")
    app.page.reload()
    assert centre(ready(app), "point") == pytest.approx(moved, abs=1)


def test_a_finger_drags_what_it_holds_and_scrolls_elsewhere(new_app):
    app = ready(new_app(**PHONE).open(ANSCOMBE))
    assert app.main.evaluate("main => main.scrollWidth <= main.clientWidth")
    handle = centre(app, "handle", 1)
    swipe(app, handle, [0, -60])
    assert centre(app, "handle", 1) - handle == pytest.approx([0, -60], abs=1)
    assert line_of(app)[1] > 0
    ready(app.click("Points"))
    point = centre(app, "point", 8)
    swipe(app, point, [40, 50])
    assert centre(app, "point", 8) - point == pytest.approx([40, 50], abs=1)
    space = centre(app, "point", 7) + np.array([0, -110])
    app.page.touchscreen.tap(*space)
    expect(marks(ready(app), "point")).to_have_count(12)
    swipe(app, space + np.array([50, -30]), [0, -120])
    assert app.main.evaluate("main => main.scrollTop") > 50
    assert marks(app, "point").count() == 12


def test_it_fits_a_projector_and_keeps_names_literal(app):
    app.open("/playground").upload("mine.csv", AWKWARD_MODELS["hostile names"]["upload"])
    sheet = ready(app).page.locator("[data-view=sheet]")
    expect(sheet.locator(".xtitle")).to_have_text(HOSTILE_X)
    expect(sheet.locator(".ytitle")).to_have_text(HOSTILE_Y)
    expect(app.main.get_by_text("The total area of the squares")).to_be_in_viewport(ratio=1)

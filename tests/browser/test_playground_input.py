"""Whatever is clicked or typed on the Playground is kept, however it falls among the reruns."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_playground import in_address, marks, ready

BLANK = "/playground?example=loans&play_from=blank"
PLACES = [(400 + 45 * (at % 9), 380 + 90 * (at // 9) + 15 * (at % 2)) for at in range(18)]
KEYS = 8


@pytest.mark.parametrize("pause_ms", [0, 35, 70, 200])
def test_every_click_and_key_adds_its_point_and_the_sheet_keeps_the_focus(app, pause_ms):
    ready(app.open(BLANK))
    for place in PLACES:
        app.page.mouse.click(*place)
        app.page.wait_for_timeout(pause_ms)
    for _ in range(KEYS):
        app.page.keyboard.press("a")
        app.page.wait_for_timeout(pause_ms)
    assert marks(ready(app), "point").count() == len(PLACES) + KEYS
    assert len(in_address(app, "play_points").split(";")) == len(PLACES) + KEYS
    expect(app.page.get_by_role("application")).to_be_focused(timeout=1)


def test_a_click_made_before_a_reset_is_answered_does_not_undo_it(app):
    slow, waiting = [], []

    def relay(socket):
        server = socket.connect_to_server()
        server.on_message(
            lambda message: waiting.append((socket, message)) if slow else socket.send(message)
        )

    app.page.route_web_socket(re.compile("stream"), relay)
    ready(app.open(f"{BLANK}&play_points=1:2,2;2:3,8"))
    slow.append(True)
    app.page.get_by_role("button", name="Reset").last.click()
    while not waiting:
        app.page.wait_for_timeout(20)
    app.page.mouse.click(*PLACES[-1])
    while waiting:
        socket, message = waiting.pop(0)
        socket.send(message)
    slow.clear()
    assert marks(ready(app), "point").count() == 1

"""A teacher and several phones, each in a browser context of its own."""

import io
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.everyone.test_accessibility import RUN_AXE, TAGS
from tests.support.data import as_csv, mixed_frame
from tests.support.server import free_port, serve
from tests.support.sockets import assert_only_loopback
from tests.support.teaching.phones import socket_to, way_in

PHONE = {"width": 375, "height": 667}
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def new_phone(new_app):
    def new_phone(teacher, address=None):
        phone = new_app(teacher.url, viewport=PHONE)
        phone.page.goto(address or way_in(teacher))
        return phone

    return new_phone


def tap(phone, label):
    phone.page.get_by_role("button", name=label).click()


def says(phone, words):
    expect(phone.page.locator("body")).to_contain_text(words)


def send_row(phone, *values):
    for field, value in zip(phone.page.get_by_role("textbox").all(), values, strict=True):
        field.fill(str(value))
    tap(phone, "Send my row")


def test_the_class_is_the_data_through_a_reload_and_a_restart(new_app, new_phone):
    port = free_port()
    with serve(port=port) as server:
        teacher = new_app(server.url).open("/class")
        expect(teacher.main).to_contain_text("--server.address")
        teacher.press("Open a room").field("Column 2").fill(MARKUP)
        link, code = (
            way_in(teacher.press("Start")),
            teacher.page.locator(".slopewise-way-in b").inner_text(),
        )
        phones = [new_phone(teacher) for _ in range(3)] + [new_phone(teacher, f"{server.url}/join")]
        phones[3].page.get_by_role("textbox").fill(code.lower())
        tap(phones[3], "Join")
        for phone, row in zip(
            phones, [(150, 151), ("160,5", 158), (170, 173), (17, 219)], strict=True
        ):
            says(phone, MARKUP)
            send_row(phone, *row)
        says(phones[3], "has to be from 130 to 220")
        expect(teacher.reload().main).to_contain_text("4 students, 3 answered")
        secret = teacher.page.evaluate("JSON.parse(sessionStorage['slopewise room']).secret")
        assert secret not in teacher.page.content() + teacher.page.url + link
        assert_only_loopback(server)
    says(phones[3], "Reconnecting")
    send_row(phones[3], 131, 219)  # while the server is down
    with serve(port=port):
        expect(teacher.main).to_contain_text("4 students, 4 answered")
        phones[0].page.reload()
        says(phones[0], "Your row is in")
        send_row(phones[0], 150, 149)
        says(phones[0], "Your row is in")
        assert way_in(teacher.settle()) == link
        with teacher.popover("Drop a row"):
            teacher.choose("Dropped rows", "Student 4: 131, 219")
        says(phones[3], "set your answer aside")
        results = pd.read_csv(io.BytesIO(teacher.download("Results (CSV)")))
        assert sorted(results[MARKUP]) == [149, 158, 173, 219] and results["dropped"].sum() == 1
        r_squared = results.query("dropped == 0").iloc[:, -2:].corr().iloc[0, 1] ** 2
        expect(teacher.press("Use as the data set").metric("R²")).to_have_text(f"{r_squared:.4f}")


def test_guesses_samples_and_a_lessons_poll(app, new_phone):
    teacher = app.open("/class").press("Open a room")
    one, other = new_phone(teacher), new_phone(teacher)
    teacher.click("Guess the line").press("Start")
    box = one.page.locator("svg").bounding_box()
    for across, up in ((0.25, 0.65), (0.9, 0.3)):
        one.page.mouse.click(box["x"] + across * box["width"], box["y"] + up * box["height"])
    other.page.get_by_label("Right end").press("Home")
    for phone in (one, other):
        tap(phone, "Send my line")
    other.page.evaluate(Axe().axe_script)
    assert other.page.evaluate(RUN_AXE, [[], TAGS]) == []
    expect(teacher.main).to_contain_text("2 answered")
    teacher.press("Reveal").page.get_by_role("radio", name="Descent").click()
    says(one, "place 1 of 2")
    expect(teacher.main).to_contain_text("2 passed")

    teacher.click("Draw a sample").press("Start")
    tap(one, "Draw my sample")
    expect(teacher.main).to_contain_text("1 answered")
    expect(teacher.press("Rehearse").press("Reveal").main).to_contain_text("of 31 intervals missed")
    says(one, "30 simulated students")

    teacher.go_to("Lessons", "Teach").page.get_by_role("button", name="Start").nth(6).click()
    tap(one, "longer bill")
    tap(other, "shorter bill")
    bar = teacher.page.get_by_test_id("stBottom")
    expect(bar).to_contain_text("2 answered")
    expect(bar.get_by_role("figure")).to_have_count(0)
    expect(
        teacher.press("Reveal").page.get_by_role("img", name="which 1 of 2 chose")
    ).to_be_visible()
    says(other, "You said “The one with the shorter bill”")


def test_a_sent_view_holds_only_what_it_uses_and_spares_a_students_work(app, new_phone):
    teacher = app.open("/class").press("Open a room")
    student = new_phone(teacher)
    teacher.upload("marks.csv", as_csv(mixed_frame()[[*"gay"]])).go_to("Fit")
    with teacher.popover("Follow me"):
        expect(teacher.page.get_by_test_id("stPopoverBody")).to_contain_text("with a and y.")
        teacher.press("Send it to everyone")
    ticket = student.page.get_by_role("link", name="Fit").get_attribute("href")
    student.page.set_viewport_size({"width": 1280, "height": 720})
    student.open().upload("marks.csv", b"x,y\n1,2\n2,5\n3,5")
    expect(student.open(f"/{ticket}").metric("R²")).to_have_text(teacher.metric("R²").inner_text())
    expect(student.choose("Data set", "↑ marks.csv").metric("R²")).to_have_text("0.7500")


def test_a_socket_is_refused_past_each_limit_and_sees_only_its_own_room(app):
    teacher = app.open("/class").press("Open a room").press("Start")
    (key,) = parse_qs(urlsplit(way_in(teacher)).query)["key"]
    with socket_to(app.url, key=key) as exchange:
        now = exchange()["screen"]["round"]
        assert "too late" in exchange(round="another room’s", answer=[170, 170])["fault"]
        replies = [exchange(round=now, answer=[170, 170]) for _ in range(20)]
        assert replies[0]["own"]["answer"] == [170, 170] and "20 answers" in replies[-1]["refused"]
    with socket_to(app.url, key=key) as exchange:
        assert exchange()["own"] == {}
        assert "1,000 characters" in exchange(answer="9" * 1_000)["refused"]
    with socket_to(app.url, secret=key) as exchange:  # the key is no secret
        assert "refused" in exchange()
    teacher.click("Lock the room")
    with socket_to(app.url, key=key) as exchange:
        assert "locked" in exchange()["refused"]
    teacher.page.get_by_test_id("stPopoverButton").filter(has_text="Close").click()
    expect(teacher.press("Close the room").main).to_contain_text("Open a room")
    with socket_to(app.url, key=key) as exchange:
        assert "not open" in exchange()["refused"]

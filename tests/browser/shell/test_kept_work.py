"""A tab's work outlasts a reload, an expired session and a restart, and no more."""

import json
from contextlib import ExitStack
from urllib.parse import quote

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from playwright.sync_api import expect

from tests.support.browser import PATIENCE_MS
from tests.support.data import as_csv, mixed_frame
from tests.support.server import FROM_CHECKOUT, free_port, serve
from tests.support.sockets import assert_only_loopback

FRAME = mixed_frame()[[*"ay"]]


def r_squared(frame, formula="y ~ a + I(a**2)"):
    return f"{smf.ols(formula, frame).fit().rsquared:.4f}"


def with_work(app, name="mine.csv", frame=FRAME):
    """On the Data page: an upload, a quadratic, and the second row excluded."""
    return app.upload(name, as_csv(frame)).type("Degree", 2).untick_row(2)


def test_a_reload_keeps_an_upload_and_back_returns_to_it(app):
    with_work(app.open()).go_to("Fit").reload()
    expect(app.metric("R²")).to_have_text(r_squared(FRAME.drop(1)))
    app.choose("Data set", "Loans").reload()
    expect(app.metric("R²")).to_have_text("0.9664")
    expect(app.back().metric("R²")).to_have_text(r_squared(FRAME.drop(1)))
    expect(app.back().page).to_have_title("Data · Slopewise")
    expect(app.open("/fit").field("Data set")).to_have_value("↑ mine.csv")
    assert "mine.csv" not in str(app.context.storage_state())
    other_tab = app.context.new_page()
    other_tab.goto(app.page.url)
    expect(other_tab.get_by_test_id("stMain")).to_contain_text("do not carry uploads")
    other_tab.close()  # so that the window can serve the next test


def test_from_a_servers_first_link_work_outlasts_an_expired_session_and_a_restart(new_app):
    port, forgetful = free_port(), (*FROM_CHECKOUT, "--server.disconnectedSessionTTL", "0")
    lost = FRAME.head(60)
    with serve(forgetful, port=port) as server:
        app = new_app(server.url)
        app.page.add_init_script(
            "window.WebSocket = class extends WebSocket {"
            " constructor(...all) { super(...all); window.socket = this; } }"
        )
        app.open("/residuals?example=nile&bins=9")
        expect(app.page).to_have_title("Residuals · Slopewise")
        expect(app.page.get_by_role("link", name="Descent")).to_be_visible()
        expect(app.page.get_by_role("dialog")).to_have_count(0)
        assert app.page.url.endswith("/residuals?example=nile&bins=9")
        assert_only_loopback(server)

        with_work(app.go_to("Data"))
        with app.new_session():
            app.page.evaluate("socket.close()")
        expect(app.go_to("Fit").go_to("Data").main).to_contain_text("You excluded row 2")
        app.page.evaluate("() => { IDBObjectStore.prototype.put = () => { throw Error('full'); }}")
        with_work(app, "lost.csv", lost).choose("Data set", "↑ mine.csv").go_to("Fit")
    with ExitStack() as running:
        with app.new_session():
            running.enter_context(serve(port=port))
        app.type("Degree", 1)
        expect(app.metric("R²")).to_have_text(r_squared(FRAME.drop(1), "y ~ a"))

        # The file that the tab could not keep is asked for again, and its work waits for it.
        app.choose("Data set", "↑ lost.csv").reload()
        expect(app.main).to_contain_text("could not bring back lost.csv")
        app.upload("renamed.csv", as_csv(lost))
        expect(app.metric("R²")).to_have_text(r_squared(lost.drop(1)))


def files_in_the_tab(app):
    """Their sizes, and whether any shows its text."""
    return app.page.evaluate(
        """async () => {
            const outcome = (request) =>
                new Promise((done) => request.onsuccess = () => done(request.result));
            const files = await outcome((await outcome(indexedDB.open('slopewise')))
                .transaction('files').objectStore('files').getAll());
            const start = (file) => new TextDecoder().decode(file.slice(0, 100));
            return files.map((file) => [file.byteLength, start(file).includes('a,y')]);
        }"""
    )


def test_a_large_upload_outlasts_reloads_and_a_restart_and_can_be_removed(
    new_app, monkeypatch, tmp_path
):
    a = np.random.default_rng(0).normal(size=(2, 13_500))
    frame = pd.DataFrame({"a": a[0], "y": a[0] + a[1]})
    header, rows = as_csv(frame).split(b"\n", 1)
    (path := tmp_path / "large.csv").write_bytes(header + b"\n" + rows * 100)
    size, port = path.stat().st_size, free_port()
    assert size > 50e6
    monkeypatch.setenv("SLOPEWISE_UPLOADS_MB", str(1.5 * size / 1e6))
    with serve(port=port) as server:
        app = new_app(server.url).open("/fit")
        app.sidebar.locator("input[type=file]").set_input_files(path)
        expect(app.metric("Rows used")).to_have_text("1,350,000")
        for _ in range(2):
            expect(app.settle().reload().metric("R²")).to_have_text(r_squared(frame, "y ~ a"))
        while not files_in_the_tab(app):
            app.settle()
        assert files_in_the_tab(app) == [[size + 28, False]]  # sealed
    with serve(port=port):
        expect(app.reload().metric("R²")).to_have_text(r_squared(frame, "y ~ a"))
        with app.reload().popover("Remove"):
            app.press("Remove it")
        expect(app.main).to_contain_text("large.csv is removed")
        assert files_in_the_tab(app) == []
        path.write_bytes(header + b"\n" + rows * 99)
        other_tab = app.context.new_page()
        other_tab.goto(f"{server.url}/fit")
        other_tab.locator(".st-key-page_title").wait_for(timeout=PATIENCE_MS)
        other_tab.wait_for_function("hasSettled()", polling=25, timeout=PATIENCE_MS)
        other_tab.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(path)
        rows_used = other_tab.get_by_test_id("stMetric").filter(has_text="Rows used")
        expect(rows_used).to_contain_text("1,336,500")


def test_edits_too_many_for_an_address_survive_a_reload(app, new_app):
    edits = quote(json.dumps({"excluded_rows": list(range(1000, 2200))}, separators=(",", ":")))
    app.open(f"/?example=co2&edits={edits}")
    expect(app.main).to_contain_text("too many for a link")
    assert len(app.page.url) < 8_100
    expect(app.reload().main).to_contain_text("1,200 rows excluded")
    expect(app.main).not_to_contain_text("no room")
    shared = new_app().open(app.page.url.removeprefix(app.url))
    expect(shared.main).to_contain_text("no room for its edits")


def test_a_link_does_not_wipe_edits_to_its_example(app):
    app.open("/?example=loans").untick_row(2).open("/fit?present=true")
    expect(app.metric("Rows used")).to_have_text("4")
    expect(app.open("/fit?example=loans").main).to_contain_text("in the menu, as Loans (2)")
    expect(app.metric("Rows used")).to_have_text("5")
    expect(app.choose("Data set", "Loans (2)").metric("Rows used")).to_have_text("4")


def test_rows_to_predict_for_survive_a_reload(app):
    rows = {"name": "new.csv", "mimeType": "text/csv", "buffer": b"Income\n500\n900\n"}
    app.open("/predict?example=engel&new_rows=upload")
    app.main.locator("input[type=file]").set_input_files(rows)
    expect(app.main).to_contain_text("2 predictions for 2 rows")
    expect(app.settle().reload().main).to_contain_text("2 predictions for 2 rows")


def test_a_mistyped_class_does_not_make_the_model_linear(app):
    app.open().upload("mine.csv", as_csv(FRAME.assign(y=np.arange(80) % 2)))
    expect(app.edit_last_cell(1, "11").go_to("Fit").main).to_contain_text(
        "probability that y is 1."
    )


def test_a_browser_that_refuses_storage_still_works(app):
    app.page.add_init_script(
        "for (const name of ['getItem', 'setItem']) { const real = Storage.prototype[name];"
        " Storage.prototype[name] = function (key, ...rest) {"
        " if (key.startsWith('slopewise')) throw new Error('refused');"
        " return real.call(this, key, ...rest); } }"
    )
    expect(with_work(app.open()).go_to("Fit").metric("R²")).to_have_text(r_squared(FRAME.drop(1)))
    expect(app.reload().main).to_contain_text("this tab does not hold that one")


def test_the_grid_keeps_its_place_and_one_edit_can_be_undone(app):
    lines = (f"{row % 7},5;{1 + row // 10}.{row % 10}00\n" for row in range(90))
    app.open().upload("mine.csv", "".join(["x;y\n", *lines]).encode())
    scroller = app.main.locator(".dvn-scroller")
    scroller.evaluate("grid => grid.scrollTop = 35 * 40")
    app.settle().edit_last_cell(2, "1.250").untick_row(3).edit_last_cell(4, "7")
    expect(scroller).to_have_js_property("scrollTop", 35 * 40)
    app.choose("Withdraw one edit", "Row 44, y: 7")
    expect(scroller).to_have_js_property("scrollTop", 35 * 40)
    expect(app.edit_last_cell(5, "abc").main).to_contain_text("“abc” in row 45 does not suit y")
    expect(scroller).to_have_js_property("scrollTop", 35 * 40)
    expect(app.main).to_contain_text("You edited 1 cell: y in row 42.")
    frame = pd.DataFrame({"a": np.arange(90) % 7, "y": 1000 + 100 * np.arange(90)}).drop(42)
    frame.loc[41, "y"] = 1250
    expect(app.go_to("Fit").metric("R²")).to_have_text(r_squared(frame, "y ~ a"))

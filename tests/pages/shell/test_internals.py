"""Each use of Streamlit's private parts works on the installed release, and survives without it.

The parts are those of a real runtime on an event loop, with no socket.
"""

import asyncio
import sys
import threading
from importlib import import_module
from unittest.mock import Mock

import pyarrow
import pytest
import streamlit as st
from streamlit import cli_util, net_util
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.NewSession_pb2 import NewSession
from streamlit.runtime import Runtime, RuntimeConfig, app_session
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from streamlit.testing.v1 import AppTest

from pages._ui import internals
from tests.support.pages import components, metrics, open_page
from tests.support.server import ROOT

PATCHED = [
    (net_util, "get_external_ip"),
    (AppSession, "_call_soon_on_event_loop"),
    (AppSession, "_clear_queue"),
    (app_session, "_populate_theme_msg"),
]


@pytest.fixture(autouse=True)
def _leave_streamlit_as_it_was(monkeypatch):
    for owner, name in PATCHED:
        monkeypatch.setattr(owner, name, getattr(owner, name))
    monkeypatch.setattr(internals, "_failed", set())
    monkeypatch.setattr(pyarrow, "set_memory_pool", Mock())
    monkeypatch.setattr(cli_util, "open_browser", Mock())
    monkeypatch.setattr(Runtime, "_instance", None)


def on_a_server(check):
    """Await `check(server)`, and fail if any of the loop's callbacks raised."""

    async def main():
        raised = []
        asyncio.get_running_loop().set_exception_handler(lambda _, error: raised.append(error))
        files = MemoryMediaFileStorage("/media"), MemoryUploadedFileManager("/upload")
        server = Runtime(RuntimeConfig(str(ROOT / "app.py"), *files))
        await server.start()
        try:
            await check(server)
        finally:
            server.stop()
            await server.stopped
        assert not raised

    asyncio.run(main())


def visit(server, and_leave=False):
    name = server.connect_session(Mock(), {})
    session = server._session_mgr.get_session_info(name).session
    session.session_state["file"] = b"large"
    if and_leave:
        server.disconnect_session(name)
    return session


def holds_its_file(session):
    return "file" in session.session_state


# The contracts


def test_streamlit_asks_nobody_for_its_public_address(monkeypatch):
    from streamlit.web.server import server_util

    asked = []
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    monkeypatch.setattr(net_util, "get_external_ip", lambda: asked.append("once"))
    server_util.is_url_from_allowed_origins("http://elsewhere.test")
    internals.stay_offline()
    assert not server_util.is_url_from_allowed_origins("http://elsewhere.test")
    assert asked == ["once"]


def test_the_welcome_gives_the_address_and_opens_it(monkeypatch, capsys):
    options = {"server.address": "127.0.0.1", "server.headless": False}
    monkeypatch.setattr(st, "get_option", options.get)
    internals.welcome()
    (url,) = cli_util.open_browser.call_args.args
    assert url.startswith("http://127.0.0.1:") and url in capsys.readouterr().out


def test_a_pages_elements_reach_the_loop_in_order_and_wake_it_once(monkeypatch):
    async def check(server):
        internals.send_in_batches()
        session, loop, arrived = visit(server), asyncio.get_running_loop(), asyncio.Queue()
        assert session._message_enqueued_callback.__name__ == "ask_to_send"
        monkeypatch.setattr(loop, "call_soon_threadsafe", Mock(wraps=loop.call_soon_threadsafe))

        def page():
            for number in range(5):
                session._call_soon_on_event_loop(lambda each=number: arrived.put_nowait(each))

        (thread := threading.Thread(target=page)).start()
        thread.join()
        assert loop.call_soon_threadsafe.call_count == 1
        assert [await asyncio.wait_for(arrived.get(), 30) for _ in range(5)] == [*range(5)]

    on_a_server(check)


@pytest.mark.parametrize(
    ("next_run", "sent"), [(["board"], ["before", "after"]), (None, ["after"])]
)
def test_a_fragments_run_drops_nothing_that_the_run_before_it_drew(next_run, sent):
    def drawn(text):
        element = {"markdown": {"body": text}}
        delta = {"fragment_id": "board", "new_element": element}
        return ForwardMsg(delta=delta, metadata={"delta_path": [0, 1]})

    async def check(server):
        internals.keep_fragments_drawn()
        session = visit(server)
        session._enqueue_forward_msg(drawn("before"))
        session._clear_queue(next_run)
        session._enqueue_forward_msg(drawn("after"))
        queue = session.flush_browser_queue()
        assert [each.delta.new_element.markdown.body for each in queue] == sent

    on_a_server(check)


def test_the_theme_that_is_read_once_is_the_one_that_streamlit_would_send():
    def sent():
        theme = (message := NewSession()).custom_theme
        app_session._populate_theme_msg(theme)
        app_session._populate_theme_msg(theme.light, "theme.light")
        app_session._populate_theme_msg(theme.sidebar, "theme.sidebar")
        return message

    before = sent()
    internals.read_theme_once()
    assert sent() == sent() == before and before.custom_theme.light.primary_color
    assert not internals._failed


def test_a_session_that_was_left_is_ended_and_one_in_use_is_not():
    async def check(server):
        left, present = visit(server, and_leave=True), visit(server)
        for name in (left.id, present.id, "none such"):
            internals.end_session_if_left(name)
        await asyncio.sleep(0)
        assert holds_its_file(present) and not holds_its_file(left) and not internals._failed

    on_a_server(check)


def test_an_expired_session_is_freed_with_no_further_visitor():
    async def check(server):
        left, present = visit(server, and_leave=True), visit(server)
        cache = server._session_mgr._session_storage._cache
        expire = cache.expire
        cache.expire = lambda *_: expire(cache.timer() + cache.ttl + 1)
        internals.free_expired_sessions()
        await asyncio.sleep(0)
        assert holds_its_file(present) and not holds_its_file(left) and not internals._failed

    on_a_server(check)


def test_a_run_knows_its_session_its_cause_and_its_uploads():
    def script(upload):
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        from pages._ui import internals

        context = get_script_run_ctx()
        files, found = context.uploaded_file_mgr, st.session_state
        files.add_file(context.session_id, upload)
        internals.release_upload(upload.file_id)
        found["left"] = files.get_files(context.session_id, [upload.file_id])
        found["is_named"] = internals.session_id() == context.session_id
        found["went back"] = [internals.went_back()]
        context.is_history_navigation = True
        found["went back"].append(internals.went_back())

    upload = UploadedFileRec("id", "a.csv", "text/csv", b"x,y")
    found = AppTest.from_function(script, args=(upload,), default_timeout=60).run().session_state
    assert found["left"] == [] and found["is_named"] and found["went back"] == [False, True]
    assert not internals._failed


def test_streamlit_offers_its_katex():
    assert (ROOT / st.__path__[0] / "static" / internals.katex_address()).is_file()


# Without the private parts

SERVER, MANAGER = "the server", "its manager of sessions"
PARTS = {
    "stay_offline": ["streamlit.net_util:get_external_ip"],
    "welcome": [
        "streamlit.web.server.server_util:get_display_address",
        "streamlit.web.server.server_util:get_url",
        "streamlit.cli_util:open_browser",
    ],
    "send_in_batches": [
        "streamlit.runtime:get_instance",
        "streamlit.runtime.app_session:AppSession._call_soon_on_event_loop",
        "streamlit.runtime:Runtime._get_async_objs",
        f"{SERVER}:_session_mgr",
        f"{MANAGER}:_message_enqueued_callback",
    ],
    "keep_fragments_drawn": ["streamlit.runtime.app_session:AppSession._clear_queue"],
    "read_theme_once": ["streamlit.runtime.app_session:_populate_theme_msg"],
    "free_expired_sessions": [
        "streamlit.runtime:Runtime._get_async_objs",
        f"{MANAGER}:_storage_lock",
        f"{MANAGER}:_session_storage._cache",
    ],
    "end_session_if_left": [
        "streamlit.runtime:Runtime._get_async_objs",
        f"{SERVER}:_session_mgr",
    ],
}


@pytest.mark.parametrize("harm", ["removed", "changed"])
@pytest.mark.parametrize(("use", "part"), [(use, part) for use in PARTS for part in PARTS[use]])
def test_without_a_part_streamlit_is_left_as_it_is_and_the_log_says_so(use, part, harm, caplog):
    async def check(server):
        home, path = part.split(":")
        owner = {SERVER: server, MANAGER: server._session_mgr}.get(home) or import_module(home)
        *way, name = path.split(".")
        for step in way:
            owner = getattr(owner, step)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(st, "get_option", {"server.headless": False}.get)
            if harm == "removed":
                patch.delattr(owner, name)
            else:
                patch.setattr(owner, name, lambda *, something_new: None)
            before = [getattr(*each, None) for each in PATCHED]
            getattr(internals, use)(*(["a session"] if use == "end_session_if_left" else []))
            await asyncio.sleep(0)
            assert [getattr(*each, None) for each in PATCHED] == before

    on_a_server(check)
    assert caplog.text.count("Slopewise does without") == 1


def test_the_app_starts_and_draws_with_no_private_part_to_import(monkeypatch, capsys):
    from pages._ui.server import lifespan

    def refuse(name, names=None, *more, **keywords):
        if name.startswith("streamlit") and (names or {}).get("__name__") == internals.__name__:
            raise ImportError(name)
        return stock(name, names, *more, **keywords)

    async def start():
        async with lifespan(None):
            pass

    stock = __import__
    monkeypatch.setattr("builtins.__import__", refuse)
    for name in ("gc", "threadpool_limits"):  # which would outlast this test
        monkeypatch.setattr(sys.modules[lifespan.__module__], name, Mock())
    asyncio.run(start())
    assert "Slopewise is at http://localhost:" in capsys.readouterr().out
    app = open_page("fit", upload=b"x,y\n1,3\n2,5\n3,7\n4,9\n5,11\n")
    assert float(metrics(app)["R²"]) == 1
    assert {"went_back", "release_upload", "send_in_batches"} <= internals._failed


def test_without_its_context_a_session_still_has_a_name_of_its_own(monkeypatch):
    def script():
        import streamlit as st

        from pages._ui.internals import session_id

        st.text(session_id())

    monkeypatch.setattr(internals, "_run_context", object)
    one, other = (AppTest.from_function(script, default_timeout=60).run() for _ in range(2))
    assert one.text[0].value == one.run().text[0].value != other.text[0].value


def test_without_katex_the_formulas_are_still_sent(monkeypatch, tmp_path):
    monkeypatch.setattr(st, "__file__", str(tmp_path / "__init__.py"))
    internals.katex_address.__wrapped__.cache_clear()
    parts = components(open_page("likelihood"), "words")
    assert any("data-tex" in part["content"] and part["katex"] == "" for part in parts)

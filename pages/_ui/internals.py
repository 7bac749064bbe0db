"""The only use of Streamlit's private parts.

Each function imports the parts that it needs, and a patch checks them all before it changes one.
If a release of Streamlit has changed a part, the function logs that and leaves Streamlit as it is.
"""

import gc
import inspect
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from secrets import token_hex
from threading import Lock, get_ident
from typing import Any, ParamSpec, TypeVar

import pyarrow
import streamlit as st

P = ParamSpec("P")
T = TypeVar("T")

_SWEEP_SECONDS, _BATCH_SECONDS = 15, 0.035
_failed: set[str] = set()


def _softly(
    instead: Callable[[], Any] = lambda: None,
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Make a function answer with `instead()` if it fails, and log its first failure."""

    def guard(function: Callable[P, T]) -> Callable[P, T]:
        @wraps(function)
        def guarded(*arguments: P.args, **keywords: P.kwargs) -> T:
            try:
                return function(*arguments, **keywords)
            except Exception as error:
                if (name := function.__name__) not in _failed:
                    _failed.add(name)
                    said = "Slopewise does without %s on Streamlit %s: %r"
                    logging.getLogger(__name__).warning(said, name, st.__version__, error)
                return instead()

        return guarded

    return guard


def _expect(function: Callable[..., Any], *parameters: str) -> None:
    """Raise unless a function takes just these parameters, as what stands in for it does."""
    if tuple(inspect.signature(function).parameters) != parameters:
        raise TypeError(f"{function.__name__} has other parameters")


def _run_context() -> Any:
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx()


def _server() -> Any:
    from streamlit.runtime import get_instance

    return get_instance()


@_softly()
def stay_offline() -> None:
    """Stop Streamlit from asking an outside service for this machine's public address.

    It would, to print that address when headless on 0.0.0.0, and to judge a WebSocket that another
    site opens. With no answer it prints none, and refuses the socket as it would anyway.
    """
    from streamlit import net_util

    _expect(net_util.get_external_ip)
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def welcome() -> None:
    """Give the address, and open it. Streamlit's own welcome is off, as it advertises too."""
    url = _address()
    print(f"Slopewise is at {url}. Press Ctrl+C here to stop it.", flush=True)
    if not st.get_option("server.headless"):
        _open_browser(url)


@_softly(lambda: f"http://localhost:{st.get_option('server.port')}")
def _address() -> str:
    from streamlit.web.server.server_util import get_display_address, get_url

    return get_url(get_display_address(st.get_option("server.address") or "::"))


@_softly()
def _open_browser(url: str) -> None:
    from streamlit.cli_util import open_browser

    open_browser(url)


@_softly(lambda: "")
@cache
def katex_address() -> str:
    """Return where this server offers the KaTeX of `st.latex`, whose styles every page has."""
    static = Path(st.__file__).parent / "static"
    return next(static.glob("static/js/rehype-katex.*.js")).relative_to(static).as_posix()


@_softly()
def send_in_batches() -> None:
    """Send elements in batches. Streamlit wakes its event loop for each, which slows the page."""
    from streamlit.runtime.app_session import AppSession

    server, lock, waiting = _server(), Lock(), list[Callable[[], None]]()
    shared, loops_thread, manager = server._get_async_objs(), get_ident(), server._session_mgr
    loop, send_now = shared.eventloop, shared.need_send_data.set
    _expect(AppSession._call_soon_on_event_loop, "self", "callback")
    _expect(wake_and_send := manager._message_enqueued_callback)

    def hand_over() -> None:
        with lock:
            for callback in waiting:
                loop.call_soon(callback)
            waiting.clear()

    def add(self: AppSession, callback: Callable[[], None]) -> None:
        with lock, suppress(RuntimeError):  # the loop is closed
            if not waiting:
                loop.call_soon_threadsafe(loop.call_later, _BATCH_SECONDS, hand_over)
            waiting.append(callback)

    def ask_to_send() -> None:
        is_awake = get_ident() == loops_thread
        (send_now if is_awake else wake_and_send)()

    AppSession._call_soon_on_event_loop = add  # type: ignore[method-assign]
    manager._message_enqueued_callback = ask_to_send


@_softly()
def keep_fragments_drawn() -> None:
    """Send all that a finished run drew, even if a fragment is about to draw its part again.

    Streamlit would drop that part but still say that the run was whole. The browser then takes
    the fragment off the page for a moment, and with it the keyboard's focus.
    """
    from streamlit.runtime.app_session import AppSession

    _expect(clear := AppSession._clear_queue, "self", "fragment_ids_this_run")

    def spare_fragments(self: AppSession, fragments: list[str] | None = None) -> None:
        clear(self, ["no such fragment"] if fragments else None)

    AppSession._clear_queue = spare_fragments  # type: ignore[assignment]


@_softly()
def read_theme_once() -> None:
    """Write the theme once. Streamlit searches all its options for it, six times a click."""
    from streamlit.proto.NewSession_pb2 import CustomThemeConfig
    from streamlit.runtime import app_session

    _expect(populate := app_session._populate_theme_msg, "msg", "section")

    @cache
    def written(section: str) -> CustomThemeConfig:
        populate(theme := CustomThemeConfig(), section)
        return theme

    def copy_theme(msg: CustomThemeConfig, section: str = "theme") -> None:
        if (theme := written(section)).ByteSize():
            msg.MergeFrom(theme)

    app_session._populate_theme_msg = copy_theme


@_softly(lambda: False)
def went_back() -> bool:
    """Return whether Back or Forward caused this run."""
    return bool(_run_context().is_history_navigation)


@_softly(lambda: st.session_state.setdefault("name of the session", token_hex(8)))
def session_id() -> str:
    return str(_run_context().session_id)


@_softly()
def end_session_if_left(session: str) -> None:
    """End a session that a reload has left behind. Streamlit would keep it for a reconnection."""
    server = _server()

    @_softly()
    def end_session() -> None:
        left = server._session_mgr.get_session_info(session)
        if left and not server.is_active_session(session):
            server.close_session(session)
            left.session.session_state.clear()

    server._get_async_objs().eventloop.call_soon_threadsafe(end_session)


@_softly()
def release_upload(file_id: str) -> None:
    """Drop Streamlit's own copy of an upload, which it would keep until the session ends."""
    context = _run_context()
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)


@_softly()
def free_expired_sessions() -> None:
    """Free sessions as they expire. Streamlit does so only when the next visitor comes or goes."""
    # Arrow's own allocator never gives back what a thread that has ended took.
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())
    server = _server()
    loop, manager = server._get_async_objs().eventloop, server._session_mgr

    @_softly()
    def sweep_sessions(known: set[str]) -> None:
        with manager._storage_lock:
            expired = manager._session_storage._cache.expire()
        while expired:
            session = expired.pop()[1].session
            session.shutdown()
            session.session_state.clear()
        present = {each.session.id for each in manager.list_sessions()}
        if known - present:
            loop.call_soon(_give_memory_back)
        loop.call_later(_SWEEP_SECONDS, sweep_sessions, present)

    loop.call_soon_threadsafe(sweep_sessions, set[str]())


def _give_memory_back() -> None:
    gc.collect()
    pyarrow.system_memory_pool().release_unused()

"""The only use of Streamlit's private parts, which is why its version is capped."""

import gc
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from threading import Lock, get_ident
from typing import Any

import pyarrow
from streamlit import cli_util, config, net_util, runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SafeSessionState
from streamlit.web import cli
from streamlit.web.server import server_util
from streamlit.web.server.starlette import starlette_gzip_middleware as compression

_streamlit_skips = compression._should_bypass_gzip
_whole_state = vars(SafeSessionState)["filtered_state"].fget
_LATER_SCRIPT = re.compile(r"/static/js/(?!index\.)")
_SWEEP_SECONDS, _BATCH_SECONDS = 15, 0.035


def stay_offline() -> None:
    """Stop Streamlit from asking an outside service for this machine's public address.

    It would, to print that address when headless on 0.0.0.0, and to judge a WebSocket that another
    site opens. With no answer it prints none, and refuses the socket as it would anyway.
    """
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def welcome() -> None:
    """Give the address, and open it. Streamlit's own welcome is off, as it advertises too."""
    host = server_util.get_display_address(config.get_option("server.address") or "::")
    url = server_util.get_url(host)
    print(f"Slopewise is at {url}. Press Ctrl+C here to stop it.", flush=True)
    if not config.get_option("server.headless"):
        cli_util.open_browser(url)


def compress_scripts() -> None:
    """Streamlit sends its own uncompressed, and the grid's alone are 1.5 MB.

    Its first is left so: a whole class asks for it at once, and would wait for each other.
    """
    compression._should_bypass_gzip = lambda path, base_url="": (
        _streamlit_skips(path, base_url) and not _LATER_SCRIPT.search(path)
    )


def send_in_batches() -> None:
    """Streamlit wakes its event loop for each element, and the two fight for the interpreter."""
    server, lock, waiting = runtime.get_instance(), Lock(), list[Callable[[], None]]()
    shared, loops_thread = server._get_async_objs(), get_ident()
    loop = shared.eventloop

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
        (shared.need_send_data.set if is_awake else server._enqueued_some_message)()

    AppSession._call_soon_on_event_loop = add  # type: ignore[method-assign]
    server._session_mgr._message_enqueued_callback = ask_to_send  # type: ignore[attr-defined]


def read_theme_once() -> None:
    """Streamlit searches all its options for each of six themes, on every run."""
    config.get_options_for_section = cache(config.get_options_for_section)


def read_state_by_key() -> None:
    """Most inputs copy the session's whole state to look up their own key."""
    SafeSessionState.filtered_state = property(_StateView)  # type: ignore[assignment,method-assign]


class _StateView(Mapping[str, Any]):
    def __init__(self, state: SafeSessionState) -> None:
        self._state = state

    def __getitem__(self, key: str) -> Any:
        return self._state[key]

    def __iter__(self) -> Iterator[str]:
        return iter(_whole_state(self._state))

    def __len__(self) -> int:
        return len(_whole_state(self._state))


def serve(arguments: list[str]) -> None:
    cli.main(["run", *arguments], prog_name="streamlit")


def went_back() -> bool:
    """Whether Back or Forward caused this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def end_session_if_left(session: str) -> None:
    """Streamlit keeps one that a reload has left behind, in case it should connect again."""
    server = runtime.get_instance()
    manager: Any = server._session_mgr

    def end() -> None:
        if not server.is_active_session(session) and (left := manager.get_session_info(session)):
            server.close_session(session)
            left.session.session_state.clear()

    server._get_async_objs().eventloop.call_soon_threadsafe(end)


def release_upload(file_id: str) -> None:
    """Streamlit would keep its own copy until the session ends."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def free_expired_sessions() -> None:
    """Streamlit drops one only when the next visitor comes or goes."""
    server = runtime.get_instance()
    loop = server._get_async_objs().eventloop
    manager: Any = server._session_mgr
    # Arrow's own allocator never gives back what a thread that has ended took.
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())

    def sweep(known: set[str]) -> None:
        with manager._storage_lock:
            expired = manager._session_storage._cache.expire()
        while expired:
            session = expired.pop()[1].session
            session.shutdown()
            session.session_state.clear()
        present = {each.session.id for each in manager.list_sessions()}
        if known - present:
            loop.call_soon(_give_memory_back)
        loop.call_later(_SWEEP_SECONDS, sweep, present)

    loop.call_soon_threadsafe(sweep, set())


def _give_memory_back() -> None:
    gc.collect()
    pyarrow.system_memory_pool().release_unused()

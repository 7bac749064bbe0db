"""The only use of Streamlit's private parts, which is why its version is capped."""

import re

from streamlit import net_util
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web import cli
from streamlit.web.server.starlette import starlette_gzip_middleware as compression

_streamlit_skips = compression._should_bypass_gzip
_LATER_SCRIPT = re.compile(r"/static/js/(?!index\.)")


def stay_offline() -> None:
    """Stop Streamlit from asking an outside service for this machine's public address.

    It would, to print that address when headless on 0.0.0.0, and to judge a WebSocket that another
    site opens. With no answer it prints none, and refuses the socket as it would anyway.
    """
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def compress_scripts() -> None:
    """Streamlit sends its own uncompressed, and the grid's alone are 1.5 MB.

    Its first script is left so: it is on its way before any of this app has run.
    """
    compression._should_bypass_gzip = lambda path, base_url="": (
        _streamlit_skips(path, base_url) and not _LATER_SCRIPT.search(path)
    )


def serve(arguments: list[str]) -> None:
    cli.main(["run", *arguments], prog_name="streamlit")


def went_back() -> bool:
    """Whether Back or Forward caused this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def release_upload(file_id: str) -> None:
    """Streamlit would keep its own copy until the session ends."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)

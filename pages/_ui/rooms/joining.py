"""The page that students join on, and the address at which their phones can reach it."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urljoin, urlsplit

import ifaddr
import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from ..browser import WEB, own_path

_FILES = {path.name: path for path in (WEB / "classroom").iterdir()}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; connect-src 'self' ws: wss:; img-src data:",
    "Referrer-Policy": "no-referrer",
}
_EVERY_ADDRESS = (None, "", "0.0.0.0", "::")


def join_routes() -> list[Route]:
    return [Route(own_path("join"), _send), Route(own_path("join-files/{name}"), _send)]


def _send(request: Request) -> Response:
    path = _FILES.get(request.path_params.get("name", "join.html"))
    if path is None:
        return Response(status_code=404)
    kind = {".js": "text/javascript", ".css": "text/css"}.get(path.suffix, "text/html")
    return FileResponse(path, headers=_HEADERS, media_type=kind)


@dataclass(frozen=True)
class JoiningAddress:
    url: str
    is_reachable: bool  # from another device
    command: str  # that would make it so


def joining_address() -> JoiningAddress:
    """Return the address that the teacher's browser uses, unless only this machine knows that."""
    page, listening = (
        urlsplit(st.context.url or "http://localhost:8501"),
        st.get_option("server.address"),
    )
    host, own = page.netloc.rpartition("@")[2], _own_address()
    is_reachable = not _is_loopback(page.hostname or "")
    if not is_reachable and listening in _EVERY_ADDRESS and own:
        host, is_reachable = f"{own}:{page.port or 80}", True
    program = "slopewise" if "site-packages" in WEB.parts else "streamlit run app.py"
    command = f"{program} --server.address {own or 'LAPTOP_ADDRESS'}"
    url = urljoin(f"{page.scheme}://{host}{page.path}", "join")  # under any path that a proxy adds
    return JoiningAddress(url, is_reachable, command)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def _own_address() -> str | None:
    """Return this machine's address on the room's network, as its adapters list it."""
    found = [
        (
            adapter.nice_name.lower().startswith(
                ("docker", "br-", "veth", "virbr", "vmnet", "utun", "tun")
            ),
            each.ip,
        )
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
        and not (ip_address(each.ip).is_loopback or ip_address(each.ip).is_link_local)
    ]
    return min(found, key=lambda pair: pair[0])[1] if found else None

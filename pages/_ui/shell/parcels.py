"""Files on their way between a session and its tab, over a route of our own.

A browser keeps large files only on its disk, where they outlast the tab. So they go there sealed,
with a key that the tab alone holds and that is gone when it closes.
"""

import hmac
from dataclasses import dataclass
from secrets import token_bytes
from weakref import WeakValueDictionary

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from core.limits import MAX_FILE_BYTES

from ..browser import own_path
from ..state import File

_NONCE_BYTES, _TAG_BYTES = 12, 16
ADDRESS = "parcels/"  # beside the page, under whatever path a proxy gives that
_parcels: "WeakValueDictionary[str, Parcel]" = WeakValueDictionary()


@dataclass(eq=False)
class Parcel:
    """A file that a tab can fetch or deliver, for as long as a session holds on to this."""

    key: bytes
    ticket: str  # its address, which only a holder of the key can work out
    file: File | None = None


def parcel_for(key: bytes, digest: str) -> Parcel:
    """Return a file's parcel. After a reload it is the last session's, with the file in it."""
    ticket = hmac.new(key, digest.encode(), "sha256").hexdigest()
    return _parcels.setdefault(ticket, Parcel(key, ticket))


def routes() -> list[Route]:
    path = own_path(ADDRESS + "{ticket}")
    return [Route(path, _hand_out, methods=["GET"]), Route(path, _take_back, methods=["PUT"])]


def _hand_out(request: Request) -> Response:
    parcel = _parcels.get(request.path_params["ticket"])
    if not (parcel and parcel.file):
        return Response(status_code=404)
    nonce = token_bytes(_NONCE_BYTES)
    sealed = nonce + AESGCM(parcel.key).encrypt(nonce, parcel.file.content, None)
    # Naming an encoding keeps the server from trying to compress it.
    return Response(sealed, headers={"Cache-Control": "no-store", "Content-Encoding": "identity"})


async def _take_back(request: Request) -> Response:
    parcel = _parcels.get(request.path_params["ticket"])
    if not parcel or parcel.file:
        return Response(status_code=404)
    sealed = bytearray()
    async for chunk in request.stream():
        sealed += chunk
        if len(sealed) > _NONCE_BYTES + MAX_FILE_BYTES + _TAG_BYTES:
            return Response(status_code=413)
    nonce, content = sealed[:_NONCE_BYTES], memoryview(sealed)[_NONCE_BYTES:]
    try:
        opened = await run_in_threadpool(AESGCM(parcel.key).decrypt, nonce, content, None)
    except (InvalidTag, ValueError):
        return Response(status_code=400)
    parcel.file = File("", opened)
    return Response(status_code=204)

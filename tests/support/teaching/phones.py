"""Students as bare sockets, on a server that the test started."""

import json
from contextlib import contextmanager
from secrets import token_hex

from websockets.sync.client import connect


@contextmanager
def socket_to(url, **hello):
    """Yield a function that sends a message, if it is given one, and returns the next to arrive."""
    with connect(url.replace("http", "ws", 1) + "/room", proxy=None) as socket:

        def exchange(**message):
            if message:
                socket.send(json.dumps(message))
            return json.loads(socket.recv(30))

        socket.send(json.dumps(hello if "secret" in hello else {"token": token_hex(16), **hello}))
        yield exchange


def way_in(teacher):
    """The link in the projector's QR code."""
    return teacher.page.locator(".slopewise-way-in a").get_attribute("href")

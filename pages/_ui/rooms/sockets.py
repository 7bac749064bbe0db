"""One WebSocket for each phone and one for the teacher's tab. No page is run for a student.

A socket's first message says who it is. The teacher's then only listens: the room is changed by
their own page, so nothing that arrives here can control it.
"""

import asyncio
import json
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from core import InputError
from core.classroom import Hall, NoRoom, Room, as_json
from core.tables import parse_json

from ..browser import own_path

HALL = Hall()
LONGEST_MESSAGE, LONGEST_ROOM = 1_000, 5_000_000  # characters, from a student and from a teacher
MOST_MESSAGES, IN_SECONDS = 20, 10
MOST_SOCKETS = 4  # of one student, or of one teacher
_SECONDS_TO_SAY_WHO, _GLANCE, _SLOW_GLANCE, _HEARTBEAT = 10, 0.1, 0.25, 10
_open = Counter[str]()


def socket_route() -> WebSocketRoute:
    return WebSocketRoute(own_path("room"), _serve)


@asynccontextmanager
async def sweeping() -> AsyncIterator[None]:
    async def sweep() -> None:
        while True:
            await asyncio.sleep(60)
            HALL.sweep()

    task = asyncio.create_task(sweep())
    yield
    task.cancel()


async def _serve(socket: WebSocket) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect, TimeoutError, RuntimeError):
        try:
            async with asyncio.timeout(_SECONDS_TO_SAY_WHO):
                hello = await _message(socket, LONGEST_ROOM)
            await (_teacher if "secret" in hello else _student)(socket, hello)
        except InputError as error:
            await socket.send_json({"refused": str(error), "may_return": isinstance(error, NoRoom)})
        await socket.close()


async def _message(socket: WebSocket, longest: int) -> dict[str, Any]:
    received = await socket.receive()
    if received["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    text = received.get("text") or ""
    if len(text) > (longest if text.startswith('{"secret"') else LONGEST_MESSAGE):
        raise InputError(f"A message has at most {LONGEST_MESSAGE:,} characters.")
    with suppress(ValueError):
        if isinstance(found := parse_json(text), dict):
            return found
    raise InputError("That message makes no sense.")


async def _teacher(socket: WebSocket, hello: dict[str, Any]) -> None:
    room = HALL.bring_back(str(hello["secret"]), str(hello.get("kept")))

    async def tell() -> None:
        told, last = -1, 0.0
        while HALL.holds(room):
            room.last_attended = time.time()
            if told != room.version or time.monotonic() - last > _HEARTBEAT:
                told, last = room.version, time.monotonic()
                await socket.send_json({"version": told, "kept": as_json(room)})
            await asyncio.sleep(_GLANCE)
        raise InputError("The room is closed.")

    async def listen() -> None:
        await _message(socket, LONGEST_MESSAGE)

    await _until_one_ends(room.key, tell, listen)


async def _student(socket: WebSocket, hello: dict[str, Any]) -> None:
    code, key, token = (str(hello.get(name) or "") for name in ("code", "key", "token"))
    room = HALL.find(code, key, socket.client.host if socket.client else "")
    if len(token) < 16:
        raise InputError("That message makes no sense.")
    student = room.admit(token)

    async def tell() -> None:
        told, last = (-1, -1), 0.0
        while HALL.holds(room):
            waited = time.monotonic() - last
            # Other students' answers can wait a little, so that a hall costs little.
            is_due = told[0] != room.teachers_version or (told[1] != room.version and waited > 2)
            if is_due or waited > _HEARTBEAT:
                told, last = (room.teachers_version, room.version), time.monotonic()
                await socket.send_text(_screen(room, student))
            await asyncio.sleep(_SLOW_GLANCE)
        raise NoRoom("The teacher has closed the room.")

    async def listen() -> None:
        times: list[float] = []
        while True:
            message, now = await _message(socket, LONGEST_MESSAGE), time.monotonic()
            times = [each for each in times if each > now - IN_SECONDS] + [now]
            if len(times) > MOST_MESSAGES:
                raise InputError(f"That is over {MOST_MESSAGES} answers in {IN_SECONDS} seconds.")
            sent, fault = message.get("answer"), ""
            try:
                room.answer(
                    student,
                    str(message.get("round")),
                    sent if isinstance(sent, list) else [None] * 9,
                )
            except InputError as error:
                fault = str(error)
            await socket.send_text(_screen(room, student, got=message.get("id"), fault=fault))

    await _until_one_ends(room.key + student, tell, listen)


def _screen(room: Room, student: str, **more: object) -> str:
    now, view = room.current, room.view
    whole = {"code": room.code, "key": room.key, "view": view and [view.title, view.ticket], **more}
    if now:
        whole |= {"screen": now.screen, "own": now.own_screen(student)}
    return json.dumps(whole, separators=(",", ":"))


async def _until_one_ends(whose: str, *jobs: Callable[[], Awaitable[None]]) -> None:
    if _open[whose] >= MOST_SOCKETS:
        raise NoRoom("This room is open in too many of your tabs. Close some.")
    _open[whose] += 1
    tasks = [asyncio.ensure_future(job()) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        if faults := [fault for task in done if (fault := task.exception())]:
            raise faults[0]
    finally:
        _open[whose] -= 1
        if not _open[whose]:
            del _open[whose]
        for task in tasks:
            task.cancel()

"""The rooms of one server. They are in its memory alone."""

import time
from collections import deque
from secrets import token_hex
from threading import Lock

from ..errors import InputError
from .room import Room, SentView, fingerprint
from .saving import from_json

MOST_ROOMS = 50
HOURS_UNATTENDED, HOURS_IN_ALL = 2, 12
MOST_WRONG_CODES = 20  # from one address in a minute


class NoRoom(InputError):
    """There is no such room, though its teacher's tab may yet bring it back."""


class Hall:
    def __init__(self) -> None:
        self._rooms: dict[str, Room] = {}
        self._wrong_codes: deque[tuple[float, str]] = deque(maxlen=100_000)  # when, and from where
        self._lock = Lock()

    def open(self) -> str:
        """Open a room, and return the secret that controls it."""
        while True:
            secret = token_hex(16)
            if self._add(Room(fingerprint(secret))):
                return secret

    def room_of(self, secret: str) -> Room | None:
        return self._rooms.get(fingerprint(secret))

    def bring_back(self, secret: str, kept: str) -> Room:
        """Return a teacher's room. If the server has lost it, it is made again from the tab's."""
        if room := self.room_of(secret):
            return room
        room = from_json(fingerprint(secret), kept)
        if _has_expired(room):
            raise InputError(f"The room has expired: one lasts for {HOURS_IN_ALL} hours.")
        if not self._add(room):
            raise InputError("Another room has taken this room’s code.")
        return room

    def close(self, secret: str) -> None:
        with self._lock:
            self._rooms.pop(fingerprint(secret), None)

    def holds(self, room: Room) -> bool:
        return self._rooms.get(room.key) is room

    def find(self, code: str, key: str, address: str) -> Room:
        """Return a student's room. A key, from the QR code or an earlier visit, is no guess."""
        now = time.monotonic()
        while self._wrong_codes and self._wrong_codes[0][0] < now - 60:
            self._wrong_codes.popleft()
        if key:
            if key not in self._rooms:
                raise NoRoom("The room is not open just now.")
            return self._rooms[key]
        if sum(each == address for _, each in self._wrong_codes) >= MOST_WRONG_CODES:
            raise InputError("Too many wrong codes. Wait a minute, or scan the QR code.")
        wanted = "".join(filter(str.isalnum, code)).upper()
        if room := next((each for each in [*self._rooms.values()] if each.code == wanted), None):
            return room
        self._wrong_codes.append((now, address))
        raise InputError("No room has that code. Check it against the projector.")

    def view_for(self, ticket: str) -> SentView | None:
        views = (room.view for room in [*self._rooms.values()])
        return next((view for view in views if view and view.ticket == ticket), None)

    def sweep(self) -> None:
        """Forget the rooms that have expired."""
        with self._lock:
            self._rooms = {key: room for key, room in self._rooms.items() if not _has_expired(room)}

    def _add(self, room: Room) -> bool:
        """Return whether it was added, which it is unless its code is in use."""
        self.sweep()
        with self._lock:
            if len(self._rooms) >= MOST_ROOMS:
                raise InputError(f"This server has {MOST_ROOMS} rooms open, which is its limit.")
            if any(each.code == room.code for each in self._rooms.values()):
                return False
            self._rooms[room.key] = room
            return True


def _has_expired(room: Room) -> bool:
    hours = ((time.time() - moment) / 3600 for moment in (room.last_attended, room.opened_at))
    return not (next(hours) <= HOURS_UNATTENDED and next(hours) <= HOURS_IN_ALL)

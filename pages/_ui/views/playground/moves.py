"""The Playground's line and points as choices, so that a link or a lesson can hold them."""

import hashlib
from functools import partial

from core import InputError
from core.demos import Point, Sheet, Viewport, best_line
from core.tables import ReadOptions, to_json

from ...state import File, as_text, choices, menu, settings, sources
from .board import Board, Move

FILE_NAME = "Playground points"
# Saved work may name a sheet by its points' fingerprint, and Anscombe's 4.81 has become 4.82.
_CORRECTED_SHEETS = {"a72cdccb": "ef4a240c", "7e9db63b": "039be529"}
_FURTHEST = 1e3  # windows away; a line from a link may be far off, but its RSS must not overflow


def board(start: Sheet, with_median: bool = False) -> Board:
    """Return the board with the user's moves. Moves made on other axes are put by for later."""
    axes = choices.get(settings.PLAY_FROM), start.x_name, start.y_name
    here = hashlib.sha256(ascii(axes).encode()).hexdigest()[:8]
    made_on = choices.get(settings.PLAY_SHEET) or here
    choices.forget(settings.PLAY_SHEET)
    if _CORRECTED_SHEETS.get(made_on, made_on) not in (here, start.fingerprint):
        choices.shelve(made_on, (settings.PLAY_LINE.name, settings.PLAY_POINTS.name))
    choices.unshelve(here)
    if choices.is_made(settings.PLAY_LINE) or choices.is_made(settings.PLAY_POINTS):
        choices.pin(settings.PLAY_SHEET, here)
    drawn = choices.get(settings.PLAY_LINE.only_if(partial(_is_near, start.window)))
    line = start.window.line(*drawn) if drawn else start.window.flat_line
    changes = choices.get(settings.PLAY_POINTS)
    sheet = start.changed(changes)
    return Board(start, changes, sheet, line, best_line(sheet, with_median))


def keep(start: Sheet, move: Move) -> None:
    before = board(start)
    line, changes = move.line or before.line, {**before.changes, **move.changes}
    written = [
        f"{number}:{_pair_text(start.window.nearest(point)) if point else ''}"
        for number, point in sorted(changes.items())
        if point or number in start.points
    ]
    choices.put(settings.PLAY_POINTS, ";".join(written) or None)
    is_flat = line == start.window.flat_line
    choices.put(settings.PLAY_LINE, None if is_flat else _pair_text((line.intercept, line.slope)))


def start_again() -> None:
    choices.name_action("the Playground’s reset")
    choices.forget(
        settings.PLAY_LINE, settings.PLAY_POINTS, settings.PLAY_SHEET, settings.PLAY_REVEAL
    )


def use_as_data(start: Sheet) -> None:
    """Add the points as a new upload, so that the data they started from stays in the menu."""
    frame = board(start).sheet.to_frame()
    reading = ReadOptions(separator=",", decimal=".", encoding="utf-8", header_row=1)
    model = menu.carried_along() | {
        "reading": [to_json(reading)],
        "features": [frame.columns[0]],
        "target": [frame.columns[1]],
        "family": ["linear"],
    }
    try:
        sources.add_upload(File(FILE_NAME, frame.to_csv(index=False).encode()), model)
    except InputError as error:
        choices.warn(f"These points cannot be a data set. {error}")


def _is_near(window: Viewport, intercept_and_slope: tuple[float, float]) -> bool:
    line = window.line(*intercept_and_slope)
    lift = abs(line.height - window.flat_line.height) / (window.y[1] - window.y[0])
    return lift < _FURTHEST and abs(line.slope) < _FURTHEST * window.slopes[1]


def _pair_text(pair: Point) -> str:
    return ",".join(map(as_text, map(float, pair)))

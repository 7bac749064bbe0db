"""The server's side of playground.js: what it is sent, and what it sends back."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from core.demos import MOST_POINTS, Best, Changes, Line, Sheet
from core.wording import decimals

from ...browser import mount
from ...kit.figures import theme
from ...state import derived
from .figures import bowl_figure, sheet_figure

_COLOURS = {
    "data": theme.DATA,
    "model": theme.MODEL,
    "exact": theme.EXACT,
    "residual": theme.RESIDUAL,
    "median": theme.TEST,
    "muted": theme.MUTED,
}


@dataclass(frozen=True, eq=False)
class Board:
    """What the Playground shows: `sheet` is `start` after the user's `changes`."""

    start: Sheet
    changes: Changes
    sheet: Sheet
    line: Line
    best: Best | None


@dataclass(frozen=True, eq=False)
class Move:
    """What the user has changed since the browser and the server last agreed."""

    id: str
    sheet: str  # the fingerprint of the sheet that it was made on
    line: Line | None
    changes: Changes
    is_done: bool  # false while a drag goes on


def playground(
    board: Board, tool: str, reveal: bool, seen: str, on_move: Callable[[Move], None]
) -> None:
    """Mount the component. `seen` is the id of the last move that `board` includes."""
    window = board.start.window
    data = {
        "sheet": board.start.fingerprint,
        "figures": _figures(board.start),
        "window": asdict(window) | {"slopes": window.slopes},
        "points": list(board.sheet.points.items()),
        "last": max(board.start.points, default=0),
        "most": MOST_POINTS,
        "changes": dict(board.changes),
        "line": asdict(board.line),
        "best": board.best and _best_data(board.best),
        "tool": tool,
        "reveal": reveal,
        "seen": seen,
        "colours": _COLOURS,
    }
    mount("playground/playground", "playground", data, {"moved": lambda sent: on_move(_move(sent))})


def _move(sent: dict[str, Any]) -> Move:
    changes = {int(key): point and (point[0], point[1]) for key, point in sent["changes"].items()}
    line = Line(**sent["line"]) if "line" in sent else None
    return Move(sent["id"], sent["sheet"], line, changes, sent["done"])


def _best_data(best: Best) -> dict[str, Any]:
    return {
        "line": asdict(best.line),
        "median": best.median and asdict(best.median),
        "rss": best.rss,
        "r_squared": decimals(best.r_squared),
        "leverage": best.leverage,
        "strongest": best.strongest,
        "contours": best.contours.tolist(),
    }


@derived()
def _figures(start: Sheet) -> dict[str, Any]:
    figures = {"sheet": sheet_figure(start), "bowl": bowl_figure(start.window)}
    return {
        name: figure.plain() | {"config": {"staticPlot": True}} for name, figure in figures.items()
    }

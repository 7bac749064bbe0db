"""What the player draws, as player.js takes it: small, finite and ready to draw."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from core.arrays import Floats

from ...browser import Handlers, Still, mount, send_file
from ...kit.figures import Json
from ...state import choices, cue, settings
from .takeaway import animation, page_that_plays

Limits = Sequence[float]

_LARGEST = 1e300  # JSON has no infinity; this is as far off the chart
_PACKED_STEPS = 2_000  # across an axis; sixteen bits then reach sixteen axes either way
_FEW = 16
_BRIEF_LEADS = "surface", "model"
_TO_SAVE, _WANTED, _OPENED = "descent to save", "step wanted", "player_door"


@dataclass(frozen=True, eq=False)
class Playback:
    story: str  # the player rewinds when this changes
    steps: list[int]  # the step that each frame shows
    views: list[Json]
    guide: str  # stands in the verdict's place until the run has ended
    status: list[Json]
    # These two, and two of the views, wait until the user first asks for more.
    coefficients: Sequence[Json] = ()
    rule: Sequence[Json] = ()


def play(
    playback: Playback,
    more: Json,
    title: str,
    on_start: Callable[[list[float]], None],
    on_use: Callable[[int], None],
) -> None:
    """Show the player. `on_start` gets the point of a click, and `title` heads a saved page."""
    shown = (
        vars(playback)
        | more
        | {"lead": choices.get(settings.LEAD), "cue": cue.latest(), "use": "Use this ⟦θ⟧"}
    )

    def keep(asked: Json) -> None:
        st.session_state[_TO_SAVE] = asked

    handlers: Handlers = {
        "start": on_start,
        "lead": _take_lead,
        "open": _note_opening,
        "save": keep,
        "step": partial(_want_step, playback.story),
        "use": on_use,
    }
    mount("player/player", "player", shown, handlers)
    if asked := st.session_state.pop(_TO_SAVE, None):
        if asked["kind"] == "gif":
            send_file(partial(animation, asked["backdrop"], asked["marks"]), "descent.gif")
        else:
            send_file(partial(page_that_plays, shown, title), "descent.html")


def step_wanted(story: str) -> int:
    """Return the step that the user has gone to and a long run had not kept, or else 0."""
    of, step = st.session_state.get(_WANTED, ("", 0))
    return step if of == story else 0


def may_be_brief() -> bool:
    """Return whether the user has seen only the surface and the model, as most of a class do."""
    return not st.session_state.get(_OPENED) and choices.get(settings.LEAD) in _BRIEF_LEADS


def _note_opening(_: object = None) -> None:
    st.session_state[_OPENED] = True


def _want_step(story: str, step: int) -> None:
    st.session_state[_WANTED] = story, int(step)


def _take_lead(name: str) -> None:
    _note_opening()
    choices.put(settings.LEAD, None if name == settings.LEAD.default else name)


def view(
    name: str,
    title: str,
    hint: str,
    drawn: Still,
    layers: list[Json],
    clickable: bool = False,
    titles: Sequence[str] = (),
) -> Json:
    """Return one of the player's charts. A 3-D one needs the `titles` of its axes."""
    caption = {"name": name, "title": title, "hint": hint, "titles": list(titles)}
    return caption | {"figure": drawn, "layers": Still(layers), "clickable": clickable}


def trail(path: Floats, limits: Sequence[Limits | None], **style: Any) -> Json:
    """Return a layer for the way so far, with a marker at its head. Each row is a frame.

    The limits of a logarithmic axis are given as None.
    """
    return {"kind": "trail", "points": points(path, limits), **style}


def shadow(of_trail: Json, floor: float, **style: Any) -> Json:
    """Return a layer for the way so far, on the floor of a 3-D view."""
    return {"kind": "shadow", "points": of_trail["points"], "floor": floor, **style}


def link(starts: Floats, ends: Floats, limits: Sequence[Limits], **style: Any) -> Json:
    """Return a layer for a line or an arrow that moves."""
    return {"kind": "link", "from": points(starts, limits), "to": points(ends, limits), **style}


def moving(axes: list[Json], **style: Any) -> Json:
    """Return a layer of points with a `fixed` or a `changing` coordinate on each axis."""
    return {"kind": "moving", "axes": axes, **style}


def misses(rows: Still, axis: int, ends: Json, **style: Any) -> Json:
    """Return a layer of lines from `rows`, along an axis, to their places among changing `ends`."""
    return {"kind": "misses", "rows": rows, "axis": axis, "axes": [ends], **style}


def fixed(values: Floats, limits: Limits) -> Json:
    return {"fixed": _rounded(values, limits)}


def changing(frames: Floats | list[Floats], limits: Limits) -> Json:
    """Return an axis' values in each frame. Many are packed in 16 bits, finer than a pixel."""
    values = np.concatenate(frames) if isinstance(frames, list) else frames.ravel()
    lengths = [*map(len, frames)]
    if max(lengths) <= _FEW:
        return {"values": _rounded(values, limits), "lengths": lengths}
    middle, unit = (limits[0] + limits[1]) / 2, (limits[1] - limits[0]) / _PACKED_STEPS
    reach = np.iinfo(np.int16).max * unit
    counts = np.rint(_within(values - middle, reach) / unit).astype("<i2")
    return {"packed": counts.tobytes(), "lengths": lengths, "middle": middle, "unit": unit}


def line_of_text(parts: Sequence[str], columns: Sequence[list[str]] = ()) -> Json:
    """Return a line with a number after each part. A column holds that number for every frame."""
    return {"parts": list(parts), "columns": Still(columns)}


def points(path: Floats, limits: Sequence[Limits | None]) -> list[tuple[float, ...]]:
    """Return each row as a point, with no more digits than its axes can show."""
    return list(zip(*map(_rounded, path.T, limits), strict=True))


def _rounded(values: Floats, limits: Limits | None) -> list[float]:
    """Return the values to five digits of the axis' length, even far off the chart."""
    if limits is None:
        return _within(values, _LARGEST).tolist()
    places = 5 - math.ceil(math.log10(limits[1] - limits[0]))
    with np.errstate(over="ignore", invalid="ignore"):  # only far off the chart
        rounded = (finite := _within(values, _LARGEST)).round(places)
    return np.where(np.isfinite(rounded), rounded, finite).tolist()


def _within(values: Floats, reach: float) -> Floats:
    return np.fmax(np.fmin(values, reach), -reach)  # fmin passes over NaN

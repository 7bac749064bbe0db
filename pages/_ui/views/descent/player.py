"""What the player draws, as player.js takes it: small, finite and ready to draw."""

import base64
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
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
_TO_SAVE, _WANTED = "descent to save", "step wanted"


@dataclass(frozen=True, eq=False)
class Playback:
    story: str  # the player rewinds when this changes
    steps: list[int]  # the step that each frame shows
    views: list[Json]
    guide: str  # stands in the verdict's place until the run has ended
    status: list[Json]
    coefficients: list[Json]
    rule: list[Json]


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

    def keep_step(step: int) -> None:
        st.session_state[_WANTED] = playback.story, int(step)

    handlers: Handlers = {"start": on_start, "lead": _take_lead, "save": keep, "step": keep_step}
    handlers = {**handlers, "use": on_use}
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


def _take_lead(name: str) -> None:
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
    return caption | {"figure": drawn, "layers": layers, "clickable": clickable}


def trail(path: Floats, limits: Sequence[Limits | None], **style: Any) -> Json:
    """Return a layer for the way so far, with a marker at its head. Each row is a frame.

    The limits of a logarithmic axis are given as None.
    """
    return {"kind": "trail", "points": _points(path, limits), **style}


def shadow(path: Floats, limits: Sequence[Limits], **style: Any) -> Json:
    """Return a layer for the way so far, on the floor of a 3-D view."""
    flat = np.column_stack([path[:, :2], np.full(len(path), limits[2][0])])
    return {"kind": "shadow", "points": _points(flat, limits), **style}


def link(starts: Floats, ends: Floats, limits: Sequence[Limits], **style: Any) -> Json:
    """Return a layer for a line or an arrow that moves."""
    return {"kind": "link", "from": _points(starts, limits), "to": _points(ends, limits), **style}


def moving(axes: list[Json], **style: Any) -> Json:
    """Return a layer of points with a `fixed` or a `changing` coordinate on each axis."""
    return {"kind": "moving", "axes": axes, **style}


def misses(axes: list[Json], rows: Floats, limits: Sequence[Limits], **style: Any) -> Json:
    """Return a layer that joins each of `rows` to its prediction, which moves on `axes`."""
    return {"kind": "misses", "axes": axes, "rows": _points(rows, limits), **style}


def fixed(values: Floats, limits: Limits) -> Json:
    return {"fixed": _rounded(values, limits)}


def changing(frames: Iterable[Floats], limits: Limits) -> Json:
    """Return an axis' values in each frame. Many are packed in 16 bits, finer than a pixel."""
    frames = list(frames)
    values, edges = np.concatenate(frames), [*pairwise(accumulate(map(len, frames), initial=0))]
    if max(map(len, frames)) <= _FEW:
        rounded = _rounded(values, limits)
        return {"frames": [rounded[start:stop] for start, stop in edges]}
    middle, unit = (limits[0] + limits[1]) / 2, (limits[1] - limits[0]) / _PACKED_STEPS
    reach = np.iinfo(np.int16).max * unit
    packed = np.rint(np.clip(_finite(values) - middle, -reach, reach) / unit).astype("<i2").data
    texts = [base64.b64encode(packed[start:stop]).decode() for start, stop in edges]
    return {"packed": texts, "middle": middle, "unit": unit}


def line_of_text(parts: Sequence[str], frames: Sequence[Sequence[str]] = (), **key: str) -> Json:
    """Return a line with each frame's numbers between its parts, after any `key` symbol."""
    return {"parts": list(parts), "frames": frames, **key}


def _points(path: Floats, limits: Sequence[Limits | None]) -> list[tuple[float, ...]]:
    return list(zip(*map(_rounded, path.T, limits), strict=True))


def _rounded(values: Floats, limits: Limits | None) -> list[float]:
    """Return the values to five digits of the axis' length, even far off the chart."""
    if limits is None:
        return [float(f"{value:.6g}") for value in _finite(values)]
    places = 5 - math.ceil(math.log10(limits[1] - limits[0]))
    with np.errstate(over="ignore", invalid="ignore"):  # only far off the chart
        rounded = np.round(finite := _finite(values), places)
    return np.where(np.isfinite(rounded), rounded, finite).tolist()


def _finite(values: Floats) -> Floats:
    return np.fmax(np.fmin(values, _LARGEST), -_LARGEST)  # fmin passes over NaN

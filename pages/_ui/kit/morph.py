"""A chart with marks that move over it, between places that are all worked out here."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..browser import mount
from . import show
from .figures import Figure, Json

Place = tuple[ArrayLike, ArrayLike]  # x and y, of every item or of all alike


@dataclass(frozen=True)
class Stop:
    """What is said at one of the scrubber's evenly spaced stops."""

    words: str
    share: float | None = None  # how much of the gauge is filled, if there is one
    filled: str = ""  # the labels of the gauge's two parts
    rest: str = ""


@dataclass(frozen=True, eq=False)
class Morph:
    """The figure is where the marks arrive: its lines and bars are faint until they have."""

    name: str
    figure: Figure
    tracks: list[Json]
    stops: list[Stop]
    seconds: float
    places: dict[str, tuple[str, float]] = field(default_factory=dict)  # a button's words and time


def track(
    shape: Literal["dots", "pieces", "line", "square", "box"],
    poses: Sequence[Sequence[Place]],
    times: Sequence[ArrayLike],
    colour: str,
    **look: object,
) -> Json:
    """Return items that take each pose at its time, from 0 to 1. Items may differ in their times.

    A pose has one place for dots or a line, two ends for a piece or for the upright side of a
    square, and two corners for a box. `look` may give a `width`, `dash` and `opacity`, the `shades`
    of squares or boxes, the `opacities` of the poses if all items share their times, and `vanishes`
    for items that go once they have taken their last pose.
    """
    columns = np.broadcast_arrays(
        *times, *(np.atleast_1d(axis) for pose in poses for place in pose for axis in place)
    )
    table = np.column_stack(columns).astype(float)
    table = table[np.isfinite(table).all(axis=1)]
    places = table[:, len(times) :].reshape(len(table), len(poses), len(poses[0]), 2)
    moves = {"times": table[:, : len(times)].tolist(), "poses": places.tolist()}
    return {"shape": shape, "colour": colour, **moves, **look}


def show_morph(
    morph: Morph,
    key: str,
    plays: bool = False,
    place: str | None = None,
    on_place: Callable[[str], None] | None = None,
) -> None:
    """It rests at its end or at one of its places, unless it `plays` as soon as it is shown."""
    data = {"key": key, "name": morph.name, "content": morph.figure.plain(), "plays": plays}
    moves = {"tracks": morph.tracks, "stops": [*map(asdict, morph.stops)], "seconds": morph.seconds}
    places = {"places": morph.places, "place": place}
    mount("morph/morph", key, data | moves | places, {"place": on_place} if on_place else {})
    if morph.figure.note:
        show.caption(morph.figure.note)

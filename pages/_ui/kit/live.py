"""Sliders that move their pictures in the browser.

A page has one function that draws a frame, given the values of its dials. It is called for the
values on show and, once the page is complete, for every other stop of each dial.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from secrets import token_hex
from time import thread_time
from typing import Any, Generic, Literal, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import InputError
from core.progress import Progress, quietly
from core.wording import number

from ..browser import mount
from ..internals import katex_address
from ..state import Setting, as_text, choices, derived
from . import show
from .figures import Figure

N = TypeVar("N", bound=float)
Frame = Mapping[str, Figure | str]  # by key: charts, and HTML in which users' text is escaped
Draw = Callable[..., Frame]

_SECONDS_A_REEL = 2.0  # of this thread's own work; stops past that are drawn on release
_NEIGHBOURS = 5
_LAST_MOVE = "last move of "
_stages: ContextVar[list["Stage"]] = ContextVar("stages")


@dataclass(frozen=True)
class Dial(Generic[N]):
    name: str
    value: N
    stops: tuple[N, ...]


def dial_row(place: Literal["above", "below"] = "below") -> DeltaGenerator:
    """For a page's dials and the controls that go with them, above or below their pictures."""
    return st.container(horizontal=True, vertical_alignment="center", key=f"inline_dials_{place}")


def lagging(name: str) -> DeltaGenerator:
    """For what depends on a dial but is in no frame. It fades until the server has caught up."""
    return st.container(key=f"lagging_{name}")


def dial(
    label: str,
    setting: Setting[N],
    stops: Iterable[N],
    text: Callable[[N], str] = lambda value: number(value, 3),
    plays: bool = False,
) -> Dial[N]:
    """A link may ask for any value within the setting's limits, which then becomes a stop."""
    found = Dial(setting.name, choices.get(setting), tuple(sorted({*stops})))
    listed = [[as_text(stop), text(stop)] for stop in sorted({*found.stops, found.value})]
    data = {"name": setting.name, "label": label, "stops": listed, "plays": plays}
    data |= {"value": as_text(found.value), "seen": st.session_state.get(_LAST_MOVE + setting.name)}
    if len(listed) > 1:
        mount("live/dial", _key(setting), data, {"moved": partial(_take, setting)})
    return found


def latest(setting: Setting[N]) -> N:
    """A dial's value, for a button's callback to call before it reads or sets that value.

    When a move and a click arrive together, Streamlit runs the button's callback first.
    """
    if move := st.session_state.get(_key(setting), {}).get("moved"):
        _take(setting, move)
    return choices.get(setting)


def _key(setting: Setting[N]) -> str:
    """Random, since a tab can outlive its session, and would tell the next one of an old move."""
    return f"dial {setting.name} {st.session_state.setdefault('mark of dials', token_hex(6))}"


def _take(setting: Setting[N], move: dict[str, str]) -> None:
    if st.session_state.get(_LAST_MOVE + setting.name) != move["id"]:
        choices.put(setting, move["value"])
        # Last of all: a click can end this run at any line, and the next must then take the move.
        st.session_state[_LAST_MOVE + setting.name] = move["id"]


class Stage:
    """The parts that `draw(owner, *arguments)` gives, where some of the arguments are dials.

    Frames are kept on the `owner`, so the other arguments must be hashable.
    """

    def __init__(self, draw: Draw, owner: object, *arguments: Any) -> None:
        self._draw, self._owner, self._arguments = draw, owner, arguments
        self._dials = [each for each in arguments if isinstance(each, Dial)]
        self.frame = _frame(owner, draw, self._values())
        _stages.get().append(self)

    def show(self, key: str, on_select: show.OnSelect | None = None) -> None:
        at = {
            each.name: {"value": as_text(each.value), "reel": self._reel_name(each)}
            for each in self._dials
        }
        if isinstance(part := self.frame[key], Figure):
            show.chart(part, key, on_select, at)
        else:
            data = {"key": key, "content": part, "at": at, "katex": katex_address()}
            mount("live/words", key, data, {})

    def side_by_side(self, **widths: int) -> None:
        for place, key in zip(st.columns([*widths.values()]), widths, strict=True):
            with place:
                self.show(key)

    def send_reels(self) -> None:
        for each in self._dials:
            subject = self._owner, self._draw, self._values(each), self._reel_name(each)
            reel, reached = _reel(*subject, None, start=each.value)
            if not reached.issuperset(_nearest_first(each.stops, each.value)[:_NEIGHBOURS]):
                reel, _ = _reel(*subject, each.value, start=each.value)
            with st.container(key=f"unseen_reel_{each.name}"):
                mount("live/reel", f"reel {each.name}", reel, {})

    def _values(self, turning: Dial | None = None) -> tuple[Any, ...]:
        """The dial that is `turning` stays a dial, with its value left out."""

        def held(each: Dial) -> Any:
            return Dial(each.name, 0, each.stops) if each is turning else each.value

        return tuple(held(each) if isinstance(each, Dial) else each for each in self._arguments)

    def _reel_name(self, turning: Dial) -> str:
        return str(hash((id(self._owner), self._draw, self._values(turning))))


@contextmanager
def reels_last() -> Iterator[None]:
    """Around a page, so that it is on screen before the other frames are worked out."""
    token = _stages.set([])
    try:
        yield
        for stage in _stages.get() if _has_browser() else []:
            stage.send_reels()
    finally:
        _stages.reset(token)


def _has_browser() -> bool:
    return bool(st.context.url)


@derived(entries=16)
def _frame(owner: object, draw: Draw, values: tuple[Any, ...]) -> Frame:
    return draw(owner, *values)


@derived(doing="Preparing the slider")
def _reel(
    owner: object,
    draw: Draw,
    values: tuple[Any, ...],
    name: str,
    centre: float | None,
    *,
    start: float,
    progress: Progress = quietly,
) -> tuple[bytes, set[float]]:
    """From the stop on show outwards, for as long as there is time; and the stops reached.

    One reel serves every start, unless it was cut short: then each `centre` has its own.
    """
    (turning,) = (each for each in values if isinstance(each, Dial))
    order, reached = _nearest_first(turning.stops, start), set[float]()
    frames, pieces, began = {}, dict[str, int](), thread_time()
    for stop in order:
        if (spent := (thread_time() - began) / _SECONDS_A_REEL) > 1:
            break
        progress(max(spent, len(reached) / len(order)))
        reached.add(stop)
        with suppress(InputError):  # the page explains it, if the slider is let go there
            frame = draw(owner, *(stop if each is turning else each for each in values))
            plain = {
                k: part.plain() if isinstance(part, Figure) else part for k, part in frame.items()
            }
            frames[as_text(stop)] = _shared(plain, pieces)
    head = json.dumps({"dial": turning.name, "name": name, "frames": frames}, ensure_ascii=False)
    return f'{head[:-1]},"pieces":[{",".join(pieces)}]}}'.encode(), reached


def _nearest_first(stops: tuple[N, ...], value: float) -> list[N]:
    here = sum(stop < value for stop in stops)
    return [stop for _, stop in sorted(enumerate(stops), key=lambda pair: abs(pair[0] - here))]


def _shared(value: Any, pieces: dict[str, int]) -> Any:
    """Every dictionary is put among the pieces, once, and referred to by its number."""
    if isinstance(value, list):
        return [_shared(each, pieces) for each in value]
    if not isinstance(value, dict):
        return value
    text = json.dumps(
        {name: _shared(each, pieces) for name, each in value.items()}, ensure_ascii=False
    )
    return {"piece": pieces.setdefault(text, len(pieces))}

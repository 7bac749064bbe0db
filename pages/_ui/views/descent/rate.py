"""The learning rate: typed or slid on a logarithmic scale, with the stable limit marked."""

import math
from functools import lru_cache, partial

import streamlit as st

from core.arrays import round_down
from core.explain import rate_limit
from core.wording import compact

from ...kit import widgets
from ...kit.figures import EXACT, RESIDUAL
from ...state import as_text, choices, settings

_RUNGS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)  # round numbers, evenly spread over a power of ten
_BELOW, _ABOVE = 30, 8


def choose_rate(default: float, limit: float, is_exact: bool) -> float:
    """Offer the rate. `is_exact` is false where a rate above the limit may still work."""
    setting = settings.RATE.usually(default)
    rate = widgets.number(
        "Learning rate α",
        setting,
        step=round_down(choices.get(setting)) / 10,
    )
    rungs = _ladder(limit if limit < math.inf else 10 * default, rate)
    labels = dict(map(_written, rungs))
    # As text, because Streamlit takes any two floats within 5e-12 for the same option.
    slide = st.container(key="descent_ladder", gap=None)
    slide.select_slider(
        "Learning rate, on a logarithmic scale",
        list(labels),
        as_text(rate),
        format_func=lambda text: labels.get(text, text),
        label_visibility="collapsed",
        **widgets.bound("rate slider", as_text(rate), partial(choices.put, settings.RATE)),
    )
    if limit < math.inf:
        slide.html(_limit_mark(rungs, limit, "Stable" if is_exact else "Safe"))
    return rate


def _ladder(top: float, rate: float) -> list[float]:
    """Return round rates around `top`, with the rate in use in place of the nearest."""
    rungs = _rungs_around(round(len(_RUNGS) * math.log10(top)))
    nearest = min(rungs, key=lambda rung: max(rung / rate, rate / rung))
    return [rate if rung == nearest else rung for rung in rungs]


@lru_cache
def _rungs_around(middle: int) -> tuple[float, ...]:
    places = (divmod(at, len(_RUNGS)) for at in range(middle - _BELOW, middle + _ABOVE + 1))
    return tuple(float(f"{_RUNGS[rung]}e{power}") for power, rung in places)


@lru_cache
def _written(rate: float) -> tuple[str, str]:
    """Return a rate as the slider holds it, and as it shows it."""
    return as_text(rate), compact(rate, 5)


def _limit_mark(rungs: list[float], limit: float, word: str) -> str:
    """Return a strip for under the slider, which turns from solid to dotted at the limit."""
    share = 100 * (sum(rung < limit * (1 - 1e-9) for rung in rungs) - 0.5) / (len(rungs) - 1)
    return (
        '<div class="slopewise-limit">'
        f'<div style="width: {share:.1f}%; border-color: {EXACT}">'
        f"{word} below {rate_limit(limit)}</div>"
        f'<div style="border-color: {RESIDUAL}"></div></div>'
    )

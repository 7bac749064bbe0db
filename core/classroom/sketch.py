"""A small picture for a phone. Every place is a share of its axis, so the phone only draws."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..rounding import round_places
from ..wording import compact

Limits = tuple[float, float]
Role = Literal["data", "mine", "truth"]


@dataclass(frozen=True)
class Sketch:
    x_title: str
    y_title: str
    x: Limits
    y: Limits

    def plain(self, summary: str, *marks: dict[str, Any]) -> dict[str, Any]:
        axes = {"x": _axis(self.x_title, self.x), "y": _axis(self.y_title, self.y)}
        return {**axes, "summary": summary, "marks": [*marks]}

    def mark(
        self, shape: Literal["dots", "line"], role: Role, x: ArrayLike, y: ArrayLike
    ) -> dict[str, Any]:
        places = np.column_stack([_shares(x, self.x), _shares(y, self.y)])
        return {"shape": shape, "role": role, "points": places.round(4).tolist()}


def _shares(values: ArrayLike, limits: Limits) -> np.ndarray:
    return (np.asarray(values, float) - limits[0]) / (limits[1] - limits[0])


def _axis(title: str, limits: Limits) -> dict[str, Any]:
    ticks = round_places(*limits, fewest=2.5) if title else []
    return {"title": title, "ticks": [[float(_shares(at, limits)), compact(at, 6)] for at in ticks]}


def stacked(values: np.ndarray, width: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the places of a dot plot: each value's bin, and how high up its pile it lies."""
    bins = np.round(values / width)
    heights = pd.Series(bins).groupby(bins).cumcount().to_numpy()
    return bins * width, heights + 0.5

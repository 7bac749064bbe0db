"""How well a row's numbers agree with statistics of other rows, and how unlikely that is."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

_MISS = 1.5  # the surprise that one disagreeing column takes back
_COMMON = 0.3  # a chance above this is no evidence, however many columns it is met in
_HOPELESS = -40 * _MISS  # spares checking every column of a wide table


def _deviations(values: np.ndarray) -> np.ndarray:
    """Return the standard deviation of the values as a sample, and as a population."""
    return np.array([values.std(ddof=1), values.std()] if len(values) > 1 else [])


# What each kind of label may stand for, besides a sum.
_STATISTICS: dict[str, Callable[[np.ndarray], list[float]]] = {
    "total": lambda values: [values.mean()],  # prices and rates are averaged, not added
    "average": lambda values: [values.mean()],
    "median": lambda values: [float(np.median(values))],
    "minimum": lambda values: [values.min()],
    "maximum": lambda values: [values.max()],
    "standard deviation": lambda values: [*_deviations(values)],
    "standard error": lambda values: [*_deviations(values) / len(values) ** 0.5],
    "variance": lambda values: [*_deviations(values) ** 2],
    "range": lambda values: [np.ptp(values)],
    "count": lambda values: [len(values)],
    "other": lambda values: [],  # these go only with the rest, or after a gap
}


@dataclass(frozen=True)
class Agreement:
    """An agreement counts the columns in which a row does and does not match a statistic.

    A `surprise` of 3 means that about one real row in 1,000 would do as well.
    """

    hits: int
    sums: int  # the hits that are sums
    misses: int
    surprise: float

    @property
    def is_full(self) -> bool:
        return self.hits > 0 and not self.misses


def compare(columns: Iterator[tuple[float, str, np.ndarray]], kind: str) -> Agreement:
    """Return how well a row agrees with this kind of statistic of other rows.

    Each column gives its value in the row, that value as written, and the other rows' values.
    """
    hits = sums = misses = 0
    surprise = 0.0
    with np.errstate(all="ignore"):
        for value, text, others in columns:
            finite = np.isfinite(others)
            if not finite.all():
                others = others[finite]
            if not others.any() and not value:
                continue
            step = _last_place(value, text)
            as_sum = chance = 0.0
            if others.any():
                if kind in ("total", "average"):
                    as_sum = _chance_of_sum(value, step, others)
                chance = as_sum or _chance_of_statistic(value, step, others, kind)
            if as_sum:
                sums += 1
            if chance:
                hits += 1
                surprise -= math.log10(chance)
            else:
                misses += 1
                surprise -= _MISS
            if surprise < _HOPELESS:
                break
    return Agreement(hits, sums, misses, surprise)


def _last_place(value: float, text: str) -> float:
    """Return the worth of the last digit shown, such as 0.01 for 2.50."""
    if power := re.search(r"\d(?:[.,](\d*))?[eE]([-+]?\d{1,3})\D*$", text):
        return float(f"1e{int(power[2]) - len(power[1] or '')}")
    fraction = re.search(r"[.,](\d+)\D*$", text)
    decimals = len(fraction[1]) if fraction else 0
    is_grouped = decimals == 3 and abs(value) >= 1000 and value.is_integer()
    return 1.0 if is_grouped else 10.0**-decimals


def _chance_of_sum(value: float, step: float, others: np.ndarray) -> float:
    """Return how often a real value would be so near the sum, or 0 if this one is not near it."""
    error = abs(others.sum() - value)
    rounding = min(0.51 * step * (1 + len(others) ** 0.5), 0.01 * abs(value))
    if not error <= rounding + 1e-9 * abs(value):
        return 0.0
    if not value:
        return 1.0  # real rows are often zero, however large the values that cancel above them
    sample = others[-1000:]
    reach = abs(value) / np.abs(sample).max()
    rarity = reach**-2 if reach > 1 else 1.0  # values beyond all the others are rare to begin with
    return _chance(value, max(step, 2 * error), sample, rarity, abs(value))


def _chance_of_statistic(value: float, step: float, others: np.ndarray, kind: str) -> float:
    """Return how often a real value would match the statistic, or 0 if this one does not."""
    errors = np.abs(np.array(_STATISTICS[kind](others), float) - value)
    if not (errors <= 0.51 * step + 1e-9 * abs(value)).any():
        return 0.0
    return _chance(value, step, others[-1000:], 1.0, 0.0)


def _chance(value: float, window: float, sample: np.ndarray, rarity: float, size: float) -> float:
    """Return the chance that a real row falls in a window round this value.

    It is the window's share of the sample's range, or the share of rows in it if that is more.
    """
    if len(np.unique(sample[sample != 0])) < 2 and abs(value) < 3 * np.abs(sample).max():
        return 1.0  # ticks and repeats add up all the time
    shared = np.mean(np.abs(sample - value) <= window / 2)
    both = np.append(sample, value)
    if (np.abs(both) < 2**53).all() and (both == both.round()).all():
        window = max(window, np.gcd.reduce(both.astype(np.int64)))  # 10, 20, 30 go in tens
    # Four median distances are the range of even values, and far outliers do not stretch them.
    extent = min(np.ptp(sample), 4 * np.median(np.abs(sample - value)))
    chance = max(shared, rarity * window / max(extent + window, size))
    return max(float(chance), 1e-12) if chance < _COMMON else 1.0

"""Arithmetic with about 32 digits, from error-free sums and products (Knuth; Dekker, 1971)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

_SPLITTER = 2.0**27 + 1


@dataclass(frozen=True, eq=False)
class Twofold:
    """Numbers held as a rounded value and what rounding left over."""

    high: Any
    low: Any = 0.0

    def __add__(self, other: "Twofold") -> "Twofold":
        high, error = _two_sum(self.high, other.high)
        return Twofold(*_two_sum(high, error + self.low + other.low))

    def __sub__(self, other: float) -> "Twofold":
        return self + Twofold(-other)

    def __mul__(self, other: "Twofold | float") -> "Twofold":
        other = other if isinstance(other, Twofold) else Twofold(other)
        high, error = _two_product(self.high, other.high)
        return Twofold(high, error + self.high * other.low + self.low * other.high)

    def total(self) -> "Twofold":
        """The sum of all the entries, added in pairs."""
        high, leftover = self.high, np.sum(self.low)
        while len(high) > 1:
            half = len(high) // 2
            sums, errors = _two_sum(high[:half], high[half : 2 * half])
            high, leftover = np.append(sums, high[2 * half :]), leftover + errors.sum()
        return Twofold(*_two_sum(high[0], leftover))


def _two_sum(a: Any, b: Any) -> tuple[Any, Any]:
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def _two_product(a: Any, b: Any) -> tuple[Any, Any]:
    product = a * b
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return product, a_low * b_low - (product - a_high * b_high - a_low * b_high - a_high * b_low)


def _halves(a: Any) -> tuple[Any, Any]:
    """26 bits each, so that their products are exact."""
    spread = _SPLITTER * a
    high = spread - (spread - a)
    return high, a - high

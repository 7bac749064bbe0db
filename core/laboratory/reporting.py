"""A value and its uncertainty, as a laboratory report writes them."""

import math
from decimal import ROUND_HALF_EVEN, Decimal

from ..wording import number, raised

_MOST_DIGITS = 17


def with_uncertainty(value: float, uncertainty: float) -> str:
    """Return the likes of 9.81 ± 0.04, or (1.602 ± 0.013) × 10⁻¹⁹.

    The uncertainty keeps one digit, or two if it starts with 1 or 2. The value ends at that place.
    """
    if not (math.isfinite(value) and abs(value) * 10.0**-_MOST_DIGITS < uncertainty < math.inf):
        return number(value, 6)
    two_digits = Decimal(f"{uncertainty:.1e}")
    place = two_digits.adjusted() - (two_digits.as_tuple().digits[0] < 3)
    step = Decimal(1).scaleb(place)
    pair = [
        Decimal(repr(float(each))).quantize(step, ROUND_HALF_EVEN) for each in (value, uncertainty)
    ]
    power = max(abs(pair[0]), pair[1]).adjusted()
    is_plain = -3 <= power < 6 and place <= 2
    shown, spread = (f"{each.scaleb(0 if is_plain else -power):z,f}" for each in pair)
    text = f"{shown} ± {spread}".replace("-", "−")
    return text if is_plain else f"({text}) × {raised('10', power)}"

"""Numbers and lists as they read in a sentence."""

import math
from collections.abc import Iterable

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 4) -> str:
    """At least `digits` significant digits, so that a tiny value is never shown as zero."""
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    magnitude = math.floor(math.log10(abs(value)))
    if -4 <= magnitude < 12:
        text = _without_trailing_zeros(f"{value:,.{max(digits - 1 - magnitude, 0)}f}")
    else:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        text = f"{_without_trailing_zeros(mantissa)}e{int(exponent)}"
    return text.replace("-", "−")


def compact(value: float, digits: int = 3) -> str:
    """As `number`, but in powers of ten from a million up."""
    if not 1e6 <= abs(value) < math.inf:
        return number(value, digits)
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{number(float(mantissa), digits)}e{int(exponent)}"


def decimals(value: float, places: int = 4) -> str:
    """A fixed number of decimal places, for shares such as R²."""
    return f"{value:z,.{places}f}".replace("-", "−") if abs(value) < 1e6 else number(value)


def p_value(value: float) -> str:
    return "< 1e−300" if value < 1e-300 else number(value, 2)


def raised(label: str, power: float) -> str:
    """`x`, `x²`, `x^0.5`; a label that ends in a power of its own gets brackets."""
    if power == 1:
        return label
    base = f"({label})" if label[-1:] in "⁰¹²³⁴⁵⁶⁷⁸⁹" else label
    return base + (f"{power:g}".translate(_SUPERSCRIPTS) if power % 1 == 0 else f"^{power:g}")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`1 row`, `1,200 rows`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listing(items: Iterable[object], joiner: str = "and", most: int = 6) -> str:
    """`a, b and c`; a long list ends in `and 12 more`."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def _without_trailing_zeros(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text

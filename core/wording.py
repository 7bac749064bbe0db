"""Numbers and lists as they read in a sentence."""

import math
from collections.abc import Callable, Iterable, Sequence

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 4) -> str:
    """Return the value to `digits` significant digits, so that a tiny one is never shown as 0.

    A whole part that has more digits than that is shown in full.
    """
    if 1e-4 <= abs(value) < 10**digits - 1:  # as most are, and Python writes those unaided
        return f"{value:,.{digits}g}".replace("-", "−")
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


def telling_digits(value: float, spread: float) -> int:
    """Return the significant digits that matter in a value, among others that vary by `spread`.

    They are four, or as many as reach the spread's third digit. With no spread they are six.
    """
    if not (0 < abs(value) < math.inf and 0 < spread < math.inf):
        return 6
    shared = math.floor(math.log10(abs(value))) - math.floor(math.log10(spread))
    return min(max(shared + 3, 4), 15)


def compact(value: float, digits: int = 3) -> str:
    """Return the value as `number` writes it, but in powers of ten from a million up."""
    if not 1e6 <= abs(value) < math.inf:
        return number(value, digits)
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{number(float(mantissa), digits)}e{int(exponent)}"


def compact_all(values: Sequence[float], digits: int) -> list[str]:
    """Return what `compact` gives for each value. There must be 3 `digits` or more."""
    # One format for all the values is much quicker, and is right for those of ordinary size.
    template = " ".join([f"%.{digits}g"] * len(values))
    plain = (template % tuple(values)).replace("-", "−").split()
    pairs = zip(plain, values, strict=True)
    return [text if 1e-4 <= abs(value) < 999 else compact(value, digits) for text, value in pairs]


def decimals(value: float, places: int = 4) -> str:
    """Return the value to a fixed number of decimal places, which suits shares such as R²."""
    return f"{value:z,.{places}f}".replace("-", "−") if abs(value) < 1e6 else number(value)


def percentage(share: float, digits: int | None = None) -> str:
    """Return a share as a percentage, to significant `digits` or else to one decimal place.

    A small share is written as “under 0.1%” or the like, and not as 0%.
    """
    if digits:
        return "< 0.001%" if 0 < share < 1e-5 else f"{compact(100 * share, digits)}%"
    if 1e-12 < share < 0.001:
        return "under 0.1%"
    return "over 99.9%" if 0.999 < share < 1 else f"{decimals(100 * share, 1)}%"


def factor(logarithm: float, digits: int = 3) -> str:
    """Return e to this power, with enough digits to show how far it is from 1."""
    if logarithm == 0 or not math.isfinite(logarithm):
        return number(math.exp(logarithm))
    if abs(logarithm) > 700:  # more than a float holds
        exponent, rest = divmod(logarithm / math.log(10), 1)
        return f"{number(10**rest, digits)}e{exponent:.0f}".replace("-", "−")
    gap = math.expm1(logarithm)
    if abs(gap) < 1e-7:
        return f"1 {'+' if gap > 0 else '−'} {number(abs(gap), digits - 1)}"
    zeros = max(-1 - math.floor(math.log10(abs(gap))), 0)
    return compact(math.exp(logarithm), digits + zeros)


def told_apart(
    values: Iterable[float], write: Callable[[float, int], str] = number, digits: int = 3
) -> list[str]:
    """Return the values with the fewest digits, from `digits` up, at which no two read alike."""
    values = list(values)
    wanted = len({write(value, 12) for value in values})
    written = ([write(value, more) for value in values] for more in range(digits, 13))
    return next(texts for texts in written if len(set(texts)) >= wanted)


def p_value(value: float) -> str:
    return "< 1e−300" if value < 1e-300 else number(value, 2)


def raised(label: str, power: float) -> str:
    """Return a label to a power, such as `x`, `x²`, `x^0.5` or `(m²)³`."""
    if power == 1:
        return label
    base = f"({label})" if label[-1:] in "⁰¹²³⁴⁵⁶⁷⁸⁹" else label
    return base + (f"{power:g}".translate(_SUPERSCRIPTS) if power % 1 == 0 else f"^{power:g}")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Return a count with its noun, such as `1 row` or `1,200 rows`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listing(items: Iterable[object], joiner: str = "and", most: int = 6) -> str:
    """Return the items as `a, b and c`. A long list ends in the likes of `and 12 more`."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def _without_trailing_zeros(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def subscript(whole: int) -> str:
    return str(whole).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))

"""What a user types into a step's form, beside a file that writes numbers in its own style."""

import re
from collections.abc import Collection

from ..errors import InputError
from ..tables import ReadOptions, typed_number, written_number
from .syntax import tokens_of


def check_numbers(formula: str, names: Collection[str], style: ReadOptions) -> str:
    """Return the formula, unless it has a number like 75.000 that the file would read otherwise."""
    for kind, text, _ in tokens_of(formula, names):
        if kind == "number" and (theirs := typed_number(text, style)) not in (None, float(text)):
            exact = f"{float(text):.4f}" if float(text) % 1 else f"{float(text):.0f}"
            raise InputError(
                f"{text} is {theirs:.0f} in your file, but in a formula a point marks the "
                f"decimals. Write {theirs:.0f} or {exact}."
            )
    return formula


def number_as_formula(text: str, style: ReadOptions) -> str:
    """Return a lone number in the file's style as a formula, and any other text as it is."""
    value = typed_number(text, style)
    if value is None or text.isdecimal():
        return text
    plain = str(value).removesuffix(".0")
    return plain if typed_number(plain, style) == value else f"{plain}0"


def typed_cuts(text: str, style: ReadOptions) -> tuple[float, ...]:
    """Return the numbers of a list such as `1,5; 20; 3.000`, in rising order."""
    parts = re.sub(r";|,(?=\s|$)", " ", text).split()
    cuts = [cut for part in parts if (cut := typed_number(part, style)) is not None]
    # Beside decimal points, 18,40 is two cuts and 100,200 may be.
    has_loose_comma = style.decimal != "," and any("," in part for part in parts)
    if len(cuts) < len(parts) or has_loose_comma:
        raise InputError(f"Type the cuts like {written_number(1.5, style)}; 20; 3000.")
    return tuple(sorted(cuts))


def named_formula(text: str, names: Collection[str]) -> tuple[str, str]:
    """Return the name and formula of `bmi = kg / m²`. A bare formula serves as its own name."""
    sides = re.fullmatch(r"([^\W\d][\w. ]*?)\s*(?:=(?!=)|<-)\s*(.+)", text)
    words = {*re.split(r"\s+", sides[1].casefold())} if sides else set()
    known = {name.casefold() for name in names}
    if sides and sides[1].casefold() not in known and not words & {"and", "or", "not"}:
        return sides[1], sides[2]
    return text.replace("`", "")[:60], text

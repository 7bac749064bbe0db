"""What was probably meant, where a formula has a value in the place of a condition."""

from collections.abc import Iterator
from itertools import takewhile

from .syntax import Tree, written

_OTHER_END = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_LISTED = {"==": "in", "!=": "not in"}


def operands(tree: Tree) -> Iterator[Tree]:
    """Yield all that a run of `and` and `or` joins."""
    if tree.kind == "call" and tree.text in ("and", "or"):
        for part in tree.parts:
            yield from operands(part)
    else:
        yield tree


def is_literal(tree: Tree) -> bool:
    is_negative = (tree.kind, tree.text, len(tree.parts)) == ("call", "-", 1)
    return is_literal(tree.parts[0]) if is_negative else tree.kind in ("number", "text")


def advice_on(value: Tree, whole: Tree) -> str:
    """Return a sentence that says how to make a condition of `value`, a part of `whole`."""
    if meant := _beside_a_comparison(value, whole):
        return f"Did you mean {meant}?"
    if is_literal(value):
        values = ", ".join(written(each) for each in operands(whole) if is_literal(each))
        return f"Compare a column with it, as in x in ({values or written(value)})."
    if whole.text == "not":
        return f"Did you mean {written(value)} == 0?"
    return f"Compare it with something, as in {written(value)} > 0."


def _beside_a_comparison(value: Tree, whole: Tree) -> str | None:
    """Return what was meant if one comparison was to serve twice, as in `x == 4 or 6`."""
    joined = [*operands(whole)]
    if value not in joined:
        return None
    at, text = joined.index(value), written(value)
    if before := [each for each in joined[:at] if _is_comparison(each)]:
        sign, (subject, first) = before[-1].text, map(written, before[-1].parts)
        if sign in _LISTED and is_literal(value) and is_literal(before[-1].parts[1]):
            more = map(written, takewhile(is_literal, joined[at:]))
            return f"{subject} {_LISTED[sign]} ({', '.join([first, *more])})"
        other = _OTHER_END.get(sign, sign)
        if is_literal(value) or (sign in _LISTED and not is_literal(before[-1].parts[1])):
            return f"{subject} {sign} {first} {whole.text} {subject} {other} {text}"
    after = [each for each in joined[at:] if _is_comparison(each)]
    if after and not is_literal(value):
        sign, limit = after[0].text, written(after[0].parts[1])
        return f"{text} {sign} {limit} {whole.text} {written(after[0])}"
    return None


def _is_comparison(tree: Tree) -> bool:
    return tree.kind == "call" and tree.text in (*_OTHER_END, *_LISTED)

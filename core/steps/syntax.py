"""A formula's text to its tree. Nothing here, or after it, runs the text as code."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from ..errors import InputError

LONGEST, DEEPEST, MOST_PARTS = 1_000, 60, 600

_NAME = r"[^\W\d][\w.]*"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_LOWERED = str.maketrans(_RAISED, "0123456789-")
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<power>⁻?[{_RAISED[:10]}]+)
    |(?P<name>π|(?![{_RAISED}])[^\W\d](?:(?![{_RAISED}])[\w.])*)
    |`(?P<column>(?:[^`]|``)*)`
    |(?P<text>"[^"]*"|'[^']*'|[“„][^“”]*[“”]|‘[^’]*’)
    |(?P<sign>\*\*|%in%|%%|&&|\|\||[<>=!]=|<>|[-+*/^%<>=!&|(),−–×·⋅∗÷√≤≥≠])
    |(?P<space>\s+)""",
    re.VERBOSE,
)
_SPELLINGS = {
    **{"**": "^", "%%": "%", "=": "==", "<>": "!=", "−": "-", "×": "*", "·": "*", "÷": "/"},
    **{"≤": "<=", "≥": ">=", "≠": "!=", "&": "and", "&&": "and", "|": "or", "||": "or"},
    **{"!": "not", "%in%": "in", "–": "-", "⋅": "*", "∗": "*"},
}
_WORDS = ("and", "or", "not", "in")
_OPENINGS = (("sign", "("), ("sign", "√"))
_NOT, _COMPARISON, _MINUS = 3, 4, 7
_BINDING = {"or": 1, "and": 2, "+": 5, "-": 5, "*": 6, "/": 6, "%": 6, "^": 8}
_BINDING |= dict.fromkeys(("<", "<=", ">", ">=", "==", "!=", "in", "not"), _COMPARISON)


class Token(NamedTuple):
    kind: str
    text: str
    at: int


@dataclass(frozen=True)
class Tree:
    """A tree is a parsed formula, in which an operator is a call of its sign.

    A `column` is a name that was in backticks.
    """

    kind: Literal["number", "text", "name", "column", "call"]
    text: str
    at: int
    parts: tuple["Tree", ...] = ()
    depth: int = 1
    size: int = 1


def fault(formula: str, at: int, problem: str) -> InputError:
    before = ("…" + formula[at - 30 : at]) if at > 31 else formula[:at]
    after = (formula[at : at + 30] + "…") if len(formula) > at + 30 else formula[at:]
    return InputError(f"{problem} See the ► in: {before}►{after}")


def name_in_formula(name: str) -> str:
    is_plain = re.fullmatch(_NAME, name) and name.lower() not in _WORDS
    return name if is_plain else f"`{name.replace('`', '``')}`"


def written(tree: Tree, floor: int = 0) -> str:
    """Return the tree as a formula, in brackets unless it binds more tightly than `floor`."""
    if tree.kind != "call":
        forms = {"number": tree.text, "text": f'"{tree.text}"'}
        return forms.get(tree.kind, name_in_formula(tree.text))
    binding = _BINDING.get(tree.text, 0)
    if not binding:
        return f"{tree.text}({', '.join(map(written, tree.parts))})"
    first, *rest = (written(part, binding) for part in tree.parts)
    if tree.text == "in":
        text = f"{first} in ({', '.join(rest)})"
    elif rest:
        text = f"{first} {tree.text} {rest[0]}"
    else:
        text = f"-{first}" if tree.text == "-" else f"not {first}"
    return text if binding > floor else f"({text})"


def parse(formula: str, names: Collection[str] = ()) -> Tree:
    """Return a formula's tree. The `names` tell a column m² or 2x from a square or a product."""
    if len(formula) > LONGEST:
        raise InputError(f"A formula has at most {LONGEST:,} characters. Split it into steps.")
    if not formula.strip():
        raise InputError("The formula is empty.")
    parser = _Parser(formula, names)
    tree = parser.expression(0, 0)
    if parser.next.kind != "end":
        raise parser.unexpected()
    return tree


def tokens_of(formula: str, names: Collection[str]) -> list[Token]:
    # As a spreadsheet has it, a formula may open with =.
    tokens, at = list[Token](), len(formula) - len(formula.lstrip().removeprefix("="))
    while at < len(formula):
        if name := _unusual_name(formula, at, names):
            tokens.append(Token("name", name, at))
            at += len(name)
            continue
        if not (match := _TOKEN.match(formula, at)):
            is_open = formula[at] in "`\"'“„‘"
            raise fault(
                formula, at, "This is never closed." if is_open else "This sign is unknown."
            )
        kind, text = str(match.lastgroup), match[str(match.lastgroup)]
        if kind == "sign" or (kind == "name" and text.lower() in _WORDS):
            kind, text = "sign", _SPELLINGS.get(text, text.lower())
        elif kind in ("text", "column"):
            text = text[1:-1] if kind == "text" else text.replace("``", "`")
        if kind == "power":
            tokens += [Token("sign", "^", at), Token("number", text.translate(_LOWERED), at)]
        elif kind != "space":
            tokens.append(Token(kind, text, at))
        at = match.end()
    return [*tokens, Token("end", "", at)]


def _unusual_name(formula: str, at: int, names: Collection[str]) -> str:
    """Return the column's name that starts here, if it would be taken for more than one token."""
    token = _TOKEN.match(formula, at)
    if not token or token.lastgroup not in ("number", "name", "power"):
        return ""
    rest = formula[at:].casefold()
    found = [
        name
        for name in names
        if len(name) > len(token[0])
        and rest.startswith(name.casefold())
        and re.fullmatch(r"[\w. ]*\w" if token.lastgroup == "number" else _NAME, name)
        and not re.match(rf"(?![{_RAISED}])[\w.]", rest[len(name) :])
    ]
    return formula[at : at + max(map(len, found), default=0)]


def _with_products(formula: str, tokens: list[Token]) -> list[Token]:
    """Return the tokens with the * that people leave out of 3x, 2πx and (x + 1)(x - 1)."""
    found = tokens[:1]
    for before, token in pairwise(tokens):
        is_pi = before.kind == "name" and before.text in ("pi", "π")
        ends_factor = is_pi or before.kind == "number" or before[:2] == ("sign", ")")
        starts_factor = token.kind in ("name", "column") or token[:2] in _OPENINGS
        if ends_factor and starts_factor:
            if _has_unclear_reach(found):
                raise fault(formula, token.at, "This can be read in two ways. Add brackets or *.")
            found.append(Token("sign", "*", token.at))
        found.append(token)
    return found


def _has_unclear_reach(tokens: list[Token]) -> bool:
    """Return whether the last factor follows a sign that may take the next too, as in 1/2x."""
    *earlier, factor = tokens
    depth = int(factor.kind == "sign")
    while earlier and (depth or earlier[-1][:2] == ("sign", "-")):
        depth += {("sign", ")"): 1, ("sign", "("): -1}.get(earlier.pop()[:2], 0)
    if not earlier or earlier[-1].kind != "sign" or earlier[-1].at == factor.at:  # as in x²
        return False
    return earlier[-1].text in ("/", "^", "√")


class _Parser:
    def __init__(self, formula: str, names: Collection[str]) -> None:
        self.formula, self.has_e = formula, "e" in map(str.lower, names)
        self.waiting = _with_products(formula, tokens_of(formula, names))[::-1]

    @property
    def next(self) -> Token:
        return self.waiting[-1]

    def expression(self, floor: int, depth: int) -> Tree:
        """Read and return a tree, for as long as operators bind more tightly than `floor`."""
        self._refuse_past(depth, 0, self.next.at)
        left, compared = self._operand(depth), None
        while self.next.kind == "sign" and (binding := _BINDING.get(self.next.text, 0)) > floor:
            sign = self.waiting.pop()
            if sign.text in ("in", "not"):
                left, compared = self._membership(sign, left, depth), None
                continue
            # 2^-1 and 2^3^2 are read from the right.
            right = self.expression(_MINUS - 1 if sign.text == "^" else binding, depth + 1)
            if binding == _COMPARISON and compared:  # 1 < x < 5
                second = self._call(sign, compared, right)
                left = self._call(sign._replace(text="and"), left, second)
            else:
                left = self._call(sign, left, right)
            compared = right if binding == _COMPARISON else None
        return left

    def unexpected(self) -> InputError:
        kind, text, at = self.next
        if kind == "end":
            return fault(self.formula, at, "The formula ends too soon.")
        if text == "," and kind == "sign":
            return fault(self.formula, at, "This comma is out of place. Decimals take a point.")
        advice = " Put * between factors, and `backticks` around a name with spaces."
        problem = "This is out of place." if kind == "sign" else f"An operator is missing.{advice}"
        return fault(self.formula, at, problem)

    def _operand(self, depth: int) -> Tree:
        token = self.next
        if self._take("-"):
            return self._call(token, self.expression(_MINUS, depth + 1))
        if self._take("+"):
            return self.expression(_MINUS, depth + 1)
        if self._take("√"):
            return self._call(token._replace(text="sqrt"), self.expression(_MINUS, depth + 1))
        if self._take("not"):
            return self._call(token, self.expression(_NOT, depth + 1))
        if self._take("("):
            inner = self.expression(0, depth + 1)
            self._close(token)
            return inner
        if token.kind in ("sign", "end"):
            raise self.unexpected()
        self.waiting.pop()
        if token[:2] == ("name", "e") and not self.has_e and self._take("^"):
            return self._call(token._replace(text="exp"), self.expression(_MINUS - 1, depth + 1))
        if token.kind == "name" and self.next[:2] == ("sign", "("):
            return self._call(token._replace(text=token.text.lower()), *self._list(depth))
        return Tree(*token)  # type: ignore[arg-type]

    def _membership(self, sign: Token, left: Tree, depth: int) -> Tree:
        if sign.text == "not" and not self._take("in"):
            raise fault(self.formula, sign.at, "This is out of place.")
        if self.next[:2] == ("name", "c"):  # as R has it
            self.waiting.pop()
        found = self._call(sign._replace(text="in"), left, *self._list(depth))
        return self._call(sign, found) if sign.text == "not" else found

    def _list(self, depth: int) -> list[Tree]:
        opening, parts = self.next, list[Tree]()
        if not self._take("("):
            raise fault(self.formula, opening.at, "A list in brackets belongs here.")
        while self.next[:2] != ("sign", ")") and (not parts or self._take(",")):
            parts.append(self.expression(0, depth + 1))
        self._close(opening)
        return parts

    def _close(self, opening: Token) -> None:
        if not self._take(")"):
            unclosed = fault(self.formula, opening.at, "This bracket is never closed.")
            raise unclosed if self.next.kind == "end" else self.unexpected()

    def _take(self, sign: str) -> bool:
        return self.next[:2] == ("sign", sign) and bool(self.waiting.pop())

    def _call(self, token: Token, *parts: Tree) -> Tree:
        depth = 1 + max((part.depth for part in parts), default=0)
        size = 1 + sum(part.size for part in parts)
        self._refuse_past(depth, size, token.at)
        return Tree("call", token.text, token.at, parts, depth, size)

    def _refuse_past(self, depth: int, size: int, at: int) -> None:
        if depth > DEEPEST or size > MOST_PARTS:
            raise fault(self.formula, at, "The formula is too involved. Split it into steps.")

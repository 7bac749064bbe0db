"""A formula's text to its tree. Nothing here, or after it, runs the text as code."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..errors import InputError

LONGEST, DEEPEST, MOST_PARTS = 1_000, 60, 600

_NAME = r"[^\W\d][\w.]*"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<name>{_NAME})
    |`(?P<column>(?:[^`]|``)*)`
    |(?P<text>"[^"]*"|'[^']*'|[“„][^“”]*[“”]|‘[^’]*’)
    |(?P<sign>\*\*|%in%|%%|&&|\|\||[<>=!]=|<>|[-+*/^%<>=!&|(),−×·÷≤≥≠])
    |(?P<space>\s+)""",
    re.VERBOSE,
)
_SPELLINGS = {
    **{"**": "^", "%%": "%", "=": "==", "<>": "!=", "−": "-", "×": "*", "·": "*", "÷": "/"},
    **{"≤": "<=", "≥": ">=", "≠": "!=", "&": "and", "&&": "and", "|": "or", "||": "or"},
    **{"!": "not", "%in%": "in"},
}
_WORDS = ("and", "or", "not", "in")
_NOT, _COMPARISON, _MINUS = 3, 4, 7
_BINDING = {"or": 1, "and": 2, "+": 5, "-": 5, "*": 6, "/": 6, "%": 6, "^": 8}
_BINDING |= dict.fromkeys(("<", "<=", ">", ">=", "==", "!=", "in", "not"), _COMPARISON)


class Token(NamedTuple):
    kind: str
    text: str
    at: int


@dataclass(frozen=True)
class Tree:
    """An operator is a call of its sign. A `column` is a name that was in backticks."""

    kind: Literal["number", "text", "name", "column", "call"]
    text: str
    at: int
    parts: tuple["Tree", ...] = ()
    depth: int = 1
    size: int = 1


def fault(formula: str, at: int, problem: str) -> InputError:
    before = ("…" + formula[at - 30 : at]) if at > 31 else formula[:at]
    after = formula[at : at + 30] + "…" * (len(formula) > at + 30)
    return InputError(f"{problem} See the ► in: {before}►{after}")


def name_in_formula(name: str) -> str:
    is_plain = re.fullmatch(_NAME, name) and name.lower() not in _WORDS
    return name if is_plain else f"`{name.replace('`', '``')}`"


def parse(formula: str) -> Tree:
    if len(formula) > LONGEST:
        raise InputError(f"A formula has at most {LONGEST:,} characters. Split it into steps.")
    if not formula.strip():
        raise InputError("The formula is empty.")
    parser = _Parser(formula)
    tree = parser.expression(0, 0)
    if parser.next.kind != "end":
        raise parser.unexpected()
    return tree


def _tokens(formula: str) -> list[Token]:
    tokens, at = [], 0
    while at < len(formula):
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
        if kind != "space":
            tokens.append(Token(kind, text, at))
        at = match.end()
    return [*tokens, Token("end", "", at)]


class _Parser:
    def __init__(self, formula: str) -> None:
        self.formula, self.waiting = formula, _tokens(formula)[::-1]

    @property
    def next(self) -> Token:
        return self.waiting[-1]

    def expression(self, floor: int, depth: int) -> Tree:
        """For as long as the operators bind more tightly than `floor`."""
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
        if self._take("not"):
            return self._call(token, self.expression(_NOT, depth + 1))
        if self._take("("):
            inner = self.expression(0, depth + 1)
            self._close(token)
            return inner
        if token.kind in ("sign", "end"):
            raise self.unexpected()
        self.waiting.pop()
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

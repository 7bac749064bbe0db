"""The part of core's own source that some code needs, for a script that has to run without core."""

import ast
import inspect
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any, NamedTuple

_CORE = __name__.rsplit(".", 2)[0] + "."  # "core.", or "slopewise.core." once it is installed
_IMPORTED = ("cached_property",)  # a script takes it from functools


class Piece(NamedTuple):
    """A piece is a function, a constant, a method, or the head and fields of a class."""

    source: str
    names: tuple[str, ...]  # the variables that it reads
    attributes: frozenset[str]  # the words that it has after a dot


def source_behind(code: str, scope: Mapping[str, Any], given: Collection[str] = ()) -> str:
    """Return the source of what the code names in `scope`, and of all that that needs in turn.

    A class keeps only the methods that are asked for. The script has the `given` names already.
    """
    asked = _piece(code).attributes
    while True:
        found: dict[str, list[Piece]] = {name: [] for name in (*given, *_IMPORTED)}
        _gather(_piece(code), scope, asked, found)
        reached = asked.union(*(each.attributes for pieces in found.values() for each in pieces))
        if reached == asked:
            sources = ("\n".join(each.source for each in pieces) for pieces in found.values())
            return "\n\n".join(filter(None, sources))
        asked = reached


def _gather(
    piece: Piece, scope: Mapping[str, Any], asked: frozenset[str], found: dict[str, list[Piece]]
) -> None:
    """Add to `found` the definitions that a piece names, each after those that it needs."""
    for name in piece.names:
        if name in found or name not in scope:
            continue
        value = scope[name]
        if isinstance(value, int | float):
            found[name] = [_piece(f"{name} = {value!r}\n")]
        elif getattr(value, "__module__", "").startswith(_CORE):
            head, methods = _parts_of(value)
            pieces = [head, *(each for method, each in methods.items() if method in asked)]
            found[name] = []  # meanwhile, in case it names itself
            for each in pieces:
                _gather(each, vars(inspect.getmodule(value)), asked, found)
            del found[name]
            found[name] = pieces


@cache
def _parts_of(definition: Any) -> tuple[Piece, dict[str, Piece]]:
    """Return a function whole, or the head of a class with each of its methods by name."""
    source = inspect.getsource(definition)
    (node,) = ast.parse(source).body
    if not isinstance(node, ast.ClassDef):
        return _piece(source), {}
    lines, methods = source.splitlines(keepends=True), {}
    head_end = len(lines)
    for member in node.body:
        if isinstance(member, ast.FunctionDef):
            start = min([member.lineno, *(each.lineno for each in member.decorator_list)]) - 1
            head_end = min(head_end, start)
            methods[member.name] = _piece("".join(lines[start : member.end_lineno]), member)
    return _piece("".join(lines[:head_end]).rstrip() + "\n"), methods


def _piece(source: str, tree: ast.AST | None = None) -> Piece:
    nodes = list(ast.walk(tree or ast.parse(source)))
    names = tuple(node.id for node in nodes if isinstance(node, ast.Name))
    attributes = frozenset(node.attr for node in nodes if isinstance(node, ast.Attribute))
    return Piece(source, names, attributes)

"""R's objects, as rdata parses them. Only the parts that are asked for are converted."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from rdata.conversion import convert_char
from rdata.parser import DEFAULT_ALTREP_MAP, _parser, parse_data

_AS_NULL = {250: 254, 252: 254}  # R's codes for its base namespace and for no value, to NULL's


class RValue:
    def __init__(self, node: Any) -> None:
        self.node, self.type = node, node.info.type.name
        self.attributes = dict(_linked(node.attributes))
        self.kinds = self.words("class")

    def words(self, attribute: str) -> list[Any]:
        return self.attributes[attribute].cells().tolist() if attribute in self.attributes else []

    def items(self) -> list[tuple[str, "RValue"]]:
        """Return the elements of a list, which are numbered where they have no names."""
        names = self.words("names") or [""] * len(self.node.value)
        pairs = enumerate(zip(names, self.node.value, strict=True), start=1)
        return [(name or str(at), RValue(each)) for at, (name, each) in pairs]

    def cells(self) -> pd.Series:
        cells = self.node.value
        if self.type == "STR":
            return pd.Series([*map(_text, cells)], dtype="str")
        if np.ma.isMaskedArray(cells):
            return pd.Series(cells.data).convert_dtypes().mask(np.ma.getmaskarray(cells))
        return pd.Series(cells)


def _text(node: Any) -> Any:
    return convert_char(node, default_encoding="utf-8")


def _linked(node: Any) -> Iterator[tuple[str, RValue]]:
    """Yield the named objects of a linked list, such as a saved session."""
    while node is not None and node.tag is not None:
        yield _text((node.tag.referenced_object or node.tag).value), RValue(node.value[0])
        node = node.value[1]


def saved_objects(content: bytes) -> list[tuple[str, RValue]]:
    """Return a session's objects with their names, or the one object of an .rds file."""
    # A saved glm has a code that rdata lacks, and it would give up on the whole session.
    known = _parser.parse_r_object_info
    _parser.parse_r_object_info = lambda info_int: known(_AS_NULL.get(info_int, info_int))
    sequences = {**DEFAULT_ALTREP_MAP, b"compact_intseq": _whole_sequence}
    root = parse_data(content, altrep_constructor_dict=sequences).object
    return [*_linked(root)] if content.startswith(b"RD") else [("", RValue(root))]


def _whole_sequence(state: Any) -> tuple[Any, np.ndarray]:
    """Spell out the likes of 10:1, which rdata would end two short."""
    length, start, step = state.value
    return state.info, start + step * np.arange(length)

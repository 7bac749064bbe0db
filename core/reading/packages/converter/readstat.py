"""SPSS, Stata and SAS files."""

import io
from typing import Any

import pyreadstat

from .columns import Found, FoundColumn


def with_readstat(content: bytes, format: str, most_bytes: int, most_cells: int) -> Found:
    """Yield the one table of an SPSS, Stata or SAS file. What it declares missing is missing."""
    read = getattr(pyreadstat, f"read_{format}")
    _, about = read(io.BytesIO(content), metadataonly=True)
    row_bytes = sum(about.variable_storage_width.values())
    most_rows = min(most_bytes // max(row_bytes, 1), most_cells // max(about.number_columns, 1))
    if (about.number_rows or 0) > most_rows:
        raise MemoryError
    frame, about = read(io.BytesIO(content), row_limit=0 if about.number_rows else most_rows + 1)
    if len(frame) > most_rows:  # a file need not state its length
        raise MemoryError
    labelled = about.variable_value_labels
    columns = [
        FoundColumn(name, cells, sorted(labelled.get(name, {}).items(), key=_by_code))
        for name, cells in frame.items()
    ]
    yield "", columns


def _by_code(pair: tuple[Any, str]) -> tuple[bool, Any]:
    return isinstance(pair[0], str), pair[0]

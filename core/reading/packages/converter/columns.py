"""What each reader finds, and how it is sent on."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

Labels = Sequence[tuple[Any, str]]  # codes and their labels, in order


class FoundColumn(NamedTuple):
    name: str
    cells: pd.Series | None  # None if they are not single values
    labels: Labels = ()


Found = Iterator[tuple[str, list[FoundColumn]]]  # tables, with their names


def as_arrow(name: str, columns: list[FoundColumn]) -> pa.Table:
    """Return a table of numbers and text alone, with all else in its metadata."""
    fields, arrays = [], []
    for column, cells, labels in columns:
        if cells is None:
            continue
        if (cells := cells.infer_objects()).dtype.kind in "iuf":
            arrays.append(pa.array(cells, pa.float64(), from_pandas=True, safe=False))
        else:
            arrays.append(pa.array(cells.astype("str").where(cells.notna()), pa.string()))
        fields.append(pa.field(column, arrays[-1].type, metadata={"labels": json.dumps(labels)}))
    left_out = [column.name for column in columns if column.cells is None]
    return pa.table(arrays, schema=pa.schema(fields, {"name": name, "lists": json.dumps(left_out)}))

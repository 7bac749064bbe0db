"""A statistics package's file to Arrow tables. This is a program, which runs in its own process.

So a file that crashes a library, or asks it for all the memory, harms nothing else. Its arguments
are the format and the limits. The file comes on standard input, and its tables go to standard
output, each with its name and its value labels.
"""

import io
import json
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

TOO_LARGE = 3  # the exit status
_MOST_MEMORY = 3_000_000_000

Labels = dict[str, list[tuple[Any, str]]]  # each column's codes and their labels, in order
Found = Iterator[tuple[str, pd.DataFrame, Labels]]


def with_readstat(content: bytes, format: str, most_bytes: int, most_cells: int) -> Found:
    """Yield the one table of an SPSS, Stata or SAS file. What it declares missing is missing."""
    import pyreadstat

    read = getattr(pyreadstat, f"read_{format}")
    _, about = read(io.BytesIO(content), metadataonly=True)
    row_bytes = sum(about.variable_storage_width.values())
    most_rows = min(most_bytes // max(row_bytes, 1), most_cells // max(about.number_columns, 1))
    if (about.number_rows or 0) > most_rows:
        raise MemoryError
    frame, about = read(io.BytesIO(content), row_limit=0 if about.number_rows else most_rows + 1)
    if len(frame) > most_rows:  # a file need not state its length
        raise MemoryError
    labelled = about.variable_value_labels.items()
    yield "", frame, {name: sorted(labels.items(), key=_by_code) for name, labels in labelled}


def _by_code(pair: tuple[Any, str]) -> tuple[bool, Any]:
    return isinstance(pair[0], str), pair[0]


def with_rdata(content: bytes) -> Found:
    """Yield every data frame and matrix, and pass over models, functions and the like."""
    import rdata

    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, **_R_CLASSES}
    parsed = rdata.parser.parse_data(content)
    converter = rdata.conversion.SimpleConverter(classes, default_encoding="utf-8")
    if not content.startswith(b"RD"):
        yield from _tables_in("", converter.convert(parsed))
        return
    node = parsed.object
    while node.tag is not None:  # a linked list of named objects
        with suppress(NotImplementedError, TypeError, ValueError, AssertionError):
            name = converter.convert(rdata.parser.RData(parsed.versions, parsed.extra, node.tag))
            item = rdata.parser.RData(parsed.versions, parsed.extra, node.value[0])
            yield from _tables_in(str(name), converter.convert(item))
        node = node.value[1]


def _tables_in(name: str, item: Any) -> Found:
    if getattr(item, "ndim", 0) == 2 and hasattr(item, "to_pandas"):
        item = item.to_pandas()
    if isinstance(item, pd.DataFrame):
        labels = item.attrs.get("labels", {})
        has_names = not all(str(each).isdigit() for each in item.index[:1000])
        yield name, item.reset_index(names="Row label", drop=not has_names), labels
    elif isinstance(item, dict):
        for key, inner in item.items():
            yield from _tables_in(f"{name}${key}".lstrip("$"), inner)


def _data_frame(columns: Mapping[str, Any], attributes: Mapping[str, Any]) -> pd.DataFrame:
    plain, labels = dict[str, Any](), Labels()
    for name, cells in columns.items():
        if isinstance(cells, tuple):
            cells, labels[name] = cells
        if isinstance(cells, pd.Categorical):
            labels[name] = [(str(each), str(each)) for each in cells.categories]
        if isinstance(cells, list | dict):  # a list in each cell is no value
            continue
        if np.ndim(cells) == 2:  # as scale() leaves
            parts = np.asarray(cells).T
            plain |= {
                f"{name}.{at + 1}" if parts[1:].size else name: each
                for at, each in enumerate(parts)
            }
        else:
            plain[name] = _with_gaps(cells)
    frame, row_names = pd.DataFrame(plain), attributes["row.names"]
    if row_names.dtype.kind in "UO":
        frame.index = row_names
    frame.attrs["labels"] = labels
    return frame


def _with_gaps(cells: Any) -> Any:
    if np.ma.isMaskedArray(cells):
        return pd.Series(cells.data).convert_dtypes().mask(np.ma.getmaskarray(cells))
    return cells.to_numpy() if hasattr(cells, "dims") else cells


def _moments(cells: Any, attributes: Mapping[str, Any], unit: str = "s") -> pd.DatetimeIndex:
    """Return dates, which R counts from 1970, as the clock showed them where they were taken."""
    moments = pd.to_datetime(np.ma.filled(cells.astype(float), np.nan), unit=unit, utc=True)
    return moments.tz_convert(str(attributes.get("tzone", [""])[0]) or "UTC").tz_localize(None)


def _labelled(cells: Any, attributes: Mapping[str, Any]) -> tuple[pd.Series, list[tuple[Any, str]]]:
    """Return a column that haven brought from another package, and its labels."""
    cells = pd.Series(_with_gaps(cells))
    cells = cells.mask(cells.isin(attributes.get("na_values", [])))
    if "na_range" in attributes:
        cells = cells.mask(cells.between(*attributes["na_range"]))
    labels = attributes["labels"].to_series().items() if "labels" in attributes else ()
    return cells, sorted((code, str(label)) for label, code in labels)


_R_CLASSES: dict[Any, Any] = {
    "data.frame": _data_frame,
    "Date": lambda cells, attributes: _moments(cells, attributes, "D"),
    "POSIXct": _moments,
    "haven_labelled": _labelled,
    "lm": lambda *_: None,  # it holds its rows, but is no table
    "ts": lambda cells, _: cells,
}


def as_arrow(name: str, frame: pd.DataFrame, labels: Labels) -> pa.Table:
    """Return a table of numbers and text alone."""
    columns = [
        pa.array(cells, pa.float64(), from_pandas=True, safe=False)
        if cells.dtype.kind in "iuf"
        else pa.array(cells.astype("str").where(cells.notna()), pa.string())
        for _, cells in frame.infer_objects().items()
    ]
    about = {"name": name, "labels": json.dumps(labels)}
    return pa.table(columns, [*map(str, frame.columns)], metadata=about)


def main(format: str, most_bytes: int, most_cells: int) -> None:
    warnings.simplefilter("ignore")
    with suppress(ImportError, ValueError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash leaves no data on the disk
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    content = sys.stdin.buffer.read()
    is_r = format == "r"
    found = with_rdata(content) if is_r else with_readstat(content, format, most_bytes, most_cells)
    for each in found:
        most_cells -= each[1].size
        if most_cells < 0:
            raise MemoryError
        table = as_arrow(*each)
        with pa.ipc.new_stream(sys.stdout.buffer, table.schema) as stream:
            stream.write(table)


if __name__ == "__main__":
    try:
        main(sys.argv[1], *map(int, sys.argv[2:]))
    except MemoryError:
        sys.exit(TOO_LARGE)

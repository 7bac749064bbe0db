"""Text to a Grid, a block of lines at a time.

Arrow splits the blocks whose lines are all alike. The csv module takes the few with a title, a
footnote or a line break inside a cell.
"""

import csv
import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..errors import InputError
from ..limits import MAX_COLUMNS
from .grid import Grid, check_size, grid_from_rows, stack

_LINE_END = re.compile(rb"\r\n|\r|\n")
_WIDE_GAP = r"[ \t]{2,}|\t"
_SURELY_TOO_WIDE = 100_000  # separators on a line, allowing for padding and empty cells


def split_text(
    text: bytes, separator: str, sample: list[str], progress: Callable[[float], None]
) -> Grid:
    delimiter = separator
    if separator == " " and _cells_hold_spaces(sample):
        text = re.sub(_WIDE_GAP.encode(), b"\t", re.sub(rb"(?m)^[ \t]+", b"", text))
        delimiter, sample = "\t", [re.sub(_WIDE_GAP, "\t", line.lstrip()) for line in sample]
    elif separator == " ":
        text = text.replace(b"\t", b" ")
    width = mode(_count_cells(line, delimiter) for line in sample[len(sample) // 2 :] or [""])
    grids, line, done = [], 1, 0
    for block in _blocks(text, max(1 << 20, 4_000 * min(width, MAX_COLUMNS))):
        count = _count_lines(block)
        check_size(line + count, min(width, MAX_COLUMNS))
        grid = _split_regular(block, delimiter, width, line, count)
        grids.append(grid or _split_irregular(block, delimiter, line))
        line, done = line + count, done + len(block)
        progress(done / len(text))
    whole = stack(grids)
    return Grid(whole.cells, whole.lines, whole.lengths, separator)


def _cells_hold_spaces(sample: list[str]) -> bool:
    """As in `New York   8.3`, where only the wider gaps are steady from line to line."""
    wide = [len(re.split(_WIDE_GAP, line.strip())) for line in sample]
    narrow = [len(line.split()) for line in sample]
    steady = wide.count(mode(wide)) if wide and mode(wide) > 1 else 0
    return steady > 0 and steady > narrow.count(mode(narrow))


def _count_cells(line: str, delimiter: str) -> int:
    return (
        len(re.split(r"[ \t]+", line.lstrip())) if delimiter == " " else line.count(delimiter) + 1
    )


def _count_lines(block: bytes) -> int:
    codes = np.frombuffer(block, np.uint8)
    feeds = codes == 10
    count = np.count_nonzero(feeds) + (not block.endswith((b"\n", b"\r")))
    if b"\r" in block:
        count += np.count_nonzero((codes[:-1] == 13) & ~feeds[1:]) + block.endswith(b"\r")
    return int(count)


def _blocks(text: bytes, size: int) -> Iterator[bytes]:
    """Whole lines, never cut inside quotes. The ends, where titles and totals are, come small."""
    start, edge = 0, 1 << 14
    while start < len(text):
        aim = min(start + size, max(len(text) - edge, start + edge)) if start else edge
        stop = _end_of_line(text, aim)
        quotes = text.count(b'"', start, stop) if text.find(b'"', start, stop) >= 0 else 0
        while quotes % 2 and (closing := text.find(b'"', stop, start + 2 * size)) >= 0:
            further = _end_of_line(text, closing)
            quotes, stop = quotes + text.count(b'"', stop, further), further
        yield text[start:stop]
        start = stop


def _end_of_line(text: bytes, position: int) -> int:
    end = _LINE_END.search(text, position)
    return end.end() if end else len(text)


def _split_regular(block: bytes, delimiter: str, width: int, line: int, count: int) -> Grid | None:
    """None unless every line is one row of `width` cells."""
    has_quotes = b'"' in block
    if width > MAX_COLUMNS or (has_quotes and f'{delimiter} "'.encode() in block):
        return None
    if delimiter == " ":
        block = _single_spaced(block)
    names = [str(index) for index in range(width)]
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(block) + 1, column_names=names
            ),
            pyarrow.csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    if len(cells) != count:
        return None
    return Grid(cells, np.arange(line, line + count), np.full(count, width, np.int32), delimiter)


def _single_spaced(block: bytes) -> bytes:
    codes = np.frombuffer(b"\n" + block, np.uint8)
    return codes[1:][(codes[1:] != 32) | (codes[:-1] > 32)].tobytes()


def _split_irregular(block: bytes, delimiter: str, first_line: int) -> Grid:
    texts = io.StringIO(block.decode(), newline="").readlines()
    if (gaps := max(texts, key=len).count(delimiter)) > _SURELY_TOO_WIDE:
        check_size(1, gaps)
    read = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    reader = read(texts)
    rows, lines, done = [], [], 0
    try:
        for row in reader:
            if reader.line_num > done + 1:  # a cell runs over lines: its quotes had better close
                list(read(texts[done : reader.line_num], strict=True))
            rows.append(row)
            lines.append(first_line + done)
            done = reader.line_num
    except csv.Error:
        raise InputError(
            f"Line {first_line + done:,} has a quotation mark that is never closed, or a cell "
            "too long to be data. Mend that line and try again."
        ) from None
    return grid_from_rows(rows, lines, delimiter)

"""Text to a Grid, a block of lines at a time.

Arrow splits the blocks whose lines are all alike. The csv module takes the few with a title, a
footnote or a line break inside a cell.
"""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ...errors import InputError
from ...limits import MAX_COLUMNS
from ...progress import Progress
from ..grid import Grid, check_size, grid_from_rows, stack
from ..workers import map_with_progress
from .quotes import are_whole_rows, fill_dittos, with_dittos_marked
from .separators import words_in

_LINE_END = re.compile(rb"\r\n|\r|\n")
_OPEN_QUOTATION = re.compile(rb'(?m)^((?:[^"\r\n]* )?)"(?=[^"\r\n]*\r?$)')
_WIDE_GAP = r"[ \t]{2,}|\t"
_SURELY_TOO_WIDE = 20_000  # cells on a line; a spreadsheet can trail 16,384 empty ones


@dataclass(frozen=True)
class Block:
    text: memoryview
    first_line: int
    line_count: int


def split_text(text: bytes, separator: str, sample: list[str], progress: Progress) -> Grid:
    delimiter = separator
    if separator == " " and b'"' in text:  # a quotation that runs on is prose above the table
        text = _OPEN_QUOTATION.sub(r"\1“".encode(), text)
    if separator == " " and _cells_hold_spaces(sample):
        text = re.sub(_WIDE_GAP.encode(), b"\t", re.sub(rb"(?m)^[ \t]+", b"", text))
        delimiter, sample = "\t", [re.sub(_WIDE_GAP, "\t", line.lstrip()) for line in sample]
    elif separator == " ":
        text = text.replace(b"\t", b" ")
    width = mode(_count_cells(line, delimiter) for line in sample[len(sample) // 2 :] or [""])
    if width > _SURELY_TOO_WIDE:
        check_size(1, width)

    dittos: list[int] = []

    def split(block: Block) -> Grid:
        regular = _split_regular(block, delimiter, width)
        return regular or _split_irregular(block, delimiter, width, dittos)

    blocks = list(_blocks(text, min(width, MAX_COLUMNS))) or [Block(memoryview(b"\n"), 1, 1)]
    grid = replace(stack(map_with_progress(split, blocks, progress)), separator=separator)
    return fill_dittos(grid, dittos) if dittos else grid


def _cells_hold_spaces(sample: list[str]) -> bool:
    """Return whether only wide gaps part the columns, as in `New York   8.3`."""
    wide = [len(re.split(_WIDE_GAP, line.strip())) for line in sample]
    narrow = [len(words_in(line)) for line in sample]
    lower = wide[len(wide) // 2 :]
    width = mode(lower) if lower else 0
    if width < 2 or lower.count(width) < 0.6 * len(lower):
        return False
    # A wide gap that is missing where numbers fill their columns is no rule to split by.
    cells = (cell for line in sample[len(wide) // 2 :] for cell in re.split(_WIDE_GAP, line))
    crowded = any(re.fullmatch(r" ?[-\d.]*\.\d+( [-\d.]+)+ ?", cell) for cell in cells)
    return not crowded and wide.count(width) > narrow.count(mode(narrow))


def _count_cells(line: str, delimiter: str) -> int:
    if delimiter == " ":
        return len(re.split(r"[ \t]+", line.lstrip()))
    return line.count(delimiter) + 1


def _count_lines(text: bytes, start: int, stop: int) -> int:
    codes = np.frombuffer(text, np.uint8)[start:stop]
    ends = codes == ord("\n")
    if text.find(b"\r", start, stop) >= 0:
        ends[:-1] |= (codes[:-1] == ord("\r")) & ~ends[1:]
    return int(np.count_nonzero(ends[:-1])) + 1


def _blocks(text: bytes, width: int) -> Iterator[Block]:
    """Yield blocks of whole lines. The first and last, where titles and totals are, are small."""
    size, edge = max(1 << 20, 4_000 * width), 1 << 14
    start, line = 0, 1
    while start < len(text):
        aim = min(start + size, max(len(text) - edge, start + edge)) if start else edge
        stop = _outside_quotes(text, start, _end_of_line(text, aim), start + 2 * size)
        count = _count_lines(text, start, stop)
        check_size(line + count - 1, width)
        yield Block(memoryview(text)[start:stop], line, count)
        start, line = stop, line + count


def _outside_quotes(text: bytes, start: int, stop: int, limit: int) -> int:
    """Move a cut on to where the quotation marks pair up."""
    quotes = text.count(b'"', start, stop) if text.find(b'"', start, stop) >= 0 else 0
    while quotes % 2 and (closing := text.find(b'"', stop, limit)) >= 0:
        further = _end_of_line(text, closing)
        quotes, stop = quotes + text.count(b'"', stop, further), further
    return stop


def _end_of_line(text: bytes, position: int) -> int:
    end = _LINE_END.search(text, position)
    return end.end() if end else len(text)


def _split_regular(block: Block, delimiter: str, width: int) -> Grid | None:
    """Return a block's cells as Arrow splits them, or None unless each line has `width` cells."""
    text, line, count = bytes(block.text), block.first_line, block.line_count
    if delimiter == " ":
        text = _single_spaced(text)
    if width > MAX_COLUMNS or (b'"' in text and f'{delimiter} "'.encode() in text):
        return None
    names = [str(index) for index in range(width)]
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(text) + 1, column_names=names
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
    last = cells.column(width - 1)[-1].as_py() if len(cells) == count else "\n"
    if last and last.endswith(("\n", "\r")):  # a quotation mark ran on past its line
        return None
    return Grid(cells, np.arange(line, line + count), np.full(count, width, np.int32), delimiter)


def _single_spaced(block: bytes) -> bytes:
    """Return the block without the spaces that open a line or follow another blank."""
    codes = np.frombuffer(b"\n" + block, np.uint8)
    own, previous, space = codes[1:], codes[:-1], ord(" ")
    return own[(own != space) | (previous > space)].tobytes()


def _split_irregular(block: Block, delimiter: str, width: int, dittos: list[int]) -> Grid:
    """Return a block's cells as `csv` splits them, and add lines with ditto marks to `dittos`."""
    texts = io.StringIO(str(block.text, "utf-8"), newline="").readlines()
    gaps = max(texts, key=len).count(delimiter)
    if gaps > _SURELY_TOO_WIDE:
        check_size(1, gaps)
    rows, lines, done = [], [], 0

    def feed() -> Iterator[str]:
        for at, text in enumerate(texts):
            opens_row = at == done and '"' in text
            marked = with_dittos_marked(texts, at, delimiter, width) if opens_row else None
            if marked:
                dittos.append(block.first_line + at)
            yield marked or text

    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if reader.line_num > done + 1:
                _check_long_cell(texts[done : reader.line_num], delimiter, width)
            rows.append(row)
            lines.append(block.first_line + done)
            done = reader.line_num
    except csv.Error:
        raise InputError(
            f"Line {block.first_line + done:,} has a quotation mark that is never closed on "
            "that line, or a cell too long to be data. Mend that line and try again."
        ) from None
    return grid_from_rows(rows, lines, delimiter)


def _check_long_cell(lines: list[str], delimiter: str, width: int) -> None:
    """Raise csv.Error if a cell of several lines is never closed, or has swallowed rows of data."""
    list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    if are_whole_rows(lines, delimiter, width):
        raise csv.Error

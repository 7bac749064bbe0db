"""Files of SPSS, Stata, SAS and R to Grids, which keep the names and labels that they declare."""

import bz2
import gzip
import io
import json
import lzma
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Semaphore

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...limits import MAX_DESIGN_CELLS, MAX_FILE_BYTES
from ...progress import Progress
from ...spelling import tidy
from ...tables import STORED_NUMBER, Note, unique_names
from ...wording import listing
from ..grid import Grid, check_size
from .converter import TOO_LARGE

_FORMATS = {
    "r": (rb"RD[ABX][23]\n|X\n\0\0\0", "an R data file"),
    "dta": (rb"<stata_dta>|[h-s][\x01\x02]\x01\0", "a Stata file"),
    "sav": (rb"\$FL[23]@", "an SPSS file"),
    "sas7bdat": (rb"\0{12}\xc2\xea\x81\x60", "a SAS file"),
    "xport": (rb"HEADER RECORD\*{7}LIB", "a SAS transport file"),
}
_PACKINGS = {b"\x1f\x8b": gzip, b"BZ": bz2, b"\xfd7": lzma}  # R packs its files in any of these
_SECONDS, _SECONDS_A_MEGABYTE = 30, 2
_TWO_AT_A_TIME = Semaphore(2)  # each conversion may take gigabytes


def package_format(content: bytes) -> str | None:
    """Return the format of a statistics package's file, or None for any other."""
    start = content[:100]
    if packing := _PACKINGS.get(content[:2]):
        with suppress(Exception), packing.open(io.BytesIO(content)) as packed:
            start = packed.read(100)
    return next((name for name, (opening, _) in _FORMATS.items() if re.match(opening, start)), None)


class PackageFile:
    """A statistics package's tables, which are offered as a workbook's sheets are."""

    noun = "data frame"  # only R's files hold several

    def __init__(self, content: bytes, format: str) -> None:
        self.format, self.called = format, _FORMATS[format][1]
        written, tables = pa.BufferReader(self._converted(self._unpacked(content))), []
        while written.tell() < written.size():
            tables.append(pa.ipc.open_stream(written).read_all())
        if not (tables := [each for each in tables if each.num_columns]):
            raise InputError(f"This is {self.called} with no table in it. Save a data frame.")
        names = (tidy(each.schema.metadata[b"name"].decode()) or "data" for each in tables)
        self.sheets = tuple(unique_names(names))
        self.tables = dict(zip(self.sheets, tables, strict=True))

    def grid(self, name: str, progress: Progress) -> Grid:
        table = self.tables[name]
        check_size(*table.shape)
        names = unique_names(tidy(each) or "Column" for each in table.column_names)
        declared = (json.loads(column.metadata[b"labels"]) for column in table.schema)
        labels = {
            name: {_code_as_text(code): tidy(label) for code, label in pairs}
            for name, pairs in zip(names, declared, strict=True)
        }
        cells = pa.table([*map(_as_text, table.columns)], names)
        progress(1.0)
        rows, said = np.arange(len(table)), [Note(f"This was read as {self.called}.")]
        if lists := json.loads(table.schema.metadata[b"lists"]):
            words = f"Columns of lists are left out: {listing(map(tidy, lists))}."
            said.append(Note(words))
        return Grid(cells, rows + 1, np.full(len(rows), len(names)), None, (*said,), labels=labels)

    def _unpacked(self, content: bytes) -> bytes:
        if packing := _PACKINGS.get(content[:2]):
            try:
                with packing.open(io.BytesIO(content)) as packed:
                    content = packed.read(MAX_FILE_BYTES + 1)
            except Exception as error:  # each packing has errors of its own
                raise self._damaged() from error
        if len(content) > MAX_FILE_BYTES:
            raise self._too_large()
        return content

    def _converted(self, content: bytes) -> bytes:
        limits = map(str, (MAX_FILE_BYTES, MAX_DESIGN_CELLS))
        command = [sys.executable, "-m", "converter", self.format, *limits]
        lean = os.environ | {"OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}
        lean.pop("PYTHONSAFEPATH", None)  # the program is found in the folder where it starts
        seconds = _SECONDS + _SECONDS_A_MEGABYTE * len(content) / 1e6
        try:
            with _TWO_AT_A_TIME:
                done = subprocess.run(
                    command,
                    input=content,
                    capture_output=True,
                    cwd=Path(__file__).parent,
                    env=lean,
                    timeout=seconds,
                )
        except subprocess.TimeoutExpired:
            raise self._damaged() from None
        if done.returncode:
            raise self._too_large() if done.returncode == TOO_LARGE else self._damaged()
        return done.stdout

    def _damaged(self) -> InputError:
        return InputError(
            f"This is {self.called} that is damaged, or that holds something that cannot be read. "
            "Save the table again by itself, or as CSV."
        )

    def _too_large(self) -> InputError:
        return InputError(
            f"This is {self.called} that unpacks to over {MAX_FILE_BYTES / 1e6:,.0f} MB or "
            f"{MAX_DESIGN_CELLS:,} cells, which are the limits. Keep only the rows and columns "
            "you need."
        )


def _as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return text, in which a number has all its digits and the mark of a stored one."""
    text = cells.cast(pa.string())
    if pa.types.is_floating(cells.type):
        marked = pc.binary_join_element_wise(text, STORED_NUMBER, "")
        is_whole = pc.and_(pc.equal(pc.trunc(cells), cells), pc.less(pc.abs(cells), 1e15))
        whole = cells.cast(pa.int64(), safe=False).cast(pa.string())
        return pc.if_else(is_whole, whole, marked)
    return pc.if_else(pc.equal(text, ""), None, text)


def _code_as_text(code: float | str) -> str:
    return code if isinstance(code, str) else _as_text(pa.array([float(code)]))[0].as_py()

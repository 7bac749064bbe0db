"""Bytes to Table."""

import io
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from .options import ReadOptions
from .table import Table, digest_of


def read_table(
    source: str | Path | bytes,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    *,
    progress: Callable[[float], None] | None = None,
) -> Table:
    content = source if isinstance(source, bytes) else Path(source).read_bytes()
    frame = pd.read_csv(io.BytesIO(content), keep_default_na=False, na_values=["", "NA", "?"])
    return Table(frame, digest_of(content, options))

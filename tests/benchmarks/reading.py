"""Reading a large CSV, beside plain `pandas.read_csv` on the same bytes."""

import io
import warnings
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from core import read_table
from tests.benchmarks.timing import best_times

ROWS, COLUMNS = 1_000_000, 10


def as_csv(frame):
    buffer = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(frame), buffer, pyarrow.csv.WriteOptions(quoting_style="none"))
    return buffer.getvalue()


def files(rows):
    random = np.random.default_rng(0)
    full = pd.DataFrame(random.normal(50, 10, (rows, COLUMNS))).add_prefix("x")
    rounded = full.round(4)
    clean = as_csv(rounded)
    yield "4 decimals", clean
    yield "17 digits", as_csv(full)
    yield "whole numbers", as_csv((full * 100).astype(int))
    totals = ",".join(["Total", *(f"{total:.4f}" for total in rounded.sum()[1:])])
    yield "a totals row", clean + totals.encode()
    middle = clean.index(b"\n", len(clean) // 2) + 1
    yield "a stray word", clean[:middle] + b"oops" + clean[clean.index(b",", middle) :]
    yield "5% empty cells", as_csv(rounded.mask(random.random(rounded.shape) < 0.05))
    groups = random.choice(["North", "South", "Zürich"], rows)
    yield "a category", as_csv(rounded.assign(x0=groups))


def plain_pandas(content):
    return pd.read_csv(io.BytesIO(content))


def measure():
    print(f"Reading {ROWS:,} x {COLUMNS} (the aim is at most 2 times pandas)")
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        for name, content in files(ROWS):
            ours, theirs = best_times(partial(read_table, content), partial(plain_pandas, content))
            print(f"  {name:<15} {ours:.2f} s, pandas {theirs:.2f} s: {ours / theirs:.2f} times")

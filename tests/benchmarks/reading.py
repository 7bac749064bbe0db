"""Reading a large CSV, beside plain `pandas.read_csv` on the same bytes."""

import io
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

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


def wide_files(rows=1_000, columns=2_000):
    random = np.random.default_rng(0)
    picks = random.integers(0, 3_650, (rows, columns))
    days = pd.date_range("2010-01-01", periods=3_650)
    words = ["".join(letters) for letters in random.choice([*"abcdefghijklmnop"], (3_650, 8))]
    cells = {
        "numbers": random.normal(50, 10, 3_650).round(4),
        "categories": np.resize(words[:8], 3_650),
        "free text": np.array(words),
        "ISO dates": np.array(days.strftime("%Y-%m-%d")),
        "other dates": np.array(days.strftime("%d/%m/%Y")),
    }
    frames = {name: pd.DataFrame(each[picks]).add_prefix("x") for name, each in cells.items()}
    return {name: as_csv(frame.assign(x0=picks[:, 0])) for name, frame in frames.items()}


def peak_bytes(code, path):
    """Of a process of its own."""
    report = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    script = f"import sys; path = sys.argv[1]; {code}; {report}"
    peak = int(subprocess.check_output([sys.executable, "-c", script, path]))
    return peak * (1 if sys.platform == "darwin" else 1024)


def measure_memory(rows=995_000, columns=100):
    codes = np.full((rows // 100, 2 * columns), ord(","), np.uint8)
    codes[:, ::2] = np.random.default_rng(0).integers(ord("1"), ord("6"), (rows // 100, columns))
    codes[:, -1] = ord("\n")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "answers.csv"
        with path.open("wb") as file:
            file.write(",".join(f"q{at}" for at in range(columns)).encode() + b"\n")
            file.writelines([codes.tobytes()] * 100)
        ours = peak_bytes("import core; core.read_table(path)", path)
        theirs = peak_bytes("import pandas; pandas.read_csv(path)", path)
    print(f"199 MB of one-digit answers peaks at {ours / 1e9:.2f} GB (aim 1.5): ", end="")
    print(f"{ours / theirs:.2f} times pandas")


def measure_wide():
    contents = wide_files()
    times = best_times(*(partial(read_table, each) for each in contents.values()), repeats=2)
    print("Reading 1,000 x 2,000 (the aim is at most 4 times the numbers)")
    for name, seconds in zip(contents, times, strict=True):
        print(f"  {name:<15} {seconds:.2f} s: {seconds / times[0]:.2f} times")


def measure():
    measure_memory()  # first, since a child's peak starts at its parent's size
    measure_wide()
    print(f"Reading {ROWS:,} x {COLUMNS} (the aim is at most 2 times pandas)")
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        for name, content in files(ROWS):
            ours, theirs = best_times(partial(read_table, content), partial(plain_pandas, content))
            print(f"  {name:<15} {ours:.2f} s, pandas {theirs:.2f} s: {ours / theirs:.2f} times")

"""The saved files in tests/cases: read, fitted by plain least squares, and explained."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core import read_table
from core.tables.columns import column_kind

FOLDER = Path(__file__).parents[2] / "cases"
CASES = json.loads((FOLDER / "expected.json").read_bytes())
PLAIN_FITS = [c for c in CASES if "r_squared" in c and not {"degree", "intercept"} & set(c)]
SAYS = {
    "files/semicolon-decimal-comma.csv": ["semicolons", "comma was read as the decimal mark"],
    "files/currency-thousands-percent.csv": [
        "$ was removed",
        "Thousands",
        "12% counts as 12, not 0.12",
    ],
    "files/category-named-none.csv": ["None was kept as a category of tutoring (8 rows)"],
    "files/title-rows-above-header.xlsx": ["row 4", "rows above were skipped"],
    "files/totals-row-and-empty-columns.csv": ["Total", "left out because it is the sum"],
    "files/duplicate-headers.csv": ["share the name score", "both were kept", "score (2)"],
    "files/no-header-space-aligned.txt": ["No header", "line 1 was kept as data", "Column 1"],
    "files/dates-day-first.csv": ["day first"],
    "files/categories-case-and-spaces.csv": [
        "capitals or spaces",
        "3 categories: Clay, Loam and Sand",
    ],
}
CLEAN = ["perfect-fit", "years-degree-5", "trillions-beside-fractions", "logistic-yes-no-target"]


def as_numbers(column):
    if column_kind(column) == "category":
        return pd.get_dummies(column, dtype=float)
    return (column - column.min()).dt.days if column_kind(column) == "date" else column


@pytest.mark.parametrize("case", PLAIN_FITS, ids=lambda case: case["file"])
def test_what_was_read_gives_the_reference_fit(case):
    frame = read_table(FOLDER / case["file"]).frame
    names = [case["target"], *case["features"]]
    columns = [frame.iloc[:, name] if isinstance(name, int) else frame[name] for name in names]
    data = np.column_stack([*map(as_numbers, columns), np.ones(len(frame))])
    data = data[np.isfinite(data).all(axis=1)]
    y, x = data[:, 0], data[:, 1:] / np.abs(data[:, 1:]).max(axis=0)
    fitted = x @ np.linalg.lstsq(x, y)[0]
    assert len(y) == case["n_used"]
    assert fitted[:5] == pytest.approx(case["fitted_head"], rel=1e-8)
    assert 1 - np.var(y - fitted) / np.var(y) == pytest.approx(case["r_squared"], rel=1e-9)


@pytest.mark.parametrize("file", SAYS)
def test_the_notes_say_what_reading_did(file):
    notes = " ".join(read_table(FOLDER / file).notes)
    assert [phrase for phrase in SAYS[file] if phrase not in notes] == []


@pytest.mark.parametrize("name", CLEAN)
def test_a_clean_file_comes_through_untouched(name):
    table = read_table(FOLDER / "models" / f"{name}.csv")
    assert table.notes == table.set_aside == table.questions == ()
    expected = pd.read_csv(FOLDER / "models" / f"{name}.csv")
    pd.testing.assert_frame_equal(table.frame.astype(expected.dtypes), expected)

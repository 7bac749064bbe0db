"""Cells that only workbooks have."""

import io
from datetime import timedelta

import openpyxl

from core import ReadOptions, read_table


def saved(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def test_durations_are_seconds():
    spans = [timedelta(minutes=7), timedelta(hours=26), timedelta(seconds=1.5)]
    table = read_table(saved(Runs=[["t", "y"], *zip(spans, [3, 1, 8], strict=True)]))
    assert table.frame["t"].tolist() == [420, 93_600, 1.5]
    assert table.notes == ("Durations were read as seconds.",)


def test_formulas_with_no_saved_result_are_named_for_their_own_sheet():
    content = saved(
        Plain=[["x", "y"], [1, 2], [2, 5]], Sums=[["x", "y"], [1, "=A2*2"], [2, "=A3*2"], [4, 8]]
    )
    assert "2 formulas, in B2 and B3" in read_table(content, ReadOptions(sheet="Sums")).notes[1]
    assert len(read_table(content, ReadOptions(sheet="Plain")).notes) == 1

"""Any table saved in any supported style reads back equal; any bytes give a Table or a refusal."""

import csv
import io
from dataclasses import replace
from datetime import date
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest
import xlwt
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core import InputError, ReadOptions, read_table
from core.tables import COLUMN_TYPES, describe_columns, starting_model

CASES = sorted((Path(__file__).parents[2] / "cases").glob("*/*"))
NAMES = ["x", "Größe m²", "price ($) *net*", "a_b%", "Intercept", "<b>a</b>", "size, net", "Total"]
NO_CODES = ReadOptions(missing=[(name, ["NA", "n/a", "?", "#N/A"]) for name in NAMES])  # 999 is 999
LEVELS = ["None", "red", "New York", "café", 'the "big" one', "a;b", "c, d", "[a](b)", "it's"]
CELLS = {
    "whole": st.integers(-(10**9), 10**9),
    "money": st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
    "float": st.floats(allow_nan=False),
    "level": st.sampled_from(LEVELS),
    "date": st.dates(date(1900, 3, 1), date(2100, 1, 1)),
}
DATE_STYLES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d"]


def quick(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


@st.composite
def tables(draw, kinds=tuple(CELLS)):
    """Columns by name, as (kind, cells). The first row and the last column have no gaps."""
    rows = draw(st.integers(3, 12))
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    table = {}
    for name in names:
        kind = "money" if name == names[-1] else draw(st.sampled_from(kinds))
        cells = draw(st.lists(CELLS[kind], min_size=rows, max_size=rows))
        gaps = set() if name == names[-1] else draw(st.sets(st.integers(1, rows - 2), max_size=1))
        table[name] = kind, [None if row in gaps else cell for row, cell in enumerate(cells)]
    return table


STYLE_CHOICES = {
    "separator": ",;\t| ",
    "marks": [(".", ""), (".", ","), (",", ""), (",", "."), (",", "\u202f")],
    "negative": ["-{}", "−{}", "({})"],
    "currency": ["{}", "${}", "{}\xa0€"],
    "dates": DATE_STYLES,
    "missing": ["", "NA", "n/a", "?", "#N/A"],
    "encoding": ["utf-8", "utf-8-sig", "utf-16"],
    "line_end": ["\n", "\r\n", "\r"],
    "quoting": [csv.QUOTE_MINIMAL, csv.QUOTE_ALL],
    "above": [[], [["Survey results"], []], [["Survey results"]]],
    "below": [[], [[]], [[], ["Source: our own survey"]]],
    "trailing": [False, True],
}


def style_for(table):
    """Each table draws its own style evenly, so that few examples try nearly every pair."""
    random = Random(repr(table))
    return {part: random.choice(choices) for part, choices in STYLE_CHOICES.items()}


def written(kind, cell, style):
    if cell is None:
        return style["missing"] or ("NA" if style["separator"] == " " else "")
    if kind == "level":
        return cell
    if kind == "date":
        return cell.strftime(style["dates"])
    decimal, group = style["marks"]
    if kind == "float":
        return repr(cell).replace(".", decimal)
    text = f"{abs(cell):,.2f}" if kind == "money" else f"{abs(cell):,}"
    text = text.translate({ord("."): decimal, ord(","): group})
    text = style["currency"].format(text) if kind == "money" else text
    return style["negative"].format(text) if cell < 0 else text


def text_column(table, style):
    columns = [[written(kind, cell, style) for cell in cells] for kind, cells in table.values()]
    trailing = [""] if style["trailing"] and style["separator"] != " " else []
    rows = [[*row, *trailing] for row in zip(*columns, strict=True)]
    buffer = io.StringIO()
    csv.writer(
        buffer,
        delimiter=style["separator"],
        lineterminator=style["line_end"],
        quoting=style["quoting"],
    ).writerows([*style["above"], list(table), *rows, *style["below"]])
    return buffer.getvalue().encode(style["encoding"])


def assert_reads_back(frame, table):
    assert list(frame.columns) == list(table)
    for name, (kind, cells) in table.items():
        got = [None if pd.isna(cell) else cell for cell in frame[name]]
        assert got == [cell and pd.Timestamp(cell) if kind == "date" else cell for cell in cells]


@quick(120)
@given(tables())
def test_any_table_in_any_text_style_reads_back_equal(table):
    style = style_for(table)
    content = text_column(table, style)
    read = read_table(content, NO_CODES)
    if read.questions:
        assert [question.field for question in read.questions] == ["date_order"]
        order = "day" if style["dates"].startswith("%d") else "month"
        read = read_table(content, replace(NO_CODES, date_order=order))
    assert_reads_back(read.frame, table)
    assert_reads_back(read_table(content, read.settled).frame, table)


def as_workbook(table, engine, first_row):
    buffer = io.BytesIO()
    if engine != "xlwt":
        frame = pd.DataFrame({name: cells for name, (_, cells) in table.items()})
        frame.to_excel(buffer, engine=engine, index=False, startrow=first_row)
        return buffer.getvalue()
    book = xlwt.Workbook()
    sheet, dated = book.add_sheet("Data"), xlwt.easyxf(num_format_str="dd/mm/yyyy")
    for column, (name, (kind, cells)) in enumerate(table.items()):
        for row, cell in enumerate([name, *cells], first_row):
            sheet.write(row, column, cell, *([dated] if kind == "date" else []))
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("engine", ["openpyxl", "odf", "xlwt"])
@quick(12)
@given(table=tables(("whole", "money", "level", "date")), first_row=st.integers(0, 3))
def test_any_table_in_any_workbook_reads_back_equal(engine, table, first_row):
    assert_reads_back(read_table(as_workbook(table, engine, first_row), NO_CODES).frame, table)


PIECES = [
    *',,,;;\t\t|  \n\n\n\n\r""\'.-+%$()#:0119eE/',
    *["1,234", "1.5", "Total", "mean", "NA", "x", "inf", "1e308", "1/2/2020", "sep=;", "---"],
    *["é", "\0", "\u2060", "\xa0", "2020-01-31", "\n1,2", "\n3,4,5", "\n1 2", "kg", "# "],
    *["-999", "<5", "6:12", "5'9", "3k", "4 p", "007", "none", "22-01-01", '{"ImportId"', "2022"],
]


@st.composite
def damaged_files(draw):
    content = bytearray(draw(st.sampled_from(CASES)).read_bytes())
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(content)))
        content[start : start + draw(st.integers(0, 30))] = draw(st.sampled_from(PIECES)).encode()
    return bytes(content)


ANY_BYTES = st.one_of(
    st.binary(max_size=200),
    st.lists(st.sampled_from(PIECES), min_size=5, max_size=60).map("".join).map(str.encode),
    damaged_files(),
)
ANY_OPTIONS = st.just(ReadOptions()) | st.builds(
    ReadOptions,
    separator=st.sampled_from([None, ",", ";", " "]),
    decimal=st.sampled_from([None, ".", ","]),
    encoding=st.sampled_from([None, None, None, "utf-8", "utf-16", "cp1251"]),
    header_row=st.none() | st.integers(0, 4),
    keep_rows=st.lists(st.integers(1, 5), max_size=3),
    column_types=st.lists(
        st.tuples(st.sampled_from(["x", "Column 1"]), st.sampled_from(list(COLUMN_TYPES)))
    ),
)


@quick(300)
@given(ANY_BYTES, ANY_OPTIONS)
def test_any_bytes_give_a_table_or_an_input_error(content, options):
    try:
        table = read_table(content, options)
        target, features, _ = starting_model(table.frame)
    except InputError as error:
        assert len(str(error).split()) > 3
        return
    assert table.frame.columns.is_unique
    assert np.array_equal(table.frame.index, range(len(table.frame)))
    assert target not in features
    assert list(describe_columns(table.frame)["name"]) == list(table.frame.columns)

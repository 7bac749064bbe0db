"""Rows to predict for: their cells as written, and their values in the model's style."""

import csv
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, ReadOptions, fit_linear, read_table
from core.reading.new_rows import Wanted, read_new_rows

NUMBER, DATE = Wanted("number"), Wanted("date")
GERMAN = ReadOptions(separator=";", decimal=",", date_order="day")
AMERICAN = ReadOptions(separator=",", decimal=".", date_order="month")
CELLS = ["02134", "1.10", "1234567890123456789", "", "NA", "$1,200", "1e3", "x  y ", "3/4/21", "-5"]


def read(text, style=AMERICAN, wanted=None, **answers):
    content = text if isinstance(text, bytes) else text.encode()
    return read_new_rows(content, wanted or {"x": NUMBER}, style, ReadOptions(**answers))


def written(rows):
    return [list(rows.written), *rows.written.fillna("").to_numpy().tolist()]


@given(st.lists(st.sampled_from(CELLS), min_size=1, max_size=6), st.sampled_from(",;\t"))
@settings(max_examples=25)
def test_cells_come_back_as_written(cells, separator):
    lines = [["x", "my  id"], *([f"{at * at + 7}.50", cell] for at, cell in enumerate(cells))]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(lines)
    assert written(read(text.getvalue())) == lines


def test_rows_stay_aligned_where_lines_are_set_aside():
    rows = read(
        "Survey of 2024\n\nid,x,id\n007,11.0,a\n008,25.0,b\n\nid,x,id\n009,32.0,c\n010,47.0,d\n"
        "011,58.0,e\nTotal,173.0,\n\nSource: ours\n"
    )
    assert written(rows)[0] == ["id", "x", "id"]
    assert list(rows.written.iloc[:, 0]) == ["007", "008", "009", "010", "011"]
    assert list(rows.written["x"].map(float)) == list(rows.frame["x"]) == [11, 25, 32, 47, 58]


def test_a_workbook_gives_back_its_text_and_stored_numbers():
    book = openpyxl.Workbook()
    book.active.append(["Cover"])
    sheet = book.create_sheet("Rows")
    for row in (["zip", "x", "n"], ["02134", 1.25, 1234567890123456], ["1.10", 3, 7]):
        sheet.append(row)
    book.save(content := io.BytesIO())
    rows = read(content.getvalue(), GERMAN)
    assert written(rows)[1:] == [["02134", "1.25", "1234567890123456"], ["1.10", "3", "7"]]
    assert (list(rows.frame["x"]), rows.question) == ([1.25, 3], None)


@pytest.mark.parametrize(
    ("text", "values", "is_noted"),
    [
        ("x\n1.250\n2.450\n", [1250, 2450], True),
        ("x;g\n1.250;a\n", [1250], True),
        ("x;g\n1,250;a\n", [1.25], False),
        ("x,g\n1.250,a\n1.5,b\n", [1.25, 1.5], False),
        ("x,z\n1.250,0.5\n", [1.25], False),
        ("x,z\n12,1.250\n", [12], False),
    ],
)
def test_numbers_follow_the_model_s_file_unless_they_prove_otherwise(text, values, is_noted):
    rows = read(text, GERMAN)
    assert (list(rows.frame["x"]), rows.question) == (values, None)
    assert any("model’s file" in note for note in rows.notes) == is_noted


@pytest.mark.parametrize(
    ("text", "style"),
    [("x,g\n1.250,a\n", GERMAN), ("x\tg\n1.250\ta\n", GERMAN), ("x;g\n1,250;a\n", AMERICAN)],
)
def test_a_file_that_looks_unlike_the_model_s_is_asked_about(text, style):
    choices = read(text, style).question.choices
    assert {label for _, label in choices} == {"It is 1250", "It is 1.25"}
    for mark, label in choices:
        rows = read(text, style, decimal=mark)
        assert (f"It is {rows.frame['x'][0]:g}", rows.question) == (label, None)


@pytest.mark.parametrize(
    ("text", "style", "first"),
    [
        ("x\n03/04/2024\n", GERMAN, "2024-04-03"),
        ("x\n03/04/2024\n", AMERICAN, "2024-03-04"),
        ("x\n03.04.2024\n", AMERICAN, "2024-03-04"),
        ("x\n03/04/2024\n03/25/2024\n", GERMAN, "2024-03-04"),
        ("x\n2024-03-04\n", GERMAN, "2024-03-04"),
    ],
)
def test_dates_do_the_same(text, style, first):
    assert read(text, style, {"x": DATE}).frame["x"][0] == pd.Timestamp(first)


def test_settling_the_dates_leaves_the_numbers_in_question():
    rows = read("x,d\n1.250,03/04/2024\n", GERMAN, {"x": NUMBER, "d": DATE})
    assert rows.question.field == "decimal"


@pytest.mark.parametrize(
    ("levels", "labels"), [(("EU", "NA"), ["NA", "NA"]), (("AA", "Aa", "aa"), ["aa", "AA"])]
)
def test_a_few_rows_keep_the_categories_of_the_model(levels, labels):
    rows = read("g,n\n{},1\n{},2\n?,3\n".format(*labels), wanted={"g": Wanted("category", levels)})
    assert list(rows.frame["g"].dropna()) == labels


def test_the_model_knows_every_spelling_that_the_reader_merges():
    spellings = ["New York", "New York", "NewYork", "new york.", "ＮＥＷ\u200b York"]
    raw = pd.DataFrame({"city": [*spellings, "Rome", "Rome"], "y": [1, 2, 3, 4, 5, 9, 11]})
    fit = fit_linear(read_table(raw.to_csv(index=False).encode()).frame, "y", ["city"])
    assert list(fit.predict(raw)) == pytest.approx([3] * 5 + [10] * 2)


def test_a_spelling_that_suits_two_levels_is_refused():
    fit = fit_linear(pd.DataFrame({"g": ["AA", "Aa", "aa"] * 2, "y": range(6)}), "y", ["g"])
    with pytest.raises(InputError, match="never seen aA"):
        fit.predict(pd.DataFrame({"g": ["aA"]}))

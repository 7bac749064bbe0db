"""Numbers, dates and categories, and the questions that a file can leave open."""

import csv
import io
import re
from math import inf

import numpy as np
import pandas as pd
import pytest

from core import InputError, ReadOptions, fit_linear, read_table
from core.tables.columns import column_kind


def read(cells, separator=",", beside=None, **options):
    """A table whose column v holds these cells."""
    buffer = io.StringIO()
    rows = zip(beside or [5, 3, 8, 1] * len(cells), cells, strict=False)
    csv.writer(buffer, delimiter=separator).writerows([("k", "v"), *rows])
    return read_table(buffer.getvalue().encode(), ReadOptions(**options))


def values(table):
    return [None if pd.isna(cell) else cell for cell in table.frame["v"]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["$1,234.50", "-$3", "$(12.25)", "($4)", " $ -   "], [1234.5, -3, -12.25, -4, 0]),
        (["1.234,5 €", "−3 €", "12,5- €"], [1234.5, -3, -12.5]),
        (["1 234,5", "12\xa0000", "7"], [1234.5, 12000, 7]),
        (["1'234.5", "2’000", "CHF 7"], [1234.5, 2000, 7]),
        (["1,23,456", "12,345", "7"], [123456, 12345, 7]),
        (["1.234.567", "2.500", "7"], [1234567, 2500, 7]),
        (["12%", "7.5 %", "-3%", "(2%)", "0"], [12, 7.5, -3, -2, 0]),
        (["1,5E+03", "2,25e-2", "1,234E+01"], [1500, 0.0225, 12.34]),
        (["1.5D+03", ".5", "5.", "+2", "１２"], [1500, 0.5, 5, 2, 12]),
        (["inf", "-Inf", "∞", "−∞", "1"], [inf, -inf, inf, -inf, 1]),
        (["3 kg", "4.5kg", "6"], [3, 4.5, 6]),
        (["273 K", "300 K", "310 K"], [273, 300, 310]),
        (["3 ft", "4 ft", "9 ft"], [3, 4, 9]),
        (["1.5", "2,5", "3.5"], [1.5, 2.5, 3.5]),
        (["1", "#DIV/0!", "#N/A", "None", "-", "NULL", "2"], [1, *[None] * 5, 2]),
    ],
)
def test_numbers_as_people_write_them(cells, expected):
    table = read(cells)
    assert values(table) == expected
    assert not any("is not" in note or "are not" in note for note in table.notes)


@pytest.mark.parametrize(("mark", "dress"), [(".", "{}"), (",", "{}"), (".", "${}")])
def test_every_number_is_the_float_that_python_reads(mark, dress):
    random = np.random.default_rng(1)
    scales = 10.0 ** random.integers(-300, 300, 3000)
    texts = [f"{value:.{3 + at % 22}e}" for at, value in enumerate(random.random(3000) * scales)]
    texts += ["9007199254740993", "2.2250738585072011e-308", "4.9e-324", "0.1", "-6.860120914"]
    table = read([dress.format(text.replace(".", mark)) for text in texts])
    assert values(table) == [float(text) for text in texts]


@pytest.mark.parametrize(
    ("cells", "separator", "beside", "first"),
    [
        (["1,234", "2,5"], "\t", None, 1.234),
        (["1,234", "0,500"], "\t", None, 1.234),
        (["1,234", "2,500"], "\t", ["0,5", "1"], 1.234),
        (["1,234", "2,500"], ";", ["0.5", "1"], 1234),
        (["1,234", "2,500"], ";", None, 1.234),
        (["1,234", "988"], ",", None, 1234),
        (["4,000", "20,000"], ",", None, 4000),
        (["1,234", "2,500"], ",", ["0,5", "1"], 1.234),
        (["1.200 €", "950 €"], ",", None, 1200),
        (["1.200 €", "950 €"], "\t", ["0.5", "1"], 1200),
        (["1.799 €", "1.85 €"], ",", None, 1.799),
        (["$3.499", "$3.599"], ",", None, 3.499),
        (["$1,234", "$2,500"], ",", None, 1234),
        (["1.234", "2.500"], ";", ["0,5", "1"], 1234),
        (["1.234", "988"], ";", None, 1234),
        (["1.234", "988"], ",", None, 1.234),
        (["1.234", "2.500"], "\t", None, 1.234),
        (["1,234"] * 30_000 + ["2,5"], "\t", None, 1.234),
    ],
)
def test_the_whole_file_settles_the_decimal_mark(cells, separator, beside, first):
    assert values(read(cells, separator, beside))[0] == first


@pytest.mark.parametrize(
    ("cells", "separator", "answers"),
    [
        (["1.200 €", "2.500 €"], "\t", {".": 1.2, ",": 1200}),
        (["R$ 1.200", "R$ 2.500"], ",", {".": 1.2, ",": 1200}),
        (
            ["24-01-15", "24-02-16"],
            ",",
            {"day": pd.Timestamp("2015-01-24"), "year": pd.Timestamp("2024-01-15")},
        ),
        (["1,234", "2,500"], "\t", {".": 1234, ",": 1.234}),
        (["1.234", "2.500"], ";", {".": 1.234, ",": 1234}),
        (
            ["01/02/2024", "03/04/2024"],
            ",",
            {"day": pd.Timestamp("2024-02-01"), "month": pd.Timestamp("2024-01-02")},
        ),
    ],
)
def test_true_ambiguity_is_a_question(cells, separator, answers):
    table = read(cells, separator)
    (question,) = table.questions
    assert values(table) == cells
    assert table.frame["k"].tolist() == [5, 3]
    assert table.frame.attrs["unsettled"] == {"v": question.text}
    assert question.text in table.notes and cells[0] in question.text
    for answer, _ in question.choices:
        answered = read(cells, separator, **{question.field: answer})
        assert (values(answered)[0], answered.questions) == (answers[answer], ())


@pytest.mark.parametrize(
    ("cells", "stray"),
    [
        (["1", "2", "oops", "4"], "“oops” in row 3"),
        (["5'9", "6'1", "178", "5'4"], "“178” in row 3"),
        (["1 kg", "2 kg", "300 g", "4 kg"], "“300 g” in row 3"),
        (["$1", "$2", "€3", "$4"], "“€3” in row 3"),
        (["0.1", "0.2", "30%", "0.4"], "“30%” in row 3"),
        (["10%", "20%", "0.3", "40%"], "“0.3” in row 3"),
        (["2024-01-05", "2024-02-01", "2024-02-30", "2024-03-01"], "“2024-02-30” in row 3"),
    ],
)
def test_a_stray_cell_is_missing_and_reported(cells, stray):
    table = read(cells)
    assert column_kind(table.frame["v"]) != "category"
    assert [cell is None for cell in values(table)] == [at == 2 for at in range(len(cells))]
    assert stray in " ".join(table.notes)


def test_a_stray_word_is_found_in_a_long_column():
    cells = [str(row) for row in range(200_000)]
    cells[150_000] = "oops"
    table = read(cells)
    assert table.frame["v"].sum() == sum(range(200_000)) - 150_000
    assert "“oops” in row 150,001" in table.notes[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2024-03-25", "2024-03-25"),
        ("2024/3/25", "2024-03-25"),
        ("25/03/24", "2024-03-25"),
        ("3/25/2024 1:05 PM", "2024-03-25 13:05"),
        ("3-25-99 12:05:30 am", "1999-03-25 00:05:30"),
        ("01.02.2024", "2024-02-01"),
        ("25-Mar-24", "2024-03-25"),
        ("25MAR2024", "2024-03-25"),
        ("Monday, March 25th, 2024", "2024-03-25"),
        ("25. März 2024", "2024-03-25"),
        ("Mar-24", "2024-03-01"),
        ("2024-03", "2024-03-01"),
        ("2024 Q2", "2024-04-01"),
        ("2024年3月25日", "2024-03-25"),
        ("2024-03-25T10:00:00.25Z", "2024-03-25 10:00:00.25"),
        ("2024-03-25 10:00:00+05:30", "2024-03-25 04:30"),
        ("1066-10-14", "1066-10-14"),
    ],
)
def test_dates_in_their_usual_spellings(text, expected):
    assert values(read([text, "", text])) == [pd.Timestamp(expected), None, pd.Timestamp(expected)]


def test_another_column_can_settle_the_date_order():
    table = read_table(b"a,v,y\n12/25/2024,01/02/2024,1\n12/26/2024,01/03/2024,2")
    assert values(table)[0] == pd.Timestamp("2024-01-02")
    assert table.settled.date_order == "month"


def test_school_years_are_not_half_read_as_months():
    years = [f"{year}-{(year + 1) % 100:02}" for year in range(2003, 2016)]
    assert values(read(years)) == years


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["EU", "NA", "APAC", ""], ["EU", "NA", "APAC", None]),
        (["male", "NA", "female", "?"], ["male", None, "female", None]),
        (["M", "NA", "F"], ["M", None, "F"]),
        (["YES", "NA", "NO"], ["YES", None, "NO"]),
        (["Na", "K", "None"], ["Na", "K", "None"]),
        (["None", "", "None"], ["None", None, "None"]),
        (["+", "-", "+"], ["+", "-", "+"]),
        (["Café", "Café", "CAFE\u0301 ", "Tea"], ["Café", "Café", "Café", "Tea"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["1A", "2B", "3A"], ["1A", "2B", "3A"]),
        (["1", "2", "3+"] * 4, ["1", "2", "3+"] * 4),
        (["1-5", "6-10", "11-15"], ["1-5", "6-10", "11-15"]),
    ],
)
def test_categories(cells, expected):
    assert values(read(cells)) == expected


def test_categories_are_ordered_for_the_baseline():
    assert list(read(["b", "C", "a"]).frame["v"].cat.categories) == ["a", "b", "C"]
    codes = read(["10", "9", "007"], column_types=(("v", "category"),)).frame["v"]
    assert list(codes.cat.categories) == ["007", "9", "10"]


def test_the_user_can_choose_a_type():
    assert values(read(["a", "b", "3"], column_types=(("v", "number"),))) == [None, None, 3]
    dates = read(["45296", "20230101"], column_types=(("v", "date"),))
    assert values(dates) == [pd.Timestamp("2024-01-05"), pd.Timestamp("2023-01-01")]


@pytest.mark.parametrize(
    ("cells", "years"),
    [
        (["Jan-49", "Dec-49", "Feb-50"], [1949, 1949, 1950]),
        (["15/03/48", "22/07/55", "14/11/71", "19/09/25"], [1948, 1955, 1971, 1925]),
        (["Dec-99", "Jan-00", "Feb-00"], [1999, 2000, 2000]),
        (["Nov-23", "Dec-23", "Jan-24"], [2023, 2023, 2024]),
        (["Jan-30", "Jan-40", "Jan-45"], [2030, 2040, 2045]),
        (["15 Mar 1912", "2 Apr 13"], [1912, 1913]),
        (["98-01-15", "99-02-16", "00-03-17"], [1998, 1999, 2000]),
    ],
)
def test_two_digit_years_keep_their_column_together(cells, years):
    table = read(cells)
    assert [moment.year for moment in values(table)] == years
    assert "two-digit years" in table.notes[-1]


@pytest.mark.parametrize(
    "cells", [["Mar 1", "Mar 15", "Apr 12"], ["Mar-10", "Mar-15", "Mar-22", "Apr-12", "Apr-20"]]
)
def test_days_are_not_read_as_years(cells):
    table = read(cells)
    assert values(table) == cells


def test_an_impossible_day_does_not_turn_a_column_round():
    days = values(read(["15/01/24", "31/02/24", "20/03/24"]))
    assert days == [pd.Timestamp("2024-01-15"), None, pd.Timestamp("2024-03-20")]


@pytest.mark.parametrize("word", ["absent", "rained off"])
def test_a_column_that_is_mostly_one_word_still_holds_numbers(word):
    table = read(["5", word, word, "7", word, "9", word])
    assert values(table) == [5, None, None, 7, None, 9, None]
    assert f"“{word}” in row 2" in table.notes[0]


def test_a_model_says_what_unread_cells_look_like_and_what_to_do():
    advice = "v has cells such as “.*” and “.*”, which are neither numbers nor dates"
    spans = ["Jan 12-17", "Feb 9-14", "Mar 8-13", "Apr 19-24"]
    assert re.match(advice, fit_linear(read(spans[:2] * 4).frame, "k", ["v"]).notes[0])
    for target, feature in ("kv", "vk"):
        with pytest.raises(InputError, match=advice):
            fit_linear(read(spans).frame, target, [feature])


@pytest.mark.parametrize(
    ("cells", "expected", "said"),
    [
        (["6:12.4", "59.3", "10:01.1"], [372.4, 59.3, 601.1], "372.4 seconds"),
        (["2:03:59", "3:00:00", "59:30"], [7439, 10800, 3570], "7,439 seconds"),
        (["5'10\"", "6'", "5 ft 2 in", "5′4.5″"], [70, 72, 62, 64.5], "70 inches"),
        (["850", "12.4k", "1.2M", "3bn"], [850, 12_400, 1_200_000, 3e9], "12,400"),
        (["$1.5M", "$20M", "$0.3B"], [1.5e6, 2e7, 3e8], "1,500,000"),
        (["(12)", "3", "4.5-", "8"], [-12, 3, -4.5, 8], "read as negative"),
        (["3", "?", "4", "unknown"], [3, None, 4, None], "“?” and “unknown” counted as missing"),
    ],
)
def test_a_certain_change_is_made_and_said(cells, expected, said):
    table = read(cells)
    assert (values(table), table.questions) == (expected, ())
    assert said in " ".join(table.notes)


@pytest.mark.parametrize(
    "cells",
    [
        ["NP", "nP", "Np", "np"],
        ["2B", "3B", "1B", "2B"],
        ["1A", "2B", "3K", "4M", "6C"],
        ["4K", "8K", "1080p", "720p"],
        ["<5", "5-10", ">10", "<5"],
        ["1991-95", "2001-05", "2006-10", "2011-15"],
        ["control"] * 5 + ["5", "10"] * 2,
    ],
)
def test_labels_stay_as_they_are(cells):
    table = read(cells)
    assert (values(table), table.notes) == (cells, ())

"""Near totals, marks, ranges turned into dates, titles above words, and codes that are not far."""

import numpy as np
import pytest

from core import read_table
from core.tables import ReadOptions

COUNTIES = [
    f"County {n},{p},{m}"
    for n, p, m in zip(
        "ABCDEF", [412, 95, 733, 268, 541, 157], [130, 41, 302, 77, 260, 58], strict=True
    )
]
HEIGHTS = [2073, 510, 2377, 1616, 396, 2128, 1261, 854, 655, 1126, 776, -28, -61]


def read(*lines, **options):
    return read_table("\n".join(lines).encode(), ReadOptions(**options))


def read_column(cells, **options):
    return read("x;y", *(f"{cell};{at * at % 11}.5" for at, cell in enumerate(cells)), **options)


def answered(table, choice):
    (question,) = table.questions
    return {question.field: question.choices[choice][0]}


def kinds(table):
    return {each.kind for each in (*table.said, *table.questions)} - {""}


@pytest.mark.parametrize("label", ["State Totals", "Total (all counties)", "Statewide total"])
@pytest.mark.parametrize("place", [0, 6])
def test_a_labelled_row_near_the_sum_is_left_out_until_the_user_keeps_it(label, place):
    lines = ["place,pupils,meals", *COUNTIES[:place], f"{label},2251,889", *COUNTIES[place:]]
    table = read(*lines)
    assert table.frame["pupils"].sum() == 2206 and kinds(table) == {"near_total"}
    kept = read(*lines, **answered(table, 0))
    assert len(kept.frame) == 7 and not kinds(kept)


def test_subtotals_near_their_sums_are_one_question():
    north, south = "North total,1262,480", "South total,990,401"
    table = read("place,pupils,meals", *COUNTIES[:3], north, *COUNTIES[3:], south)
    assert len(table.frame) == 6 and table.questions[0].lines == (5, 9)


def test_a_row_near_the_sum_under_any_name_is_asked_about_and_a_large_firm_is_not():
    table = read("place,pupils,meals", *COUNTIES, "Statewide,2251,889")
    assert len(table.frame) == 7 and table.questions[0].lines == (8,)
    assert not read("place,pupils,meals", *COUNTIES, "Total Energies,1500,1490").questions


@pytest.mark.parametrize("form", ["{} / 10", "{}/10", "{} out of 10", "{:.2f} / 10.00"])
def test_marks_out_of_one_total_are_the_marks(form):
    marks = [6, 4, 0, 9.5, 10, 4, 7]
    cells = [*map(form.format, marks), "absent"]
    table = read_column(cells)
    assert [*table.frame["x"].dropna()] == marks and kinds(table) == {"marks"}
    as_labels = read_column(cells, column_types=(("x", "category"),))
    assert [*as_labels.frame["x"]] == cells and not kinds(as_labels)


def test_marks_out_of_different_totals_are_asked_about():
    cells = ["6/10", "15/20", "4/10", "20/25"]
    shares = read_column(cells, **answered(read_column(cells), 0))
    assert [*shares.frame["x"]] == [0.6, 0.75, 0.4, 0.8]


@pytest.mark.parametrize(
    "cells",
    [
        ["120/80", "135/85", "110/70"],
        ["1/2", "3/4", "5/8"],
        ["01/23", "02/23", "03/23"],
        ["120/80", "130/80", "140/80"],
    ],
)
def test_pressures_fractions_and_months_are_no_marks(cells):
    assert not kinds(read_column(cells * 2))


@pytest.mark.parametrize(
    "meanings",
    [
        {"2026-01-02": "1-2", "2026-03-05": "3-5", "2026-06-10": "6-10", "11-50": "11-50"},
        {"2026-02-01": "1-2", "2026-05-03": "3-5", "2026-10-06": "6-10", "11+": "11+"},
        {"2026-01-04": "1-4", "2026-05-09": "5-9", "1949-10-01": "10-49", "50-99": "50-99"},
        {"2026-01-02": "1-2", "2026-03-05": "3-5", "2026-06-10": "6-10"},
    ],
)
def test_ranges_that_became_dates_are_ranges_again(meanings):
    table = read_column([*meanings] * 3)
    assert [*table.frame["x"]] == [*meanings.values()] * 3 and kinds(table) == {"ranges"}
    as_dates = read_column([*meanings] * 3, column_types=(("x", "date"),))
    assert as_dates.frame["x"].dtype.kind == "M" and not kinds(as_dates)


def test_scores_among_dates_are_asked_about_and_repeated_dates_are_dates():
    cells = ["2026-02-01", "2026-01-01", "2026-03-02", "2026-01-02", "0-0"] * 2
    assert read_column(cells, **answered(read_column(cells), 0)).frame["x"].count() == 10
    visits = read_column(["2026-01-05", "2026-02-05", "2026-03-05"] * 4)
    assert visits.frame["x"].dtype.kind == "M" and not visits.questions


@pytest.mark.parametrize(
    "titles",
    [
        ["Club survey,", "Spring term,"],
        ["Club survey"],
        ["Club survey 2024"],
        ["Club survey,", "# Exported: 2024-03-01"],
        ["Club,Chess", ""],
        ["Club survey, spring"],
        ["Club survey,", "Exported:,2024-03-01"],
    ],
)
def test_titles_above_words_are_skipped(titles):
    table = read(*titles, "group,agrees", *["north,no", "west,yes", "north,yes"] * 3)
    assert [*table.frame] == ["group", "agrees"] and len(table.frame) == 9


def test_an_empty_row_does_not_end_a_table_of_words():
    rows = ["north,no", "west,yes", "north,yes"]
    table = read("group,agrees", *rows, "", *rows, "", "Collected by the club,spring term")
    assert len(table.frame) == 6 and [row.line for row in table.set_aside] == [10]


@pytest.mark.parametrize("header", ["group,", ",agrees"])
def test_a_header_with_a_name_missing_is_no_title(header):
    table = read(header, *["north,no", "west,yes", "north,yes"] * 3)
    assert table.settled.header_row == 1 and not kinds(table)


@pytest.mark.parametrize(
    ("values", "code", "count"),
    [
        (HEIGHTS, -999, 1),
        ([*HEIGHTS, 6100], -999, 2),
        ([*HEIGHTS, -2400], -999, 3),
        (HEIGHTS, 999, 4),
        ([23, 35, 41, 28, 67, 52, 35, 60], 99, 3),
    ],
)
def test_a_code_need_not_be_far_to_be_asked_about(values, code, count):
    cells = [*values, *[code] * count]
    table = read_column(cells)
    assert kinds(table) == {"likely_code"}
    assert np.array_equal(read_column(cells, **answered(table, 0)).frame["x"].dropna(), values)
    assert [*read_column(cells, **answered(table, -1)).frame["x"]] == cells


def test_prices_and_marks_near_the_rest_are_no_codes():
    assert not read_column([499, 999, 299, 649, 999, 199, 999]).questions
    assert not read_column([55, 99, 71, 93, 99, 64, 99]).questions

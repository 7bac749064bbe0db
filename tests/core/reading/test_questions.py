"""Where a file is plausible either way, the user is asked, and can overrule anything else."""

import pandas as pd
import pytest

from core import InputError, ReadOptions, fit_linear, read_table
from core.reading import Wanted, read_new_rows
from core.tables import sentences
from tests.core.reading.test_values import read, values

TEMPERATURES = ["14.5", "8.2", "22.9", "17"]


def answered(cells, label):
    (question,) = read(cells).questions
    (value,) = [value for value, words in question.choices if words.startswith(label)]
    table = read(cells, **{question.field: value})
    assert (question.columns, table.questions) == (("v",), ())
    return values(table)


@pytest.mark.parametrize(
    ("cells", "answers"),
    [
        (["40-", "50-", "60+"], {"40": [40, 50, 60], "−40": [-40, -50, None]}),
        (["6.6 p", "8.2", "3.2 e", "4*"], {"6.6": [6.6, 8.2, 3.2, 4]}),
        (
            ["1.5", "<0.5", "3"],
            {"Half": [1.5, 0.25, 3], "The": [1.5, 0.5, 3], "Mis": [1.5, None, 3]},
        ),
        (["none", "5", "10"], {"0": [0, 5, 10], "Missing": [None, 5, 10]}),
        (["1", "2", "Crew"] * 2, {"Missing": [1, 2, None] * 2}),
        (["02139", "10027", "01002"], {"1,002": [2139, 10027, 1002]}),
        (["1", "1,2", "3", "2,3"], {"1.2": [1, 1.2, 3, 2.3]}),
        (["1,2", "3,1", "1,2,3"], {"1.2": [1.2, 3.1, None]}),
        (["0.1 M", "0.5 M", "2 M"], {"100,000": [1e5, 5e5, 2e6]}),
        (["100m", "400m", "5k"], {}),
        (["70:30", "50:50", "80:20"], {}),
        (["6.6p", "8.2", "3.25e"], {"6.6": [6.6, 8.2, 3.25]}),
        (["6.6 s", "7.1 s", "8.2 e", "5.5"], {"8.2": [6.6, 7.1, 8.2, 5.5]}),
        (["1.4", "<LOD", "0.7"], {"0": [1.4, 0, 0.7]}),
        (["02134", "60601-1234", "10027", "94110", "01002"], {}),
        (["3:45", "12:05"], {"225": [225, 725]}),
        (["5K", "10K"] * 2, {"5,000": [5000, 10000] * 2}),
    ],
)
def test_each_reading_of_a_column_is_one_answer_away(cells, answers):
    assert values(read(cells)) == answered(cells, "A category") == cells
    assert {label: answered(cells, label) for label in answers} == answers


@pytest.mark.parametrize("code", ["-999", "-99.99", "9999", "-9", "-9999.0"])
def test_a_code_far_outside_its_column(code):
    numbers = [*map(float, TEMPERATURES)]
    assert answered([*TEMPERATURES, code], "It means") == [*numbers, None]
    assert answered([*TEMPERATURES, code], "It is") == [*numbers, float(code)]


@pytest.mark.parametrize("cells", [["99", "55", "70", "82"], ["-99", "-40", "3", "60"]])
def test_nines_among_their_like_are_values(cells):
    assert read(cells).notes == ()


def test_columns_with_the_same_code_share_one_question_and_hold_up_no_other():
    content = b"a,b,x,y\n1,5,1,2\n2,7,2,5\n-999,6,3,5\n4,-999,4,9\n3,9,5,9"
    table = read_table(content)
    (question,) = table.questions
    assert fit_linear(table.frame, "y", ["x"]).summary.n_used == 5
    with pytest.raises(InputError, match="In a and b, −999 lies far"):
        fit_linear(table.frame, "y", ["a"])
    frame = read_table(content, ReadOptions(missing=question.choices[0][0])).frame
    assert frame.count().tolist() == [4, 4, 5, 5]


def test_single_letters_may_or_may_not_be_one_category():
    assert answered([*"AAaBb"], "The same") == [*"AAABB"]
    assert answered([*"AAaBb"], "Different") == [*"AAaBb"]
    assert answered(["NPK", "npk", "control"], "Different") == ["NPK", "npk", "control"]
    assert answered(["Male", "Male", "mAle", "Female"], "The same")[2] == "Male"
    assert values(read([*"MMmFFf"])) == [*"MMMFFF"]


def test_merges_and_missing_values_can_be_overruled():
    assert values(read(["Clay", "clay", "Sand"], column_types=[("v", "as_written")]))[1] == "clay"
    assert values(read(["NP", "NP", "nP"], column_types=[("v", "merged")])) == ["NP"] * 3
    garages = ["Attached", "NA", "Other", ""]
    assert values(read(garages)) == ["Attached", None, "Other", None]
    assert values(read(garages, missing=[("v", ["Other"])])) == ["Attached", "NA", None, None]
    days = read(["2024-01-05", "1900-01-01"], missing=[("v", ["1900-01-01"])])
    assert values(days) == [pd.Timestamp("2024-01-05"), None]


@pytest.mark.parametrize("day", ["01", "15", "28"])
def test_monthly_dates_may_have_their_year_first(day):
    cells = [f"{year}-{month:02}-{day}" for year in (22, 23) for month in range(1, 13)]
    assert answered(cells, "Year first") == [pd.Timestamp(f"20{cell}") for cell in cells]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", ["Рост", "Вес"]),
        ("cp1250", ["výška", "řidič"]),
        ("mac-roman", ["façade", "coût"]),
        ("cp1252", ["Größe", "año"]),
    ],
)
def test_one_click_settles_an_encoding(encoding, words):
    content = f"{';'.join(words)}\n160;48,4\n188;80,4\n".encode(encoding)
    (question,) = read_table(content).questions
    spelt = [value for value, label in question.choices if label.startswith(f"“{words[0]}”")]
    tables = [read_table(content, ReadOptions(encoding=value)) for value in spelt]
    assert (words, ()) in [(list(table.frame), table.questions) for table in tables]


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("region,2022\nNorth,5.6\nSouth,-5.1\nNorth,6.9", 1),
        ("land,2010,2020\nPeru,1800,2200\nChad,2600,3100\nFiji,900,1200", 1),
        ("1950,1995\n1400,1700\n2600,2450\n1200,1310", 0),
        ("geo\t2019 \t2020 \nAT\t480 p\t900 \nBE\t550 p\t: \nCZ\t310 e\t750 ", 1),
        ("Ann,1950\nBob,1400\nCy,2300\nDi,2800", 0),
        ("1950,1995\n3,7\n4,9\n6,8", None),
    ],
)
def test_years_in_the_first_row(text, header):
    table = read_table(text.encode())
    assert (None if table.questions else table.settled.header_row) == header


def test_rows_below_a_wordy_line_stay_unless_the_user_says_not():
    rows = [f"{x},{2 * x + x % 3}\n" for x in range(1, 41)]
    for place in (5, 30):
        content = "".join(["x,y\n", *rows[:place], "\nafter lunch,new probe\n", *rows[place:]])
        table = read_table(content.encode())
        assert table.frame["x"].dropna().tolist() == [*range(1, 41)]
        leave_out = ReadOptions(is_data=table.questions[0].choices[1][0])
        assert len(read_table(content.encode(), leave_out).frame) == place


def test_notes_come_by_consequence_and_narrow_to_a_model():
    table = read_table(b"a;b;c;y\n$1;u;u;2\n$4;NA;NA;5\n$3;v;v;5\n$9;u;v;9\nTotal;;;21")
    openings = ["Line 6, “Total", "In b and c, “N", "The symbol $ w", "The file was r"]
    assert [note[:14] for note in table.notes] == openings
    assert sentences(table.said, ["c", "y"])[1:] == ("In c, “NA” counted as missing.",)


def test_new_rows_follow_the_answers_about_the_models_file():
    options = {"column_types": [("v", "half_limit")], "missing": [("v", ["-999"])]}
    style = read([*TEMPERATURES, "<0.5", "-999"], **options).settled
    rows = read_new_rows(b"k,v\na,<1\nb,-999\nc,3", {"v": Wanted("number")}, style, ReadOptions())
    assert (values(rows), rows.question) == ([0.5, None, 3], None)


def test_codes_that_differ_by_capitals_are_predicted_apart():
    frame = read(["NP", "nP", "Np", "np"] * 2).frame
    fit = fit_linear(frame, "k", ["v"])
    assert fit.predict(frame).tolist() == pytest.approx([5, 3, 8, 1] * 2)


def test_a_few_padded_codes_among_thousands_are_noticed():
    assert "“02139”" in read([*map(str, range(10_000, 13_000)), "02139"]).questions[0].text


def test_dotted_dates_may_have_their_year_first():
    assert answered(["23.01.05", "23.02.11", "23.03.17"], "Year")[0] == pd.Timestamp("2023-01-05")

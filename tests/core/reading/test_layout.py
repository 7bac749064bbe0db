"""Separators, encodings, headers and whatever else surrounds the data."""

import pytest

from core import InputError, ReadOptions, read_table

XY = {"x": [1.5, 2.5, 4.0], "y": [7, 9, 8]}
ROWS = "1.5,7\n2.5,9\n4.0,8\n"
SCORES = {"name": ["Ann", "Bob", "Cy"], "score": [7, 9, 8]}
PEOPLE = "name,score\nAnn,7\nBob,9\nCy,8\n"


def read(text, **options):
    return read_table(text.encode(), ReadOptions(**options))


def columns(text, **options):
    frame = read(text, **options).frame.astype(object)
    return frame.where(frame.notna(), None).to_dict("list")


@pytest.mark.parametrize(
    "text",
    [
        "x;y\n1,5;7\n2,5;9\n4,0;8",
        "x\ty\n1,5\t7\n2,5\t9\n4,0\t8",
        "x y\n1,5 7\n2,5 9\n4,0 8",
        "x, y\n1.5, 7\n2.5, 9\n4.0, 8",
        '"x", "y"\n"1.5", "7"\n"2.5", "9"\n"4.0", "8"',
        "   x    y\n 1.5    7  \n 2.5\t 9\n 4.0    8\n",
        "x\t\ty\n1.5\t\t7\n2.5\t9\n4.0\t\t\t8\n",
        "# x y\n1.5 7\n2.5 9\n4.0 8\n",
        "# made by the logger\n# run 3\nx y\n1.5 7\n2.5 9\n4.0 8\n",
        "| x | y |\n|---|--:|\n| 1.5 | 7 |\n| 2.5 | 9 |\n| 4.0 | 8 |",
        "x\ty\t\t\n1.5\t7\t\t\n2.5\t9\t\n4.0\t8\n",
        "x,y\n1.5,7\n2.5,9\t\t\n4.0,8\t\t\n",
        "sep=|\nx|y\n1.5|7\n2.5|9\n4.0|8",
        "```csv\nx,y\n" + ROWS + "```\n",
        "Results, spring term\nx,y\n" + ROWS,
        "Results, 2024\nx,y\n" + ROWS,
        "Results, spring term, class 4\n\nx,y\n" + ROWS,
        "Results, spring term, class four\nx,y\n" + ROWS,
        "Operator,Bob\nBench,7\n\nx,y\n" + ROWS,
        '"x,y"\n"1.5,7"\n"2.5,9"\n"4.0,8"\n',
        'x;y\n"1,5;7"\n"2,5;9"\n"4,0;8"\n',
        'A "long\nstory" of 3 runs\n\nData: x y\n1.5 7\n2.5 9\n4.0 8\n',
        "x,y\n" + ROWS + "\nSecond run\nu,v\n1,2\n",
        "x,y\ndeg C,per min\n" + ROWS,
        "2024\nx,y\n" + ROWS,
        "Input,Output\nx,y\n" + ROWS,
        "x,y\n(m),(kg)\n" + ROWS,
        "x,y\ncm,s\n" + ROWS,
        "x,y\nmetres,newtons\n" + ROWS,
        "x,y\n-,-\n" + ROWS,
        "x,y\n\n,\n" + ROWS + " \n,\n",
        ",,\n,x,y\n,1.5,7\n,2.5,9\n,4.0,8",
        "x,,y,\n1.5,,7,\n2.5,,9,\n4.0,,8,",
        "x,y,\n" + ROWS,
        "x,y\n1.5,7\nx,y\n2.5,9\n4.0,8",
        "x,y\n1.5,7\n# lunch\n2.5,9\n4.0,8",
        "x,y\n" + ROWS + "Source: ONS, 2020\n* provisional\n",
        "x,y\n" + ROWS + "\nMeasured by hand, twice, on a wet day\n",
        "x,y\n" + ROWS + "\nslope,0.3\nintercept,7.2\n",
        "x;y\n1,5;7\n2,5;9\n4,0;8\nStand: 3. Mai, vorläufig;\nQuelle: Amt;\n",
    ],
)
def test_the_same_table_in_many_layouts(text):
    assert columns(text) == XY


@pytest.mark.parametrize(
    "text",
    [
        "Class,4\n\n" + PEOPLE,
        "Teacher,Ms Day\nClass,4\n\n" + PEOPLE,
        "Teacher:,Ms Day\n" + PEOPLE,
        "Exported,2024-01-05\n" + PEOPLE,
        "Marks, spring term\n\n" + PEOPLE,
        PEOPLE.replace("\n", "\r\r\n"),
        "name,score\n,points\nAnn,7\nBob,9\nCy,8\n",
        PEOPLE + "\nMarked twice,\n",
        PEOPLE + "Note: out of ten,\n",
    ],
)
def test_layouts_with_a_column_of_labels(text):
    assert columns(text) == SCORES


def test_commas_in_names_and_dates_do_not_separate():
    text = "day|size, net\nJune 6, 2002|5.5\nMarch 3, 1975|12.5"
    assert columns(text)["size, net"] == [5.5, 12.5]


def test_a_semicolon_in_every_label_does_not_separate():
    assert columns("tags y\na;b 7\nc;d 9") == {"tags": ["a;b", "c;d"], "y": [7, 9]}


def test_names_and_labels_may_hold_spaces_in_an_aligned_table():
    text = "Home town    Mean age\nNew York     36.5\nRome         46.1\nSan Jose     37.5\n"
    assert columns(text) == {
        "Home town": ["New York", "Rome", "San Jose"],
        "Mean age": [36.5, 46.1, 37.5],
    }


@pytest.mark.parametrize(
    ("text", "first_row"),
    [
        (ROWS, [1.5, 7]),
        ("A title\n\n" + ROWS, [1.5, 7]),
        ("1,5;2,5\n2,5;3,5\n3,5;1,5", [1.5, 2.5]),
        ("1,5 2,5\n2,5 3,5\n3,5 1,5", [1.5, 2.5]),
        ("1,5\n2,7\n3,8", [1, 5]),
        ("0,1\n0.5,1.2\n0.7,1.9", [0, 1]),
        ("Ann,7\nBob,9\nCy,8", ["Ann", 7]),
        ("Plot 4,7\nPlot 5,9\nPlot 6,8", ["Plot 4", 7]),
        ("?,7\n2.5,9\n4.0,8", [None, 7]),
        ("Ann,\nBob,9\nCy,8", ["Ann", None]),
        ("1.5,oops,2\n2.5,3,4\n3.5,5,1", [1.5, None, 2]),
        ("Mean income Age\n1.5 7\n2.5 9\n4.0 8", [1.5, 7]),
        ("2001,1990\n2002,2050\n2003,2300", [2001, 1990]),
    ],
)
def test_without_a_header_the_first_row_is_data(text, first_row):
    assert [cells[0] for cells in columns(text).values()] == first_row
    assert (len(read(text).frame), read(text).settled.header_row) == (3, 0)


@pytest.mark.parametrize(
    "header", ["land,2019,2020", "land,Q1 2020,Q2 2020", "land,1st,2nd", "land,5 mg,10 mg"]
)
def test_names_that_look_like_values(header):
    assert list(columns(f"{header}\nPeru,5,6\nChad,7,9\nFiji,1,3")) == header.split(",")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("dose,10,20\n1,5,6\n2,7,9\n3,1,3", ["dose", "10", "20"]),
        (",0,1\n0,5,6\n1,7,9\n2,1,3", ["Row label", "0", "1"]),
        ('"a" "b"\n"1" 5 6\n"2" 7 9\n"3" 1 3', ["Row label", "a", "b"]),
        ('"a","b"\n"Fiat",5.5,6\n"Audi",7,9\n"Seat",1,3', ["Row label", "a", "b"]),
        ("a\tb\nFiat\t5\t6\nAudi\t7\t9\nSeat\t1\t3", ["Row label", "a", "b"]),
        ("site,Na\nu,6\nv,9\nw,3", ["site", "Na"]),
        ("Source,ONS\n\nland,2019,2020\nu,5,6\nv,7,9\nw,1,3", ["land", "2019", "2020"]),
        ("a,a,a (2)\n1,5,6\n2,7,9\n3,1,3", ["a", "a (3)", "a (2)"]),
        ('id,"two\nlines",b\n1,5,6\n2,7,9\n3,1,3', ["id", "two lines", "b"]),
        ("id,Test,\n,before,after\n1,5,6\n2,7,9\n3,1,3", ["id", "before", "after"]),
    ],
)
def test_unusual_headers(text, names):
    assert list(columns(text)) == names
    assert columns(text)[names[-1]] == [6, 9, 3]


@pytest.mark.parametrize("first", ["Al,absent", "Al,", "Al,-", "M,absent"])
def test_a_first_row_without_a_number_is_neither_header_nor_units(first):
    text = PEOPLE.replace("Ann", f"{first}\nAnn") + "Di,\n"
    assert columns(text)["score"] == [None, 7, 9, 8, None]


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("utf-8-sig", "Größe"),
        ("utf-16", "Größe"),
        ("utf-16-be", "Größe"),
        ("utf-16-le", "size"),
        ("utf-32", "Größe"),
        ("cp1252", "Größe (€)"),
        ("cp932", "身長と体重のデータ"),
        ("gb18030", "学生的身高和体重"),
    ],
)
def test_usual_encodings(encoding, word):
    content = f"{word},y\n{ROWS}".encode(encoding)
    table = read_table(content)
    assert list(table.frame) == list(read_table(content, table.settled).frame) == [word, "y"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_late(encoding):
    content = ("town,y\n" + "Rome,1\n" * 50_000 + "Zürich,2\n").encode(encoding)
    assert read_table(content).frame["town"].iloc[-1] == "Zürich"


def test_the_user_can_overrule_each_choice():
    content = f"рост,y\n{ROWS}".encode("cp1251")
    assert list(read_table(content, ReadOptions(encoding="cp1251")).frame) == ["рост", "y"]
    assert columns("1,5;2\n2,5;3", separator=",")["Column 2"] == ["5;2", "5;3"]
    assert columns("10,20\n" + ROWS, header_row=1) == {"10": XY["x"], "20": XY["y"]}
    assert columns("x,3\n" + ROWS, header_row=0)["Column 2"] == [3, 7, 9, 8]
    assert columns("x,y\ncm,s\n" + ROWS, keep_rows=(2,))["y"] == [None, 7, 9, 8]


def test_lines_are_counted_as_in_the_file():
    table = read('Title\n\nnote,y\n"a\nb",1\nc,2\nd,4\n\nTotal,7\nSource: us')
    assert [(row.line, row.text) for row in table.set_aside] == [
        (1, "Title"),
        (9, "Total, 7"),
        (10, "Source: us"),
    ]
    assert table.settled.header_row == 3


def test_cells_with_line_breaks_survive_in_a_long_file():
    # The file spans several blocks, and their cuts fall in the cells' long first lines.
    rows, first_line = 3_000, "one, " * 100
    table = read("note,y\n" + "".join(f'"{first_line}\ntwo",{row % 7}\n' for row in range(rows)))
    assert table.frame["y"].tolist() == [row % 7 for row in range(rows)]
    assert set(table.frame["note"]) == {f"{first_line}two"}


@pytest.mark.parametrize("text", ["x,y\n3,1,6\n" + ROWS, "x y\n3\n" + ROWS.replace(",", " ")])
def test_a_line_whose_cells_cannot_be_placed_is_set_aside(text):
    assert columns(text) == XY
    assert "Line 2" in " ".join(read(text).notes)


def test_a_line_with_too_many_cells_can_be_kept():
    assert columns("x,y\n3,1,6\n" + ROWS, keep_rows=(2,))["Column 3"] == [6, None, None, None]


def test_a_short_line_is_padded_and_reported():
    assert columns("x,y\n3\n" + ROWS)["y"] == [None, 7, 9, 8]
    assert "Line 2 has fewer cells" in read("x,y\n3\n" + ROWS).notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("day,y\nMon,3,5\nTue,4,5\nWed,1,2", "2 column names, but the lines below have 3"),
        ("x,y\n1,5,3,5\n2,5,4,5\n3,5,1,2", "2 column names, but the lines below have 4"),
        ('y,name\n1,Ann\n2,"Bob\n3,Cy\n4,Di\n', "Line 3 has a quotation mark"),
    ],
)
def test_a_broken_layout_is_refused_by_name(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize("second", ["Seconds,Inches", "mg/kg,arb. units", "Dose given,Test score"])
def test_names_win_over_the_units_or_descriptions_below_them(second):
    assert columns(f"time,distance\n{second}\n{ROWS}") == {"time": XY["x"], "distance": XY["y"]}


def test_a_first_row_of_excuses_is_data():
    expected = {"midterm": [None, *XY["x"]], "final": [None, *XY["y"]]}
    assert columns("midterm,final\nabsent,sick\n" + ROWS) == expected


@pytest.mark.parametrize("words", ["lost,broken", "foggy,windy"])
def test_a_row_of_words_after_a_gap_does_not_end_the_table(words):
    text = f"x,y\n1,2\n2,4\n3,5\n4,9\n\n{words}\n6,12\n7,15"
    assert columns(text)["y"] == [2, 4, 5, 9, None, 12, 15]


def test_a_second_table_with_one_column_of_values():
    assert columns(PEOPLE + "\nregion,sales\nN,1200\nS,1500\nE,1600") == SCORES
    assert columns(PEOPLE + "\nDi,unwell\nEd,6\nFlo,9")["score"] == [7, 9, 8, None, 6, 9]


def test_ditto_marks_repeat_the_value_above():
    text = 'site,h,w\nA,5,31\n",6,45\n",",22\nB,9,"\n",7,40\nC,4,4'
    assert columns(text) == {
        "site": [*"AAABBC"],
        "h": [5, 6, 6, 9, 7, 4],
        "w": [31, 45, 22, 22, 40, 4],
    }
    assert "lines 3, 4, 5 and 6" in read(text).notes[0]


def test_a_quoted_cell_may_open_or_close_on_a_line_break():
    assert columns('note,y\n"a\n",1\n"\nb",2\n",",4')["y"] == [1, 2, 4]


def test_stray_quotation_marks_do_not_swallow_rows():
    with pytest.raises(InputError, match="Line 3 has a quotation mark"):
        read('name,h,w\nA,5,31\n"B,6,45\nC,8,22\nD",9,50\nE,7,40')


@pytest.mark.parametrize("line", ["B,1,200,45", "B,1,200,45,", "B,2,000,45"])
def test_an_unquoted_thousand_does_not_shift_cells(line):
    text = f"name,price,qty,note\nA,950,31,\n{line}\nC,800,22,\nD,990,50,"
    assert columns(text)["qty"] == [31, 22, 50]
    assert "Line 3" in read(text).notes[0]


def test_a_last_column_that_is_seldom_filled_is_no_shift():
    table = read("age,height,bonus\n31,170,\n9,120,150\n45,182,\n52,165,")
    assert (table.frame["height"].tolist(), table.notes) == ([170, 120, 182, 165], ())


def test_ragged_tabs_still_separate():
    assert columns("my site\ty\t\t\nA b\t2\t\t\nC d\t5\t\nE f\t7\n")["y"] == [2, 5, 7]
    assert columns("a\tb\tc\n1\t\t3\t\n4\t5\t\n\t8\t9\t\t\n2\t\t7")["c"] == [3, None, 9, 7]


def test_a_commented_header_names_the_first_columns():
    rows = "2020 01 5.1\n2020 02 6.3\n2020 03 4.4\n"
    assert list(columns(f"#YY MM WSPD\n#yr mo m/s\n{rows}")) == ["#YY", "MM", "WSPD"]
    assert list(columns(f"# year month\n{rows}")) == ["year", "month", "Column 3"]

"""Class lists and answers, as people paste them and as forms export them."""

import io
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError
from core.homework import (
    Marking,
    Student,
    class_list_text,
    gradebook,
    mark_class,
    read_class_list,
    read_submissions,
    set_homework,
)
from tests.support.teaching.homework import BRIEF, population

ANN = Student("00123", "Ann Lee", ("alee@example.org",))
BO = Student("b456", "Bo Chan", ("bchan@example.org",))


@pytest.fixture(scope="module")
def made():
    return set_homework(population(), replace(BRIEF, questions=BRIEF.questions[:2]), [ANN, BO])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee\nBo Chan\n", [("Ann Lee", "Ann Lee"), ("Bo Chan", "Bo Chan")]),
        ("Ann\n\nBo van der Berg", [("Ann", "Ann"), ("Bo van der Berg", "Bo van der Berg")]),
        ("Lee, Ann\nChan, Bo", [("Lee Ann", "Lee Ann"), ("Chan Bo", "Chan Bo")]),
        ("00123\n00124", [("00123", ""), ("00124", "")]),
        ("Student 10\nStudent 11", [("10", "Student"), ("11", "Student")]),
        ("c9 Cy Day\n10 Di Eng", [("c9", "Cy Day"), ("10", "Di Eng")]),
        ("Zoë Müller", [("Zoë Müller", "Zoë Müller")]),
        ("123\tAnn Lee\n124\tBo Chan", [("123", "Ann Lee"), ("124", "Bo Chan")]),
        ("123 Ann Lee\n124 Bo van Dam", [("123", "Ann Lee"), ("124", "Bo van Dam")]),
        ("Ann Lee;123\nBo Chan;124", [("123", "Ann Lee"), ("124", "Bo Chan")]),
        ("Name\nAnn Lee\nBo Chan", [("Ann Lee", "Ann Lee"), ("Bo Chan", "Bo Chan")]),
        (
            "Ann Lee <al@example.org>\nBo Chan <bc@example.org>",
            [("al@example.org", "Ann Lee"), ("bc@example.org", "Bo Chan")],
        ),
        (
            "First name,Last name,ID number,Email address,Groups\n"
            "Ann,Lee,7,a@example.org,A\nBo,Chan,8,b@example.org,A",
            [("7", "Ann Lee"), ("8", "Bo Chan")],
        ),
    ],
)
def test_a_class_list_is_read_as_it_comes(text, expected):
    students = read_class_list(text.encode())
    assert [(each.id, each.name) for each in students] == expected
    assert read_class_list(class_list_text(students).encode()) == students


@pytest.mark.parametrize(
    ("text", "said"), [("Ann Lee\nann lee", "more than once"), (" ", "empty"), ("Name", "from 1")]
)
def test_a_list_that_cannot_be_used_says_why(text, said):
    with pytest.raises(InputError, match=said):
        read_class_list(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "Student,Q1,Q2\n00123,1.5,2.5\nb456,3.5,4.5",
        "q2\tID\tq1\n4.5\t B456 \t3.5\n2.5\t123\t1.5",
        'Week 3,,\n,,\nName,Question 1,Question 2\n"Lee, Ann",1.5,2.5\nbo chan,3.5,4.5',
        "Timestamp,Email Address,Find the intercept.,Find the coefficient of x.\n"
        "1/13/2027 9:00:00,ALee@example.org,2.5,1.5\n1/13/2027 9:05:00,bchan@example.org,4.5,3.5",
        "ID,Start time,Email,1. Slope,Points - 1. Slope,2. Intercept,Points - 2. Intercept\n"
        "1,2027-01-13 09:00,alee@example.org,1.5,,2.5,\n2,2027-01-13 09:05,bchan,3.5,,4.5,",
        "Username,Question 1,Response 1,Question 2,Response 2\n"
        "alee,Slope,1.5,Other,2.5\nbchan,Slope,3.5,Other,4.5",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_answers_are_found_as_forms_export_them(made, text, encoding):
    sent = read_submissions(text.encode(encoding), made)
    assert sent.answers == {"00123": ["1.5", "2.5"], "b456": ["3.5", "4.5"]}
    assert not sent.unknown


def test_a_workbook_and_decimal_commas_get_full_marks(made):
    rows = [[each.student.id, *(key.value for key in each.keys)] for each in made.variants]
    frame, workbook = pd.DataFrame(rows, columns=["Who", "Q1", "Q2"]), io.BytesIO()
    frame.to_excel(workbook, index=False)
    commas = frame.to_csv(index=False, sep=";", decimal=",", float_format="%.3f").encode()
    for content in (workbook.getvalue(), commas):
        assert [each.total for each in mark_class(made, read_submissions(content, made))] == [2, 2]


def test_a_second_submission_goes_by_its_time_and_is_listed(made):
    content = b"Time,Who,Q1,Q2\n2027-01-14 10:00,123,2,2\n2027-01-13 10:00,00123,1,1"
    sent = read_submissions(content, made)
    assert (sent.answers, sent.repeated) == ({"00123": ["2", "2"]}, {"00123": [3, 2]})
    first = replace(made, marking=Marking(takes_last=False))
    assert read_submissions(content, first).answers == {"00123": ["1", "1"]}


def test_an_unknown_student_is_listed_until_matched_and_an_absent_one_has_no_total(made):
    content = b"Who,Q1,Q2\n123,1,1\nb465,2,2"
    sent = read_submissions(content, made)
    assert sent.unknown == [(3, "b465")]
    book = gradebook(made, mark_class(made, sent))
    assert book.Total.isna().tolist() == [False, True] and book.Status[1] == "Nothing handed in"
    matched = replace(made, marking=Marking(matched={"b465": "b456"}))
    assert read_submissions(content, matched).answers["b456"] == ["2", "2"]


def test_a_question_with_no_column_stays_open_until_one_is_chosen(made):
    content = b"Who,Q1,the other\n123,1,7"
    assert mark_class(made, read_submissions(content, made))[0].total is None
    chosen = replace(made, marking=Marking(columns={"2": "the other"}))
    assert read_submissions(content, chosen).answers == {"00123": ["1", "7"]}


@given(st.text('Q12,;\t\n" ab3@.%-é', max_size=60) | st.binary(max_size=40))
def test_any_file_is_read_or_refused_in_words(made, content):
    content = content.encode() if isinstance(content, str) else content
    for read in (read_class_list, lambda it: mark_class(made, read_submissions(it, made))):
        try:
            assert read(content)
        except InputError as error:
            assert str(error).endswith(".")

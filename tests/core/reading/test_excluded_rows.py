"""Nothing is asked about a row that the user has excluded."""

import pytest

from core import InputError, fit_linear, read_table
from core.tables import Edits, apply_what_fits

XS = [3, 8, 1, 6, 4, 9, 2, 7]


def file_with(cells, separator=","):
    rows = (f"{cell}{separator}{2 * x + 1}\n" for cell, x in zip(cells, [*XS, 50], strict=False))
    return f"x{separator}y\n{''.join(rows)}".encode()


@pytest.mark.parametrize("cell", ["9999", "-999", "<0.5", "40-", "6.6 p", "trace", "007", "1,234"])
def test_a_doubtful_cell_holds_up_its_column_only_while_its_row_is_in_use(cell):
    content = file_with([*XS, cell], "\t")
    assert read_table(content).questions == read_table(content, excluded=[0]).questions != ()
    with pytest.raises(InputError):
        fit_linear(read_table(content, excluded=[0]).frame, "y", ["x"])
    table = read_table(content, excluded=[8])
    assert not table.questions and len(table.frame) == 9
    fit = fit_linear(apply_what_fits(table, Edits(excluded_rows=(8,))).frame, "y", ["x"])
    assert [*fit.coefficients["estimate"]] == pytest.approx([1, 2])


def test_the_question_moves_on_to_a_cell_that_is_in_use():
    content = file_with(["<0.5", *XS[1:], 9999])
    assert "<0.5" in read_table(content).questions[0].text
    assert ["9999" in each.text for each in read_table(content, excluded=[0]).questions] == [True]


def test_rows_are_known_by_their_labels_after_totals_are_set_aside():
    content = b"shop,x,y\nTotal,10020,76\nA,3,10\nB,5,20\nC,9999,21\nD,9,18\nE,4,7\n"
    assert read_table(content, excluded=[3]).questions
    assert not read_table(content, excluded=[2]).questions


@pytest.mark.parametrize(
    ("content", "row"),
    [
        (b"shop,x,y\nA,3,10\nB,5,20\nC,4,31\nD,9,18\nE,2,7\nTotal,20,76\n", 5),
        (b"day,y\n2024-01-05,1\n2024-02-06,2\n03/04/2024,4\n", 2),
        (file_with(["salt", "heat"] * 4 + ["hEAT"]), 8),
        ("name,y\nAnn,1\nBob,2\nJosé,4\n".encode("cp1252"), 2),
    ],
)
def test_totals_dates_spellings_and_encodings_are_spared_too(content, row):
    assert read_table(content, excluded=[0]).questions
    assert not read_table(content, excluded=[row]).questions


def test_an_excluded_row_still_proves_what_it_proved():
    content = b"day,y\n25/04/2024,1\n03/04/2024,2\n05/06/2024,4\n"
    table = read_table(content, excluded=[0])
    assert not table.questions and [*table.frame["day"].dt.month] == [4, 4, 6]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Größe,y\nMüller,1\nJosé,2\nMuñoz,4\nGuðrún,3\n", "cp1252"),
        ("a_very_long_heading,y\nDonaudampfschifffahrtskapitän,1\nŁódź,2\nBob,4\n", "cp1250"),
        ("t °C,y\nçay,1\nağaç,2\nkış,4\n", "cp1254"),
    ],
)
def test_each_encoding_on_offer_shows_a_sample_of_its_own(text, encoding):
    (question,) = read_table(text.encode(encoding)).questions
    samples = {name: label.rpartition(": ")[0] for name, label in question.choices}
    assert len({*samples.values()}) == len(samples) > 3
    assert all(word.strip("“”") in text for word in samples[encoding].split(", "))

"""Cells that only workbooks have."""

import io
from datetime import timedelta

import odf.opendocument
import odf.table
import odf.text
import openpyxl
import pytest
import xlwt

from core import InputError, ReadOptions, read_table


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
    assert "2 formulas, in B2 and B3" in read_table(content, ReadOptions(sheet="Sums")).notes[0]
    assert len(read_table(content, ReadOptions(sheet="Plain")).notes) == 1


ROWS = [["share", "y"], [0.07, 2], [0.125, 5], [0.57, 90], [0.36, 9], [1, 14]]


def as_xlsx(rows, hidden=(), stray=False):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "Stray"
    book.active["XFD1048576" if stray else "A1"] = 1 if stray else None
    sheet = book.create_sheet("Data")
    for line, row in enumerate(rows, 1):
        sheet.append(row)
        sheet.cell(line, 1).number_format = "0.0%"
        sheet.row_dimensions[line].hidden = line in hidden
    book.save(buffer)
    return buffer.getvalue()


def as_xls(rows, hidden=(), stray=False):
    book, buffer = xlwt.Workbook(), io.BytesIO()
    book.add_sheet("Stray").write(*((65_535, 255, 1) if stray else (0, 0, None)))
    sheet = book.add_sheet("Data")
    for at, (share, y) in enumerate(rows):
        sheet.write(at, 0, share, xlwt.easyxf(num_format_str="0%"))
        sheet.write(at, 1, y)
        sheet.row(at).hidden = at + 1 in hidden
    book.save(buffer)
    return buffer.getvalue()


def as_ods(rows, hidden=(), stray=False):
    def cell(value, kind):
        if not isinstance(value, str):
            return odf.table.TableCell(valuetype=kind, value=value)
        words = odf.table.TableCell(valuetype="string")
        words.addElement(odf.text.P(text=value))
        return words

    def add(sheet, *cells, **looks):
        sheet.addElement(row := odf.table.TableRow(**looks))
        for each in cells:
            row.addElement(each)

    book, buffer = odf.opendocument.OpenDocumentSpreadsheet(), io.BytesIO()
    far, sheet = odf.table.Table(name="Stray"), odf.table.Table(name="Data")
    add(far, odf.table.TableCell(), numberrowsrepeated=999_999)
    add(far, odf.table.TableCell(numbercolumnsrepeated=999), *[cell(1, "float")] * stray)
    for line, (share, y) in enumerate(rows, 1):
        visibility = "filter" if line in hidden else "visible"
        add(sheet, cell(share, "percentage"), cell(y, "float"), visibility=visibility)
    book.spreadsheet.addElement(far)
    book.spreadsheet.addElement(sheet)
    book.save(buffer)
    return buffer.getvalue()


each_format = pytest.mark.parametrize("save", [as_xlsx, as_xls, as_ods])


@each_format
def test_percentages_read_as_they_do_from_text(save):
    table = read_table(save(ROWS))
    text = read_table(b"share,y\n7%,2\n12.5%,5\n57%,90\n36%,9\n100%,14")
    assert table.frame.equals(text.frame)
    assert text.notes[0] in table.notes


@each_format
def test_hidden_rows_are_left_out_until_the_user_answers(save):
    content = save(ROWS, hidden=(4, 6))
    table = read_table(content)
    (question,) = table.questions
    assert table.frame["y"].tolist() == [2, 5, 9]
    assert "sheet row 4, “57%, 90”" in question.text and "hidden" in question.text
    kept, left = (read_table(content, ReadOptions(is_data=each)) for each, _ in question.choices)
    assert (len(kept.frame), len(left.frame), kept.questions, left.questions) == (5, 3, (), ())


@pytest.mark.parametrize("total", [120, 30])
def test_a_total_may_be_of_every_row_or_of_those_in_view(total):
    table = read_table(as_xlsx([*ROWS, ["Total", total]], hidden=(4,)))
    assert table.frame["y"].tolist() == [2, 5, 9, 14]


@each_format
def test_a_far_off_cell_refuses_its_own_sheet_alone(save):
    content = save(ROWS, stray=True)
    assert read_table(content).frame["y"].tolist() == [2, 5, 90, 9, 14]
    with pytest.raises(InputError, match="stray cell"):
        read_table(content, ReadOptions(sheet="Stray"))


def test_a_format_that_pads_with_zeros_marks_a_code():
    book = openpyxl.load_workbook(io.BytesIO(saved(Homes=[["zip", "y"], [2139, 1], [10027, 2]])))
    for line in (2, 3):
        book.active.cell(line, 1).number_format = "00000"
    book.save(buffer := io.BytesIO())
    assert "“02139” starts with 0" in read_table(buffer.getvalue()).questions[0].text

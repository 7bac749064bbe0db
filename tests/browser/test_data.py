"""The Rows table and the questions of the Data page, in a browser."""

from playwright.sync_api import expect

CODED = b"x,y\n20,41\n100,203\n9999,13\n3,8\n45,90\n9,19\n"


def test_an_edit_in_a_sorted_table_goes_to_the_row_in_view(app):
    app.open().upload("mine.csv", CODED)
    expect(app.main).to_contain_text("Is it a code?")
    app.choose("Sort the rows", "Sorted by x").untick_row(6)
    expect(app.main).to_contain_text("You excluded row 3.")
    expect(app.main).not_to_contain_text("Is it a code?")
    expect(app.edit_last_cell(2, "18").main).to_contain_text("You edited 1 cell: y in row 6.")
    expect(app.untick_row(1).main).to_contain_text("You excluded rows 3 and 4.")
    expect(app.untick_row(1).main).to_contain_text("You excluded row 3.")
    app.edit_last_cell(3, "50").edit_last_cell(3, "41").go_to("Fit").go_to("Data")
    expect(app.main).to_contain_text("You edited 1 cell: y in row 6.")
    expect(app.untick_row(6).main).to_contain_text("Is it a code?")

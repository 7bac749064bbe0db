from playwright.sync_api import expect

from tests.support.data import CASES

CODED = b"x,y\n20,41\n100,203\n9999,13\n3,8\n45,90\n9,19\n"


def test_an_answer_outlasts_a_reload_and_a_workspace_and_can_be_changed(app, new_app):
    content = (CASES / "values/missing-code-minus-999.csv").read_bytes()
    app.open("/fit").upload("sun.csv", content).press("It means missing")
    expect(app.reload().metric("Rows used")).to_have_text("14")
    saved = app.go_to("Report", "Use and teach").download("Save workspace")
    other = new_app().open("/fit").upload("work.slopewise", saved)
    expect(other.metric("Rows used")).to_have_text("14")
    other.go_to("Data").click("Columns").choose("Column", "temp_c")
    other.main.get_by_role("combobox", name="Counts as missing").press("Backspace")
    expect(other.settle().go_to("Fit").metric("Rows used")).to_have_text("16")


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

from playwright.sync_api import expect

from tests.support.browser import PROJECTOR
from tests.support.data import as_csv, example

_CARRY = """([name, text]) => {
  const carried = new DataTransfer();
  carried.items.add(new File([text], name, { type: "text/csv" }));
  return carried;
}"""
TABLE = "dose,growth\n1,2.1\n2,3.9\n3,6.5\n4,8.1\n"
CODED = b"x,y\n20,41.1234567891\n100,203\n9999,13\n3,8\n45,90\n9,19\n"


def drag(app, place, name, text, events=("dragenter", "dragover", "drop")):
    carried = app.page.evaluate_handle(_CARRY, [name, text])
    for event in events:
        place.dispatch_event(event, {"dataTransfer": carried})


def test_a_dropped_file_is_opened_or_refused_like_an_upload_unless_another_uploader_takes_it(app):
    app.page.set_viewport_size({"width": 700, "height": 844})  # so that the sidebar is folded
    title, body = (
        app.open("/residuals").main.locator(".st-key-page_title"),
        app.page.locator("body"),
    )
    drag(app, title, "plants.csv", TABLE, ["dragenter"])
    expect(body).to_contain_class("slopewise-dropping")
    drag(app, title, "plants.csv", TABLE)
    expect(app.main).to_contain_text("too few rows to tell")
    expect(body).not_to_contain_class("slopewise-dropping")
    drag(app.settle(), title, "empty.csv", " ")
    expect(app.main).to_contain_text("empty.csv was not loaded")

    app.page.set_viewport_size(PROJECTOR)
    app.settle().go_to("Data").click("Test set").click("A second file")
    drag(app, app.main.get_by_test_id("stFileUploaderDropzone"), "more.csv", TABLE + "5,9\n")
    expect(app.main).to_contain_text("Forget more.csv")
    expect(app.main).to_contain_text("plants.csv (4 rows")


def test_an_edit_in_a_sorted_table_goes_to_the_row_in_view_and_loses_no_digits(app):
    app.open("/").upload("mine.csv", CODED).choose("Sort the rows", "Sorted by x")
    cell = app.main.get_by_test_id("glide-cell-3-2")
    withdraw = app.main.get_by_role("button", name="Withdraw all edits")
    app.edit_last_cell(3, "2.7182818284")
    expect(cell).to_have_text("2.7182818284")
    expect(withdraw).to_have_count(1)
    app.edit_last_cell(3, "41.12")  # as it was shown
    expect(withdraw).to_have_count(0)
    app.click("Every digit")
    expect(cell).to_have_text("41.1234567891")

    expect(app.main).to_contain_text("Is it a code?")
    expect(app.untick_row(6).main).to_contain_text("You excluded row 3.")
    expect(app.main).not_to_contain_text("Is it a code?")
    expect(app.edit_last_cell(2, "18").main).to_contain_text("You edited 1 cell: y in row 6.")
    expect(app.untick_row(1).main).to_contain_text("You excluded rows 3 and 4.")
    expect(app.untick_row(1).main).to_contain_text("You excluded row 3.")
    app.edit_last_cell(1, "50").edit_last_cell(1, "8").go_to("Fit").go_to("Data")
    expect(app.main).to_contain_text("You edited 1 cell: y in row 6.")
    expect(app.untick_row(6).main).to_contain_text("Is it a code?")


def test_answers_stand_side_by_side_and_outlast_a_reload(app):
    frame = example("nile").set_axis([*"xy"], axis=1)
    frame.loc[[10, 50], "y"] = -9999
    app.open("/fit").upload("a.csv", as_csv(frame)).press("It means missing")
    expect(app.reload().metric("Rows used")).to_have_text("98")
    yes, no = (app.main.get_by_role("button", name=name) for name in ("Yes, in", "No, only"))
    assert yes.bounding_box()["y"] == no.bounding_box()["y"]

from playwright.sync_api import expect

_CARRY = """([name, text]) => {
  const carried = new DataTransfer();
  carried.items.add(new File([text], name, { type: "text/csv" }));
  return carried;
}"""
TABLE = "dose,growth\n1,2.1234567891\n2,3.9876543219\n3,6.5555555555\n4,8.1\n"


def drag(app, place, name, text, events=("dragenter", "dragover", "drop")):
    carried = app.page.evaluate_handle(_CARRY, [name, text])
    for event in events:
        place.dispatch_event(event, {"dataTransfer": carried})


def test_a_file_dropped_on_any_page_is_opened_or_refused_like_an_upload(app):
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


def test_a_drop_on_another_uploader_is_left_to_it(app):
    app.open("/").upload("plants.csv", TABLE.encode())
    app.click("Test set").click("A second file")
    drag(app, app.main.get_by_test_id("stFileUploaderDropzone"), "more.csv", TABLE + "5,9\n")
    expect(app.main).to_contain_text("Forget more.csv")
    expect(app.main).to_contain_text("plants.csv (4 rows")


def test_a_rounded_cell_loses_no_digits_to_an_edit(app):
    app.open("/").upload("plants.csv", TABLE.encode()).edit_last_cell(1, "2.7182818284")
    cell = app.main.get_by_test_id("glide-cell-3-0")
    expect(cell).to_have_text("2.7182818284")
    withdraw = app.main.get_by_role("button", name="Withdraw all edits")
    expect(withdraw).to_have_count(1)
    app.edit_last_cell(1, "2.123")  # as it was shown
    expect(withdraw).to_have_count(0)
    expect(app.click("Every digit").main.get_by_test_id("glide-cell-3-0")).to_have_text(
        "2.1234567891"
    )

from playwright.sync_api import expect

from tests.support.data import CASES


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

"""A question comes and goes with the row that raises it."""

from tests.support.pages import metrics, open_page, rerun, widget, words

CODED = b"x,y\n3,7\n8,17.5\n1,3\n9999,13\n4,9.2\n9,19\n"


def test_a_code_is_asked_about_only_while_its_row_is_in_use():
    app = open_page("fit", upload=CODED, target="y", features="x", edits='{"excluded_rows":[3]}')
    assert "Is it a code?" not in words(app) and metrics(app)["Rows used"] == "5"
    rerun(app.switch_page("pages/data.py"))
    assert "Is it a code?" in words(rerun(widget(app, "button", "Withdraw all edits").click()))

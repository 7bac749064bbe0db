"""Every page follows the order that a lag took."""

from core.steps import Derive, step_code
from tests.support.pages import open_page, rerun, widget, words
from tests.support.server import ROOT

FIRMS = (ROOT / "tests/core/steps/files/firms-by-year.csv").read_bytes()
MODEL = {"step": step_code(Derive("z", "lag(x)")), "target": "y", "features": "z"}


def test_the_order_is_found_under_any_course_and_said():
    app = open_page(upload=FIRMS, data_view="steps", course="islr", **MODEL)
    assert "z = lag(x), in order of year, within each firm" in words(app)
    rerun(widget(app, "selectbox", "Time").set_value("(row order)"))
    assert "z = lag(x), in the file’s order" in words(app)


def test_new_rows_take_the_past_of_their_own_series():
    app = open_page("predict", upload=FIRMS, new_rows="upload", **MODEL)
    uploader = widget(app, "file_uploader", "A file with a column for each feature")
    content = b"firm,year,x\nFirm A,2021,0\nfirm a,2020,50\nFirm A,2017,0\n"
    said = words(rerun(uploader.set_value(("new.csv", content, "text/csv"))))
    for row, x in ((1, 50), (3, 61.1)):
        assert f"{row} {x} {3.92862 + 2.00215 * x:.2f}" in said

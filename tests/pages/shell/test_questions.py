"""Questions about a file, on the page that the user is on, and notes that keep to the model."""

import pytest

from pages._ui.browser import download
from tests.support.data import CASES
from tests.support.pages import metrics, open_page, rerun, widget, words

CODED = (CASES / "values/missing-code-minus-999.csv").read_bytes()
HOUSES = b"garage,alley,area,price\n" + b"".join(
    b"%s,NA,%d,%d\n" % (garage, 50 + 7 * at, 100 + 9 * at + at * at % 5)
    for at, garage in enumerate([b"Attached", b"NA", b"Carport"] * 4)
).replace(b"NA,50", b"Paved,50")
SHOPS = b"shop,x,y\nA,3,10\nB,5,20\nC,4,31\nD,9,18\nE,2,7\nTotal,20,76\n"


def press(app, label):
    return rerun(widget(app, "button", label).click())


@pytest.mark.parametrize("page", ["data", "fit", "descent", "residuals", "report"])
def test_a_question_is_asked_once_where_the_user_is(page):
    app = open_page(page, upload=CODED)
    assert words(app).count("−999 lies far") == 1 and not app.error
    press(app, "It means missing")
    assert metrics(rerun(app.switch_page("pages/fit.py")))["Rows used"] == "14"


def test_a_question_about_another_column_holds_up_nothing():
    app = open_page("fit", upload=b"zip,x,y\n02139,1,2\n01002,2,5\n10027,3,5\n02139,4,9")
    assert metrics(app)["Rows used"] == "4"
    assert "1 question about zip" in [
        each.label for each in app.get("expander") + app.get("status")
    ]


def test_edits_stay_on_their_lines_when_an_answer_moves_the_rows():
    content = SHOPS.replace(b"A,3", b"Total,23,86\nA,3").replace(b"Total,20,76\n", b"")
    app = open_page("fit", upload=content, edits='{"excluded_rows":[1]}')
    rerun(app.switch_page("pages/data.py"))
    app.session_state["data tabs"] = "How it was read"
    rerun(
        widget(rerun(app), "multiselect", "Lines set aside that are data after all").set_value([2])
    )
    assert app.session_state["choices"]["edits"] == ['{"excluded_rows":[2]}']


def test_a_doubtful_total_is_kept_until_the_user_leaves_it_out():
    app = open_page("fit", upload=SHOPS)
    assert metrics(app)["Rows used"] == "6"
    assert metrics(press(app, "Leave it out"))["Rows used"] == "5"


def test_lost_rows_come_first_and_na_can_be_a_category():
    app = open_page("fit", upload=HOUSES, features=["area", "garage"])
    notes = app.info[0].value
    assert notes.startswith("4 of 12 rows") and "garage" in notes and "alley" not in notes
    assert metrics(press(app, "Use NA as a category of garage"))["Rows used"] == "12"


def test_names_follow_a_change_of_encoding():
    content = (CASES / "layouts/cyrillic-windows-1251.csv").read_bytes()
    app = open_page("fit", upload=content, target="Ðîñò", features="Âåñ")
    rerun(next(each for each in app.button if "Пол" in each.label).click())
    assert (widget(app, "selectbox", "Target").value, len(app.warning)) == ("Рост", 0)


def test_an_answer_outlasts_a_workspace_and_can_be_changed(monkeypatch):
    sent = []
    monkeypatch.setattr(download, "send_file", lambda make, name: sent.append(make()))
    press(press(open_page("report", upload=CODED), "It means missing"), "Save workspace")
    app = open_page("fit", upload=sent[0])
    assert metrics(app)["Rows used"] == "14"
    for kind, label, value in (
        ("selectbox", "Column", "temp_c"),
        ("multiselect", "Counts as missing", []),
    ):
        app.switch_page("pages/data.py").session_state["data tabs"] = "Columns"
        field = widget(rerun(app), kind, label)
        app.session_state["data tabs"] = "Columns"  # AppTest forgets a tab after each run
        rerun(field.set_value(value))
    assert metrics(rerun(app.switch_page("pages/fit.py")))["Rows used"] == "16"

import io
import json

import pandas as pd
import pytest

from core.tables.examples import examples
from tests.support.data import CASES, as_csv, mixed_frame
from tests.support.pages import metrics, open_page, pick_data_set, plain, rerun, widget, words


def open_tab(app, name):
    app.session_state["data tabs"] = name
    return rerun(app)


def r_squared(app):
    return metrics(rerun(app.switch_page("pages/fit.py")))["R²"]


@pytest.mark.parametrize("name", examples())
def test_an_example_opens_with_its_lesson_credit_and_licence(name):
    app, example = open_page(example=name), examples()[name]
    assert all(text in words(app) for text in (example.teaches, example.credit, example.licence))
    assert not app.warning


def test_an_upload_starts_on_its_numeric_columns_without_the_row_counter():
    app = open_page(upload=mixed_frame()[[*"agbyh"]].to_csv().encode())
    assert widget(app, "selectbox", "Target").value == "y"
    assert widget(app, "multiselect", "Features").value == ["a", "b"]


def test_columns_show_their_types_and_gaps():
    assert "Sex category 11 2" in words(open_tab(open_page(example="penguins"), "Columns"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary image"),
        (b"name,town\nAda,Leeds\nBo,York\nCy,Hull\n", "No column holds numbers"),
        (b"x,y\n1,2\n", "row"),
    ],
)
def test_bad_input_names_its_cause_and_keeps_the_data(content, cause):
    app = open_page("fit", example="loans")
    rerun(app.sidebar.file_uploader[0].set_value(("bad.csv", content, "text/csv")))
    assert cause in plain(app.warning[0].value)
    assert metrics(app)["R²"] == "0.9664"


def test_a_line_set_aside_is_reported_and_can_be_brought_back():
    content = (CASES / "files/totals-row-and-empty-columns.csv").read_bytes()
    app = open_tab(open_page(upload=content), "How it was read")
    assert "sum of the other rows" in words(app)
    app.session_state["data tabs"] = "How it was read"
    rerun(widget(app, "multiselect", "Lines set aside that are data after all").select(16))
    everything = pd.read_csv(io.BytesIO(content))
    assert r_squared(app) == f"{everything['Helpers'].corr(everything['Cups sold']) ** 2:.4f}"


def test_an_option_that_cannot_work_changes_nothing():
    app = open_tab(open_page(example="loans"), "How it was read")
    app.session_state["data tabs"] = "How it was read"
    rerun(widget(app, "selectbox", "Separator").set_value(";"))
    assert "nothing was changed" in words(app)
    assert r_squared(app) == "0.9664"


@pytest.mark.parametrize(("answer", "days"), [(0, [0, 1, 4, 6]), (1, [0, 31, 120, 181])])
def test_ambiguous_dates_are_asked_about(answer, days):
    content = b"when,y\n01/01/2023,1\n02/01/2023,3\n05/01/2023,4\n07/01/2023,9\n"
    app = open_page(upload=content)
    rerun([button for button in app.button if button.key.startswith("answer")][answer].click())
    assert r_squared(app) == f"{pd.Series(days).corr(pd.Series([1, 3, 4, 9])) ** 2:.4f}"


def test_a_numeric_code_can_become_a_category_with_a_chosen_baseline():
    frame = mixed_frame().assign(code=lambda f: f.g.map({"low": 1, "mid": 2, "top": 10}))
    app = open_tab(open_page(upload=as_csv(frame[["code", "y"]]), features="code"), "Columns")
    for label, value in [("Read it as", "category"), ("Baseline level", "10")]:
        app.session_state["data tabs"] = "Columns"
        rerun(widget(app, "selectbox", label).set_value(value))
    said = words(rerun(app.switch_page("pages/fit.py")))
    assert f"(Intercept) {frame.y[frame.code == 10].mean():.6g}" in said


def test_a_sheet_can_be_chosen():
    workbook = io.BytesIO()
    with pd.ExcelWriter(workbook, engine="openpyxl") as writer:
        mixed_frame(rows=30).to_excel(writer, sheet_name="first", index=False)
        mixed_frame(rows=12).to_excel(writer, sheet_name="second", index=False)
    app = open_page(upload=workbook.getvalue())
    assert "30 rows" in words(app)
    assert "12 rows" in words(rerun(widget(app, "selectbox", "Sheet").set_value("second")))


def test_a_pasted_table_becomes_the_data():
    app = open_tab(open_page(), "Paste a table")
    app.text_area[0].set_value("x\ty\n1\t2\n2\t4\n4\t5\n")
    app.session_state["data tabs"] = "Paste a table"
    rerun(widget(app, "button", "Use this table").click())
    assert r_squared(app) == f"{pd.Series([1, 2, 4]).corr(pd.Series([2, 4, 5])) ** 2:.4f}"


def test_each_data_set_keeps_its_own_model_and_edits():
    edits = json.dumps({"excluded_rows": [0, 1]})
    app = open_page("fit", upload=as_csv(mixed_frame()[[*"aby"]]), features="b", edits=edits)
    before = metrics(app)
    pick_data_set(app, "Loans")
    assert metrics(app)["R²"] == "0.9664"
    pick_data_set(app, "↑ mine.csv")
    assert metrics(app) == before
    assert before["Rows used"] == "78"


@pytest.mark.parametrize(("answer", "intercept"), [(0, "1,000"), (1, "1")])
def test_a_file_whose_every_number_is_ambiguous_opens_on_its_question(answer, intercept):
    app = open_page(upload=b"x\ty\n1,125\t3,250\n2,250\t5,500\n3,375\t7,750\n")
    answers = [button for button in app.button if button.key.startswith("answer")]
    rerun(answers[answer].click())
    assert f"(Intercept) {intercept} " in words(rerun(app.switch_page("pages/fit.py")))

"""A teacher's round of homework, and a student's practice."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect


def send(app, name, content):
    field = app.main.locator("input[type=file]").first
    used = field.element_handle()
    field.set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    app.page.wait_for_function("field => !field.isConnected", arg=used)
    app.settle()


def line_of(content):
    y, x = pd.read_csv(io.BytesIO(content)).to_numpy().T
    return np.polyfit(x, y, 1), np.polyfit(y, x, 1)[0]


def test_homework_is_set_saved_marked_in_another_tab_and_a_slip_is_shown(app, new_app):
    app.open("/homework")
    with app.popover("The class"):
        app.page.get_by_label("Class list").fill("101, Ann Lee\n102, Bo <b>Chan\n103, Cy Day")
        app.page.keyboard.press("Control+Enter")
    with app.popover("Edit 3"):
        app.press("Remove this question")
    app.press("Set it for 3 students").reload()
    expect(app.main).to_contain_text("2 questions for 3 students")
    sheets = zipfile.ZipFile(io.BytesIO(app.download("Sheets (ZIP)")))
    saved = app.download("Save the assignment")
    ann, bo, _ = (line_of(sheets.read(n)) for n in sheets.namelist() if n.endswith(".csv"))
    answers = f"Q2;Who;Q1\n{ann[0][1]};ann lee;{ann[0][0]}\ndunno;102;{bo[1]}\n1;999;1"

    later = new_app().open("/homework?homework_view=mark")
    send(later, "week.homework", saved)
    send(later, "answers.csv", answers.replace(".", ",").encode())
    expect(later.main).to_contain_text("1 unknown student and 1 unreadable answer")
    later.choose("The paper of", "Bo <b>Chan (102)").type("Points for question 1", 0.5)
    later.click("Who and what was not marked")
    points = later.field("Points for question 2").first
    points.fill("1")
    points.press("Enter")
    expect(later.main).to_contain_text("1.5 of 2")
    book = pd.read_csv(io.BytesIO(later.settle().reload().download("Gradebook (CSV)")))
    assert book.Total.tolist() == pytest.approx([2, 1.5, np.nan], nan_ok=True)

    later.page.get_by_role("button", name="See why").click()
    expect(later.page).to_have_title("Check · Slopewise")
    expect(later.main).to_contain_text("Your number is what comes out with Flipper")
    expect(later.back().main).to_contain_text("2 of 3 students handed in")


def test_a_student_practises_and_has_the_slip_named(app):
    app.open("/homework?homework_view=practise")
    first, swapped = line_of(app.download("These rows (CSV)"))
    expect(app.type("Your answer", swapped).main).to_contain_text("swapped")
    app.press("Another problem")
    expect(app.field("Your answer")).to_have_value("")
    second, _ = line_of(app.download("These rows (CSV)"))
    assert second[0] != first[0]
    expect(app.type("Your answer", second[0]).main).to_contain_text("Right.")

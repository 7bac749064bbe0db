"""What is handed out, what Moodle gets, and the assignment's own file."""

import base64
import html
import io
import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import docx
import pandas as pd
import pytest
from lxml import etree

from core import InputError, fit_model
from core.export import to_csv
from core.homework import (
    Marking,
    Overrule,
    Population,
    Student,
    Task,
    data_file,
    feedback_zip,
    gradebook,
    keys_zip,
    mark_class,
    mark_paper,
    moodle_file,
    open_assignment,
    read_submissions,
    save_assignment,
    set_homework,
    sheets_zip,
    with_students,
)
from tests.support.teaching.homework import BRIEF, assignment, population, right_answers, table

HERE = Path(__file__).parent
AWKWARD = ["=HYPERLINK(1)", "<script>x</script>", "../../etc", "CON", "a/b", "a\\b", "李雷", "?"]


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def all_text(name, content):
    parts = unzipped(content).values() if name.endswith(".docx") else [content]
    return " ".join(each.decode(errors="ignore") for each in parts)


def test_a_students_folder_has_their_own_things_and_nothing_else():
    made = assignment(4)
    files = unzipped(sheets_zip(made))
    assert len(files) == 12
    for variant in made.variants:
        own = variant.student.id
        text = " ".join(all_text(n, each) for n, each in files.items() if n.startswith(f"{own}/"))
        assert {*re.findall(r"\bS00\d\b", text)} == {own}
        assert str(BRIEF.seed) not in text
        assert not [key for key in variant.keys if f"{abs(key.value):.5f}"[:6] in text]
        (printed,) = docx.Document(io.BytesIO(files[f"{own}/{own}.docx"])).tables
        cells = [[float(cell.text) for cell in row.cells] for row in printed.rows[1:]]
        assert cells == pd.read_csv(io.BytesIO(files[f"{own}/{own}.csv"])).values.tolist()
        assert cells == [*map(list, variant.rows)]


def test_the_keys_have_every_answer_and_a_solution_each():
    made = assignment(4)
    files = unzipped(keys_zip(made))
    found = pd.read_csv(io.BytesIO(files["keys.csv"]), index_col="Student")
    for variant in made.variants:
        name = variant.student.id
        assert found.loc[name, "Q1":].tolist() == pytest.approx([k.value for k in variant.keys])
        assert "Sxy/Sxx" in files[f"solutions/{name}.html"].decode()


def test_names_and_answers_stay_text_and_make_safe_file_names():
    brief = replace(BRIEF, questions=(Task(term="x", wording="<img src=x> {1:SA:=a}"),))
    made = set_homework(population(), brief, [Student(each, each) for each in AWKWARD])
    papers = [mark_paper(made, each, ["<script>1"]) for each in made.variants]
    for content in (sheets_zip(made), keys_zip(made), feedback_zip(made, papers)):
        files = unzipped(content)
        assert len({name.casefold() for name in files}) >= len(AWKWARD)
        assert all(re.fullmatch(r"([\w-]+/)?(?!CON\.)[\w-]+\.\w+", name) for name in files)
        pages = b"".join(each for name, each in files.items() if name.endswith(".html"))
        assert b"&lt;script" in pages and not re.search(b"<script|<img", pages)
    for sheet in (to_csv(gradebook(made, papers)), unzipped(keys_zip(made))["keys.csv"]):
        assert b"'=HYPERLINK(1)" in sheet and not re.search(rb"[\n,]=", sheet)


def gaps_in(text):
    """Each gap's weight and choices, by the cloze grammar: (credit, value, ±, words)."""
    gaps = []
    for weight, body in re.findall(r"\{(\d*):NUMERICAL:(.+?)(?<!\\)\}", text):
        choices = []
        for choice in re.split(r"(?<!\\)~", body):
            number = r"-?\d+(?:\.\d+)?(?:e-?\d+)?"
            parts = re.fullmatch(rf"(?:=|%(\d+)%)({number}):({number})(?:#(.*))?", choice)
            credit, value, within, words = parts.groups()
            shown = html.unescape(html.unescape(words or ""))
            choices.append((int(credit or 100), float(value), float(within), shown))
        gaps.append((int(weight), choices))
    return gaps


def test_moodle_would_mark_as_we_do():
    name = "x}~{#<b>$$"
    pool = Population.of(fit_model(table().rename(columns={"x": name}), "y", [name]), ["y", name])
    tasks = (Task(term=name, points=1.5, wording="Find {1:SA:=it}"), Task("r_squared"))
    made = set_homework(pool, replace(BRIEF, questions=tasks, at=()), [Student("7", "Ann Lee")])
    made, (variant,) = replace(made, marking=Marking(slip_credit=0.25)), made.variants
    content = moodle_file(made)
    category, question = etree.fromstring(content)
    assert category.findtext("category/text") == "$course$/top/Week 3"
    assert question.get("type") == "cloze" and b"Ann" not in content
    text, file = question.findtext("questiontext/text"), question.find("questiontext/file")
    assert f"@@PLUGINFILE@@{file.get('path')}{file.get('name')}" in text
    assert base64.b64decode(file.text) == data_file(made, variant)
    assert text.count("{") == 2 and "<b>" not in text and "$$" not in text
    assert [weight for weight, _ in gaps_in(text)] == [3, 2]
    for at, (_, choices) in enumerate(gaps_in(text)):
        assert len(choices) > 2
        for answer in (
            value + side * within for _, value, within, _ in choices for side in (0, 0.9)
        ):
            credit, words = next((c, w) for c, v, within, w in choices if abs(answer - v) <= within)
            mark = mark_paper(made, variant, [str(answer) if n == at else "" for n in (0, 1)])
            ours = mark.marks[at]
            assert credit == pytest.approx(100 * ours.points / tasks[at].points)
            assert all(each in words for each in ours.slips[:1])
    assert "RSS/TSS" in question.findtext("generalfeedback/text")


def test_an_assignment_comes_back_whole_and_takes_a_latecomer():
    marking = Marking(0.5, 0.25, False, (Overrule("S001", 0, "x", 1),), {"a": "S002"}, {"1": "b"})
    made = replace(assignment(4), marking=marking)
    opened = open_assignment(save_assignment(made))
    assert (opened.variants, opened.brief, opened.marking) == (made.variants, made.brief, marking)
    assert with_students(opened, [Student("S005")]).variants == assignment().variants[:5]


def test_a_version_1_file_is_marked_as_when_it_was_saved_with_no_fit_and_no_draw(monkeypatch):
    monkeypatch.delattr("numpy.random.default_rng")
    monkeypatch.delattr("core.models.Model.estimate")
    opened = open_assignment((HERE / "version-1.homework").read_bytes())
    sent = read_submissions((HERE / "version-1-answers.csv").read_bytes(), opened)
    papers = mark_class(opened, sent)
    assert [[each.outcome for each in paper.marks] for paper in papers] == [
        ["right", "right", "right"],
        ["slip", "right", "blank"],
        ["wrong", "carried", "unreadable"],
    ]
    assert [each.total for each in papers] == [3, 1.5, 1.25]


def changed(**top):
    saved = json.loads(unzipped(save_assignment(assignment(4)))["homework.json"])
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        inside = saved["assignment"] | top.pop("inside", {})
        archive.writestr("homework.json", json.dumps(saved | {"assignment": inside} | top))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (lambda: b"Q1,Q2", "not an assignment"),
        (lambda: save_assignment(assignment(4))[:-200], "damaged"),
        (lambda: changed(version=99), "Upgrade"),
        (lambda: changed(inside={"wordings": ["one"]}), "damaged|agree"),
        (lambda: changed(inside={"brief": 3}), "damaged"),
    ],
)
def test_a_file_that_cannot_be_opened_says_why(content, said):
    with pytest.raises(InputError, match=said):
        open_assignment(content())


def test_feedback_goes_to_those_who_handed_in():
    made = assignment(4)
    answers = right_answers(made.variants[1])
    content = "Who," + ",".join(f"Q{n + 1}" for n in range(10)) + "\ns002," + ",".join(answers)
    files = unzipped(feedback_zip(made, mark_class(made, read_submissions(content.encode(), made))))
    assert [*files] == ["S002.html"] and "You have 10 of 10 points" in files["S002.html"].decode()

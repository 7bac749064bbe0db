"""Every step of every lesson opens, and every figure that it quotes is on its page."""

import re

import pytest

from core import InputError
from core.courses import in_symbols
from pages._ui.shell.lessons.files import FOLDER, read_lesson
from pages._ui.shell.lessons.words import lesson_markdown
from tests.support.data import as_csv, mixed_frame
from tests.support.pages import (
    charts,
    components,
    data_set,
    metrics,
    open_page,
    rerun,
    widget,
    words,
)

LESSONS = sorted(FOLDER.glob("*.toml"))
OWN = b"""
title = "*Mine*"
[[steps]]
link = "http://127.0.0.1:8501/fit?example=nile"
ask = "Is <b>a</b> cubic better?"
then = "/fit?example=nile&degree=3"
answer = "A little."
"""


def figures(text):
    """Numbers as written, single digits aside."""
    return set(re.findall(r"−?\d[\d,.]*\d(?:e−?\d+)?", text))


def press(app, label):
    return rerun(widget(app, "button", label).click())


def start(app, name):
    return rerun(app.button(key=f"start {name}").click())


def test_there_are_nine_and_each_has_questions_for_a_class():
    assert len(LESSONS) == 9
    for path in LESSONS:
        polls = [scene.poll for scene in read_lesson(path.read_bytes()).scenes if scene.poll]
        assert len(polls) >= 3 and all(poll.right is not None for poll in polls)


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_lesson(path):
    scenes = read_lesson(path.read_bytes()).scenes
    app = start(open_page("lessons", course="bishop"), path.stem)
    for position, scene in enumerate(scenes):
        assert app.header[0].value.lower() == scene.page
        said = in_symbols(scene.words, "bishop")
        assert said in words(app)
        assert "θ" not in said
        assert {*scene.pictures} <= {each.key for each in app.get("bidi_component")}
        assert "does not fit here" not in words(app)
        assert not app.error
        shown = [words(app).replace(said, ""), *metrics(app).values()]
        shown += [f"{field.value:g}" for field in app.number_input if field.value is not None]
        shown += [chart["layout"].get("title", {}).get("text", "") for chart in charts(app)]
        shown += [dial["value"] for dial in components(app, "dial")]
        coming = [
            text for later in scenes[position : position + 2] for text in later.choices.values()
        ]
        assert figures(scene.words) <= figures(" ".join(shown)) | figures(str(coming)), scene.words
        press(app, "Reveal" if position % 2 == 0 else "Next" if scene != scenes[-1] else "Finish")
    assert app.header[0].value == "Lessons"


def test_back_works_from_any_page_and_closing_returns_to_ones_own_work():
    app = open_page("lessons", upload=as_csv(mixed_frame()[[*"ay"]]), degree=2)
    press(start(app, "3-r-squared"), "Reveal")
    press(rerun(app.switch_page("pages/data.py")), "Back")
    assert (app.header[0].value, widget(app, "selectbox", "Target").value) == ("Fit", "y1")
    press(app, "Close")
    assert data_set(app) == "↑ mine.csv"
    assert widget(app, "number_input", "Degree").value == 2


def test_a_link_that_names_only_a_step_opens_it():
    app = open_page("data", lesson="3-r-squared", lesson_step=1)
    assert (app.header[0].value, widget(app, "selectbox", "Target").value) == ("Fit", "y1")


def test_a_teachers_own_lesson():
    app = open_page("lessons")
    rerun(widget(app, "file_uploader", "A lesson file").set_value(("mine.toml", OWN, "text/plain")))
    assert "Is <b>a</b> cubic better?" in words(start(app, "own-mine.toml"))
    assert widget(press(app, "Reveal"), "number_input", "Degree").value == 3


@pytest.mark.parametrize(("link", "symbol"), [(b"nile", "w"), (b"nile&course=islr", "β")])
def test_the_symbols_stay_unless_the_lesson_has_its_own(link, symbol):
    own = OWN.replace(b"nile", link).replace(b"A little", "⟦θ⟧ moves".encode())
    app = open_page("lessons", course="bishop")
    rerun(widget(app, "file_uploader", "A lesson file").set_value(("mine.toml", own, "text/plain")))
    assert f"{symbol} moves" in words(press(start(app, "own-mine.toml"), "Reveal"))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (b'"*Mine*"', b"Mine", "TOML"),
        (b"answer", b"reply", "Step 1 needs a line answer"),
        (b"/fit?example=nile&", b"/fat?example=nile&", "/fat, which is not a page"),
        (b"example=nile&", b"upload=private&", "one of the examples"),
        (b"ask =", b"show = 3\nask =", "Step 1 needs a picture’s name"),
        (b"[[steps]]", b"", "at least one"),
    ],
)
def test_a_faulty_lesson_names_its_fault(old, new, said):
    with pytest.raises(InputError, match=said):
        read_lesson(OWN.replace(old, new))


def test_a_misspelt_key_is_reported():
    step = '[[steps]]\nlink = "/fit?example=nile&degre=2"\nask = "?"\nanswer = "!"\n'
    warnings = read_lesson(f'title = "T"\n{step}than = "/fit"'.encode()).warnings
    assert [each.split()[-1] for each in warnings] == ["then?", "degree?"]
    with pytest.raises(InputError, match="titel, which means nothing"):
        read_lesson(f'titel = "T"\n{step}'.encode())


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        (
            "Is $R^2 < 1$ *always* **so**?",
            r"Is $R^2 \TextOrMath{{\char60}}{\lt} 1$ *always* **so**?",
        ),
        ("From $5 to $6, or 2*3*4", r"From \$5 to \$6, or 2\*3\*4"),
        (r"$\href{a}{b}$ *[a](b)*", r"\$\\href\{a\}\{b\}\$ \*\[a\](b)\*"),
    ],
)
def test_words_may_have_emphasis_and_formulas_and_nothing_else(text, marked):
    assert lesson_markdown(text) == marked

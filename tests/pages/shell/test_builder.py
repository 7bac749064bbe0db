"""What a lesson that is built on one's own data takes along."""

from tests.core.structure.test_finding import schools
from tests.support.data import as_csv
from tests.support.pages import open_page, rerun, widget, words


def press(app, label):
    return rerun(widget(app, "button", label).click())


def test_a_lesson_carries_the_groups_that_were_found():
    frame = schools().assign(remark=[f"pupil {at}" for at in range(200)])
    app = press(open_page("lessons", upload=as_csv(frame)), "Build a lesson")
    rerun(app.switch_page("pages/fit.py"))
    for part, said in (("question", "Why?"), ("answer", "So.")):
        widget(app, "text_input", "Words").set_value(said)
        press(app, f"Add this view as the {part}")
    assert "with school, x and y." in words(rerun(app.switch_page("pages/lessons.py")))
    assert "20 groups by school" in words(press(press(app, "Try it"), "Reveal"))


def test_a_step_can_be_put_to_the_class_once_its_choices_make_sense():
    app = press(open_page("lessons"), "Build a lesson")
    rerun(app.switch_page("pages/fit.py"))
    widget(app, "text_input", "Words").set_value("Which way?")
    press(app, "Add this view as the question")
    rerun(app.switch_page("pages/lessons.py"))
    rerun(widget(app, "text_input", "The class predicts, in step 1").set_value("Up"))
    assert "Step 1 cannot be put to a class" in words(app)
    assert "Try it" not in [button.label for button in app.button]
    rerun(widget(app, "text_input", "The class predicts, in step 1").set_value("*Up; Down"))
    press(rerun(app.switch_page("pages/class.py")), "Open a room")
    press(rerun(app.switch_page("pages/lessons.py")), "Try it")
    assert "Up · Down" in words(app)

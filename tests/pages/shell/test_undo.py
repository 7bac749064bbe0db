"""One action of the user's is one step of Undo, in the data set that it was made in."""

from pages._ui.state.history import MOST_ACTIONS, History
from tests.support.pages import open_page, pick_data_set, plain, rerun, widget, words


def made(app):
    return dict(app.session_state["choices"])


def offered(app):
    """The words of those of the two buttons that have something to do."""
    buttons = [each for each in app.button if each.key in ("undo", "redo")]
    return [plain(each.label) for each in buttons if not each.label.startswith("Nothing")]


def press(app, key):
    return rerun(app.button(key).click())


def set_degree(app, degree):
    return rerun(widget(app, "number_input", "Degree").set_value(degree))


def test_a_link_is_nothing_to_undo_and_an_action_comes_back_with_all_that_it_outdated():
    app = open_page("fit", example="engel", log_target="true", start="1, 2", degree="ninety")
    before = made(app)
    assert not [each for each in rerun(app).button if each.key in ("undo", "redo")]
    after = made(rerun(widget(app, "selectbox", "Target").set_value("Income")))
    assert after == {"target": ["Income"]} and offered(app) == ["Undo the change of the target"]
    assert made(press(app, "undo")) == before and offered(app) == ["Redo the change of the target"]
    assert widget(app, "selectbox", "Target").value == "Food spending"
    assert plain(app.toast[0].value) == "Undone: the change of the target."
    assert made(press(app, "redo")) == after
    set_degree(press(app, "undo"), 2)
    assert offered(app) == ["Undo the change of the degree"]


def test_each_data_set_has_its_own_steps_and_presentation_is_none():
    app = set_degree(open_page("fit", example="engel"), 3)
    title = app.session_state["work"].data_sets["loans"].title
    home = app.session_state["work"].data_sets["engel"].title
    assert offered(pick_data_set(app, title)) == []
    rerun(widget(app, "toggle", "Presentation").set_value(True))
    assert offered(app) == []
    assert made(press(pick_data_set(app, home), "undo")) == {"present": ["true"]}


def test_a_cure_says_what_it_did_and_is_undone_from_another_page():
    app = press(open_page("residuals", example="engel"), "apply weights")
    assert "Done: Weight by 1 / Income²." in words(app) and "weights" in made(app)
    assert offered(rerun(app.switch_page("pages/fit.py"))) == ["Undo “Weight by 1 / Income²”"]
    assert made(press(app, "undo")) == {}


def test_steps_and_edits_come_back():
    link = {"step": '["rename","Income","pay"]', "edits": '{"excluded_rows":[1]}'}
    app = open_page("data", example="engel", **link)
    before = made(app)
    rerun(widget(app, "button", "Withdraw all edits").click())
    rerun(widget(app, "segmented_control", "View").set_value("steps"))
    assert not {"edits", "step"} & made(press(app, "remove 0")).keys()
    for _ in range(3):
        press(app, "undo")
    assert made(app) == before and len(offered(app)) == 1


def test_what_a_page_tidies_as_it_is_drawn_is_no_step():
    app = open_page("fit", example="engel", play_line="3,0.5", play_x="none such")
    assert "play_sheet" in made(rerun(app.switch_page("pages/playground.py")))
    assert offered(rerun(app)) == []
    assert "play_line" not in made(rerun(widget(app, "button", "Reset").click()))
    assert made(press(app, "undo"))["play_line"] == ["3,0.5"]
    assert offered(rerun(app)) == ["Redo the Playground’s reset"]


def test_the_history_is_bounded_and_forgets_a_file_that_has_gone():
    history = History(settled={})
    for degree in range(MOST_ACTIONS + 5):
        history.record({"degree": [str(degree)]})
    assert len(history.done) == MOST_ACTIONS
    history = History(settled={})
    history.record({"test_file": ["a"]})
    history.record({"test_file": ["a"], "degree": ["2"]})
    history.leave_out("test_file", ["a"])
    history.record({"degree": ["2"]})
    assert [(each.before, each.after) for each in history.done] == [({}, {"degree": ["2"]})]

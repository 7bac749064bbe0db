"""Only choices.py changes the choices, and only settings.py says how their texts are read."""

import ast

import pytest
from streamlit.testing.v1 import AppTest

from pages._ui.state import SETTINGS, as_text, settings
from pages._ui.state.setting import UNFIT
from tests.support.server import ROOT

TREES = {path: ast.parse(path.read_bytes()) for path in (ROOT / "pages").rglob("*.py")}
STATE = ROOT / "pages" / "_ui" / "state"


def files_with(holds):
    return {path for path, tree in TREES.items() if any(map(holds, ast.walk(tree)))}


def test_only_one_file_changes_the_dictionary_of_choices():
    def reaches_it(node):
        """Through the session's state, or through a private name of choices.py."""
        if isinstance(node, ast.Attribute):
            owner = ast.unparse(node.value)
            is_private = owner == "choices" and node.attr.startswith("_")
            return is_private or (owner, node.attr) == ("st.session_state", "choices")
        return isinstance(node, ast.Subscript | ast.Call) and ast.unparse(node).startswith(
            tuple(f"st.session_state{way}'choices'" for way in ("[", ".get(", ".setdefault("))
        )

    assert files_with(reaches_it) == {STATE / "choices.py"}


def test_what_others_are_given_cannot_be_written_to():
    def script():
        import pytest

        from pages._ui.state import choices, menu, settings

        menu.switch_to("loans")
        choices.put(settings.DEGREE, 2)
        for view in (choices.current(), menu.in_use().choices):
            with pytest.raises(TypeError):
                view["degree"] = ["3"]
            assert view == {"degree": ["2"]}

    app = AppTest.from_function(script, default_timeout=60).run()
    assert not app.exception and app.session_state["choices"] == {"degree": ["2"]}


def test_only_the_declarations_give_a_setting_its_parser():
    def gives_a_parser(node):
        if not isinstance(node, ast.Call):
            return False
        makes_one = ast.unparse(node.func).split("[")[0].split(".")[-1] == "Setting"
        return makes_one or any(each.arg == "parse" for each in node.keywords)

    assert files_with(gives_a_parser) == {STATE / "settings.py", STATE / "setting.py"}


def test_a_setting_takes_any_text_only_if_it_is_free_text_or_a_name_in_the_data():
    free_text = """truth sim_x sim_mean sim_noise test_rule combination report_title report_text
    start rates batches answer play_sheet curve readings attempt"""
    names = """lesson test_file column sort_by explore_x explore_y explore_by explored target
    features positive shaping cluster time weights counts held.NAME panels added_panels groups_of
    candidates residual_along at.NAME check_term play_x moved resampled along pair_x pair_y grow
    belief_x belief_y grouped_by grouped_along exposure trials regions_x regions_y error_bars"""
    lenient = {name for name, each in SETTINGS.items() if each.parse is str}
    assert lenient == {*free_text.split(), *names.split()}
    assert all(SETTINGS[name].default is not None for name in free_text.split())


def test_options_limits_and_defaults_pass_their_own_parser():
    for setting in SETTINGS.values():
        values = [*(setting.options or ()), *(setting.limits or ())]
        if isinstance(setting.default, str | int | float):
            values.append(setting.default)
        assert [setting.parse(as_text(value)) for value in values] == values, setting.name
        assert setting.default is not None or not setting.options, setting.name


@pytest.mark.parametrize(
    ("narrowed", "fits", "refused"),
    [
        (settings.DEGREE.between(2, 99), "30", ["1", "31"]),
        (settings.FIT_VIEW.among(["added", "other"]), "added", ["whole", "other"]),
        (settings.PLAY_LINE.only_if(lambda pair: pair[0] > 0), "1,2", ["-1,2", "1,nan"]),
    ],
)
def test_a_page_can_narrow_a_setting_but_not_widen_it(narrowed, fits, refused):
    assert narrowed.parse(fits) == SETTINGS[narrowed.name].parse(fits)
    for text in refused:
        with pytest.raises(UNFIT):
            narrowed.parse(text)


def test_the_power_of_the_target_outdates_and_is_outdated_as_its_log_is():
    lasso = {"penalty": ["lasso"]}
    outdated = settings.outdated_by(settings.TARGET_POWER, lasso)
    assert "lambda" in outdated and outdated == settings.outdated_by(settings.LOG_TARGET, lasso)
    for setting in SETTINGS.values():
        outdated = setting.outdates.split()
        assert ("log_target" in outdated) == ("target_power" in outdated), setting.name

"""Homework: different numbers for every student, marked by naming the slip."""

from core.design import ModelSpec
from pages._ui.kit import needs_terms, widgets
from pages._ui.shell.frame import open_page
from pages._ui.state import settings
from pages._ui.views.homework import handing_out, marking, practice, setting

_NOT_FOR_A_CURVE = (
    "Homework knows the slips that are made in fitting a sum of terms, and the sidebar’s model "
    "is a typed curve."
)

bench = open_page("Homework", "Different numbers for every student, marked by naming the slip.")
view = widgets.views(settings.HOMEWORK_VIEW)
if view == "hand_out":
    handing_out.hand_out()
elif view == "mark":
    marking.mark()
elif isinstance(bench.chosen, ModelSpec) and bench.chosen.curve:
    needs_terms(bench.chosen, _NOT_FOR_A_CURVE)
elif view == "set":
    setting.set_up(bench)
else:
    practice.practise(bench)

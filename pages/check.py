"""Check: your own number against this model's, and a small table worked by hand."""

from core.design import ModelSpec
from pages._ui.kit import needs_terms, widgets
from pages._ui.shell.frame import open_page
from pages._ui.state import settings
from pages._ui.views.check import answer, by_hand

_NOT_FOR_A_CURVE = (
    "This page knows the slips that are made in fitting a sum of terms by hand, and the "
    "sidebar’s model is a typed curve, which is found by a search."
)

bench = open_page("Check", "Why is my answer different?")

if isinstance(bench.chosen, ModelSpec) and bench.chosen.curve:
    needs_terms(bench.chosen, _NOT_FOR_A_CURVE)
elif widgets.views(settings.CHECK_VIEW) == "answer":
    answer.check_an_answer(bench)
else:
    by_hand.key(bench)

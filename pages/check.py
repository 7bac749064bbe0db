"""Check: your own number against this model's, and a small table worked by hand."""

from pages._ui.kit import widgets
from pages._ui.shell.frame import open_page
from pages._ui.state import settings
from pages._ui.views.check import answer, by_hand

bench = open_page("Check", "Why is my answer different?")

if widgets.views(settings.CHECK_VIEW) == "answer":
    answer.check_an_answer(bench)
else:
    by_hand.key(bench)

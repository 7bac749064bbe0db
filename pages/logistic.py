"""Logistic: a probability for each row, and the decisions made from it."""

from core.solvers import Separation
from pages._ui.kit import widgets
from pages._ui.shell.frame import open_page
from pages._ui.state import settings
from pages._ui.views.logistic import classifier, panels

VIEWS = {
    "classify": classifier.decisions,
    "line": panels.why_not_a_line,
    "odds": panels.coefficients,
    "calibration": classifier.calibration_view,
    "derivation": panels.derivation,
}

bench = open_page("Logistic", "When the target is a class, model its probability.")
if not bench.spec.family.has_classes:
    bench = panels.borrow_example(bench)

try:
    fit = bench.fit
except Separation as refusal:
    panels.separation(bench, str(refusal))
else:
    VIEWS[widgets.views(settings.LOGISTIC_VIEW)](fit)
    panels.closing_notes(bench)

"""Logistic: a probability for each row, and the decisions made from it."""

from core.solvers import Separation
from pages._ui.kit import live, widgets
from pages._ui.shell.frame import open_page
from pages._ui.state import settings
from pages._ui.views.logistic import classifier, many_classes, panels

VIEWS = {
    "classify": classifier.decisions,
    "line": panels.why_not_a_line,
    "odds": panels.coefficients,
    "calibration": classifier.calibration_view,
    "derivation": panels.derivation,
}
MANY_CLASSES = VIEWS | {
    "classify": many_classes.decisions,
    "line": many_classes.why_not_lines,
    "calibration": many_classes.calibration_view,
    "derivation": many_classes.derivation,
}

bench = open_page("Logistic", "When the target is a class, model its probability.")
if not bench.spec.family.has_classes:
    bench = panels.borrow_example(bench)

try:
    fit = bench.fit
except Separation as refusal:
    panels.separation(bench, str(refusal))
else:
    views = MANY_CLASSES if fit.family.is_multiclass else VIEWS
    views[view := widgets.views(settings.LOGISTIC_VIEW)](fit)
    if view == "classify":
        with live.lagging("left out"):  # it follows the threshold
            classifier.leave_one_out(fit)
    panels.closing_notes(bench)

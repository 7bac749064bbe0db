"""Logistic: a probability for each row, and the decisions made from it."""

from core.families import LOGISTIC
from core.solvers import Separation
from pages._ui.kit import widgets
from pages._ui.shell.frame import open_page
from pages._ui.state import settings
from pages._ui.views.logistic import classifier, panels

VIEWS = {
    "classify": ("Classify", classifier.decisions),
    "line": ("Why not a line", panels.why_not_a_line),
    "odds": ("Coefficients", panels.coefficients),
    "calibration": ("Calibration", classifier.calibration_view),
    "derivation": ("Derivation", panels.derivation),
}

bench = open_page("Logistic", "When the target is a class, model its probability.")
if bench.spec.family != LOGISTIC:
    bench = panels.borrow_example(bench)

try:
    fit = bench.fit
except Separation as refusal:
    panels.separation(bench, str(refusal))
else:
    titles = {name: title for name, (title, _) in VIEWS.items()}
    view = widgets.views(settings.LOGISTIC_VIEW.among(titles))
    VIEWS[view][1](fit)
    panels.closing_notes(bench)

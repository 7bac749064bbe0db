"""Logistic: a probability for each row, and the decisions made from it."""

from core.analysis.separation import Separation
from pages._ui import widgets
from pages._ui.panels import classifier, logistic
from pages._ui.shell import open_page

VIEWS = {
    "classify": ("Classify", classifier.decisions),
    "line": ("Why not a line", logistic.why_not_a_line),
    "odds": ("Coefficients", logistic.coefficients),
    "calibration": ("Calibration", classifier.calibration_view),
    "derivation": ("Derivation", logistic.derivation),
}

bench = open_page("Logistic", "When the target is a class, model its probability.")
if bench.spec.family != "logistic":
    bench = logistic.borrow_example(bench)

try:
    fit = bench.fit
except Separation as refusal:
    logistic.separation(bench, str(refusal))
else:
    titles = {name: title for name, (title, _) in VIEWS.items()}
    view = widgets.segments("View", "logistic_view", titles, label_visibility="collapsed")
    VIEWS[view][1](fit)
    logistic.closing_notes(bench)

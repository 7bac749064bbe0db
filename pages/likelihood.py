"""Likelihood: why Gaussian errors lead to least squares, and where other noise leads."""

from pages._ui.kit import exact_fit_notes, leads_elsewhere, needs_terms, show
from pages._ui.shell.frame import open_page
from pages._ui.views.likelihood import noises, panels

_NOT_FOR_A_CURVE = (
    "Gaussian errors lead to least squares for a typed curve too, but these steps end in "
    "the normal equations, which only a sum of terms has. Descent shows a curve’s own loss."
)

subject = "Why Gaussian errors lead to least squares, and where other noise leads."
bench = open_page("Likelihood", subject).unweighted
family = bench.spec.family

if bench.spec.curve:
    needs_terms(bench.spec, _NOT_FOR_A_CURVE)
elif not noises.has_story(bench):
    reason = (
        "This page draws the noise around one curve, and this model has a curve for each class: "
        "choose one class in the sidebar."
        if family.is_multiclass
        else f"This page cannot draw {family.in_words} noise, "
        f"which leads to the {family.loss_title}."
    )
    leads_elsewhere(bench.spec, reason)
else:
    if family.is_least_squares and (step := panels.choose_step()) != panels.OTHER_NOISE:
        panels.work_through(bench.exact_fit, step)
    else:
        noises.change_the_noise(bench)
    exact_fit_notes(bench)
    if bench.groups:
        supposed = "This likelihood takes the rows to be independent"
        show.notes([f"{supposed}, though they come in groups by {bench.groups[0]}."])

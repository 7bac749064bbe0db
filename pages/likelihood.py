"""Likelihood: why Gaussian errors lead to least squares, worked on the current data."""

from pages._ui.kit import exact_fit_notes, leads_elsewhere, show
from pages._ui.shell.frame import open_page
from pages._ui.views.likelihood import panels

bench = open_page("Likelihood", "Why Gaussian errors lead to least squares.").unweighted

family = bench.spec.family
noise = "target is a class" if family.has_classes else f"noise is {family.name}"

if not leads_elsewhere(
    bench.spec,
    f"This argument starts from Gaussian errors around a number, and this model’s {noise}. "
    f"Its likelihood leads to the {family.loss_title} instead.",
):
    panels.work_through(bench.exact_fit, panels.choose_step())
    exact_fit_notes(bench)
    if bench.groups:
        supposed = "This likelihood takes the rows to be independent"
        show.notes([f"{supposed}, though they come in groups by {bench.groups[0]}."])

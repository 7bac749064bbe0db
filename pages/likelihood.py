"""Likelihood: why Gaussian errors lead to least squares, worked on the current data."""

from pages._ui.kit import exact_fit_notes, leads_elsewhere, show
from pages._ui.shell.frame import open_page
from pages._ui.views.likelihood import panels

bench = open_page("Likelihood", "Why Gaussian errors lead to least squares.").unweighted

if not leads_elsewhere(
    bench.spec,
    "This argument starts from Gaussian errors around a number, and this model’s target is a "
    "class. Its likelihood is a product of probabilities, and leads to the log loss instead.",
):
    fit = bench.exact_fit
    step = panels.choose_step()
    trial = panels.split(fit) if step == "r_squared" else panels.bells(fit)
    panels.working(step, trial)
    if step != "r_squared":
        show.sentence(panels.sentence(trial))
    if about := panels.about_the_picture(fit):
        show.caption(about)
    panels.every_step(trial)
    exact_fit_notes(bench)

"""Likelihood: why Gaussian errors lead to least squares, worked on the current data."""

from core.fit import LinearFit
from pages._ui import show
from pages._ui.panels import likelihood
from pages._ui.panels.linear_only import exact_fit_notes, lead_elsewhere
from pages._ui.shell import open_page

bench = open_page("Likelihood", "Why Gaussian errors lead to least squares.")

if bench.spec.family == "logistic":
    lead_elsewhere(
        "This argument starts from Gaussian errors around a number, and this model’s target is a "
        "class. Its likelihood is a product of probabilities, and leads to the log loss instead."
    )
else:
    fit = bench.exact_fit
    assert isinstance(fit, LinearFit)
    step = likelihood.choose_step()
    trial = likelihood.split(fit) if step == "r_squared" else likelihood.bells(fit)
    likelihood.working(step, trial)
    if step != "r_squared":
        show.sentence(likelihood.reading(trial))
    if about := likelihood.about_the_picture(fit):
        show.caption(about)
    likelihood.every_step(trial)
    exact_fit_notes(bench)

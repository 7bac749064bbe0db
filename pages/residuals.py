"""Residuals: do the misses look like the Gaussian errors that least squares assumes?"""

from pages._ui import show
from pages._ui.panels import residuals
from pages._ui.shell import open_page

bench = open_page("Residuals", "What the model misses, held against what it assumes.")
fit = bench.fit
if failure := bench.solver_failure:
    show.warning(f"{failure} These are the residuals of the exact fit.")

residuals.checks(fit)
residuals.influence(fit)
show.notes(bench.notes)
if not bench.penalty:
    residuals.inflation(fit.design)

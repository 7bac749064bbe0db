"""Residuals: do the misses look like the noise that the model assumes?"""

import streamlit as st

from pages._ui.kit import show
from pages._ui.shell.detours import with_carried_theta
from pages._ui.shell.frame import open_page
from pages._ui.shell.row_groups import say_groups
from pages._ui.shell.row_questions import ask_about_order
from pages._ui.state import choices, settings
from pages._ui.views.residuals import closer, cures, panels

hint = "" if choices.get(settings.FALLING) else " Click or drag on a plot to find the rows."
bench = open_page("Residuals", f"What the model misses.{hint}")
bench = with_carried_theta(bench)
fit = bench.fit
if failure := bench.solver_failure:
    show.warning(f"{failure} These are the residuals of the exact fit.")

ask_about_order(bench)
panels.leading_plots(bench)
panels.verdicts(fit)
with st.container(key="verdicts_detail"):
    panels.tests(fit)
    cures.offer_cures(bench)
    closer.closer_look(bench)
    say_groups(bench)
    show.notes(bench.notes)
    if fit.inference.is_plain and not fit.design.spec.curve:
        panels.inflation(fit.design)

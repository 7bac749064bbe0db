"""Fit: the model over the data, its equation, its coefficients and what they mean."""

import streamlit as st

from core.analysis.interpretation import overall_reading, term_readings
from pages._ui import show
from pages._ui.figures.model import model_figure
from pages._ui.formatting import EXPLANATIONS, coefficient_rows, equation_tex, headline_numbers
from pages._ui.memo import derived
from pages._ui.panels.solvers import solver_comparison
from pages._ui.shell import open_page

bench = open_page(__file__, "Fit", "The best coefficients for this model, and how sure they are.")
fit = bench.fit
if failure := bench.solver_failure:
    show.warning(f"{failure} What follows is the exact fit, not that solver’s result.")

show.metrics(headline_numbers(fit), EXPLANATIONS)
show.chart(derived()(model_figure)(fit), "model")
show.formula(equation_tex(fit))
show.sentence(overall_reading(fit))
show.notes([*bench.table.notes, *fit.notes])

st.subheader("Coefficients", anchor=False)
show.table(coefficient_rows(fit))
show.bullets(derived()(term_readings)(fit))

if bench.spec.family == "linear":
    solver_comparison(fit.design)

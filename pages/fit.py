"""Fit: the model over the data, its equation, its coefficients and what they mean."""

import streamlit as st

from core.curves import NoCurve
from core.explain import (
    chi_squared_sentence,
    model_test_sentence,
    overall_sentence,
    slope_sentences,
    term_sentences,
)
from pages._ui.kit import coefficient_rows, show
from pages._ui.shell.frame import open_page
from pages._ui.shell.model_notes import model_notes
from pages._ui.shell.questions import offer_na_as_category
from pages._ui.shell.refusals import AlreadySaid
from pages._ui.shell.row_groups import say_groups
from pages._ui.shell.row_questions import ask_about_order
from pages._ui.state import derived
from pages._ui.views.compare.models import keep_button
from pages._ui.views.fit import effects, headline, tests, unseen
from pages._ui.views.fit.parameters import without_a_fit
from pages._ui.views.fit.quantities import work_out
from pages._ui.views.fit.solvers import solver_comparison
from pages._ui.views.logistic import many_classes
from pages._ui.views.logistic.panels import class_buttons

bench = open_page("Fit", "The best coefficients for this model, and how sure they are.")
try:
    fit = bench.fit
except NoCurve as error:
    without_a_fit(bench, error)
    raise AlreadySaid from None
if failure := bench.solver_failure:
    show.warning(f"{failure} What follows is the exact fit, not that solver’s result.")

if not bench.spec.terms and not fit.family.has_classes:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("This model has no features. Add some in the sidebar, or choose another target.")
        class_buttons(bench)

ask_about_order(bench)
headline.lead(fit)
say_groups(bench)
effects.pictures(bench)
with st.container(horizontal=True, vertical_alignment="center", wrap=False):
    show.sentence(chi_squared_sentence(fit) or overall_sentence(fit))
    keep_button(bench)
model_notes(bench)
offer_na_as_category(bench)

st.subheader("Parameters" if bench.spec.curve else "Coefficients", anchor=False)
show.table(coefficient_rows(fit))
if together := derived()(model_test_sentence)(fit):
    show.sentence(together)
show.bullets([*derived()(term_sentences)(fit), *derived()(slope_sentences)(fit)])
work_out(fit)
if fit.family.is_multiclass:
    st.subheader("Which class each row is called", anchor=False)
    many_classes.calls(fit)
headline.other_numbers(fit)
unseen.test_figures(bench)
tests.more_tests(fit)
unseen.learning(fit)
effects.explain_missing_views(fit)
if fit.family.is_least_squares and not (fit.model.penalty or bench.spec.curve):
    solver_comparison(fit.design)
if fit.family.is_multiclass:
    st.page_link("pages/logistic.py", label="See how softmax works, on Logistic")
elif fit.family.has_classes:
    st.page_link("pages/logistic.py", label="Turn the probabilities into decisions, on Logistic")

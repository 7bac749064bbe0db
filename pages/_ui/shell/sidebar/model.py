"""The controls for the target, the features and the solver."""

import streamlit as st

from ...kit import widgets
from ...state import Source, Workbench, choices, offer_for, settings, workbench_from
from .rows import choose_errors_and_weights
from .terms import choose_terms


def choose_model(source: Source) -> Workbench:
    if source.prepared.failure:  # the controls would drop choices whose columns are not yet made
        st.caption("The model waits until the steps and the test set can be applied.")
        return workbench_from(source, choices.current())
    offer = offer_for(source, choices.current())
    widgets.select("Target", offer.targets)
    choices.get(offer.columns)
    others = [name for name in offer.kinds if name != offer.target]
    tie = widgets.tie(offer.columns, offer.features, others)
    st.multiselect("Features", others, offer.features, placeholder="None: just the mean", **tie)
    if len(offer.families.options or ()) > 1:
        widgets.segments("Regression", offer.families, width="stretch")
    if positives := offer.positives:
        is_pair = len(positives.options or ()) == 2
        label = "Model the probability of" if is_pair else "Class to model, against the rest"
        widgets.select(label, positives)
    choose_terms(offer)
    if widgets.segments("Penalty", offer.penalties, width="stretch") == "none":
        widgets.select("Solver", offer.solvers)
    else:
        widgets.optional_number(
            "Penalty strength λ",
            "lambda",
            choices.get(settings.LAMBDA),
            lambda typed: choices.put(settings.LAMBDA, typed or None),
            min_value=0.0,
            format="%.4g",
            placeholder="Automatic",
        )
    widgets.toggle("Intercept", settings.INTERCEPT)
    choose_errors_and_weights(offer)
    return workbench_from(source, choices.current())

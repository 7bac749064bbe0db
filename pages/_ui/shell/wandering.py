"""The warning about series that wander, with the button that models their changes instead."""

import streamlit as st

from core import InputError
from core.explain import wandering_warning
from core.models import Fit, differences_of
from core.steps import step_code

from ..kit import show
from ..state import Workbench, choices, derived, preparation, settings

_wandering = derived()(wandering_warning)


def offer_differences(bench: Workbench) -> bool:
    """Warn if the sidebar's model is of series that wander, and return whether it is."""
    if not bench.spec.family.is_least_squares or bench.penalty_kind or bench.carried:
        return False
    try:
        fit = bench.with_errors(bench.exact_fit)
    except InputError:  # a prior can take what least squares cannot
        return False
    if not (warning := _wandering(fit)):
        return False
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        show.warning(warning)
        st.button("Model the changes", type="primary", on_click=_model_changes, args=(fit,))
    return True


def _model_changes(fit: Fit) -> None:
    changes = differences_of(fit)
    steps = preparation.chosen_steps()
    added = [step for step in changes.steps if step not in steps]
    choices.put(settings.STEP, [*map(step_code, (*steps, *added))])
    choices.forget(settings.LOG_TARGET, settings.TARGET_POWER, settings.INTERACTIONS)
    choices.forget(settings.CURVE, settings.ERROR_BARS)  # which were of the levels
    choices.put(settings.TARGET, changes.target)
    choices.put(settings.FEATURES, changes.features)
    choices.name_action("“Model the changes”")

"""Regularisation: ridge and lasso trade a little fit for smaller, steadier coefficients."""

import streamlit as st

from core.explain import loss_in_force, unpredictable_notes
from pages._ui.kit import curve_controls, live, needs_terms, show, widgets
from pages._ui.shell.frame import open_page
from pages._ui.state import notes_on, settings
from pages._ui.views.regularisation import panels

_NOT_FOR_A_CURVE = (
    "A penalty shrinks slopes towards zero, which means nothing for the parameters of a "
    "typed curve. To hold one back, bound it or fix it on Fit."
)

bench = open_page("Regularisation", "Put a price on large coefficients, and choose it.")

with curve_controls.control_row("center"):
    viewing = st.container(width="content")
    st.space("stretch")
    popover = st.popover("More settings")
    is_sine = curve_controls.choose_source()
with viewing:
    view = widgets.views(settings.SHRINK_VIEW.usually("fit" if is_sine else "paths"))
with popover:
    design = curve_controls.choose_design(bench, is_sine)
    split = curve_controls.choose_split(design)

pictures, sliding = st.container(), live.dial_row()
actions = curve_controls.control_row("center")
if design.spec.curve:
    needs_terms(design.spec, _NOT_FOR_A_CURVE)
elif not design.spec.terms:
    show.notes(
        [
            "A penalty shrinks slopes, and beside its intercept this model has nothing else. Add "
            "features in the sidebar, or switch to the noisy sine."
        ]
    )
else:
    subject = panels.choose_subject(bench, design, is_sine, view, (sliding, actions))
    tuning = panels.tuned(subject, split)
    with sliding:
        strength = panels.choose_strength(view, subject, tuning, split)
    fit = panels.fit_at(subject, strength.value)
    with pictures:
        stage = panels.pictures(view, subject, tuning, split, strength, popover)
    with actions:
        panels.buttons(subject, fit, tuning)
    stage.show("shrinkage")
    left_out = unpredictable_notes(tuning.unpredictable) if tuning else []
    with live.lagging("notes"):
        curve_controls.data_notes(
            bench, is_sine, [loss_in_force(fit.design, subject.kind), *notes_on(fit), *left_out]
        )
    panels.details(stage, fit.design)

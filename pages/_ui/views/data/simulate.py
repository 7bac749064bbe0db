"""Making up data from formulas."""

from dataclasses import replace

import streamlit as st

from core import InputError
from core.steps import Simulated

from ...kit import show, widgets
from ...state import Workbench, choices, menu, settings, sources
from .overview import overview

_REFUSAL = "refusal of a simulation"
_PRESETS = {
    "A curve": Simulated(("x = uniform(0, 1)",), "sin(2*pi*x)", "0.3"),
    "Uneven spread": Simulated(("x = uniform(1, 10)",), "4 + 3*x", "0.8*x"),
    "Correlated features": Simulated(
        ("x1 = normal()", "x2 = correlated(x1, 0.9)"), "2*x1 + 0.3*x2", "1"
    ),
    "Yes or no": Simulated(("x = normal()",), "-0.5 + 2*x", is_binary=True),
}


def simulate(bench: Workbench) -> None:
    is_synthetic = bool(bench.source.original.truth)
    now = (is_synthetic and sources.chosen_simulation()) or Simulated()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Start from", width="content")
        for title, preset in _PRESETS.items():
            st.button(title, on_click=_use, args=(replace(preset, size=now.size, seed=now.seed),))
    key = widgets.key_for("simulation", now)
    with st.form("simulation"):
        left, right = st.columns(2)
        advice = "`normal(mean, sd)`, `uniform(low, high)`, `coin(p)`, `correlated(x1, r)`"
        features = "\n".join(now.features)
        left.text_area("Features, one to a line", features, 122, key=f"{key} x", help=advice)
        right.text_input("The truth: the mean of y, or its log-odds", now.mean, key=f"{key} mean")
        right.text_input("The noise’s standard deviation", now.noise, key=f"{key} noise")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            low, high = settings.SIZE.limits or (2, 2)
            st.number_input(
                "Rows", low, high, now.size, 10, key=f"{key} size", required=True, width=150
            )
            st.number_input(
                "Seed", 0, 999_999, now.seed, key=f"{key} seed", required=True, width=130
            )
            st.toggle("y is 0 or 1", now.is_binary, key=f"{key} binary")
            st.form_submit_button("Simulate", type="primary", on_click=_submit, args=(key,))
    if refusal := st.session_state.pop(_REFUSAL, ""):
        show.warning(refusal)
    if is_synthetic:
        overview(bench, height=215)
    else:
        show.caption("It opens as the Synthetic data set. Your other work stays in the menu.")


def _submit(key: str) -> None:
    names = ("x", "mean", "noise", "binary", "size", "seed")
    lines, *rest = (st.session_state[f"{key} {name}"] for name in names)
    _use(Simulated(tuple(filter(None, map(str.strip, lines.splitlines()))), *rest))


def _use(recipe: Simulated) -> None:
    try:
        sources.synthetic(recipe)
    except InputError as error:
        st.session_state[_REFUSAL] = str(error)
        return
    menu.switch_to("synthetic")
    choices.put(settings.DATA_VIEW, "simulate")
    choices.put(settings.SIM_X, [*recipe.features])
    choices.put(settings.SIM_MEAN, recipe.mean)
    choices.put(settings.SIM_NOISE, recipe.noise)
    choices.put(settings.SIM_BINARY, recipe.is_binary or None)
    choices.put(settings.SIZE, recipe.size)
    choices.put(settings.DATA_SEED, recipe.seed)

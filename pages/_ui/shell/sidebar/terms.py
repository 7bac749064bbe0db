"""Choosing the form of each feature, interactions, the intercept and the target's log or power."""

import json
from dataclasses import fields, replace
from functools import partial
from itertools import combinations, islice

import streamlit as st

from core.design import BASES, Basis, form_code

from ...kit import markdown, widgets
from ...state import Offer, Setting, choices, powers, settings

_MOST_FORMS_SHOWN = 3
_MOST_PAIRS = 1_000


def choose_terms(offer: Offer) -> None:
    numeric = offer.numeric
    # Getting a choice drops it if it does not fit, even where it has no input.
    choices.get(settings.DEGREE)
    choices.get(settings.CROSS)
    choices.get(settings.INTERACTIONS)
    forms = {name: choices.get(offer.form(name)) for name in numeric}
    own = {
        name: form
        for name, form in forms.items()
        if offer.has_ready_form(name) or choices.is_made(settings.FORM.of(name))
    }
    widgets.heading("Terms")
    _degree_control(offer, own)
    widgets.toggle("Intercept", settings.INTERCEPT)
    choose_scale(offer)
    if len(forms) > 1:
        advice = "The full polynomial: x₁x₂, x₁²x₂ and so on."
        widgets.toggle("Cross terms", settings.CROSS, help=advice)
    if len(numeric) > _MOST_FORMS_SHOWN:
        numeric = [widgets.select("Feature to shape", settings.SHAPING.among(numeric))]
    for name in numeric:
        _form_controls(name, offer.form(name))
    _choose_interactions(offer.features, offer.interactions)


def choose_scale(offer: Offer) -> None:
    if offer.family.takes_transformed_target:
        widgets.toggle("Log of the target", settings.LOG_TARGET)
        _choose_power()


def _choose_power() -> None:
    """Show the target's power once a cure or a link has set one, and no log overrules it."""
    if choices.is_made(settings.TARGET_POWER) and not choices.get(settings.LOG_TARGET):
        advice = "1 leaves the target as it is, 0.5 is its square root, and 0 its log."
        label = "Power of the target"
        widgets.number(label, settings.TARGET_POWER, step=0.25, help=advice)


def _degree_control(offer: Offer, own: dict[str, Basis]) -> None:
    """Draw the degree. If every feature has its own form, a change replaces those forms."""
    overrules, (_, highest) = (
        bool(own) and len(own) == len(offer.numeric),
        settings.DEGREE.limits or (1, 1),
    )
    shared = (each for each in range(1, highest + 1) if {*own.values()} == {powers(each)})
    shown = next(shared, None) if overrules else choices.get(settings.DEGREE)

    def keep(typed: int) -> None:
        choices.put(settings.DEGREE, typed)
        for name in own if overrules else ():
            code = form_code(powers(typed)) if offer.has_ready_form(name) else None
            choices.put(settings.FORM.of(name), code)

    widgets.drawn(st.number_input)(
        "Degree",
        1,
        highest,
        shown,
        placeholder="–",
        required=shown is not None,
        help="Powers of the numeric features. One with a form of its own keeps that, "
        "unless they all have one.",
        disabled=not offer.numeric,
        **widgets.bound("degree", shown, keep),
    )


def _form_controls(column: str, setting: Setting[Basis]) -> None:
    form = choices.get(setting)

    def keep(changed: Basis) -> None:
        choices.put(setting, None if changed == setting.default else form_code(changed))

    def keep_setting(name: str, value: float) -> None:
        keep(replace(form, **{name: value}))

    with widgets.row(vertical_alignment="bottom", gap="xsmall"):
        widgets.drawn(st.selectbox)(
            markdown(f"Form of {column}"),
            list(BASES),
            list(BASES).index(form.name),
            format_func=lambda name: BASES[name].title,
            width=400,  # a line to itself, with its numbers on the next
            **widgets.bound(setting.name, form.name, lambda name: keep(BASES[name]())),
        )
        for option in fields(form):
            kind = int if isinstance(option.default, int) else float
            value, key = kind(getattr(form, option.name)), f"{setting.name} {option.name}"
            lowest, highest = option.metadata["range"]
            widgets.drawn(st.number_input)(
                f"Its {option.metadata['title'].lower()}",  # unlike the Degree of them all
                kind(lowest),
                kind(min(highest, 1e15)),
                value,
                step=kind(1),
                format="%d" if kind is int else "%g",
                required=True,
                width=104,
                **widgets.bound(key, value, partial(keep_setting, option.name)),
            )


def _choose_interactions(features: list[str], chosen: list[tuple[str, str]]) -> None:
    if len(features) < 2:
        return
    offered = [
        pair for pair in islice(combinations(features, 2), _MOST_PAIRS) if pair[::-1] not in chosen
    ]

    def keep(pairs: list[tuple[str, str]]) -> None:
        choices.put(
            settings.INTERACTIONS, [json.dumps(pair, ensure_ascii=False) for pair in pairs] or None
        )

    widgets.drawn(st.multiselect)(
        "Interactions",
        list(dict.fromkeys([*offered, *chosen])),
        chosen,
        format_func=" × ".join,
        placeholder="None",
        help="Lets the effect of one feature depend on the other.",
        **widgets.bound("interactions", chosen, keep),
    )

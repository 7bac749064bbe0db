"""Choosing the form of each feature, interactions and a log target."""

import json
from dataclasses import fields, replace
from functools import partial
from itertools import combinations, islice
from typing import Any

import streamlit as st

from core.design import BASES, Basis, Polynomial, form_code, form_from_code
from core.families import Family
from core.wording import listing

from ...kit import show, widgets
from ...kit.text import markdown
from ...state import choices

_MOST_FORMS_SHOWN = 4
_MOST_PAIRS = 1_000
_HIGHEST_DEGREE = 30


def choose_terms(
    features: list[str], numeric: list[str], ready: dict[str, str], family: Family
) -> dict[str, Any]:
    """Keywords for `model_spec`."""
    degree = choices.get("degree", 1, widgets.within(1, _HIGHEST_DEGREE))
    usual = _powers(degree)
    defaults = {name: form_from_code(ready[name]) if name in ready else usual for name in numeric}
    forms = {name: choices.get(_key(name), defaults[name], form_from_code) for name in numeric}
    own = {name: forms[name] for name in numeric if name in ready or choices.text(_key(name))}
    row = st.container(horizontal=True, vertical_alignment="bottom", wrap=False)
    with row:
        shown = _degree_control(degree, numeric, own, ready)
    if others := [name for name, form in own.items() if not shown or form != _powers(shown)]:
        show.caption(f"Shaped under Terms: {listing(others, most=3)}.")
    is_special = any(form != usual for form in forms.values()) or any(
        choices.text(name) not in ("", "false") for name in ("interactions", "cross", "log_target")
    )
    with row, st.popover("Terms •" if is_special else "Terms", width="stretch", key="terms"):
        if len(numeric) > _MOST_FORMS_SHOWN:
            numeric_shown = [widgets.select("Feature to shape", "shaping", numeric)]
        else:
            numeric_shown = numeric
        for name in numeric_shown:
            _form_controls(name, forms[name], defaults[name])
        interactions = _choose_interactions(features)
        cross = len(numeric) > 1 and widgets.toggle(
            "Cross terms", "cross", False, help="The full polynomial: x₁x₂, x₁²x₂ and so on."
        )
        log_target = family.has_sigma and widgets.toggle("Log of the target", "log_target", False)
    return dict(forms=forms, interactions=interactions, cross_terms=cross, log_target=log_target)  # noqa: C408


def adopt_form(column: str, form: Basis) -> None:
    """Give a feature this form, on every page."""
    choices.put(_key(column), form_code(form))


def _degree_control(
    degree: int, numeric: list[str], own: dict[str, Basis], ready: dict[str, str]
) -> int | None:
    """When every feature has a form of its own, it shows their degree and a change takes over."""
    overrules = bool(own) and len(own) == len(numeric)
    shared = (each for each in range(1, _HIGHEST_DEGREE + 1) if {*own.values()} == {_powers(each)})
    shown = next(shared, None) if overrules else degree

    def keep(typed: int) -> None:
        choices.put("degree", typed)
        for name in own if overrules else ():
            choices.put(_key(name), form_code(_powers(typed)) if name in ready else None)

    st.number_input(
        "Degree",
        1,
        _HIGHEST_DEGREE,
        shown,
        placeholder="–",
        required=shown is not None,
        help="Powers of the numeric features. One with a form of its own under Terms keeps that, "
        "unless they all have one.",
        disabled=not numeric,
        width=122,
        **widgets.bound("degree", shown, keep),
    )
    return shown


def _powers(degree: int) -> Basis:
    return Polynomial(degree) if degree > 1 else Basis()


def _key(column: str) -> str:
    return f"form.{column}"


def _form_controls(column: str, form: Basis, default: Basis) -> None:
    def keep(changed: Basis) -> None:
        choices.put(_key(column), None if changed == default else form_code(changed))

    def keep_setting(name: str, value: float) -> None:
        keep(replace(form, **{name: value}))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            markdown(f"Form of {column}"),
            list(BASES),
            list(BASES).index(form.name),
            format_func=lambda name: BASES[name].title,
            width=190,
            **widgets.bound(_key(column), form.name, lambda name: keep(BASES[name]())),
        )
        for option in fields(form):
            kind = int if isinstance(option.default, int) else float
            value, key = kind(getattr(form, option.name)), f"{_key(column)} {option.name}"
            lowest, highest = option.metadata["range"]
            st.number_input(
                option.metadata["title"],
                kind(lowest),
                kind(min(highest, 1e15)),
                value,
                step=kind(1),
                format="%d" if kind is int else "%g",
                required=True,
                width=125,
                **widgets.bound(key, value, partial(keep_setting, option.name)),
            )


def _choose_interactions(features: list[str]) -> list[tuple[str, str]]:
    """Stored as JSON pairs, since a column's name may hold any separator."""
    chosen = [
        pair for pair in choices.get_all("interactions", [], _pair) if set(pair) <= {*features}
    ]
    if len(features) < 2:
        return []
    offered = [
        pair for pair in islice(combinations(features, 2), _MOST_PAIRS) if pair[::-1] not in chosen
    ]

    def keep(pairs: list[tuple[str, str]]) -> None:
        choices.put(
            "interactions", [json.dumps(pair, ensure_ascii=False) for pair in pairs] or None
        )

    st.multiselect(
        "Interactions",
        list(dict.fromkeys([*offered, *chosen])),
        chosen,
        format_func=" × ".join,
        placeholder="None",
        help="Lets the effect of one feature depend on the other.",
        **widgets.bound("interactions", chosen, keep),
    )
    return chosen


def _pair(text: str) -> tuple[str, str]:
    match json.loads(text):
        case [str(first), str(second)] if first != second:
            return first, second
    raise ValueError(text)

"""The models on show: kept ones, or one for each feature, degree or group."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core import InputError
from core.design import Basis, ModelSpec, Term
from core.steps import Keep, name_in_formula
from core.tables import Table, as_groups, can_group, column_kind

from ...kit import markdown, show, widgets
from ...kit.figures import Figure
from ...state import Workbench, choices, derived, kept, powers, preparation, settings
from ...state.kept import MOST_KEPT, Kept, snapshot
from ..data.overview import ranked
from ..data.steps import store
from . import figures
from .lineup import Lineup, alone_and_together, line_up

_MOST_ALONE, _TOGETHER = 40, "All together"
_BINS = "On Data, under Steps, you can cut one into bins."


def kept_and_current(bench: Workbench) -> list[Kept]:
    """Return the kept models and the sidebar's. On its own, that gets a neighbour."""
    held = kept.kept_models()
    if isinstance(bench.chosen, InputError):
        if not held:
            raise bench.chosen
        return held
    now = snapshot(bench)
    models = held if any(map(now.is_like, held)) else [*held, now]
    other = None if len(models) > 1 else _neighbour(bench)
    if other is None:
        return models
    pair = [snapshot(bench, other), *models]
    return pair if bench.spec.terms else pair[::-1]


def each_feature(bench: Workbench) -> list[Kept]:
    spec = bench.spec
    alone = [
        replace(spec, terms=(term,), interactions=(), cross_terms=False) for term in spec.terms
    ]
    if len(alone) > _MOST_ALONE:
        show.caption(f"These are the first {_MOST_ALONE} features.")
    models = [snapshot(bench, each) for each in alone[:_MOST_ALONE]]
    return (
        [*models, snapshot(bench, name=_TOGETHER)] if len(models) > 1 else kept_and_current(bench)
    )


def each_degree(bench: Workbench) -> list[Kept]:
    spec, frame = bench.spec, bench.table.frame
    numeric = [name for name in spec.features if column_kind(frame[name]) != "category"]
    if not numeric:
        show.notes(["A degree is for a numeric feature, and this model has none."])
        return []
    name = (
        widgets.select("Feature", settings.ALONG.among(numeric), width=230)
        if numeric[1:]
        else numeric[0]
    )
    highest = widgets.number("Up to degree", settings.HIGHEST_DEGREE, width=220)

    def at(degree: int) -> ModelSpec:
        terms = (Term(name, powers(degree)) if term.column == name else term for term in spec.terms)
        return replace(spec, terms=tuple(terms))

    return [snapshot(bench, at(degree), f"Degree {degree}") for degree in range(1, highest + 1)]


def each_group(bench: Workbench) -> list[Kept]:
    in_curve = bench.spec.features if bench.spec.curve else []
    groups = _groups(bench.table, bench.barred.union(in_curve))
    if not groups:
        show.notes([f"No column has from 2 to {MOST_KEPT} values to make groups of. {_BINS}"])
        return []
    usual = next((name for name in bench.spec.features if name in groups), None)
    name = widgets.select("Groups of", settings.GROUPS_OF.among(groups.keys(), usual), width=260)
    spec = (
        bench.spec.without(name)
        if bench.spec.intercept or bench.spec.features != [name]
        else bench.spec
    )
    return [
        replace(snapshot(bench, spec, f"{name} {level}"), group=(name, level))
        for level in groups[name]
    ]


def side_by_side(bench: Workbench, models: list[Kept]) -> None:
    lineup = line_up(bench.source, models)
    if len(lineup.fits) > MOST_KEPT and lineup.names[-1] == _TOGETHER:  # too many for a column each
        show.chart(figures.coefficient_figure(lineup, are_alone=True), "coefficients")
        show.table(alone_and_together(lineup))
    elif lineup.fits:
        overlay, coefficients = _figures(lineup)
        show.charts(
            {
                key: each
                for key, each in (("overlay", overlay), ("coefficients", coefficients))
                if each
            }
        )
        if lineup.sentences:
            show.titled(lineup.sentences[0], "")
        with st.container(key="whole_table"):
            show.table(lineup.table)
        show.bullets(lineup.sentences[1:])
    show.notes(lineup.notes)
    _actions(bench, models)


def keep_button(bench: Workbench) -> None:
    now = snapshot(bench)
    if any(map(now.is_like, kept.kept_models())):
        st.page_link("pages/compare.py", label="Kept: see Compare", icon=":material/check:")
    else:
        advice = "To set beside other models, on Compare."
        st.button(
            "Keep this model",
            icon=":material/push_pin:",
            help=advice,
            on_click=kept.keep,
            args=(now,),
        )


@derived()
def _figures(lineup: Lineup) -> tuple[Figure | None, Figure | None]:
    has_curve = any(fit.design.spec.curve for fit in lineup.fits)  # whose parameters share no scale
    detail = figures.misses_figure if has_curve else figures.coefficient_figure
    return figures.overlay_figure(lineup), detail(lineup)


def _actions(bench: Workbench, models: list[Kept]) -> None:
    held = kept.kept_models()
    now = None if isinstance(bench.chosen, InputError) else snapshot(bench)
    for at, model in enumerate(models):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if model in held:
                tie = widgets.bound(
                    f"name of model {at}", model.name, partial(_rename, model), model.code
                )
                st.text_input(
                    "Name", model.name, 80, label_visibility="collapsed", width=340, **tie
                )
                rest = [each for each in held if each != model]
                st.button("Remove", f"remove {at}", on_click=kept.store, args=(rest,))
            else:
                st.markdown(markdown(model.name), width=340)
                is_kept = any(map(model.is_like, held))
                st.button(
                    "Kept" if is_kept else "Keep",
                    f"keep {at}",
                    on_click=kept.keep,
                    args=(model,),
                    disabled=is_kept,
                )
            if now and model.is_like(now):
                st.badge("In the sidebar", color="gray")
            else:
                st.button("Use on every page", f"use {at}", on_click=_use, args=(bench, model))


def _rename(model: Kept, name: str) -> None:
    held = kept.kept_models()
    name = kept.free_name(name.strip() or model.name, [each for each in held if each != model])
    kept.store([replace(each, name=name) if each == model else each for each in held])


def _use(bench: Workbench, model: Kept) -> None:
    """Put a model in the sidebar. A group's model brings a step that keeps its rows."""
    try:
        if model.group:
            _keep_only(bench, *model.group)
        else:
            model.bench(bench.source)
    except InputError as error:
        choices.warn(f"{model.name} cannot be brought back. {error}")
        return
    kept.bring_back(model, bench.source)
    choices.put(settings.COMPARE, None)


def _keep_only(bench: Workbench, column: str, level: str) -> None:
    """Add a step that keeps this level, in place of any last step that keeps another."""
    is_number = column in bench.table.frame and column_kind(bench.table.frame[column]) == "number"
    start, quote = f"{name_in_formula(column)} == ", "'" if '"' in level else '"'
    steps = [*preparation.chosen_steps()]
    if steps and isinstance(steps[-1], Keep) and steps[-1].formula.startswith(start):
        steps.pop()
    step = Keep(start + (level if is_number else quote + level + quote))
    if refusal := store(bench.source, (*steps, step)):
        raise InputError(refusal)
    said = f"A step on the Data page now says: {step.words}."
    if choices.get(settings.TEST) in ("share", "last"):
        said += " The test rows are drawn again, from those."
    choices.warn(choices.Notice(said))


def _neighbour(bench: Workbench) -> ModelSpec | None:
    """Return a simpler model or, for the mean alone, that of the most telling feature."""
    spec = bench.spec
    if spec.curve:
        return replace(spec, curve=None)
    if spec.interactions or spec.cross_terms:
        return replace(spec, interactions=(), cross_terms=False)
    if any(term.form != Basis() for term in spec.terms):
        return replace(spec, terms=tuple(Term(name) for name in spec.features))
    if spec.terms:
        return replace(
            spec, terms=spec.terms[:-1], intercept=spec.intercept or len(spec.terms) == 1
        )
    telling = (name for name in ranked(bench.table, spec.target).index if name not in bench.barred)
    return next((replace(spec, terms=(Term(name),)) for name in telling), None)


@derived()
def _groups(table: Table, barred: frozenset[str]) -> dict[str, list[str]]:
    """Return the levels of each column that has few enough to make groups of."""
    columns = (name for name, each in table.frame.items() if name not in barred and can_group(each))
    found = {name: [*as_groups(table.frame[name]).cat.categories] for name in columns}
    most = min(MOST_KEPT, len(table.frame) // 3)
    return {name: levels for name, levels in found.items() if 1 < len(levels) <= most}

"""Choosing the target, the features and the solver."""

from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import streamlit as st

from core import InputError
from core.design import ModelSpec, model_spec
from core.families import LINEAR, LOGISTIC, Family, PenaltyKind
from core.models import exact_solver, solvers_for
from core.spelling import sorted_levels
from core.tables import Table, column_kind, starting_columns

from ...kit import widgets
from ...state import choices
from ...state.memo import derived
from ...state.sources import Source
from ...state.workbench import Workbench
from .terms import choose_terms

_MOST_CLASSES = 50
_MOST_NUMERIC_CLASSES = 5  # a number with more values than this is a measurement


@dataclass(frozen=True, eq=False)
class Columns:
    kinds: dict[str, str]
    target: str
    features: tuple[str, ...]


def choose_model(source: Source) -> Workbench:
    table, example = source.table, source.example
    columns = _columns(source.original)
    ready_target, ready_features = columns.target, list(columns.features)
    if example and example.target and {example.target, *example.features} <= set(columns.kinds):
        ready_target, ready_features = example.target, example.features
    targets = [name for name, kind in columns.kinds.items() if kind != "date"]
    target = widgets.select("Target", "target", targets, ready_target)
    if not example or ready_features == [target]:  # a former target is a measurement like the rest
        ready_features = [*ready_features, ready_target]
    features = _choose_features(columns, target, ready_features)
    family, positive = _choose_family(table, target)
    numeric = [name for name in features if columns.kinds[name] != "category"]
    terms = choose_terms(features, numeric, example.forms if example else {}, family)
    penalty, strength = _choose_penalty(family)
    solver = exact_solver(family) if penalty else _choose_solver(family)
    intercept = widgets.toggle("Intercept", "intercept", True)
    model = _spec(target, features, intercept=intercept, family=family, positive=positive, **terms)
    return Workbench(source, model, solver, penalty, strength)


def pin_columns(bench: Workbench) -> None:
    """Before the table changes: the starting model goes by its columns, and would change too."""
    if isinstance(bench.model, ModelSpec):
        choices.pin("target", bench.model.target)
        choices.pin("features", bench.model.features)


def pin_family(bench: Workbench) -> None:
    """Before an edit, which can give the target another value or another order of its classes."""
    model = bench.model
    if isinstance(model, ModelSpec) and classes_of(bench.table, model.target):
        choices.pin("family", model.family.name)
        if model.positive:
            choices.pin("positive", model.positive)


def _spec(target: str, features: list[str], **options: Any) -> ModelSpec | InputError:
    try:
        return model_spec(target, features, **options)
    except InputError as error:
        return error


def _choose_features(columns: Columns, target: str, ready: list[str]) -> list[str]:
    """The target is only passed over, so it is a feature again once another takes its place."""
    chosen = choices.get_all("features", ready, {name: name for name in columns.kinds}.__getitem__)
    shown = [name for name in dict.fromkeys(chosen) if name != target]
    options = [name for name in columns.kinds if name != target]
    tie = widgets.bound("features", shown, partial(choices.put, "features"), options)
    st.multiselect("Features", options, shown, placeholder="None: just the mean", **tie)
    return shown


def _choose_family(table: Table, target: str) -> tuple[Family, str | None]:
    """A target with two values leads to logistic regression; one of text allows nothing else."""
    classes = classes_of(table, target)
    if len(classes) < 2:
        return LINEAR, None
    if column_kind(table.frame[target]) == "number":
        families: dict[str, str] = {"linear": "Linear", "logistic": "Logistic"}
        usual = "logistic" if len(classes) == 2 and len(table.frame) > 4 else "linear"
        if widgets.segments("Regression", "family", families, usual, width="stretch") == "linear":
            return LINEAR, None
    label = "Model the probability of" if len(classes) == 2 else "Class to model, against the rest"
    return LOGISTIC, widgets.select(label, "positive", classes, classes[-1])


def _choose_penalty(family: Family) -> tuple[PenaltyKind | None, float | None]:
    kinds = {kind: kind.capitalize() for kind in ("none", *family.penalties)}
    kind = widgets.segments("Penalty", "penalty", kinds, width="stretch")
    if kind == "none":
        return None, None
    strength = choices.get("lambda", None, widgets.within(1e-300, 1e300))
    widgets.optional_number(
        "Penalty strength λ",
        "lambda",
        strength,
        lambda typed: choices.put("lambda", typed or None),
        min_value=0.0,
        format="%.4g",
        placeholder="Automatic",
    )
    return cast(PenaltyKind, kind), strength


def _choose_solver(family: Family) -> str:
    menu = {name: each.title for name, each in solvers_for(family).items()}
    return widgets.select("Solver", "solver", menu)


@derived()
def _columns(table: Table) -> Columns:
    kinds = {name: column_kind(column) for name, column in table.frame.items()}
    return Columns(kinds, *starting_columns(table.frame))


@derived()
def classes_of(table: Table, target: str) -> tuple[str, ...]:
    """The target's values, if they are few enough to be classes."""
    column = table.frame[target]
    if any(target in question.columns for question in table.questions):
        return ()
    most = _MOST_NUMERIC_CLASSES if column_kind(column) == "number" else _MOST_CLASSES
    if column.head(10_000).nunique() > most or (distinct := column.nunique()) > most:
        return ()
    repeats = column_kind(column) == "category" or 2 * distinct <= column.count()
    return sorted_levels(column) if repeats else ()

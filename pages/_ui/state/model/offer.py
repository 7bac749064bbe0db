"""From a table and the choices to a model, with no widget and no session."""

from dataclasses import dataclass, field
from typing import Any

from core import InputError
from core.design import Basis, ModelSpec, Polynomial, form_from_code, model_spec
from core.families import Family
from core.lazy import cached_property
from core.models import solvers_for
from core.spelling import sorted_levels
from core.steps import Plan, name_in_formula
from core.tables import (
    Example,
    Start,
    Table,
    Tally,
    column_kind,
    error_bars_of,
    find_tally,
    named_as_percentage,
    starting_model,
)
from core.wording import listing

from .. import settings
from ..course import CourseOffer
from ..memo import derived
from ..setting import Choices, Setting
from .curve import CurveOffer
from .noise import NoiseOffer
from .rows import NONE, RowOffer

_MOST_CLASSES = 50
_MOST_NUMERIC_CLASSES = 5  # a number with more values than this is a measurement


@dataclass(frozen=True, eq=False)
class Offer:
    """The model's settings, narrowed to this data and to the choices that come before each."""

    table: Table
    made: Choices
    example: Example | None = None
    original: Table | None = None  # before any edits, which must not move the starting model
    plan: Plan = field(default_factory=Plan)

    @cached_property
    def kinds(self) -> dict[str, str]:
        return _kinds(self.table)

    @cached_property
    def _start(self) -> Start:
        ready, original = self.example, self.original or self.table
        if ready and ready.target and {ready.target, *ready.features} <= set(original.frame):
            start = Start(ready.target, tuple(ready.features))
        else:
            start = _starting_model(original)
        now = self.plan.names_now([start.target, *start.features])
        return Start(now[start.target], tuple(now[name] for name in start.features), start.note)

    @property
    def start_note(self) -> str:
        """Say which columns are left out though they were chosen, or from the starting model."""
        if leaks := [n for n in self.columns.read(self.made) if n in self.barred - {self.target}]:
            return f"Left out, as the steps tie it to the target {self.target}: {listing(leaks)}."
        return "" if {"target", "features", "curve"} & self.made.keys() else self._start.note

    @cached_property
    def targets(self) -> Setting[str]:
        names = [name for name, kind in self.kinds.items() if kind != "date"]
        start = self._start.target
        return settings.TARGET.among(names or [start], start if start in names else None)

    @cached_property
    def target(self) -> str:
        return self.targets.read(self.made)

    @cached_property
    def rows(self) -> RowOffer:
        tally = self._tally
        is_free = tally and tally.column not in self.noise.sizes
        is_count = self.noise.family.outcome == "count"
        return RowOffer(tally if is_free else None, self.made, self.kinds, self.target, is_count)

    @property
    def _tally(self) -> Tally | None:
        """The column that seems to count the rows, which stays so through edits and steps."""
        if tally := _tally_of(self.original or self.table):
            name = self.plan.names_now([tally.column])[tally.column]
            if self.kinds.get(name) == "number":
                return tally._replace(column=name)
        return _tally_of(self.table) if self.plan.steps else None

    @cached_property
    def columns(self) -> Setting[Any]:
        target, features = self._start.target, list(self._start.features)
        if not self.example or features == [self.target]:  # a former target is like the rest
            features = [*features, target]
        spoken_for = {self.rows.column(self.rows.counts), *self.noise.sizes}
        usual = [name for name in features if name not in spoken_for]
        return settings.FEATURES.among(list(self.kinds), usual)

    @cached_property
    def barred(self) -> set[str]:
        """The target, and the columns that would give it away."""
        return {self.target, *self.plan.giving_away(self.target)}

    @cached_property
    def features(self) -> list[str]:
        """The chosen features. A barred one is passed over, and is back with another target."""
        chosen = dict.fromkeys(self.columns.read(self.made))
        return [name for name in chosen if name not in self.barred]

    @property
    def numeric(self) -> list[str]:
        return [name for name in self.features if self.kinds[name] != "category"]

    @cached_property
    def noise(self) -> NoiseOffer:
        counting = RowOffer(self._tally, self.made, self.kinds, self.target)
        is_ready = self.example and self.example.target and self.target == self._start.target
        return NoiseOffer(
            self.made,
            [n for n, kind in self.kinds.items() if kind == "number" and n != self.target],
            self.kinds[self.target] == "number",
            classes_of(self.table, self.target),
            len(self.table.frame) > 4 or counting.column(counting.counts) is not None,
            self.example if is_ready else None,
        )

    @property
    def family(self) -> Family:
        return self.noise.family

    def has_ready_form(self, column: str) -> bool:
        return bool(self.example and column in self.example.forms)

    def form(self, column: str) -> Setting[Basis]:
        usual = powers(settings.DEGREE.read(self.made))
        if self.example and self.has_ready_form(column):
            usual = form_from_code(self.example.forms[column])
        return settings.FORM.of(column).usually(usual)

    @property
    def interactions(self) -> list[tuple[str, str]]:
        return [
            pair for pair in settings.INTERACTIONS.read(self.made) if {*pair} <= {*self.features}
        ]

    @property
    def penalties(self) -> Setting[str]:
        kinds = ("none", *(() if self.curve.formula else self.family.penalties))
        return settings.PENALTY.among({kind: kind.capitalize() for kind in kinds})

    @property
    def solvers(self) -> Setting[str]:
        offered = solvers_for(self.family)
        if self.curve.formula:  # which is found by its own search
            offered = {self.family.exact_solver: offered[self.family.exact_solver]}
        return settings.SOLVER.among({name: each.title for name, each in offered.items()})

    @property
    def target_power(self) -> float:
        if not self.family.takes_transformed_target:
            return 1.0
        return 0.0 if settings.LOG_TARGET.read(self.made) else settings.TARGET_POWER.read(self.made)

    @cached_property
    def curve(self) -> CurveOffer:
        ready = self.noise.example.curve if self.noise.example else ""
        setting = settings.CURVE.usually(ready)
        if not self.family.is_least_squares:
            setting = settings.CURVE.only_if(lambda formula: not formula)
        x = next(iter(self.numeric), None)
        return CurveOffer(self.made, setting, list(self.kinds), x, self.target)

    @cached_property
    def error_bars(self) -> Setting[str]:
        """The error bars. They start as the column that is named so, if it has no other part."""
        if not self.family.is_least_squares or self.rows.column(self.rows.weights):
            return settings.ERROR_BARS.among([NONE])
        found = _error_bars_of(self.table, self.target, tuple(self.features))
        if found and named_as_percentage(found) and not _is_percentage(self.table, self.target):
            found = f"abs({name_in_formula(self.target)}) * {name_in_formula(found)} / 100"
        return settings.ERROR_BARS.usually(found or NONE)

    @property
    def _shape(self) -> dict[str, Any]:
        if curve := self.curve.spec:
            if leaks := [name for name in curve.features if name in self.barred]:
                raise InputError(
                    f"The steps tie {listing(leaks)} to the target, so the curve cannot use it."
                )
            return {"curve": curve}
        return {
            "forms": {name: self.form(name).read(self.made) for name in self.numeric},
            "interactions": self.interactions,
            "cross_terms": len(self.numeric) > 1 and settings.CROSS.read(self.made),
            "intercept": settings.INTERCEPT.read(self.made),
        }

    @property
    def spec(self) -> ModelSpec:
        made, rows, noise = self.made, self.rows, self.noise
        power = rows.weight_power.read(made)
        weights = rows.column(rows.weights) if power else None
        return model_spec(
            self.target,
            self.features,
            **self._shape,
            target_power=self.target_power,
            family=self.family,
            positive=noise.positives and noise.positives.read(made),
            exposure=noise.column(noise.exposures),
            trials=noise.column(noise.trials),
            weights=weights,
            weight_power=power if weights else 1,
            counts=rows.column(rows.counts),
            error_bars=rows.column(self.error_bars) or None,
            convention=CourseOffer(made).convention,
        )


def powers(degree: int) -> Basis:
    return Polynomial(degree) if degree > 1 else Basis()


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


@derived()
def _error_bars_of(table: Table, target: str, features: tuple[str, ...]) -> str | None:
    return error_bars_of(table.frame, target, but=features)


def _is_percentage(table: Table, name: str) -> bool:
    return named_as_percentage(name) or name in table.frame.attrs.get("percentages", ())


@derived()
def _kinds(table: Table) -> dict[str, str]:
    return {name: column_kind(column) for name, column in table.frame.items()}


@derived()
def _starting_model(table: Table) -> Start:
    return starting_model(table.frame)


@derived()
def _tally_of(table: Table) -> Tally | None:
    return find_tally(table.frame)

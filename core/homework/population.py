"""The teacher's model and rows as plain data, and a draw of one student's rows from them."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Indices
from ..courses import Convention
from ..design import Penalty, form_code, form_from_code, model_spec
from ..errors import InputError
from ..models import NO_TIME, ErrorChoice, Fit, Model
from ..spelling import level_name, sorted_levels
from ..tables import column_kind

MOST_POOL = 3_000  # of the teacher's rows, to draw from
_OWN_ERRORS = ("hc1", "hc3", "quasi")  # which need no other column
_SPEC_FIELDS = (
    *("interactions", "cross_terms", "intercept", "target_power", "positive"),
    *("counts", "offset", "exposure", "trials"),
)


@dataclass(frozen=True)
class Pooled:
    name: str
    values: tuple[float, ...]  # or each row's place among the levels
    levels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Population:
    columns: tuple[Pooled, ...]
    model: dict[str, Any]  # the arguments of `model_spec`, with the forms as codes
    convention: Convention = field(default_factory=Convention)
    penalty: Penalty | None = None
    errors: str = "classical"
    means: tuple[float, ...] = ()  # of the rows, if they were made up from a known truth
    choices: dict[str, list[str]] = field(default_factory=dict)  # that set the model up in the app

    @classmethod
    def of(cls, fit: Fit, columns: list[str], true_means: pd.Series | None = None) -> "Population":
        """Return a fit's population. The `columns` are all that its model needs of the table."""
        spec, rows = fit.design.spec, fit.design.points.sample(MOST_POOL)
        if spec.curve:
            raise InputError(
                "Homework knows the slips of a sum of terms, and not of a typed curve."
            )
        model: dict[str, Any] = {name: getattr(spec, name) for name in _SPEC_FIELDS}
        model |= {"target": spec.target, "features": spec.features, "family": spec.family.name}
        model["forms"] = {term.column: form_code(term.form) for term in spec.terms}
        weighting = {"weights": spec.weights, "weight_power": spec.weight_power}
        model |= {"error_bars": spec.error_bars} if spec.has_error_bars else weighting
        errors = fit.model.errors.kind if fit.model.errors.kind in _OWN_ERRORS else "classical"
        means = () if true_means is None else (*true_means.reindex(rows.index).tolist(),)
        taken = tuple(_column(rows.column(name)) for name in columns)
        return cls(taken, model, spec.convention, fit.penalty, errors, means)

    def as_model(self) -> Model:
        forms = {name: form_from_code(code) for name, code in self.model["forms"].items()}
        arguments: dict[str, Any] = self.model | {"forms": forms, "convention": self.convention}
        spec = model_spec(**arguments)
        return Model(spec, self.penalty, errors=ErrorChoice(self.errors, NO_TIME, NO_TIME))

    @property
    def pool(self) -> Floats:
        return np.column_stack([each.values for each in self.columns])

    def table(self, values: Floats) -> pd.DataFrame:
        """Return rows of numbers as a table, with the categories under their names."""
        return pd.DataFrame(
            {
                each.name: pd.Categorical.from_codes(own.astype(int), each.levels)
                if each.levels
                else own
                for each, own in zip(self.columns, np.transpose(values), strict=True)
            }
        )

    def printed(self, values: Floats) -> pd.DataFrame:
        """Return the same as text, in which every number has exactly the digits that it has."""
        return self.table(values).map(level_name).astype(str)


def _column(column: pd.Series) -> Pooled:
    name, kind = str(column.name), column_kind(column)
    if kind == "date":
        raise InputError(
            f"{name} holds dates. For homework, make a number of it with a step on Data."
        )
    if kind == "number":
        return Pooled(name, (*column.to_numpy(float).tolist(),))
    levels = sorted_levels(column)
    return Pooled(name, tuple(float(levels.index(level_name(each))) for each in column), levels)


class Sampler:
    """This draws students' rows: the teacher's own, or those with a new target from the truth."""

    def __init__(self, population: Population, is_simulated: bool, is_tidy: bool) -> None:
        self.population, self.is_simulated, self.pool = population, is_simulated, population.pool
        self.fit = population.as_model().estimate(population.table(self.pool))
        spec, rows = self.fit.design.spec, self.fit.design.observations
        if is_simulated and spec.counts:
            raise InputError(
                "A row that stands for many cannot be simulated. Draw a sample of the table."
            )
        self.target = [each.name for each in population.columns].index(spec.target)
        self.linear, self.scales = (
            self.fit.linear_predictor,
            rows.scales(self.fit.summary.tested_scale),
        )
        if is_simulated and not np.all(self.scales > 0):
            raise InputError("This model fits its rows exactly, so it has no noise to simulate.")
        if population.means:
            self.linear = self.fit.family.link(np.array(population.means))
        exact = {spec.counts, spec.size} | (
            set() if spec.family.outcome == "number" else {spec.target}
        )
        self.places = [
            None if each.levels or each.name in exact else _places(own, is_tidy)
            for each, own in zip(population.columns, self.pool.T, strict=True)
        ]

    def draw(self, random: np.random.Generator, n_rows: int) -> Floats:
        if n_rows >= len(self.pool) and not self.is_simulated:
            raise InputError(
                f"A sample must have fewer than the table’s {len(self.pool):,} rows, or all would "
                "be alike."
            )
        chosen = random.choice(len(self.pool), n_rows, replace=n_rows > len(self.pool))
        values = self.pool[chosen]
        if self.is_simulated:
            values[:, self.target] = self._targets(random, chosen)
        for at, places in enumerate(self.places):
            if places is not None:
                values[:, at] = [round(float(each), places) + 0.0 for each in values[:, at]]
        return values

    def _targets(self, random: np.random.Generator, chosen: Indices) -> Floats:
        family, target, linear = self.fit.family, self.fit.target, self.linear[chosen]
        if family.has_classes:
            chances = family.mean(linear)
            chances = chances if family.is_multiclass else np.column_stack([1 - chances, chances])
            drawn = np.argmax(np.log(chances + 1e-300) + random.gumbel(size=chances.shape), axis=1)
            y = self.fit.design.y  # each takes the value of some row of the class that was drawn
            return np.array([random.choice(self.pool[y == each, self.target]) for each in drawn])
        if family.takes_trials:
            trials = np.round(1 / self.scales[chosen]).astype(int)
            shares = random.binomial(trials, family.mean(linear)) / trials
            return np.round(shares * target.all_of(trials), 6)
        distribution = family.distribution(linear, self.scales[chosen])
        if distribution is None:
            raise InputError(
                f"{family.called.capitalize()} noise cannot be simulated. Draw a sample of the "
                "table."
            )
        return target.in_units(distribution.rvs(random_state=random))


def _places(values: Floats, is_tidy: bool) -> int:
    """Return the decimal places of a column. Tidy ones leave it from ten to a hundred steps."""
    spread = float(np.ptp(np.quantile(values, [0.05, 0.95]))) or float(np.ptp(values)) or 1.0
    places = (1 if is_tidy else 3) - math.floor(math.log10(spread))
    if is_tidy and values.min() > 0:  # so that a small value is not rounded to zero
        places = max(places, -math.floor(math.log10(np.quantile(values, 0.05))))
    return places

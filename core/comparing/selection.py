"""Choosing features: the winners of a search, each with the figures that it is judged by."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import special

from ..arrays import Floats, inverted
from ..design import (
    Design,
    Observations,
    independent_part,
    of_full_rank,
    refuse_constant_target,
    triangle,
)
from ..errors import InputError
from ..models import Model, linear_for, score_of
from ..progress import Progress, quietly
from ..solvers import condition_number
from ..validation import Fold, deal_for_refits, each_fold, unit_kind, usual_split
from .search import Name, search

_SOUND = 1e8  # a condition number below which no term can be redundant


@dataclass(frozen=True, eq=False)
class Selection:
    """What a search found. `table` has a row for each size, with its terms and its figures."""

    table: pd.DataFrame
    method: str  # of validation
    exact: int | None = None  # the least size that leaves no residual, though it has rows to spare
    validated: int | None = None  # the size that validation advises, if rows are not independent

    @property
    def advised(self) -> int:
        """The size with the least BIC, unless the fit is exact or the rows are not independent."""
        if self.exact is not None:
            return self.exact
        if self.validated is not None:
            return self.validated
        return int(self.table["bic"].fillna(np.inf).idxmin())


def select(wide: Design, method: str = "best", *, progress: Progress = quietly) -> Selection:
    """Return the best set of the design's terms at each size, with no penalty.

    Validation repeats the search inside each fold, so it judges the search as well.
    """
    _refuse_unsuitable(wide)
    design = wide if wide.family.is_least_squares else of_full_rank(wide)
    winners, exact = _winners(design, method), None
    if design.family.is_least_squares:
        table, exact = _least_squares_table(design, winners)
    else:
        table = pd.DataFrame([_likelihood_figures(design, names) for names in winners])
    table.insert(0, "features", [tuple(n[0] for n in names if len(n) == 1) for names in winners])
    table.insert(1, "interactions", [tuple(n for n in names if len(n) > 1) for names in winners])
    if test := design.observations.test:
        table["test"] = [score_of(test, each).error for each in _predictions(design, winners, test)]
    split = usual_split(design)
    design, assigned = deal_for_refits(design, split)
    totals, counts = [], []
    for done, fold in enumerate(each_fold(design, assigned, False)):
        progress(done / (assigned.max() + 1))
        if fold:
            totals.append(_held_out_errors(fold, method, len(table)))
            counts.append(fold.held_out.n_cases)
    by_fold = pd.DataFrame(totals, columns=table.index, dtype=float)
    table["validation"] = by_fold.sum(skipna=False) / (sum(counts) or np.nan)
    smallest = 0 if design.spec.intercept else 1
    validated = None
    if unit_kind(design) != "rows":
        validated = _least_size_near_best(by_fold.iloc[:, smallest:].dropna(axis=1), counts)
    return Selection(table.rename_axis("size")[smallest:], split.name(design), exact, validated)


def _least_size_near_best(by_fold: pd.DataFrame, counts: list[int]) -> int | None:
    """Return the least size that the best does not beat by a one-sided t test at 5%.

    Sizes are compared fold by fold, so a fold that is hard for them all adds no doubt.
    """
    if by_fold.empty:
        return None
    excess = by_fold.sub(by_fold[by_fold.sum().idxmin()], axis=0)
    spread = (excess - np.outer(counts, excess.sum() / sum(counts))).std().fillna(0)
    margin = special.stdtrit(max(len(counts) - 1, 1), 0.95) * spread * np.sqrt(len(counts))
    return int((excess.sum() <= margin).idxmax())


def _refuse_unsuitable(design: Design) -> None:
    refuse_constant_target(design)
    if not design.spec.terms:
        raise InputError("There are no features to choose among.")
    if design.spec.cross_terms:
        raise InputError("A search takes interactions one by one. Switch cross terms off.")
    if not all(feature.first_level for feature in design.encoding.features):
        raise InputError("With a category among the features, a search needs the intercept.")


def _winners(design: Design, method: str) -> list[list[Name]]:
    """Return the terms that the search picks at each size.

    A loss other than least squares is searched as the quadratic that matches it at the full fit.
    """
    factor, is_quadratic = design.factor, design.family.is_least_squares
    if not is_quadratic:
        full = Model(design.spec).estimate(design)
        noise = full.inference.noise if full.inference.noise > 0 else 1.0
        root = np.linalg.inv(np.asarray(full.inference.hat_root)) / noise
        factor = np.column_stack([root, root @ full.working])
    terms = {name: design.coefficients_of(own) for name, own in design.encoding.terms.items()}
    forced = design.coefficients_of(_forced(design))
    return search(factor, terms, forced, method, rows=design.n_cases, is_deviance=not is_quadratic)


def _forced(design: Design) -> list[int]:
    """Return the columns that every model has."""
    return [0] if design.spec.intercept else []


def _least_squares_of(design: Design, winners: list[list[Name]]) -> list[tuple[Floats, int]]:
    """Return each winner's working coefficients and rank.

    A stepwise search's winners each hold the one before, so one triangle solves them all: with the
    columns in the order of their coming, the first k coefficients are R⁻¹[:, :k] · Qᵀy[:k].
    """
    terms, order, counts = design.encoding.terms, _forced(design), []
    for before, names in pairwise([[], *winners]):
        new = {*names}.difference(before)
        order += [at for name in sorted(new) for at in terms[name]]
        counts.append(len(order))
    if order and all({*before} <= {*names} for before, names in pairwise(winners)):
        upper = triangle(design.factor[:, [*order, -1]])
        r = upper[:-1, :-1]
        if np.diag(r).all() and condition_number(r) < _SOUND:
            paths = np.zeros((design.n_terms, len(order) + 1))
            paths[order, 1:] = np.cumsum(inverted(r) * upper[:-1, -1], axis=1)
            return [(paths[:, count], count) for count in counts]
    return [_least_squares_with(design, names) for names in winners]


def _least_squares_with(design: Design, names: list[Name]) -> tuple[Floats, int]:
    """Return the working coefficients of these terms alone, and their rank, with no row read."""
    columns = [*_forced(design), *(at for name in names for at in design.encoding.terms[name])]
    working, factor = np.zeros(design.n_terms), design.factor
    if not columns:
        return working, 0
    sizes = np.maximum(np.linalg.norm(factor[:, columns], axis=0), 1e-300)
    solution, _, rank, _ = np.linalg.lstsq(factor[:, columns] / sizes, factor[:, -1], 1e-11)
    working[columns] = solution / sizes
    return working, int(rank)


def _least_squares_table(
    design: Design, winners: list[list[Name]]
) -> tuple[pd.DataFrame, int | None]:
    """Return each winner's figures, and the least size that is exact, if any is."""
    rows, m = design.observations, design.n_cases
    solved = _least_squares_of(design, winners)
    p = pd.Series([rank for _, rank in solved])
    rss = pd.Series([design.rss(working) for working, _ in solved])
    spare = (m - p).where(p < m)
    variance = (rss / spare).where(rss > 1e-20 * rss[0])
    of_weights = 0.0 if rows.weights is None else rows.total(np.log(rows.weights))
    minus_twice_log_l = m * (np.log(2 * np.pi * variance * spare / m) + 1) - of_weights
    figures = {
        "n_terms": p,
        "rss": rss * rows.weight_unit,
        "cp": rss / variance.iloc[-1] - m + 2 * p,
        "bic": minus_twice_log_l + np.log(m) * (p + 1),
        "adj_r_squared": 1 - (rss / spare) / (rss[0] / spare[0]),
    }
    return pd.DataFrame(figures), next(iter(p.index[spare.notna() & variance.isna()]), None)


def _narrowed(design: Design, names: list[Name]) -> Observations:
    """Return the design's very rows, as read by the model that has only these terms."""
    rows, features = design.observations, {feature for name in names for feature in name}
    spec = replace(
        rows.spec,
        terms=tuple(term for term in rows.spec.terms if term.column in features),
        interactions=tuple(pair for pair in rows.spec.interactions if {*pair} in map(set, names)),
    )
    variables = {name: rows.variables[name] for name in spec.features}
    inputs = {name: rows.inputs[name] for name in spec.features}
    return replace(rows, spec=spec, variables=variables, inputs=inputs, test=None)


def _likelihood_figures(design: Design, names: list[Name]) -> dict[str, float]:
    if not (names or design.spec.intercept):  # there is no such model
        return {"n_terms": 0, "deviance": np.nan, "aic": np.nan, "bic": np.nan}
    rows = _narrowed(design, names)
    fit = Model(rows.spec).estimate(rows)
    figures = {name: getattr(fit.summary, name) for name in ("deviance", "aic", "bic")}
    return {"n_terms": fit.design.n_coefficients, **figures}


def _predictions(design: Design, winners: list[list[Name]], rows: Observations) -> Iterator[Floats]:
    """Yield each winner's θᵀx for other rows, or NaN if it has no fit."""
    if design.family.is_least_squares:
        yield from (design.linear(each, rows) for each, _ in _least_squares_of(design, winners))
        return
    for names in winners:
        linear = _refitted(design, names, rows)
        yield np.full(len(rows), np.nan) if linear is None else linear


def _refitted(design: Design, names: list[Name], rows: Observations) -> Floats | None:
    """Return θᵀx for other rows by the fit of these terms alone, if they have one."""
    if not (names or design.spec.intercept):
        return None
    own = _narrowed(design, names)
    solved = Model(own.spec).solve(own)
    return linear_for(*solved, rows) if solved else None


def _held_out_errors(fold: Fold, method: str, sizes: int) -> Floats:
    """Return the total error of this fold's own winner at each size, or NaN if it has none."""
    design = fold.training
    try:
        if design.family.is_least_squares:
            solved = _least_squares_of(design, _winners(design, method))
            misses = np.array([np.append(working, -1) for working, _ in solved]) @ fold.factor.T
            errors = [*np.sum(misses**2, axis=1)]
        else:
            winners = _winners(independent_part(design), method)
            errors = [_refitted_error(fold, names) for names in winners]
    except InputError:
        return np.full(sizes, np.nan)
    # A fold may lack a term, and then its largest model stands for the larger sizes.
    return np.array(errors)[np.minimum(np.arange(sizes), len(errors) - 1)]


def _refitted_error(fold: Fold, names: list[Name]) -> float:
    rows = fold.held_out
    linear = _refitted(fold.training, names, rows)
    return np.nan if linear is None else float(rows.total(rows.errors(linear)))

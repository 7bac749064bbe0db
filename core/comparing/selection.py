"""Choosing features: the winners of a search, each with the figures that it is judged by."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import Design, independent_part, of_full_rank, refuse_constant_target
from ..errors import InputError
from ..models import Model, linear_for
from ..progress import Progress, quietly
from ..solvers import best_within
from ..validation import Fold, deal_for_refits, each_fold, usual_split
from .search import Name, search


@dataclass(frozen=True, eq=False)
class Selection:
    """`table` has a row for each size: its features and interactions, and its figures."""

    table: pd.DataFrame
    method: str  # of validation
    exact: int | None = None  # the least size that leaves no residual, though it has rows to spare

    @property
    def advised(self) -> int:
        """The size with the least BIC. That of an exact fit is below any number."""
        if self.exact is not None:
            return self.exact
        return int(self.table["bic"].fillna(np.inf).idxmin())


def select(wide: Design, method: str = "best", *, progress: Progress = quietly) -> Selection:
    """Validation repeats the search inside each fold, so it judges the search as well."""
    _refuse_unsuitable(wide)
    design = wide if wide.family.is_least_squares else of_full_rank(wide)
    found = _winners(design, method)
    table = pd.DataFrame([_figures(design, *each) for each in found]).rename_axis("size")
    m, p, fit = design.n_cases, table["n_terms"], table["deviance"]
    exact = None
    if design.family.is_least_squares:
        spare = (m - p).where(p < m)
        variance, blind = (fit / spare).where(fit > 1e-20 * fit[0]), fit[0] / spare[0]
        exact = next(iter(table.index[spare.notna() & variance.isna()]), None)
        logs = 0.0 if (w := design.observations.weights) is None else np.log(w).sum()
        likelihood = m * (np.log(2 * np.pi * variance * spare / m) + 1) - logs
        table["rss"] = table.pop("deviance") * design.observations.weight_unit
        table["cp"] = fit / variance.iloc[-1] - m + 2 * p
        table["bic"] = likelihood + np.log(m) * (p + 1)
        table["adj_r_squared"] = 1 - (fit / spare) / blind
    else:
        table["aic"], table["bic"] = fit + 2 * p, fit + np.log(m) * p
    split = usual_split(design)
    design, assigned = deal_for_refits(design, split)
    totals, scored = np.zeros(len(table)), 0
    for done, fold in enumerate(each_fold(design, assigned, False)):
        progress(done / (assigned.max() + 1))
        if fold:
            totals += _held_out_errors(fold, method, len(table))
            scored += fold.held_out.n_cases
    table["validation"] = totals / (scored or np.nan)
    return Selection(table[int(not design.spec.intercept) :], split.name(m), exact)


def _refuse_unsuitable(design: Design) -> None:
    refuse_constant_target(design)
    if not design.spec.terms:
        raise InputError("There are no features to choose among.")
    if design.spec.cross_terms:
        raise InputError("A search takes interactions one by one. Switch cross terms off.")
    if not all(feature.first_level for feature in design.encoding.features):
        raise InputError("With a category among the features, a search needs the intercept.")


def _winners(design: Design, method: str) -> list[tuple[list[Name], Floats, int]]:
    """Each size's terms, with their working coefficients and rank.

    Log-loss is searched as the quadratic that matches it at the full fit, and each winner is then
    fitted exactly.
    """
    factor, terms = design.factor, design.encoding.terms
    if not design.family.is_least_squares:
        full = Model(design.spec).estimate(design)
        root = np.linalg.inv(np.asarray(full.inference.hat_root))
        factor = np.column_stack([root, root @ full.working])
    forced, found = [0] * design.spec.intercept, []
    rows, has_sigma = design.n_cases, design.family.is_least_squares
    for names in search(factor, terms, forced, method, rows=rows, has_sigma=has_sigma):
        columns = [*forced, *(at for name in names for at in terms[name])]
        working, rank = np.zeros(design.n_terms), len(columns)
        if not design.family.is_least_squares:
            exact = best_within(design, columns)
            working = working * np.nan if exact is None else exact
        elif columns:
            sizes = np.maximum(np.linalg.norm(factor[:, columns], axis=0), 1e-300)
            solution, _, rank, _ = np.linalg.lstsq(factor[:, columns] / sizes, factor[:, -1], 1e-11)
            working[columns] = solution / sizes
        found.append((names, working, int(rank)))
    return found


def _figures(design: Design, names: list[Name], working: Floats, rank: int) -> dict[str, object]:
    if design.family.is_least_squares:
        deviance = design.rss(working)
    else:
        deviance = 2 * float(design.family.loss(design.y, design.matrix @ working).sum())
    return {
        "features": tuple(name[0] for name in names if len(name) == 1),
        "interactions": tuple(name for name in names if len(name) > 1),
        "n_terms": rank,
        "deviance": deviance,
    }


def _held_out_errors(fold: Fold, method: str, sizes: int) -> Floats:
    """The sum for each size; NaN if this fold allows no search."""
    design, errors = fold.training, []
    with suppress(InputError):
        if design.family.is_least_squares:
            factor, found = fold.factor, _winners(design, method)
            errors = [np.sum((factor @ np.append(working, -1)) ** 2) for _, working, _ in found]
        else:
            design = independent_part(design)
            predicted = (
                linear_for(design, w, fold.held_out) for _, w, _ in _winners(design, method)
            )
            errors = [fold.held_out.total(fold.held_out.errors(linear)) for linear in predicted]
    return np.array(errors + errors[-1:] * sizes or [np.nan] * sizes)[:sizes]

"""Error on unseen rows, as the model is given more rows or a stronger penalty."""

from contextlib import suppress

import numpy as np
import pandas as pd

from ..arrays import Floats, Indices
from ..design import Design, Observations
from ..errors import InputError
from ..models import Fit, linear_for, score_of, score_on
from ..progress import Progress, quietly
from ..solvers import StandardTerms
from ..validation import SamplingUnits, Split, units_of

_SIZES, _MOST_ROWS, _MOST_REPEATS, _CELLS_A_SIZE = 12, 50_000, 20, 100_000
_HELD_OUT = 0.25


def learning_curve(fit: Fit, seed: int = 0, *, progress: Progress = quietly) -> pd.DataFrame:
    """Return the median `training` and `unseen` error of refits to random subsets, by their size.

    A penalty keeps its λ. With no test set, each repeat holds a quarter of the rows out.
    Groups are held out and added whole. A series holds out its end, and adds ever older rows.
    """
    rows, random = fit.design.observations, np.random.default_rng(seed)
    held = 0 if rows.test else max(round(_HELD_OUT * rows.n_cases), 1)
    fewest = 3 if fit.model.penalty else fit.design.n_terms + 2
    most = min(rows.n_cases - held, _MOST_ROWS)
    if most <= fewest:
        raise InputError("There are too few rows for a learning curve of this model.")
    sizes = np.unique(np.geomspace(fewest, most, _SIZES).round().astype(int))
    repeats = int(np.clip(_CELLS_A_SIZE // (most * fit.design.n_terms), 1, _MOST_REPEATS))
    found, units = [], units_of(rows)
    if units and units.kind == "times":
        repeats = 1
    for repeat in range(repeats):
        if units:
            pool, unseen = _unit_by_unit(rows, units, random)
            order = np.arange(min(pool.n_cases, most))
        else:
            pool, order = rows, _shuffled_cases(rows, random)
            spare = order[max(len(order) - held, most) :][:_MOST_ROWS]
            unseen = rows.test or _of_cases(rows, spare)
        for done, size in enumerate(sizes[sizes <= len(order)], start=repeat * len(sizes)):
            progress(done / (repeats * len(sizes)))
            with suppress(InputError):  # so few rows may be separated, or all alike
                some = _of_cases(pool, order[:size])
                refit = fit.model.exact.estimate(some)
                found.append((size, score_on(refit, some).error, score_on(refit, unseen).error))
    table = pd.DataFrame(found, columns=["rows", "training", "unseen"]).astype(float)
    return table.groupby("rows").median()


def errors_on_test(design: Design, kind: str, strengths: Floats) -> Floats | None:
    """Return the error on the test set, if there is one, at each strength of a penalty."""
    test = design.observations.test
    if not test:
        return None
    terms = StandardTerms(design)
    working = np.array([terms.working(theta) for theta in terms.path(kind, strengths)])
    return np.array([score_of(test, linear_for(design, each, test)).error for each in working])


def _unit_by_unit(
    rows: Observations, units: SamplingUnits, random: np.random.Generator
) -> tuple[Observations, Observations]:
    """Return the rows to learn from, in the order in which they are added, and the unseen rows."""
    is_timed = units.kind == "times"
    turns = -units.codes if is_timed else random.permutation(units.count)[units.codes]
    order = np.argsort(turns, kind="stable")
    if rows.test:
        return rows.take(order), rows.test
    split = Split("holdout", share=_HELD_OUT, seed=int(random.integers(2**32)))
    is_held = split.assign(rows) == 0
    return rows.take(order[~is_held[order]]), rows.part(is_held)


def _shuffled_cases(rows: Observations, random: np.random.Generator) -> Indices:
    """Return the cases in a random order; of very many counted ones, as many as could be used."""
    enough = max(len(rows), 2 * _MOST_ROWS)
    if rows.n_cases <= enough:
        return random.permutation(rows.n_cases)
    return random.choice(rows.n_cases, enough, replace=False)


def _of_cases(rows: Observations, cases: Indices) -> Observations:
    """Return these cases, with those of one row counted together."""
    if rows.counts is None:
        return rows.part(cases)
    return rows.with_counts(np.bincount(rows.rows_of(cases), minlength=len(rows)).astype(float))

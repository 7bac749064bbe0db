"""Error on unseen rows, as the model is given more rows or a stronger penalty."""

from contextlib import suppress

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import Design
from ..errors import InputError
from ..models import Fit, linear_for, score_of, score_on
from ..progress import Progress, quietly
from ..solvers import StandardTerms

_SIZES, _MOST_ROWS, _MOST_REPEATS, _CELLS_A_SIZE = 12, 50_000, 20, 100_000
_HELD_OUT = 0.25


def learning_curve(fit: Fit, seed: int = 0, *, progress: Progress = quietly) -> pd.DataFrame:
    """By rows: the median `training` and `unseen` error over random subsets, at the fit's own λ.

    With no test set, each repeat holds a quarter of the rows out to stand in for one.
    """
    rows, random = fit.design.observations, np.random.default_rng(seed)
    spare = len(rows) if rows.test else len(rows) - max(round(_HELD_OUT * len(rows)), 1)
    fewest, most = fit.design.n_terms + 2 if not fit.model.penalty else 3, min(spare, _MOST_ROWS)
    if most <= fewest:
        raise InputError("There are too few rows for a learning curve of this model.")
    sizes = np.unique(np.geomspace(fewest, most, _SIZES).round().astype(int))
    repeats = int(np.clip(_CELLS_A_SIZE // (most * fit.design.n_terms), 1, _MOST_REPEATS))
    found = []
    for repeat in range(repeats):
        order = random.permutation(len(rows))
        unseen = rows.test or rows.take(order[spare:][:_MOST_ROWS])
        for done, size in enumerate(sizes, start=repeat * len(sizes)):
            progress(done / (repeats * len(sizes)))
            with suppress(InputError):  # so few rows may be separated, or all alike
                some = rows.part(order[:size])
                refit = fit.model.exact.estimate(some)
                found.append((size, score_on(refit, some).error, score_on(refit, unseen).error))
    table = pd.DataFrame(found, columns=["rows", "training", "unseen"]).astype(float)
    return table.groupby("rows").median()


def errors_on_test(design: Design, kind: str, strengths: Floats) -> Floats | None:
    """Of a wide design at each strength of a penalty, if it has a test set."""
    if not (test := design.observations.test):
        return None
    terms = StandardTerms(design)
    working = np.array([terms.working(theta) for theta in terms.path(kind, strengths)])
    return np.array([score_of(test, linear_for(design, each, test)).error for each in working])

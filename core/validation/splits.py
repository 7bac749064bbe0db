"""Ways to keep rows back from a fit, so that it can be judged on rows that it has not seen."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Indices
from ..design import Design, Observations
from ..errors import InputError
from ..wording import listing, percentage

METHODS = {
    "kfold": "k-fold",
    "loo": "Leave-one-out",
    "holdout": "Hold-out",
    "ordered": "Row order",
}
NEVER = -1  # the fold of a row that is only ever trained on


@dataclass(frozen=True)
class Split:
    """`holdout` keeps back a random `share` of the rows, and `ordered` the last `share`."""

    method: str = "kfold"
    folds: int = 10
    share: float = 0.25
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"There is no split {self.method!r}. Try {listing(METHODS, 'or')}.")
        if self.folds < 2 or not 0 < self.share < 1:
            raise InputError("A split needs at least 2 folds, and a share between 0 and 1.")

    def name(self, n_rows: int) -> str:
        """As it reads after "by"."""
        if self.is_leave_one_out(n_rows):
            return "leave-one-out"
        return {
            "kfold": f"{self.folds}-fold cross-validation",
            "holdout": f"holding out {percentage(self.share, 2)} of the rows",
            "ordered": f"holding out the last {percentage(self.share, 2)} of the rows",
        }[self.method]

    def is_leave_one_out(self, n_rows: int) -> bool:
        return self.method == "loo" or (self.method == "kfold" and self.folds >= n_rows)

    def assign(self, observations: Observations) -> Indices:
        """The fold in which each row is held out. Random folds share two classes out evenly."""
        m = len(observations)
        if m < 2:
            raise InputError("Validation needs at least 2 rows: one to fit and one to predict.")
        if self.is_leave_one_out(m):
            return np.arange(m)
        folds = np.full(m, NEVER)
        held = int(np.clip(round(self.share * m), 1, m - 1))
        if self.method == "ordered":
            folds[-held:] = 0
        elif self.method == "holdout":
            folds[self._shuffled(observations)[(2 * np.arange(held) + 1) * m // (2 * held)]] = 0
        else:
            folds[self._shuffled(observations)] = np.arange(m) % self.folds
        return folds

    def _shuffled(self, observations: Observations) -> Indices:
        order = np.random.default_rng(self.seed).permutation(len(observations))
        return order[
            np.argsort(observations.spec.family.strata(observations.y)[order], kind="stable")
        ]


def usual_split(design: Design) -> Split:
    """Leave-one-out on few rows, ten folds on more, and a hold-out once that is precise enough."""
    if design.n_rows <= 30:
        return Split("loo")
    most_folded = 50_000 if design.family.has_sigma else 10_000  # only least squares shares work
    return Split("kfold" if design.n_rows <= most_folded else "holdout")

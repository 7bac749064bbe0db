"""Ways to keep rows back from a fit, so that it can be judged on rows that it has not seen."""

from dataclasses import dataclass, replace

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
MOST_REFITS = 3_000
_MOST_DEALT = 100_000


@dataclass(frozen=True)
class Split:
    """A way to hold rows out. `holdout` takes a random `share`, and `ordered` the last `share`."""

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
        """Return its name, as it reads after "by"."""
        if self.is_leave_one_out(n_rows):
            return "leave-one-out"
        return {
            "kfold": f"{self.folds}-fold cross-validation",
            "holdout": f"holding out {percentage(self.share, 2)} of the rows",
            "ordered": f"holding out the last {percentage(self.share, 2)} of the rows",
        }[self.method]

    def is_leave_one_out(self, n_rows: int) -> bool:
        return self.method == "loo" or (self.method == "kfold" and self.folds >= n_rows)

    def deal(self, design: Design) -> tuple[Design, Indices]:
        """Return the design, and the fold in which each of its rows is held out.

        The cases of a counted row go to several folds, so such a row comes back in pieces. Where
        leave-one-out would need too many pieces, a row's fold stands for one of its cases.
        """
        rows = design.observations
        if rows.counts is None:
            return design, self.assign(rows)
        if self.is_leave_one_out(rows.n_cases):
            pieces = rows.cases() if rows.n_cases <= MOST_REFITS else rows
            return replace(design, observations=pieces), np.arange(len(pieces))
        row, fold, count = (
            self._dealt_singly(rows) if rows.n_cases <= _MOST_DEALT else self._drawn(rows)
        )
        return replace(
            design, observations=replace(rows.take(row), counts=count.astype(float))
        ), fold

    def assign(self, observations: Observations) -> Indices:
        """Return the fold of each row, taken as one case. Random folds share classes out evenly."""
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

    def _dealt_singly(self, rows: Observations) -> tuple[Indices, Indices, Indices]:
        """Return each piece's row, fold and count, as they fall when the cases are written out."""
        pairs = np.column_stack([rows.case_rows(), self.assign(rows.cases())])
        pieces, counts = np.unique(pairs, axis=0, return_counts=True)
        return pieces[:, 0], pieces[:, 1], counts

    def _drawn(self, rows: Observations) -> tuple[Indices, Indices, Indices]:
        """Return the same for very many cases, by drawing how many of each row go to each fold."""
        counts, random = np.asarray(rows.counts).astype(int), np.random.default_rng(self.seed)
        if self.method == "kfold":
            first, shares = 0, random.multinomial(counts, np.full(self.folds, 1 / self.folds))
        else:
            held = random.binomial(counts, self.share)
            if self.method == "ordered":
                kept = rows.n_cases - round(self.share * rows.n_cases)
                held = np.clip(np.cumsum(counts) - kept, 0, counts)
            first, shares = NEVER, np.column_stack([counts - held, held])
        row, place = np.nonzero(shares)
        return row, place + first, shares[row, place]

    def _shuffled(self, observations: Observations) -> Indices:
        order = np.random.default_rng(self.seed).permutation(len(observations))
        return order[
            np.argsort(observations.spec.family.strata(observations.y)[order], kind="stable")
        ]


def usual_split(design: Design) -> Split:
    """Return leave-one-out for few rows, ten folds for more, and a hold-out for very many."""
    if design.n_cases <= 30:
        return Split("loo")
    most_folded = 50_000 if design.family.is_least_squares else 10_000  # its folds share work
    return Split("kfold" if design.n_cases <= most_folded else "holdout")

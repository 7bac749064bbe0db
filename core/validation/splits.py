"""Ways to keep rows back from a fit, so that it can be judged on rows that it has not seen."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Indices
from ..design import Design, Observations
from ..errors import InputError
from ..structure import ROW_ORDER
from ..wording import listing, percentage
from .units import SamplingUnits, times_of, units_of

METHODS = {
    "kfold": "k-fold",
    "loo": "Leave-one-out",
    "holdout": "Hold-out",
    "ordered": "Last rows",
}
NEVER = -1  # the fold of a row that is only ever trained on
MOST_REFITS = 3_000
_MOST_DEALT = 100_000


@dataclass(frozen=True)
class Split:
    """A way to hold rows out. `holdout` takes a random `share`, and `ordered` the last `share`.

    Groups are dealt whole. A time series is never shuffled: its later half is cut into the folds.
    """

    method: str = "kfold"
    folds: int = 10
    share: float = 0.25
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"There is no split {self.method!r}. Try {listing(METHODS, 'or')}.")
        if self.folds < 2 or not 0 < self.share < 1:
            raise InputError("A split needs at least 2 folds, and a share between 0 and 1.")

    def units(self, rows: Observations) -> SamplingUnits | None:
        """Return what this split keeps whole. The last rows are the latest, if there is a time."""
        return (times_of(rows) if self.method == "ordered" else None) or units_of(rows)

    def name(self, design: Design) -> str:
        """Return its name, as it reads after "by"."""
        rows, share = design.observations, percentage(self.share, 2)
        units = self.units(rows)
        if units and units.kind == "times":
            return self._name_in_time(units)
        if units and self.is_leave_one_out(units.count):
            return f"leaving out one {units.column} at a time"
        if self.is_leave_one_out(rows.n_cases):
            name = "leave-one-out"
        elif self.method == "kfold":
            name = f"{self.folds}-fold cross-validation"
        else:
            last = "the last " if self.method == "ordered" else ""
            name = f"holding out {last}{share} of the {'groups' if units else 'rows'}"
        if units:
            return f"{name} with each {units.column} kept whole"
        if rows.structure.groups and self.method != "ordered":
            return f"{name} within each {rows.structure.groups[0]} (a new one cannot be predicted)"
        return name

    def _name_in_time(self, times: SamplingUnits) -> str:
        if self.method in ("holdout", "ordered"):
            noun = "rows" if times.count == len(times.codes) else "times"
            order = "" if times.column == ROW_ORDER else f" in order of {times.column}"
            return f"holding out the last {percentage(self.share, 2)} of the {noun}{order}"
        if self.is_leave_one_out(times.count // 2):
            return "predicting forwards one step at a time"
        return f"predicting forwards in {self.folds} stretches"

    def is_leave_one_out(self, n_units: int) -> bool:
        return self.method == "loo" or (self.method == "kfold" and self.folds >= n_units)

    def deal(self, design: Design) -> tuple[Design, Indices]:
        """Return the design, and the fold in which each of its rows is held out.

        Independent cases of a counted row go to several folds, so it comes back in pieces. Where
        leave-one-out would need too many pieces, a row's fold stands for one of its cases.
        """
        rows = design.observations
        if rows.counts is None or self.units(rows):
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
        if len(observations) < 2:
            raise InputError("Validation needs at least 2 rows: one to fit and one to predict.")
        strata = observations.spec.family.strata(observations.y)
        if not (units := self.units(observations)):
            return self._at_random(strata)
        if units.kind == "times":
            return self._forwards(units.count)[units.codes]
        of_groups = np.bincount(units.codes, strata) / np.bincount(units.codes)
        return self._at_random(of_groups)[units.codes]

    def _at_random(self, strata: Floats) -> Indices:
        """Return the fold of each unit, given its class or its share of a class."""
        m = len(strata)
        if self.is_leave_one_out(m):
            return np.arange(m)
        if self.method == "ordered":
            return self._last(m)
        order = np.random.default_rng(self.seed).permutation(m)
        order, folds = order[np.argsort(strata[order], kind="stable")], np.full(m, NEVER)
        if self.method == "holdout":
            held = self._n_held(m)
            folds[order[(2 * np.arange(held) + 1) * m // (2 * held)]] = 0
        else:
            folds[order] = np.arange(m) % self.folds
        return folds

    def _forwards(self, n_times: int) -> Indices:
        """Return the fold of each time. The first half is the past that every fold learns from."""
        if self.method in ("holdout", "ordered"):
            return self._last(n_times)
        later = n_times // 2
        n_folds = later if self.is_leave_one_out(later) else self.folds
        return np.append(np.full(n_times - later, NEVER), np.arange(later) * n_folds // later)

    def _last(self, m: int) -> Indices:
        return np.where(np.arange(m) < m - self._n_held(m), NEVER, 0)

    def _n_held(self, m: int) -> int:
        return int(np.clip(round(self.share * m), 1, m - 1))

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


def usual_split(design: Design) -> Split:
    """Return leave-one-out for few units, ten folds for more, and a hold-out for very many rows."""
    units = units_of(design.observations)
    most_folded = 50_000 if design.family.is_least_squares else 10_000  # its folds share work
    if design.n_cases > most_folded:
        return Split("ordered" if units and units.kind == "times" else "holdout")
    return Split("loo" if (units.count if units else design.n_cases) <= 30 else "kfold")

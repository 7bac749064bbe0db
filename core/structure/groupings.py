"""The columns by which rows could be grouped."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
import scipy
from scipy import special

from ..arrays import Floats, Indices, Mask
from ..lazy import cached_property
from ..tables import holds_labels, named_as_group, numbers_groups, open_questions

FEWEST_GROUPS = 5  # where the name or a panel says that they are groups
_MANY_LEVELS = 8
_OF_THE_CALENDAR = re.compile(r"(?i)(.*[\W_])?(month|mo|weekday|day of (the )?week)([\W_]name)?")
_MOST_LEVELS_PER_ROW = 2 / 3  # pairs are groups, even when some have lost a row
_MOST_MEASURES = 20
_LEVEL = 0.01


class Likeness(NamedTuple):
    """How alike the rows of a group are."""

    p_value: float
    share: float  # of the variation that lies between groups, beyond what chance puts there


NO_LIKENESS = Likeness(1.0, 0.0)


@dataclass(frozen=True, eq=False)
class Grouping:
    """The groups that one column makes of some rows."""

    name: str
    codes: Indices  # each row's group, counted from 0, or −1 if it has no label

    @classmethod
    def of(cls, column: pd.Series) -> Self:
        return cls(str(column.name), pd.factorize(column)[0])

    @cached_property
    def n_groups(self) -> int:
        return int(self.codes.max(initial=-1)) + 1

    @cached_property
    def is_labelled(self) -> Mask:
        return self.codes >= 0

    @property
    def repeats(self) -> bool:
        """Whether most rows have a label, and many share theirs."""
        labelled = int(self.is_labelled.sum())
        is_filled = 2 * labelled >= len(self.codes)
        return is_filled and 2 <= self.n_groups <= _MOST_LEVELS_PER_ROW * labelled

    @property
    def has_many_levels(self) -> bool:
        """Whether the levels are a sample of many, as schools are, and not a few kinds."""
        if _OF_THE_CALENDAR.fullmatch(self.name) and self.n_groups <= 12:
            return False
        if named_as_group(self.name):
            return self.n_groups >= FEWEST_GROUPS
        sizes = self.sums(np.ones(len(self.codes)))
        as_if_equal = sizes.sum() ** 2 / (sizes @ sizes)  # near 1 if one level has most rows
        return self.n_groups >= _MANY_LEVELS and bool(as_if_equal >= _MANY_LEVELS / 2)

    def sums(self, values: Floats) -> Floats:
        """Return each group's total of a value for each row."""
        return np.asarray(np.bincount(self._bins, values, self.n_groups + 1)[1:], float)

    def weighted_sums(self, matrix: Floats, weights: Floats) -> Floats:
        """Return each group's total of the matrix's rows, each row times its weight."""
        shape = self.n_groups + 1, len(matrix)
        members = scipy.sparse.csc_array((weights, self._bins, np.arange(len(matrix) + 1)), shape)
        return (members @ matrix)[1:]

    @cached_property
    def _bins(self) -> Indices:
        return self.codes + 1

    def holders(self, other: "Grouping") -> Indices:
        """Return, for each of these groups, the other's group that one of its rows is in."""
        both = self.is_labelled & other.is_labelled
        holders = np.full(self.n_groups, -1)
        holders[self.codes[both]] = other.codes[both]
        return holders

    def lies_within(self, other: "Grouping") -> bool:
        """Return whether each of these groups is part of one of the other's, as a class is."""
        both = self.is_labelled & other.is_labelled
        return bool((self.holders(other)[self.codes[both]] == other.codes[both]).all())

    def are_bands_of(self, values: Floats) -> bool:
        """Return whether the groups only cut the values into ranges, as grades do with marks."""
        low, high = np.full(self.n_groups + 1, np.inf), np.full(self.n_groups + 1, -np.inf)
        np.minimum.at(low, self._bins, values)
        np.maximum.at(high, self._bins, values)
        order = 1 + np.argsort(low[1:])
        low, high = low[order], high[order]
        has_widths = self.n_groups == 2 or (high > low).any()
        return bool(has_widths and (high[:-1] < low[1:]).all() and not named_as_group(self.name))

    def one_way(self, values: Floats) -> Likeness:
        """Return the one-way F test of these values, with the share that lies between groups."""
        known = self.is_labelled & np.isfinite(values)
        sizes = self.sums(known.astype(float))
        m, groups = int(sizes.sum()), np.count_nonzero(sizes)
        if not 1 < groups < m or np.ptp(values[known]) == 0:
            return NO_LIKENESS
        centred = np.where(known, values - values[known].mean(), 0)
        centred /= np.abs(centred).max()
        between = np.sum(self.sums(centred) ** 2 / np.maximum(sizes, 1))
        within = max(1 - between / (centred @ centred), 0)
        p_value = special.betainc((m - groups) / 2, (groups - 1) / 2, within)
        return Likeness(float(p_value), float(1 - within * (m - 1) / (m - groups)))


def possible_groupings(frame: pd.DataFrame, but: Collection[str] = ()) -> list[str]:
    """Return the columns whose values could each name a group: names, codes and identifiers."""
    return [each.name for each in groupings_in(frame, but)]


def groupings_in(
    frame: pd.DataFrame, but: Collection[str] = (), most_levels: float = np.inf
) -> list[Grouping]:
    """Return the groups that each of the `possible_groupings` makes."""
    names = [name for name in _usable(frame) if name not in but and _could_name(frame, name)]
    # The first rows rule out most columns of many levels, at little cost.
    names = [name for name in names if frame[name].head(100).nunique() <= most_levels]
    found = (Grouping.of(frame[name]) for name in names)
    return [each for each in found if each.repeats and each.n_groups <= most_levels]


def likely_grouping(frame: pd.DataFrame) -> str | None:
    """Return the column of many levels by which the table's numbers cluster most, if any does.

    It asks nothing of a model, so a test set that follows it stays put when the model changes.
    """
    labels = {each.name: each for each in groupings_in(frame)}
    groupings = [each for each in labels.values() if each.has_many_levels]
    if not groupings:
        return None
    numbers = [n for n in _usable(frame) if n not in labels and frame[n].dtype.kind in "fiu"]
    measures = [frame[name].to_numpy(float, na_value=np.nan) for name in numbers[:_MOST_MEASURES]]
    yes_or_no = (each for each in labels.values() if each.n_groups == 2)
    measures += [np.where(each.is_labelled, each.codes, np.nan) for each in yes_or_no]
    shares = {}
    for grouping in groupings:
        tests = [grouping.one_way(values) for values in measures[:_MOST_MEASURES]]
        if any(p_value * len(tests) * len(groupings) < _LEVEL for p_value, _ in tests):
            shares[grouping.name] = sum(share for _, share in tests)
    return max(shares, key=shares.__getitem__, default=None)


def group_codes(column: pd.Series) -> Indices:
    """Return each row's group, counted from 0. A row with no label is a group of its own."""
    codes = pd.factorize(column)[0]
    codes[codes < 0] = codes.max(initial=-1) + 1 + np.arange(np.sum(codes < 0))
    return codes


def _usable(frame: pd.DataFrame) -> list[str]:
    names = frame.columns[~frame.columns.duplicated(keep=False)]
    return [name for name in names if isinstance(name, str) and name not in open_questions(frame)]


def _could_name(frame: pd.DataFrame, name: str) -> bool:
    if (column := frame[name]).dtype.kind in "fiu":
        return holds_labels(frame, name) or numbers_groups(frame, name)
    return pd.api.types.infer_dtype(column) in ("string", "categorical", "boolean")

"""What is held out or resampled in one piece: a row, a group of rows, or the rows of one time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Indices, Mask
from ..design import Design, Observations
from ..structure import ROW_ORDER, group_codes, periods

PIECES = 10  # that held-out rows are cut into, so that their error has a standard error


@dataclass(frozen=True, eq=False)
class SamplingUnits:
    """Sets of rows that stay together, since part of one would give the rest away."""

    kind: Literal["groups", "times"]
    column: str
    codes: Indices  # each row's unit, counted from 0; times in rising order

    @property
    def count(self) -> int:
        return int(self.codes.max()) + 1

    def pieces(self, rows: Indices | Mask) -> Indices:
        """Return the piece of each of these rows, when they are cut into runs of whole units."""
        present, places = np.unique(self.codes[rows], return_inverse=True)
        return places * min(PIECES, len(present)) // len(present)


def units_of(rows: Observations) -> SamplingUnits | None:
    """Return the units that validation keeps whole, or None if each case stands alone.

    A panel's series are left out whole if they are groups, which parts neighbours in time too.
    """
    structure, groups = rows.structure, next(groupings_of(rows), None)
    if not structure.has_runs or (groups and groups.column == structure.series):
        return groups
    return times_of(rows) or groups


def unit_kind(design: Design) -> Literal["rows", "groups", "times"]:
    """Return what validation holds out whole."""
    units = units_of(design.observations)
    return units.kind if units else "rows"


def groupings_of(rows: Observations) -> Iterator[SamplingUnits]:
    """Yield the groupings of which the model could predict a group that it has not seen."""
    for name in rows.structure.groups:
        groups = SamplingUnits("groups", name, group_codes(rows.column(name)))
        if _can_be_left_out(groups, rows):
            yield groups


def times_of(rows: Observations) -> SamplingUnits | None:
    """Return the times, if the model could predict a new one. An undated row counts as earliest."""
    if (name := rows.structure.time) is None:
        return None
    # A panel's series share one calendar. With only the row order, each counts its own rows.
    places = periods(rows.frame, name, rows.structure.series if name == ROW_ORDER else None)
    codes = pd.factorize(places[rows.positions], sort=True)[0]
    times = SamplingUnits("times", name, np.maximum(codes, 0))
    return times if _can_be_left_out(times, rows) else None


def _can_be_left_out(units: SamplingUnits, rows: Observations) -> bool:
    """Whether there are other units to learn from, and they show most rows' categories."""
    is_stranded = np.zeros(len(rows), dtype=bool)
    for _, levels, occurs in rows.levels_in(~is_stranded):
        some_unit = np.zeros(len(occurs), dtype=int)
        some_unit[levels] = units.codes
        is_shared = np.bincount(levels, units.codes != some_unit[levels]) > 0
        is_stranded |= ~is_shared[levels]
    return units.count > 1 and is_stranded.mean() <= 0.5


def with_shared_units(designs: Sequence[Design]) -> list[Design]:
    """Return designs of the same rows with one structure, so that one split judges them all.

    It has all that any of them found, less what any of them cannot leave out.
    """
    found = [design.observations.structure for design in designs]
    timed = max(found, key=lambda each: (each.has_runs, each.time is not None))
    groups = tuple(dict.fromkeys(name for each in found for name in each.groups))
    shared = replace(timed, groups=groups)
    for design in designs:
        rows = replace(design.observations, structure=shared)
        shared = replace(shared, groups=tuple(each.column for each in groupings_of(rows)))
        if shared.has_runs and not times_of(rows):
            shared = replace(shared, has_runs=False)
    return [
        design
        if design.observations.structure == shared
        else replace(design, observations=replace(design.observations, structure=shared))
        for design in designs
    ]

"""Finding which of a design's rows belong together."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ... import solvers
from ...arrays import Floats
from ...design import Design, encode_design, independent_part
from ...families import indicators
from ...structure import (
    FEWEST_GROUPS,
    NO_TIME,
    Grouping,
    Likeness,
    Misses,
    Structure,
    groupings_in,
    time_and_series,
)
from ...tables import column_kind, holds_labels
from ..uncertainty import ErrorChoice
from .glimpses import FEWEST_SPARE_ROWS, GLIMPSE, LEVEL
from .independence import misses_in_runs, timeline_of

_MOST_SLOPES, _MOST_KINDS = 5, 12
_SURE, _WORTH_ADDING = 0.001, 0.05  # the p-value and the share of the misses, to offer a feature
_NEGLIGIBLE = 1e-11  # of the largest singular value, below which a direction is only rounding


def with_structure(design: Design, choice: ErrorChoice) -> Design:
    """Return the design with rows that know their groups and their time."""
    structure, rows = find_structure(design, choice), design.observations
    if structure == rows.structure:
        return design
    return replace(design, observations=replace(rows, structure=structure))


def find_structure(design: Design, choice: ErrorChoice) -> Structure:
    """Return what the user has named and, unless the errors are the textbook's, what is found."""
    rows, seeks = design.observations, choice.kind != "classical"
    groups: tuple[str, ...] = ()
    if choice.cluster not in (None, NO_TIME):
        rows.column(str(choice.cluster))  # refuses a name that is not there
        groups = (str(choice.cluster),)
    is_named = choice.time not in (None, NO_TIME)
    timeline = timeline_of(rows, choice.time, choice.cluster) if seeks or is_named else None
    time, series = (*(timeline.columns if timeline else ()), None, None)[:2]
    if seeks and choice.cluster is None:
        groups = _groups(design, time, series)
    has_runs = is_named or bool(timeline and misses_in_runs(independent_part(design), timeline))
    return Structure(groups, choice.time if is_named else time, series, has_runs)


def find_groups(design: Design, choice: ErrorChoice) -> tuple[str, ...]:
    """Return the columns that group the rows, even if the textbook's errors did not seek them."""
    rows = design.observations
    if rows.structure.groups or choice.kind != "classical" or choice.cluster is not None:
        return rows.structure.groups
    time = choice.time if rows.n_cases == len(rows) else choice.time or NO_TIME
    return _groups(design, *time_and_series(rows.frame, time, but=[design.spec.target]))


def missing_category(design: Design) -> str | None:
    """Return a column of a few levels that the model lacks, and whose levels miss differently."""
    rows = design.observations
    groups = rows.structure.groups
    few = _candidates(design, but={*design.spec.columns, *groups}, most_levels=_MOST_KINDS)
    few = [each for each in few if not (each.has_many_levels or each.are_bands_of(rows.y))]
    if not few:
        return None
    misses = _misses(design)
    weighted = [np.sqrt(each.weights) * each.residuals for each in misses]
    tests = {each.name: _clearest(map(each.one_way, weighted)) for each in few}
    if groups:
        known = Grouping.of(rows.column(groups[0]))
        tests = {each.name: _beyond(misses, each, known) for each in few}
    name = max(tests, key=lambda each: tests[each].share)
    is_clear = tests[name].p_value < _SURE and tests[name].share > _WORTH_ADDING
    return name if is_clear and misses[0].rss else None


def _groups(design: Design, time: str | None, series: str | None) -> tuple[str, ...]:
    """Return the grouping that the misses follow most, with any other that still matters then.

    Many candidates share one 5% chance of a false alarm. A panel's two have 5% each.
    """
    rows = design.observations
    names = (series, time) if series and time else ()
    panel = [Grouping.of(rows.column(name)) for name in names]
    panel = [each for each in panel if each.repeats and each.n_groups >= FEWEST_GROUPS]
    others = [each for each in _candidates(design, but={time, *names}) if each.has_many_levels]
    levels = dict.fromkeys(panel, LEVEL) | {each: LEVEL / len(others) for each in others}
    if not levels:
        return ()
    misses = _misses(design)
    tests = {each: _test(design, misses, each) for each in levels}
    found = _below_level(tests, levels, rows.y)
    if not found:
        return ()
    best = max(found, key=lambda each: (-tests[each].p_value, tests[each].share))
    tests = {each: _beyond(misses, each, best) for each in levels if each is not best}
    found = _below_level(tests, levels, rows.y)
    if not found:
        return (best.name,)
    second = min(found, key=lambda each: (each not in panel, tests[each].p_value))
    leads = best.lies_within(second) or second.name == series or best.name == time
    return (second.name, best.name) if leads else (best.name, second.name)


def _candidates(
    design: Design, but: set[str | None], most_levels: float = np.inf
) -> list[Grouping]:
    """Return the possible groupings of the rows. A feature that is a quantity is not one."""
    rows, spec = design.observations, design.spec
    if rows.n_cases < FEWEST_SPARE_ROWS:
        return []
    frame = rows.frame if len(rows) == len(rows.frame) else rows.frame.iloc[rows.positions]
    numeric = [each.name for each in rows.numeric]
    whole = (name for name in numeric if not np.any(rows.inputs[name][:50] % 1))
    labels = {n for n in whole if column_kind(frame[n]) == "number" and holds_labels(frame, n)}
    but = but | {spec.target, spec.weights, spec.counts, spec.size}
    but |= {*rows.plan.giving_away(spec.target)}
    return groupings_in(frame, {*filter(None, but), *({*numeric} - labels)}, most_levels)


def _below_level(
    tests: dict[Grouping, Likeness], levels: dict[Grouping, float], target: Floats
) -> list[Grouping]:
    """Return the groupings that pass their level, less any that are only the target in bands."""
    found = (each for each, test in tests.items() if test.p_value < levels[each])
    return [each for each in found if not each.are_bands_of(target)]


def _test(design: Design, misses: list[Misses], grouping: Grouping) -> Likeness:
    """Test the groups' means or, if a category of the model has fitted those, their slopes."""
    rows = design.observations
    categories = (name for name, each in rows.variables.items() if each.is_category)
    if not any(Grouping.of(rows.column(name)).lies_within(grouping) for name in categories):
        targets = zip(misses, _targets(design), strict=True)
        return _clearest(each.of_levels(grouping, y) for each, y in targets)
    features = [rows.inputs[each.name] for each in rows.numeric[:_MOST_SLOPES]]
    return _clearest(each.of_slopes(grouping, features) for each in misses)


def _beyond(misses: list[Misses], grouping: Grouping, known: Grouping) -> Likeness:
    return _clearest(each.beyond(grouping, known) for each in misses)


def _clearest(tests: Iterable[Likeness]) -> Likeness:
    """Return the clearest of the tests, one for each class, with a charge for having several."""
    best, *others = sorted(tests)
    return best._replace(p_value=min(best.p_value * (1 + len(others)), 1))


def _targets(design: Design) -> Floats:
    """Return the target as one row, or a row of 0s and 1s for each class of a multiclass model."""
    if design.family.is_multiclass:
        return 1.0 * indicators(design.y, design.target.n_predictors + 1).T
    return design.y[None]


def _misses(design: Design) -> list[Misses]:
    """Return the least-squares fit with no penalty, or that of another family's own residuals.

    There is one for each row of `_targets`.
    """
    rows = design.observations
    matrix = np.empty((len(rows), design.n_terms))  # row by row, to be summed by group
    for place, block in design.blocks(rows):
        matrix[place] = block
    _, sizes, directions = np.linalg.svd(design.r, full_matrices=False)
    is_kept = sizes > _NEGLIGIBLE * sizes.max(initial=0)
    shares = np.ones(len(rows)) if rows.shares is None else rows.shares
    root = directions[is_kept].T / sizes[is_kept]
    return [Misses(matrix, root, shares, each, rows.n_cases) for each in _responses(design)]


def _responses(design: Design) -> Floats:
    """Return the target, or Pearson's residuals where least squares is not the way to fit it.

    Those of classes are left unscaled, or one rare event would decide the test.
    """
    family = design.family
    if family.is_least_squares:
        return design.to_explain[None]
    linear = _rough_fit(design)
    misses = _targets(design) - family.mean(linear).T
    return misses if family.has_classes else misses / np.sqrt(family.variance(linear))


def _rough_fit(design: Design) -> Floats:
    """Return θᵀx as a sample of the rows has it, or with no features if that has no best fit."""
    rows = design.observations
    some = design if len(rows) <= GLIMPSE else encode_design(rows.sample(GLIMPSE))
    working = None
    if design.family.can_fit(some.y):
        some = independent_part(some)
        try:
            working = solvers.maximum_likelihood(some)
        except solvers.Unsettled:
            working = None
    linear = solvers.null_linear(rows) if working is None else some.linear(working, rows)
    return np.where(np.isfinite(linear), linear, 0) + (0 if linear.ndim else np.zeros(len(rows)))

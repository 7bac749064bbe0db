"""When features split the classes perfectly, or pick out counts that are all zero."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from scipy.linalg import null_space

from ..design import Design, independent_part, named_rows
from ..errors import InputError
from ..wording import listing
from .newton import Unsettled, best_within, maximum_likelihood
from .separated_classes import absent_classes, parted_classes

_MOST_SEARCHED = 100
# Finding out costs a fit, and one design is penalised at many strengths.
_known: WeakKeyDictionary[Design, bool] = WeakKeyDictionary()


class Separation(InputError):
    """The likelihood has no maximum."""


def is_separated(design: Design) -> bool:
    """Whether the classes are split, or overlap too little for a fit. Any rank will do."""
    if design not in _known:
        try:
            _known[design] = maximum_likelihood(independent_part(design)) is None
        except Unsettled:
            _known[design] = True
    return _known[design]


def describe_separation(design: Design) -> str:
    """Return sentences on what splits the classes, and what to do about it."""
    if not design.family.has_classes:
        return _describe_edge(design)
    of_levels = absent_classes if design.family.is_multiclass else _pure_levels
    cause = of_levels(design) or _splitting_features(design)
    return (
        f"{cause}, so the likelihood keeps rising as the coefficients grow. No finite "
        "coefficients, odds ratios or p-values exist, whichever fitting method is used. "
        "Use a ridge penalty, remove a feature named here, or add rows where the classes overlap."
    )


def _describe_edge(design: Design) -> str:
    """Return sentences on the rows whose counts are all zero, or all successes."""
    levels = _levels_at_an_edge(design)
    cause = levels or _features_at_an_edge(design)
    remedy = "merge or exclude such a level" if levels else "remove a feature named here"
    return (
        f"{cause}, so the likelihood keeps rising as a coefficient grows. No finite "
        f"{design.family.link.ratio_title.lower()} or p-value exists for it, whichever fitting "
        f"method is used. Use a ridge penalty, or {remedy}."
    )


def _edges(design: Design) -> dict[float, str]:
    """Return the targets that no mean can reach, with the words for each."""
    if design.family.takes_trials:
        return {0.0: "no successes", 1.0: "nothing but successes"}
    return {0.0: "nothing but zeros"}


def _levels_at_an_edge(design: Design) -> str | None:
    rows, findings = design.observations, []
    for name, codes, occurs in rows.levels_in(np.ones(len(rows), bool)):
        levels = np.array(rows.variables[name].levels, dtype=object)
        for edge, words in _edges(design).items():
            is_pure = occurs & (np.bincount(codes, rows.y != edge, len(levels)) == 0)
            if is_pure.any():
                where = named_rows(rows.index[is_pure[codes]])
                findings.append(
                    f"{words} where {name} is {listing(levels[is_pure], 'or')} ({where})"
                )
    return f"{design.spec.target} has {listing(findings)}" if findings else None


def _features_at_an_edge(design: Design) -> str:
    rows, needed = design.observations, separating_features(design)
    found = listing((words for edge, words in _edges(design).items() if edge in rows.y), "or")
    said = f"{design.spec.target} has {found} at some values of {listing(needed, most=12)}"
    # These rows can be moved by a change of coefficients that leaves every other count alone.
    others = design.matrix[~np.isin(rows.y, [*_edges(design)])]
    free = null_space(others.T @ others, rcond=1e-13)
    is_free = np.any(np.abs(design.matrix @ free) > 1e-6, axis=1)
    return f"{said} ({named_rows(rows.index[is_free])})" if is_free.any() else said


def _pure_levels(design: Design) -> str | None:
    """Return a clause that names the levels with only one outcome, or None if there are none."""
    observations = design.observations
    findings = []
    for name, variable in observations.variables.items():
        if variable.levels is None:
            continue
        shares = pd.Series(design.y).groupby(observations.inputs[name].astype(int)).mean()
        for outcome, label in enumerate(design.target.classes or ()):
            if pure := [variable.levels[code] for code in shares.index[shares == outcome]]:
                findings.append(f"always {label} where {name} is {listing(pure, 'or')}")
    return f"{design.spec.target} is {listing(findings)}" if findings else None


def _splitting_features(design: Design) -> str:
    """Return a clause that names the features which the separation cannot do without."""
    needed = separating_features(design)
    verb = "splits" if len(needed) == 1 else "together split"
    sides = f"the two outcomes of {design.spec.target}"
    if design.family.is_multiclass:
        sides = parted_classes(design, _columns_of(design, needed))
    return f"{listing(needed, most=12)} {verb} {sides} perfectly, ties on the boundary aside"


def separating_features(design: Design) -> list[str]:
    """Return some features that separate the rows, none of which could be spared.

    That takes a fit for each, so a multiclass model with very many coefficients keeps them all.
    """
    needed = list(design.spec.features)
    if design.family.is_multiclass and design.n_coefficients > _MOST_SEARCHED:
        return needed
    for name in reversed(design.spec.features):
        if _separates(design, rest := [other for other in needed if other != name]):
            needed = rest
    return needed


def _columns_of(design: Design, features: list[str]) -> list[int]:
    encoding = design.encoding
    return [
        at
        for at, product in enumerate(encoding.products)
        if all(variable.name in features for variable in encoding.variables(product))
    ]


def _separates(design: Design, features: list[str]) -> bool:
    columns = _columns_of(design, features)
    if not features or not columns:
        return False
    try:
        return best_within(design, columns) is None
    except Unsettled:
        return False

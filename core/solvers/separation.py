"""When features split the classes perfectly: which ones, and what that means."""

from weakref import WeakKeyDictionary

import pandas as pd

from ..design import Design, independent_part
from ..errors import InputError
from ..wording import listing
from .newton import Unsettled, best_within, maximum_likelihood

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
    cause = _pure_levels(design) or _splitting_features(design)
    return (
        f"{cause}, so the likelihood keeps rising as the coefficients grow. No finite "
        "coefficients, odds ratios or p-values exist, whichever fitting method is used. "
        "Use a ridge penalty, remove a feature named here, or add rows where the classes overlap."
    )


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
    needed = list(design.spec.features)
    for name in reversed(design.spec.features):
        if _separates(design, rest := [other for other in needed if other != name]):
            needed = rest
    verb = "splits" if len(needed) == 1 else "together split"
    return (
        f"{listing(needed, most=12)} {verb} the two outcomes of {design.spec.target} perfectly, "
        "ties on the boundary aside"
    )


def _separates(design: Design, features: list[str]) -> bool:
    encoding = design.encoding
    columns = [
        at
        for at, product in enumerate(encoding.products)
        if all(variable.name in features for variable in encoding.variables(product))
    ]
    if not features or not columns:
        return False
    try:
        return best_within(design, columns) is None
    except Unsettled:
        return False

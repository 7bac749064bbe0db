"""A penalised fit, as scikit-learn would be asked for it."""

import numpy as np

from ..design import Design, Penalty
from ..wording import counted, listing
from .penalties import StandardTerms


def in_scikit_learn(design: Design, penalty: Penalty) -> str:
    """Return sentences that give the call, with λ converted to what it means there."""
    spec, call = design.spec, _call(design, penalty)
    if not spec.intercept:
        call += ", and no intercept"
    elif spec.convention.penalises_intercept:
        call += ", with a column of ones and no intercept"
    said = (
        f"There are ⟦m⟧ = {counted(design.n_cases, 'row')}. On the terms that the penalty sits on, "
        f"scikit-learn gives the same fit with {call}."
    )
    shares = {"the counts": spec.counts, "the weights scaled to average 1": spec.weights}
    if spec.exposure:
        said += f" Its target is {spec.target} / {spec.exposure}."
        shares[spec.exposure] = spec.exposure
    if spec.trials:
        said += " It takes each row twice: as a success, and as a failure."
        weights = "the trials" if spec.weights is None else "the trials times the weights,"
        shares = {
            "the counts": spec.counts,
            f"{weights} scaled to average 1": spec.trials,
            "that outcome’s share of the trials": spec.trials,
        }
    if used := [words for words, column in shares.items() if column]:
        said += f" Its sample_weight is {listing(used, 'times')}."
    return said


def _call(design: Design, penalty: Penalty) -> str:
    family = design.family
    strength = penalty.strength * StandardTerms(design).share(penalty.kind)  # on the mean loss
    total = design.n_cases * strength
    if penalty.kind == "lasso":
        return f"Lasso(alpha={strength:.7g})"
    if family.is_least_squares:
        return f"Ridge(alpha={total:.7g})"
    if family.has_classes or family.takes_trials:
        return f"LogisticRegression(C={1 / total:.7g})"
    if design.spec.exposure:  # scikit-learn divides its loss by the total of its weights
        rows = design.observations
        strength /= np.average(rows.column(design.spec.exposure), weights=rows.shares)
    return f"alpha={strength:.7g}, if it has a regressor for {family.called} noise and this link"

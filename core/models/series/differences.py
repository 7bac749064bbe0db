"""The model of changes from one time to the next, which is the cure for series that wander."""

from typing import NamedTuple

from ...design import Log
from ...steps import Derive, name_in_formula
from ..fit import Fit
from .walks import moving_features


class Differences(NamedTuple):
    steps: list[Derive]  # one for the target, and one for each feature that moves
    target: str
    features: list[str]


def differences_of(fit: Fit) -> Differences:
    """Return the steps that make the changes, with the columns to fit.

    A category stays as it is. The time is left out, since a steady trend becomes the intercept.
    """
    rows, spec = fit.design.observations, fit.design.spec

    def change(name: str, power: float) -> Derive:
        level = name_in_formula(name)
        label = {0.0: f"log {name}", 1.0: name}.get(power, f"{name}^{power:g}")
        level = {0.0: f"log({level})", 1.0: level}.get(power, f"{level}^({power!r})")
        step = Derive(f"change in {label}", f"diff({level})")
        while step.name in rows.frame and step not in rows.plan.steps:
            step = Derive(f"{step.name}′", step.formula)
        return step

    steps = [change(spec.target, spec.target_power)]
    steps += [
        change(name, 0 if spec.form_of(name) == Log() else 1) for name in moving_features(fit)
    ]
    categories = [name for name, each in rows.variables.items() if each.is_category]
    return Differences(steps, steps[0].name, [*(each.name for each in steps[1:]), *categories])

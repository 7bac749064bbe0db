"""Which choices were made for which others, and so lose their meaning when those change."""

from collections.abc import Mapping

_FOR_THE_TERMS = ("start", "basis", "flexibility", "period")
_IN_THE_TARGETS_UNITS = ("start", "prior_precision", "noise_precision")
_MADE_FOR = {
    "target": ("family", "positive", "log_target", *_IN_THE_TARGETS_UNITS),
    "log_target": _IN_THE_TARGETS_UNITS,
    "family": ("start",),
    "features": ("start",),
    "degree": _FOR_THE_TERMS,
    "form": _FOR_THE_TERMS,
    "penalty": ("lambda", "shrink", "strength"),
    "lambda": ("shrink", "strength"),
    "solver": ("optimiser", "batch"),
}

# The user is told when one of these is dropped. The rest only say what is on view.
SPOKEN = {
    "target": "the target",
    "features": "the features",
    "positive": "the class to model",
    "log_target": "the log of the target",
    "penalty": "the penalty",
    "lambda": "λ",
    "solver": "the solver",
    "optimiser": "Descent’s optimiser",
    "rate": "the learning rate",
    "momentum": "the momentum",
    "steps": "the number of steps",
    "batch": "the batch size",
    "start": "Descent’s start",
    "prior_precision": "the prior precision",
    "noise_precision": "the noise precision",
}


def outdated_by(name: str, choices: Mapping[str, list[str]]) -> list[str]:
    outdated = list(_MADE_FOR.get(name.partition(".")[0], ()))
    if name in ("target", "log_target"):  # a lasso's λ is in the target's units; ridge's has none
        outdated += ["lambda"] * (choices.get("penalty") == ["lasso"])
        outdated += ["strength"] * (choices.get("shrink", choices.get("penalty")) == ["lasso"])
    return outdated

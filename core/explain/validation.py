"""What validation had to leave out, and how λ was arrived at."""

import pandas as pd

from ..design import named_rows
from ..models import Fit
from ..validation import Choice, HeldOut
from ..wording import counted, number

_CHOICES = {
    "no terms": "The model has no term to penalise, so λ makes no difference.",
    "minimum": "λ was chosen by {method}.",
    "strongest": "{Method} finds no best λ: the error is lowest at the strongest tried, {λ}, so "
    "these terms show no sign of helping to predict.",
    "weakest": "{Method} finds no best λ: the error is lowest at the weakest tried, {λ}, so a "
    "penalty shows no sign of helping to predict.",
    "separated": "{Method} finds no best λ: on these separated classes the weakest tried wins. "
    "{instead}",
    "too few": "These separated classes are too few to validate λ on. {instead}",
}


def choice_sentence(choice: Choice) -> str:
    strength, method = number(choice.strength), choice.method
    instead = (
        f"The default is instead a moderate λ = {strength}, which supposes that one "
        "standard deviation of a term moves the log-odds by about 1."
    )
    return _CHOICES[choice.ground].format(
        method=method, Method=method[0].upper() + method[1:], λ=strength, instead=instead
    )


def held_out_notes(held_out: HeldOut) -> list[str]:
    if not held_out.separated_folds:
        missed = held_out.is_held_out & ~held_out.is_predicted
        return unpredictable_notes(held_out.observations.index[missed])
    folds = counted(held_out.separated_folds, "fold")
    if not held_out.observations.spec.family.has_classes:
        return [
            f"In {folds} the training rows have no best fit, so the validation error is undefined. "
            "A ridge penalty gives them one."
        ]
    return [
        f"In {folds} the training rows are perfectly "
        "separated or all of one class, so there is no fit to judge and the validation "
        "error is undefined. A ridge penalty gives separated classes a fit."
    ]


def unpredictable_notes(rows: pd.Index) -> list[str]:
    if rows.empty:
        return []
    return [
        f"Validation leaves out {named_rows(rows)}: the training rows cannot determine a "
        f"prediction for {'it' if len(rows) == 1 else 'them'}, as happens with an unseen category "
        "or a leverage of 1."
    ]


def learning_sentence(errors: pd.DataFrame) -> str:
    known = errors.dropna()
    if known.empty:
        return "No subset of these rows could be both fitted and scored."
    training, unseen = known.iloc[-1]
    if unseen < training / 1.2:
        verdict = (
            "The unseen rows happen to be easier, so they say little of whether more would help."
        )
    elif unseen > 1.2 * training:
        verdict = "The gap is wide: more rows, fewer terms or a penalty should narrow it."
    else:
        verdict = (
            "They have met, so more rows would help little: only a better model can lower both."
        )
    return (
        f"On {known.index[-1]:,.0f} rows the error is {number(training, 3)} where the model was "
        f"fitted, and {number(unseen, 3)} on unseen rows. {verdict}"
    )


def training_and_test(fit: Fit) -> str:
    test = fit.test_score
    if not test:
        return ""
    return (
        f"{fit.family.error_title} is {number(fit.training_score.error)} in training and "
        f"{number(test.error)} on the test set."
    )

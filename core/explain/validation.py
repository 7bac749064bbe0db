"""What validation had to leave out, and how λ was arrived at."""

import pandas as pd

from ..design import named_rows
from ..models import Fit, score_on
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
        method=method, Method=method.capitalize(), λ=strength, instead=instead
    )


def held_out_notes(held_out: HeldOut) -> list[str]:
    if not held_out.separated_folds:
        missed = held_out.is_held_out & ~held_out.is_predicted
        return unpredictable_notes(held_out.observations.index[missed])
    return [
        f"In {counted(held_out.separated_folds, 'fold')} the training rows are perfectly "
        "separated or all of one class, so there is no fit to judge and the validation "
        "error is undefined. A ridge penalty gives separated classes a fit."
    ]


def unpredictable_notes(rows: pd.Index) -> list[str]:
    return [
        f"Validation leaves out {named_rows(rows)}: the training rows cannot determine a "
        f"prediction for {'it' if len(rows) == 1 else 'them'}, as happens with an unseen category "
        "or a leverage of 1."
    ] * bool(len(rows))


def learning_sentence(errors: pd.DataFrame) -> str:
    if (known := errors.dropna()).empty:
        return "No subset of these rows could be both fitted and scored."
    training, unseen = known.iloc[-1]
    verdict = (
        "The unseen rows happen to be easier, so they say little of whether more would help."
        if unseen < training / 1.2
        else "The gap is wide: more rows, fewer terms or a penalty should narrow it."
        if unseen > 1.2 * training
        else "They have met, so more rows would help little: only a better model can lower both."
    )
    return (
        f"On {known.index[-1]:,.0f} rows the error is {number(training, 3)} where the model was "
        f"fitted, and {number(unseen, 3)} on unseen rows. {verdict}"
    )


def training_and_test(fit: Fit) -> str:
    if not (test := fit.test_score):
        return ""
    training = score_on(fit, fit.design.observations)
    return (
        f"{fit.family.error_title} is {number(training.error)} in training and "
        f"{number(test.error)} on the test set."
    )

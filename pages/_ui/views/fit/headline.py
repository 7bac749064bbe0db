"""What Fit leads with: the equation, the share explained and a figure that suits the noise."""

import math

import streamlit as st

from core.explain import dispersion_sentence, goodness_of_fit_sentence
from core.models import Fit
from core.wording import factor, number, percentage

from ...kit import equations_tex, headlines, show

_MISS = "Typical miss"
_ACCURACY = "The share of the fitted rows whose likeliest class is their real one."


def lead(fit: Fit) -> None:
    numbers, meanings = headlines(fit)
    leading = {label: numbers[label] for label in _leading_labels(fit)}
    if "χ²" in numbers:
        leading["χ²"] = numbers["χ²"]
    elif fit.family.is_least_squares and not math.isnan(miss := fit.inference.noise):
        leading[_MISS] = _in_units(fit, miss)
    elif not fit.family.has_curvature:
        leading[_MISS] = _in_units(fit, fit.training_score.error)
    elif fit.family.is_multiclass:
        leading["Accuracy"] = percentage(fit.training_score.accuracy)
    meanings = meanings | {_MISS: _about_the_miss(fit), "Accuracy": _ACCURACY}
    with st.container(horizontal=True, vertical_alignment="center", key="fit_lead"):
        with st.container(key="fit_equation"):
            show.formula(*equations_tex(fit, is_brief=True))
        with st.container(width="content", key="fit_scores"):
            show.metrics(leading, meanings)


def other_numbers(fit: Fit) -> None:
    numbers, meanings = headlines(fit)
    leading = [*_leading_labels(fit), "χ²"]
    st.subheader("More measures of the fit", anchor=False)
    show.metrics({label: numbers[label] for label in numbers if label not in leading}, meanings)
    for said in [] if fit.design.spec.has_error_bars else spread_sentences(fit):
        show.sentence(said)


def spread_sentences(fit: Fit) -> list[str]:
    """Return, for a model of counts, how much they vary and whether the model fits them."""
    return [*filter(None, [dispersion_sentence(fit), goodness_of_fit_sentence(fit)])]


def _leading_labels(fit: Fit) -> list[str]:
    """Return the labels of the share that is explained, any test score and any counts' spread."""
    labels = [*headlines(fit)[0]]
    spreads = [label for label in ("Shape", "Dispersion") if label in labels]
    return labels[: 2 if fit.test_score else 1] + spreads[:1]


def _in_units(fit: Fit, miss: float) -> str:
    return f"× {factor(miss)}" if fit.target.is_logged else number(miss, 3)


def _about_the_miss(fit: Fit) -> str:
    row = "a row" if fit.design.spec.weights is None else "a row of average weight"
    scale = "as a factor" if fit.target.is_logged else f"in the units of {fit.target.label}"
    measure = "residual standard error" if fit.family.has_curvature else "mean absolute error"
    return f"How far {row} usually lies from the fit, {scale}: the {measure}."
